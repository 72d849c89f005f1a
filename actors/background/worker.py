"""Scheduled work, outside events and skill outcomes.

A crash loses only caches and the market's latest prices: what is due is a record, and stays due until it has been done.
"""

from collections.abc import Sequence

from actors.actor import Actor
from actors.background.announcer import Announcer
from actors.background.news import NewsPoller
from actors.background.outcomes import Outcomes
from actors.background.scheduler import Scheduler
from actors.background.watches import Watches
from actors.backoff import persistently
from actors.peers import Peers
from adapters.stores import graph_store
from experience_memory.wire.skills import Procedure, Result
from experience_memory.wire.sources import EventVerdict, ExternalEvent, Source, SourceRequest
from memory.outside.events import from_host
from memory.outside.watches import switched_off
from memory.values import UserKey

_ROUND_SECONDS = 5
_RESTART_PATIENCE = 10


class Worker(Actor):
    async def start(self) -> None:
        self.peers = Peers(self.deployment, _RESTART_PATIENCE)
        self._graph = graph_store(self.deployment.settings.storage, self.deployment.data_dir)
        await self._graph.open()
        self._scheduler = Scheduler(self, self._graph)
        self._announcer = Announcer(self, self._graph)
        self._watches = Watches(self, self._graph, self._announcer)
        self._news = NewsPoller(self, self._graph, self._announcer)
        self._outcomes = Outcomes(self, self._graph)
        self.keep_running(self._keep_time())

    async def changed(self, users: Sequence[UserKey]) -> None:
        self._scheduler.notice(users)
        self._news.forget(users)
        await self._announcer.changed(users)

    async def caught_up(self) -> bool:
        return all([self._news.step(), await self._watches.step(), await self._scheduler.step()])

    async def consider(self, user: UserKey, posted: ExternalEvent) -> EventVerdict:
        scene = await self._announcer.scene(user, await self._graph.head(user))
        if reason := switched_off(posted.source, scene.settings, self.deployment.settings):
            return EventVerdict(relevance=0, queued=False, reason=reason)
        return (await self._announcer.announce(user, [from_host(posted, scene.now)], scene))[0]

    async def sources(self, user: UserKey) -> list[Source]:
        return await self._watches.listed(user)

    async def add_source(self, user: UserKey, request: SourceRequest) -> Source:
        return await self._watches.add(user, request)

    async def remove_source(self, user: UserKey, name: str) -> None:
        await self._watches.remove(user, name)

    async def count_outcome(
        self, user: UserKey, episode_id: str, skill: str, procedure: str, result: Result
    ) -> Procedure | None:
        return await self._outcomes.count(user, episode_id, skill, procedure, result)

    async def procedures(self, user: UserKey) -> list[Procedure]:
        return await self._outcomes.procedures(user)

    async def _keep_time(self) -> None:
        while True:
            now = self.clock.now()
            await persistently("background work", self.caught_up)
            await self.pause(_ROUND_SECONDS, now)
