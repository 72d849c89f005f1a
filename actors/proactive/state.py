"""One user's proactive state, read for the length of one call and written back in one transaction."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from actors.catalogues import Catalogues
from config.schema import Settings
from memory.audit import audited
from memory.changes import Event, Head
from memory.facts.graph import Edge
from memory.ports.graph import GraphStore
from memory.proactive.agenda import Agenda
from memory.proactive.catalogue import Catalogue
from memory.proactive.standing import Facts
from memory.records import Record
from memory.values import UserKey

T = TypeVar("T")

AGENDA = "agenda"


class ProactiveState:
    def __init__(
        self,
        graph: GraphStore,
        catalogues: Catalogues[Catalogue],
        user: UserKey,
        head: Head,
        stored: Record | None,
        settings: Settings,
        now: datetime,
    ) -> None:
        self.graph = graph
        self.user = user
        self.head = head
        self.settings = settings
        self.now = now
        self.agenda = self._saved = msgspec.json.decode(stored.body, type=Agenda) if stored else Agenda()
        self._catalogues = catalogues
        self._facts: Facts | None = None
        self._changes: dict[tuple[str, str], Record | None] = {}
        self._events: list[Event] = []

    async def facts(self) -> Facts:
        if self._facts is None:
            self._facts = Facts(await self._catalogues.of(self.user, self.head), self.now, self.settings)
        return self._facts

    async def all(self, kind: str, shape: type[T]) -> dict[str, T]:
        """By key, with the changes that are not yet saved."""
        records: dict[str, Record | None] = {each.key: each for each in await self.graph.records(self.user, kind)}
        records |= {key: record for (its_kind, key), record in self._changes.items() if its_kind == kind}
        return {key: msgspec.json.decode(record.body, type=shape) for key, record in records.items() if record}

    async def knows(self, ids: Collection[str]) -> bool:
        """Whether none of these edges, entities and episodes is forgotten, bygone, or not to be mentioned."""
        facts = await self.facts()
        if facts.quiet.holds_back_any(ids, facts.edges) or not facts.bygones.ids.isdisjoint(ids):
            return False
        others = {key for key in ids if key not in facts.edges and key not in facts.entities}
        return not others or len(await self.graph.episodes(self.user, others)) == len(others)

    async def is_history(self, edge: Edge) -> bool:
        """Whether only imported turns have said it, or it has not come up since reading again found it."""
        if edge.unearthed_at and edge.last_said_at <= edge.unearthed_at:
            return True
        latest = await self.graph.episodes(self.user, edge.episode_ids[-1:])
        return len(edge.episode_ids) == len(edge.evidence_ids) and any(turn.imported for turn in latest)

    async def is_old_news(self, edge: Edge, due_at: datetime) -> bool:
        """Whether something was already due when its fact came to light in a history."""
        return due_at <= (edge.unearthed_at or edge.recorded_at) and await self.is_history(edge)

    async def stays_local(self, ids: Iterable[str]) -> bool:
        """Whether one of these rests on a turn that may not be sent to a language model."""
        edges = (await self.facts()).edges
        sources = {source for key in ids for source in (edges[key].episode_ids if key in edges else (key,))}
        return any(turn.local_only for turn in await self.graph.episodes(self.user, sources))

    def put(self, kind: str, key: str, body: object, about: Iterable[str] = (), due_at: datetime | None = None) -> None:
        encoded = msgspec.json.encode(body)
        self._changes[kind, key] = Record(kind=kind, key=key, body=encoded, about=tuple(set(about)), due_at=due_at)

    def delete(self, kind: str, key: str) -> None:
        self._changes[kind, key] = None

    def log(self, kind: str, ref: str, **detail: str | int | float) -> None:
        event = Event(type=kind, at=self.now, ref=ref, detail=detail)
        self._events += audited([event], self.settings.observability.audit_log)

    def announce(self, kind: str, ref: str, **detail: str | int | float) -> None:
        """An event that delivers something to a stream, and so is kept whatever the audit log keeps."""
        self._events.append(Event(type=kind, at=self.now, ref=ref, detail=detail))

    def wake_at(self, moment: datetime) -> None:
        if moment > self.now:
            self.agenda = replace(self.agenda, due_at=min(moment, self.agenda.due_at or moment))

    async def save(self) -> bool:
        """Whether there was anything to write. Raises `ConflictError` if the user was erased meanwhile."""
        if self.agenda != self._saved:
            self.put(AGENDA, AGENDA, self.agenda, due_at=self.agenda.due_at)
        if not self._changes and not self._events:
            return False
        await self.graph.write_records(
            self.user,
            [record for record in self._changes.values() if record],
            [place for place, record in self._changes.items() if record is None],
            events=self._events,
            generation=self.head.generation,
        )
        return True
