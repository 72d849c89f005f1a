"""Scores outside events against a user's facts, and offers those that concern them to the proactive engine."""

import asyncio
from collections.abc import Iterable, Sequence
from datetime import date, datetime

from msgspec.structs import replace

from actors.actor import Actor
from actors.catalogues import Catalogues
from config.schema import Settings
from experience_memory.wire.sources import EventVerdict
from memory.changes import Head
from memory.facts.graph import USER_ID
from memory.journal import FactChanges
from memory.outside.concerns import Concern, concerns_of
from memory.outside.events import OutsideEvent
from memory.outside.relevance import Scene, suggestion_for
from memory.ports.graph import Contents, GraphStore
from memory.proactive.catalogue import Catalogue
from memory.values import UserKey


class _Concerns(Catalogue):
    def __init__(self, contents: Contents) -> None:
        super().__init__(contents)
        self.by_edge: dict[str, Concern] = {}
        self.weighed_under: tuple[date, Settings] | None = None
        self.unweighed: set[str] = set()
        self.weighing = asyncio.Lock()

    def apply(self, changes: FactChanges) -> None:
        super().apply(changes)
        renamed = (edge.id for key in changes.entities if key != USER_ID for edge in self.edges_of(key))
        for key in (*changes.edges, *renamed):
            self.by_edge.pop(key, None)
            self.unweighed.add(key)

    async def current(self, now: datetime, settings: Settings) -> list[Concern]:
        """Confidence fades by the day, so each day all are weighed again."""
        async with self.weighing:
            if self.weighed_under != (now.date(), settings):
                self.by_edge, self.unweighed, self.weighed_under = {}, set(self.edges), (now.date(), settings)
            while self.unweighed:
                edges, self.unweighed = [self.edges[key] for key in self.unweighed if key in self.edges], set()
                ends = {end for edge in edges for end in (edge.subject_id, edge.object_id or "")}
                part = Contents(self.head, [self.entities[end] for end in ends if end in self.entities], edges, [], [])
                found = await asyncio.to_thread(concerns_of, part, now, settings)
                self.by_edge |= {each.edge.id: each for each in found if each.edge.id not in self.unweighed}
            return [self.by_edge[key] for key in sorted(self.by_edge)]


class Announcer:
    def __init__(self, actor: Actor, graph: GraphStore) -> None:
        self._actor = actor
        self._concerns = Catalogues(actor, graph, _Concerns)

    async def changed(self, users: Iterable[UserKey]) -> None:
        await asyncio.gather(*map(self._concerns.changed, users))

    async def scene(self, user: UserKey, head: Head) -> Scene:
        now, settings = self._actor.clock.now(), self._actor.deployment.settings_of(head)
        concerns = await (await self._concerns.of(user, head)).current(now, settings)
        return Scene(concerns, now, settings, head.generation)

    async def announce(self, user: UserKey, events: Sequence[OutsideEvent], scene: Scene) -> list[EventVerdict]:
        """A verdict for each event. One with no relevance was not offered, and may still come to matter."""
        from adapters.redaction import redact

        verdicts = []
        for found in await asyncio.to_thread(lambda: [suggestion_for(event, scene) for event in events]):
            if isinstance(found, str):
                verdicts.append(EventVerdict(relevance=0, queued=False, reason=found))
                continue
            queued = await self._actor.peers.proactive(user).offer(
                user, replace(found, text=redact(found.text)), scene.generation
            )
            reason = found.why if queued else "it was announced before, or the user's starter settings leave it out"
            verdicts.append(EventVerdict(relevance=found.relevance, queued=queued, reason=reason))
        return verdicts
