"""One user's session: a virtual actor that holds their memory while it is in use, and follows the writer's commits."""

import asyncio
import time
from collections.abc import Callable

from config.sections.operation import Actors
from memory.changes import Commit
from memory.errors import UnavailableError
from memory.ports.graph import GraphStore
from memory.ports.vectors import NO_ROWS, IndexRows, VectorStore
from memory.recall.library import Library
from memory.values import UserKey

_RETRY_SECONDS = 2.0
_OVERHEAD_ITEMS = 50
_ACTIVE_SECONDS = 300
_LONG_HISTORY = 1000
_FORGETTING_SECONDS = 20


class Session:
    def __init__(self, user: UserKey, graph: GraphStore, vectors: VectorStore) -> None:
        self.user = user
        self.used_at = time.monotonic()
        self.lacks_vectors = False
        self._graph = graph
        self._vectors = vectors
        self._mailbox = asyncio.Lock()
        self._library: Library | None = None
        self._tried_at = 0.0
        self._changed = asyncio.Event()

    @property
    def is_loaded(self) -> bool:
        return self._library is not None

    @property
    def size(self) -> int:
        return _OVERHEAD_ITEMS + (0 if self._library is None else len(self._library))

    async def library(self, activated: Callable[[UserKey, Library], None]) -> Library:
        """It waits while something is being forgotten, so that nothing of it is shown once that is accepted."""
        library = await self._loaded(activated)
        while library.head.orders:
            try:
                await asyncio.wait_for(self._changed.wait(), _FORGETTING_SECONDS)
            except TimeoutError:
                raise UnavailableError("something of this user's is being forgotten; try again shortly") from None
            library = await self._loaded(activated)
        return library

    async def _loaded(self, activated: Callable[[UserKey, Library], None]) -> Library:
        self.used_at = time.monotonic()
        if self._library is not None and not self.lacks_vectors:
            return self._library
        async with self._mailbox:
            if self._library is None:
                contents, rows = await asyncio.gather(self._graph.load(self.user, episodes=True), self._rows())
                # A long history would otherwise hold up the shard's other users.
                is_long = len(contents.episodes) > _LONG_HISTORY
                self._library = await asyncio.to_thread(Library, contents, rows) if is_long else Library(contents, rows)
            elif self.lacks_vectors and time.monotonic() - self._tried_at > _RETRY_SECONDS:
                self._library.add_rows(await self._rows())
            else:
                return self._library
            if not self.lacks_vectors:
                activated(self.user, self._library)
            return self._library

    async def follow(self, change: Commit | IndexRows | None) -> None:
        """None says that something may have been missed. After a gap the next use loads afresh.

        While the graph store is away, an active user keeps what is in memory and this raises `UnavailableError`. The
        writer then asks again, and confirms no change or forgetting until it has succeeded.
        """
        async with self._mailbox:
            if self._library is None:
                return
            if isinstance(change, IndexRows):
                self._library.add_rows(change)
            elif change is None or change.head.version > self._library.head.version + 1:
                if change is None and time.monotonic() - self.used_at < _ACTIVE_SECONDS:
                    await self._graph.ping()
                self._library = None
            elif change.head.version > self._library.head.version:
                library, self._library = self._library, None
                library.apply(change)
                self._library = library
            self._changed.set()
            self._changed.clear()

    async def _rows(self) -> IndexRows:
        self._tried_at = time.monotonic()
        try:
            rows = await self._vectors.load(self.user)
        except UnavailableError:
            self.lacks_vectors = True
            return NO_ROWS
        self.lacks_vectors = False
        return rows


def passivate(sessions: dict[UserKey, Session], limits: Actors) -> int:
    """Drops the idle ones, and the first in order while they hold too much. Returns how many items stay."""
    resident = sum(session.size for session in sessions.values())
    # Making some room spares the next activations this count.
    room = limits.resident_items * 0.9 if resident > limits.resident_items else limits.resident_items
    for user, session in list(sessions.items()):
        idle = time.monotonic() - session.used_at > limits.idle_seconds
        if not idle and (resident <= room or len(sessions) == 1):
            break
        resident -= sessions.pop(user).size
    return resident
