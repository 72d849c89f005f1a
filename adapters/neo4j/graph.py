"""The graph store in Neo4j."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any, TypeVar, get_args

import msgspec

from adapters.neo4j import cypher, schema, upgrading, writes
from adapters.neo4j.nodes import OwnedRecord
from adapters.neo4j.server import Server, Transaction
from config.sections.storage import Neo4j
from memory.changes import Commit, Event, Head
from memory.episodes import Episode, State
from memory.errors import ConflictError
from memory.facts.graph import Edge, Entity, Evidence
from memory.ports.graph import ALL_TIME, Contents, Fence, Neighbours, Stretch, Waiting
from memory.records import Record
from memory.values import UserKey, digest

T = TypeVar("T")

_SEQ = attrgetter("seq")


class Neo4jGraph:
    def __init__(self, settings: Neo4j, password: str | None) -> None:
        self._server = Server(settings, password)

    async def open(self) -> None:
        self._server.connect()
        try:
            await schema.prepare(self._server)
        except BaseException:
            await self._server.close()
            raise

    async def upgrade(self) -> None:
        self._server.connect()
        try:
            await upgrading.upgrade(self._server)
        finally:
            await self._server.close()

    async def ping(self) -> None:
        await self._value("RETURN 1")

    async def scrub(self) -> None:
        """Neo4j gives a client no way to clear its transaction logs or its free records."""

    async def close(self) -> None:
        await self._server.close()

    async def fence(self, partition: int) -> Fence:
        return Fence(partition, await self._value(cypher.TAKE_FENCE, partition=partition))

    async def commit(self, fence: Fence, commits: Sequence[Commit]) -> None:
        async def work(tx: Transaction) -> None:
            await writes.hold_fence(tx, fence)
            batch = writes.Batch(await writes.lock_users(tx, (commit.user for commit in commits)))
            for commit in commits:
                batch.commit(commit)
            await batch.write(tx)

        await self._server.transact(work)

    async def erase(self, fence: Fence, user: UserKey, overrides: dict[str, Any] | None = None) -> Head:
        async def work(tx: Transaction) -> Head:
            await writes.hold_fence(tx, fence)
            head = await writes.erase(tx, user)
            if overrides:
                head, batch = head.with_overrides(overrides), writes.Batch(await writes.lock_users(tx, [user]))
                batch.commit(Commit(user=user, head=head))
                await batch.write(tx)
            return head

        return await self._server.transact(work)

    async def head(self, user: UserKey) -> Head:
        return _head(await self._server.transact(lambda tx: tx.rows(cypher.HEAD, owner=digest(*user))))

    async def load(self, user: UserKey, *, evidence: bool = False, episodes: bool = False) -> Contents:
        owner = digest(*user)

        async def work(tx: Transaction) -> Contents:
            async def every(kind: type[T], label: str) -> list[T]:
                return _decode(kind, await tx.value(cypher.ALL[label], owner=owner))

            # Neo4j has no snapshots: holding the head's lock is what keeps the reading to one version.
            head = await tx.rows(cypher.LOCK_HEAD, owner=owner)
            if not head:
                return Contents(Head(), [], [], [], [])
            return Contents(
                _head(head),
                await every(Entity, "Entity"),
                await every(Edge, "Fact"),
                await every(Evidence, "Evidence") if evidence else [],
                sorted(await every(Episode, "Episode"), key=_SEQ) if episodes else [],
            )

        return await self._server.transact(work)

    async def evidence(self, user: UserKey, ids: Collection[str]) -> list[Evidence]:
        return await self._select(Evidence, cypher.BY_ID["Evidence"], user, ids=sorted(set(ids)))

    async def episodes(self, user: UserKey, ids: Collection[str]) -> list[Episode]:
        return sorted(await self._select(Episode, cypher.BY_ID["Episode"], user, ids=list(set(ids))), key=_SEQ)

    async def episodes_after(self, user: UserKey, seq: int) -> list[Episode]:
        found = await self._select(Episode, cypher.EPISODES_AFTER, user, states=list(get_args(State)), seq=seq)
        return sorted(found, key=_SEQ)

    async def tombstones(self, user: UserKey, ids: Collection[str] | None = None) -> set[str]:
        if ids is None:
            return set(await self._value(cypher.ALL_TOMBSTONES, owner=digest(*user)))
        return set(await self._value(cypher.TOMBSTONES_BY_ID, owner=digest(*user), ids=list(ids)))

    async def episodes_in_state(self, user: UserKey, state: State, *, imported: bool, limit: int) -> list[Episode]:
        return await self._select(Episode, cypher.EPISODES_IN_STATE, user, state=state, imported=imported, limit=limit)

    async def episodes_in_time(
        self, user: UserKey, state: State, *, imported: bool, limit: int, between: Stretch = ALL_TIME
    ) -> list[Episode]:
        chosen = {"state": state, "imported": imported, "after": between[0], "before": between[1], "limit": limit}
        return await self._select(Episode, cypher.EPISODES_IN_TIME, user, **chosen)

    async def neighbours(self, user: UserKey, episodes: Sequence[Episode], count: int) -> list[Neighbours]:
        rows = [{"session": digest(*user, episode.session_id), "place": episode.place} for episode in episodes]
        found = await self._value(cypher.NEIGHBOURS, owner=digest(*user), rows=rows, limit=count)
        return [Neighbours(_decode(Episode, before), _decode(Episode, after)) for before, after in found]

    async def turns_before(self, user: UserKey, session_id: str | None, seq: int, limit: int) -> list[Episode]:
        session = digest(*user, session_id)
        return (await self._select(Episode, cypher.TURNS_BEFORE, user, session=session, seq=seq, limit=limit))[::-1]

    async def waiting(self, state: State) -> list[Waiting]:
        rows = await self._server.transact(lambda tx: tx.rows(cypher.WAITING, state=state))
        return sorted(Waiting(UserKey(tenant, user), live, imported) for tenant, user, live, imported in rows)

    async def oldest_episode(self, user: UserKey) -> datetime | None:
        oldest = await self._value(cypher.OLDEST_EPISODE, owner=digest(*user))
        return None if oldest is None else oldest.to_native().astimezone(UTC)

    async def users(self, tenant: str | None = None) -> list[UserKey]:
        found = await self._value(cypher.ALL_USERS if tenant is None else cypher.USERS_OF_TENANT, tenant=tenant)
        return sorted(UserKey(*user) for user in found)

    async def events(self, user: UserKey, after: int = 0, limit: int = 1000) -> list[Event]:
        return await self._select(Event, cypher.EVENTS, user, after=after, limit=limit)

    async def drop_events(self, before: datetime) -> None:
        while await self._value(cypher.DROP_SOME_EVENTS, before=before.astimezone(UTC), limit=writes.ROWS_PER_QUERY):
            pass

    async def record(self, owner: UserKey, kind: str, key: str) -> Record | None:
        found = await self._select(OwnedRecord, cypher.BY_ID["Record"], owner, ids=[digest(kind, key)])
        return found[0].record if found else None

    async def records(self, owner: UserKey, kind: str | None = None) -> list[Record]:
        query = cypher.ALL["Record"] if kind is None else cypher.RECORDS_OF_KIND
        found = await self._select(OwnedRecord, query, owner, kind=kind)
        return sorted((record for _, record in found), key=attrgetter("kind", "key"))

    async def owners(self) -> list[UserKey]:
        return sorted(owner for owner, _ in _decode(OwnedRecord, await self._value(cypher.ONE_RECORD_EACH)))

    async def write_records(
        self,
        owner: UserKey,
        put: Sequence[Record] = (),
        delete: Sequence[tuple[str, str]] = (),
        *,
        events: Sequence[Event] = (),
        generation: int | None = None,
    ) -> None:
        async def work(tx: Transaction) -> None:
            counters = await writes.lock_users(tx, [owner])
            if generation is not None and counters[owner].generation != generation:
                raise ConflictError("the user was erased meanwhile")
            batch = writes.Batch(counters)
            batch.change_records(owner, put, delete)
            batch.append_events(owner, events)
            await batch.write(tx)

        await self._server.transact(work)

    async def due(self, kind: str, now: datetime, limit: int) -> list[tuple[UserKey, Record]]:
        return [*_decode(OwnedRecord, await self._value(cypher.DUE, kind=kind, now=now.astimezone(UTC), limit=limit))]

    async def _value(self, query: str, **parameters: object) -> Any:
        return await self._server.transact(lambda tx: tx.value(query, **parameters))

    async def _select(self, type_: type[T], query: str, user: UserKey, **parameters: object) -> list[T]:
        return _decode(type_, await self._value(query, owner=digest(*user), **parameters))


def _decode(type_: type[T], bodies: list[str]) -> list[T]:
    return list(map(msgspec.json.Decoder(type_).decode, bodies))


def _head(rows: list[list[Any]]) -> Head:
    body, version, generation = rows[0] if rows else (None, 0, 0)
    return msgspec.json.decode(body, type=Head) if body else Head(version=version, generation=generation)
