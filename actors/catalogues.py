"""Keeps active users' facts in a role that follows the writers, level at the cost of what has changed."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

from cachetools import TTLCache

from actors.actor import Actor
from memory.changes import Head
from memory.errors import UnavailableError
from memory.ports.graph import Contents, GraphStore
from memory.proactive.catalogue import Catalogue
from memory.values import UserKey

T = TypeVar("T", bound=Catalogue)

_MOST_FACTS, _SMALLEST = 50_000, 50
_KEPT_SECONDS = 3600
_WRITER_SECONDS = 0.5


class Catalogues(Generic[T]):
    def __init__(self, actor: Actor, graph: GraphStore, build: Callable[[Contents], T]) -> None:
        self._actor = actor
        self._graph = graph
        self._build = build
        self._kept = TTLCache[UserKey, T](_MOST_FACTS, _KEPT_SECONDS, getsizeof=_size_of)

    async def of(self, user: UserKey, head: Head) -> T:
        """As of that head, or a later one."""
        kept = self._kept.get(user)
        if kept is None or not (kept.head.version >= head.version or await self._follow(user, kept, head.version)):
            # Whole, at the first use and when the writer cannot say what has changed since.
            kept = await asyncio.to_thread(self._build, await self._graph.load(user))
        self._kept[user] = kept
        return kept

    async def changed(self, user: UserKey) -> None:
        """So that a copy which nobody asks for does not hold on to what has been forgotten."""
        if (kept := self._kept.get(user)) is not None and not await self._follow(user, kept, kept.head.version):
            self._kept.pop(user, None)

    async def _follow(self, user: UserKey, kept: T, wanted: int) -> bool:
        with suppress(UnavailableError, TimeoutError):
            async with asyncio.timeout(_WRITER_SECONDS):
                changes = await self._actor.peers.writer(user).facts_since(user, kept.head.version, wanted)
            if changes and changes.head.version > kept.head.version:
                kept.apply(changes)
            return changes is not None and kept.head.version >= wanted
        return False


def _size_of(catalogue: Catalogue) -> int:
    return min(max(len(catalogue.edges), _SMALLEST), _MOST_FACTS)
