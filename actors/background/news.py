"""The operator's news feeds. A worker reads each once, and only users whose interests it names are loaded."""

import asyncio
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from actors.actor import Actor
from actors.background.announcer import Announcer
from actors.background.notes import Notes
from actors.backoff import persistently
from actors.logs import cause_of, log
from actors.partition import Partition
from memory.outside.concerns import Text
from memory.outside.events import OutsideEvent
from memory.outside.watches import switched_off, wait_after
from memory.ports.graph import GraphStore
from memory.ports.records import SERVICE
from memory.values import UserKey, digest

if TYPE_CHECKING:
    from adapters.feeds.documents import Documents


class NewsPoller:
    def __init__(self, actor: Actor, graph: GraphStore, announcer: Announcer) -> None:
        self._actor = actor
        self._partition = Partition.of(actor, "background")
        self._graph = graph
        self._announcer = announcer
        self._seen = Notes(graph, "feed", frozenset[str])
        self._spreading = asyncio.Lock()
        self._reading: set[str] = set()
        self._next: dict[str, tuple[datetime, int]] = {}
        """When each feed is due, and how often in a row it has failed."""
        self._interests: dict[UserKey, list[frozenset[str]]] = {}

    @cached_property
    def _documents(self) -> "Documents":
        from adapters.feeds.documents import Documents
        from adapters.feeds.parsing import Parser

        return Documents(Parser())

    def forget(self, users: Iterable[UserKey]) -> None:
        for user in users:
            self._interests.pop(user, None)

    def step(self) -> bool:
        """Starts what is due, and says whether there is nothing to do."""
        settings, now = self._actor.deployment.settings, self._actor.clock.now()
        news = settings.event_monitor.sources.news
        for url in () if switched_off("news", settings, settings) else filter(None, (news.url, *news.other_urls)):
            if url not in self._reading and self._next.get(url, (now, 0))[0] <= now:
                self._reading.add(url)
                self._actor.keep_running(self._read(url, now))
        return not self._reading

    async def _read(self, url: str, now: datetime) -> None:
        from adapters.feeds.asking import own_host
        from adapters.feeds.documents import Access

        settings, failures, asked = self._actor.deployment.settings, 0, 0.0
        monitor = settings.event_monitor
        try:
            access = Access(url, (*own_host(url), *monitor.private_hosts))
            articles = await self._documents.articles(access, monitor.sources.news.max_articles_per_poll)
            await persistently("news", lambda: self._spread(self._partition.key(digest(url)), articles))
        except Exception as error:  # Whatever a stranger's reply brings about is that feed's failure alone.
            failures, asked = self._next.get(url, (now, 0))[1] + 1, getattr(error, "retry_after", 0)
            log.warning("the news feed at %s failed: %s", own_host(url)[0], cause_of(error))
        self._next[url] = now + wait_after("news", failures, settings, asked), failures
        self._reading.discard(url)

    async def _spread(self, feed: str, articles: Sequence[OutsideEvent]) -> None:
        seen = (await self._seen.get(SERVICE, feed))[0] or frozenset()
        new = [article for article in articles if seen.isdisjoint(article.marks)]
        if not new:
            return
        words = {word for each in new for word in Text(" ".join((each.title, each.summary, *each.tags))).keywords}
        async with self._spreading:
            for user in filter(self._partition.holds, await self._graph.users()):
                interests = self._interests.get(user)
                if interests is None or any(interest <= words for interest in interests):
                    await self._tell(user, new)
        await self._seen.put(SERVICE, frozenset(mark for article in articles for mark in article.marks), feed)

    async def _tell(self, user: UserKey, articles: Sequence[OutsideEvent]) -> None:
        # Filled in place, so that a change which arrives during the load leaves no stale entry.
        interests = self._interests[user] = []
        try:
            scene = await self._announcer.scene(user, await self._graph.head(user))
        except Exception:
            self.forget([user])
            raise
        interests += [frozenset(s.split()) for each in scene.concerns if each.alerts.news for s in each.stems]
        if interests and not switched_off("news", scene.settings, self._actor.deployment.settings):
            await self._announcer.announce(user, articles, scene)
