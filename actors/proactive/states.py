"""Opens users' states, one caller at a time each, and tells the gateway's streams whose have changed."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import islice
from weakref import WeakValueDictionary

from actors.actor import Actor
from actors.catalogues import Catalogues
from actors.proactive.state import AGENDA, ProactiveState
from memory.changes import Head
from memory.errors import UnavailableError
from memory.ports.graph import GraphStore
from memory.proactive.catalogue import Catalogue
from memory.values import UserKey

_REMEMBERED_CHANGES = 4096
_LOOKS, _BETWEEN_LOOKS = 40, 0.05


class ProactiveStates:
    def __init__(self, actor: Actor, graph: GraphStore) -> None:
        self._actor = actor
        self._graph = graph
        self._catalogues = Catalogues(actor, graph, Catalogue)
        self._locks: WeakValueDictionary[UserKey, asyncio.Lock] = WeakValueDictionary()
        self._stirred: deque[UserKey] = deque(maxlen=_REMEMBERED_CHANGES)
        self._count = 0
        self._news = asyncio.Event()

    @asynccontextmanager
    async def open(self, user: UserKey) -> AsyncIterator[ProactiveState]:
        """Checking a limit and counting against it happen under one lock, so concurrent calls cannot pass it."""
        async with self._locks.setdefault(user, asyncio.Lock()):
            head, stored = await self._head(user), await self._graph.record(user, AGENDA, AGENDA)
            settings = self._actor.deployment.settings_of(head)
            state = ProactiveState(self._graph, self._catalogues, user, head, stored, settings, self._actor.clock.now())
            yield state
            if await state.save():
                self.stir(user)

    async def _head(self, user: UserKey) -> Head:
        """Nothing is said while something is being forgotten."""
        for _ in range(_LOOKS):
            if not (head := await self._graph.head(user)).orders:
                return head
            await asyncio.sleep(_BETWEEN_LOOKS)
        raise UnavailableError("something of this user's is being forgotten; try again shortly")

    def stir(self, user: UserKey) -> None:
        self._stirred.append(user)
        self._count += 1
        self._news.set()
        self._news = asyncio.Event()

    async def stirred(self, seen: int, seconds: float) -> tuple[int, set[UserKey] | None]:
        """The count to pass next, and the users who have news since `seen`; None if that may be anyone."""
        if seen == self._count:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), seconds)
        new = self._count - seen
        is_known = seen >= 0 and 0 <= new <= len(self._stirred)
        return self._count, set(islice(reversed(self._stirred), new)) if is_known else None
