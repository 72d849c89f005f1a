"""The graph store in one SQLite file."""

from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import chain
from operator import attrgetter
from pathlib import Path
from sqlite3 import Connection
from types import GenericAlias
from typing import Any, TypeVar, get_args

import msgspec

from adapters.sqlite import graph_writes, slots
from adapters.sqlite.database import Layout, SqliteStore
from adapters.sqlite.graph_tables import STATEMENTS, from_micros, to_micros
from adapters.sqlite.graph_upgrade import upgrade
from memory.changes import Commit, Event, Head
from memory.episodes import Episode, State
from memory.errors import ConflictError
from memory.facts.graph import Edge, Entity, Evidence
from memory.ports.graph import ALL_TIME, Contents, Fence, Neighbours, Stretch, Waiting
from memory.records import Record
from memory.values import UserKey, digest

T = TypeVar("T")

_EVENTS_PER_DROP = 5000
_AMONG = "id IN (SELECT value FROM json_each(?))"
_USER = msgspec.json.Decoder(tuple[UserKey, Head])
_RECORD = msgspec.msgpack.Decoder(tuple[UserKey, Record])


class SqliteGraph(SqliteStore):
    def __init__(self, path: Path) -> None:
        super().__init__(path, Layout(STATEMENTS, upgrade=upgrade))

    async def fence(self, partition: int) -> Fence:
        query = "INSERT INTO fences VALUES (?, 1) ON CONFLICT DO UPDATE SET epoch = epoch + 1 RETURNING epoch"
        return Fence(partition, await self._write(lambda db: db.execute(query, (partition,)).fetchone()[0]))

    async def commit(self, fence: Fence, commits: Sequence[Commit]) -> None:
        def work(db: Connection) -> None:
            graph_writes.check_fence(db, fence)
            for commit in commits:
                graph_writes.apply(db, commit)

        await self._write(work)

    async def erase(self, fence: Fence, user: UserKey, overrides: dict[str, Any] | None = None) -> Head:
        def work(db: Connection) -> Head:
            graph_writes.check_fence(db, fence)
            head = graph_writes.erase(db, user)
            if overrides:
                head = head.with_overrides(overrides)
                graph_writes.apply(db, Commit(user=user, head=head))
            return head

        return await self._write(work)

    async def head(self, user: UserKey) -> Head:
        return await self._read(lambda db: _head(db, digest(*user)))

    async def load(self, user: UserKey, *, evidence: bool = False, episodes: bool = False) -> Contents:
        owner = digest(*user)

        def work(db: Connection) -> Contents:
            def every(kind: type[T], table: str) -> list[T]:
                return _values(db, kind, f"{table} WHERE owner = ?", owner)

            # In the order of the file, so that no page is read twice.
            turns = _values(db, Episode, "episodes WHERE owner = ? ORDER BY slot", owner) if episodes else []
            return Contents(
                _head(db, owner),
                every(Entity, "entities"),
                every(Edge, "edges"),
                every(Evidence, "evidence") if evidence else [],
                sorted(turns, key=attrgetter("seq")),
            )

        return await self._read(work)

    async def evidence(self, user: UserKey, ids: Collection[str]) -> list[Evidence]:
        return await self._select(Evidence, f"evidence WHERE owner = ? AND {_AMONG}", user, slots.as_list([*ids]))

    async def episodes(self, user: UserKey, ids: Collection[str]) -> list[Episode]:
        found = await self._select(Episode, f"episodes WHERE owner = ? AND {_AMONG}", user, slots.as_list([*ids]))
        return sorted(found, key=attrgetter("seq"))

    async def episodes_after(self, user: UserKey, seq: int) -> list[Episode]:
        rows = "episodes INDEXED BY episodes_by_state WHERE owner = ? AND state IN (SELECT value FROM json_each(?))"
        rows += " AND imported IN (0, 1) AND seq > ? ORDER BY seq"
        return await self._select(Episode, rows, user, slots.as_list(get_args(State)), seq)

    async def tombstones(self, user: UserKey, ids: Collection[str] | None = None) -> set[str]:
        query, parameters = "SELECT json_group_array(id) FROM tombstones WHERE owner = ?", [digest(*user)]
        if ids is not None:
            query, parameters = f"{query} AND {_AMONG}", [*parameters, slots.as_list([*ids])]
        (found,) = await self._read(lambda db: db.execute(query, parameters).fetchone())
        return msgspec.json.decode(found, type=set[str])

    async def episodes_in_state(self, user: UserKey, state: State, *, imported: bool, limit: int) -> list[Episode]:
        rows = "episodes INDEXED BY episodes_by_state WHERE owner = ? AND state = ? AND imported = ?"
        return await self._select(Episode, f"{rows} ORDER BY seq LIMIT ?", user, state, imported, limit)

    async def episodes_in_time(
        self, user: UserKey, state: State, *, imported: bool, limit: int, between: Stretch = ALL_TIME
    ) -> list[Episode]:
        rows = "episodes INDEXED BY episodes_in_time WHERE owner = ? AND state = ? AND imported = ?"
        rows += " AND place > ? AND place < ? ORDER BY place LIMIT ?"
        return await self._select(Episode, rows, user, state, imported, *between, limit)

    async def neighbours(self, user: UserKey, episodes: Sequence[Episode], count: int) -> list[Neighbours]:
        def around(db: Connection, episode: Episode) -> Neighbours:
            rows = "episodes INDEXED BY episodes_as_said WHERE owner = ? AND session = ? AND place"
            parameters = (digest(*user), digest(episode.session_id), episode.place, count)
            before = _values(db, Episode, f"{rows} < ? ORDER BY place DESC LIMIT ?", *parameters)
            return Neighbours(before[::-1], _values(db, Episode, f"{rows} > ? ORDER BY place LIMIT ?", *parameters))

        return await self._read(lambda db: [around(db, episode) for episode in episodes])

    async def turns_before(self, user: UserKey, session_id: str | None, seq: int, limit: int) -> list[Episode]:
        rows = "episodes INDEXED BY episodes_by_session WHERE owner = ? AND session = ? AND seq < ?"
        turns = await self._select(Episode, f"{rows} ORDER BY seq DESC LIMIT ?", user, digest(session_id), seq, limit)
        return turns[::-1]

    async def waiting(self, state: State) -> list[Waiting]:
        def work(db: Connection) -> list[Waiting]:
            rows = db.execute(
                "SELECT slot, live, imports FROM (SELECT owner, sum(NOT imported) AS live, sum(imported) AS imports"
                " FROM episodes WHERE state = ? GROUP BY owner) CROSS JOIN users USING (owner)",
                (state,),
            ).fetchall()
            users = slots.read(db, [row[0] for row in rows])
            return sorted(Waiting(_USER.decode(user)[0], *row[1:]) for user, row in zip(users, rows, strict=True))

        return await self._read(work)

    async def oldest_episode(self, user: UserKey) -> datetime | None:
        query = "SELECT min(at) FROM episodes WHERE owner = ?"
        (micros,) = await self._read(lambda db: db.execute(query, (digest(*user),)).fetchone())
        return None if micros is None else from_micros(micros)

    async def users(self, tenant: str | None = None) -> list[UserKey]:
        query = ["SELECT slot FROM users"]
        if tenant is not None:
            query = ["SELECT slot FROM users WHERE tenant = ?", digest(tenant)]
        return await self._read(lambda db: sorted(_USER.decode(body)[0] for body in slots.select(db, *query)))

    async def events(self, user: UserKey, after: int = 0, limit: int = 1000) -> list[Event]:
        return await self._select(Event, "events WHERE owner = ? AND seq > ? ORDER BY seq LIMIT ?", user, after, limit)

    async def drop_events(self, before: datetime) -> None:
        query = "DELETE FROM events WHERE (owner, seq) IN (SELECT owner, seq FROM events WHERE at < ? LIMIT ?)"
        while await self._write(lambda db: db.execute(query, (to_micros(before), _EVENTS_PER_DROP)).rowcount):
            pass

    async def record(self, owner: UserKey, kind: str, key: str) -> Record | None:
        found = await self._records("owner = ? AND kind = ? AND key = ?", digest(*owner), kind, digest(key))
        return found[0][1] if found else None

    async def records(self, owner: UserKey, kind: str | None = None) -> list[Record]:
        if kind is None:
            found = await self._records("owner = ?", digest(*owner))
        else:
            found = await self._records("owner = ? AND kind = ?", digest(*owner), kind)
        return sorted((record for _, record in found), key=attrgetter("kind", "key"))

    async def owners(self) -> list[UserKey]:
        query = "SELECT min(slot) AS slot FROM records GROUP BY owner"
        return await self._read(lambda db: sorted(_RECORD.decode(body)[0] for body in slots.select(db, query)))

    async def write_records(
        self,
        owner: UserKey,
        put: Sequence[Record] = (),
        delete: Sequence[tuple[str, str]] = (),
        *,
        events: Sequence[Event] = (),
        generation: int | None = None,
    ) -> None:
        def work(db: Connection) -> None:
            if generation is not None and graph_writes.bare_head(db, digest(*owner)).generation != generation:
                raise ConflictError("the user was erased meanwhile")
            graph_writes.change_records(db, owner, put, delete)
            graph_writes.append_events(db, digest(*owner), events)

        await self._write(work)

    async def due(self, kind: str, now: datetime, limit: int) -> list[tuple[UserKey, Record]]:
        return await self._records("kind = ? AND due_at <= ? ORDER BY due_at LIMIT ?", kind, to_micros(now), limit)

    async def _select(self, kind: type[T], rows: str, user: UserKey, *parameters: object) -> list[T]:
        return await self._read(lambda db: _values(db, kind, rows, digest(*user), *parameters))

    async def _records(self, condition: str, *parameters: object) -> list[tuple[UserKey, Record]]:
        query = f"SELECT slot FROM records WHERE {condition}"
        return await self._read(lambda db: [_RECORD.decode(body) for body in slots.select(db, query, *parameters)])


def _values(db: Connection, kind: type[T], rows: str, *parameters: object) -> list[T]:
    decode = msgspec.json.Decoder(GenericAlias(list, kind)).decode
    return list(chain.from_iterable(map(decode, slots.select_json(db, f"SELECT slot FROM {rows}", *parameters))))


def _head(db: Connection, owner: str) -> Head:
    body = next(slots.select(db, "SELECT slot FROM users WHERE owner = ?", owner), None)
    return _USER.decode(body)[1] if body else graph_writes.bare_head(db, owner)
