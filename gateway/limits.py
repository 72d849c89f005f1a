"""What keeps one tenant from using up the service: its share of the backlog, and its request rate."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from config.schema import Settings
from memory.errors import BusyError, UnavailableError
from memory.ports.graph import GraphStore
from memory.ports.queue import InboundQueue

_RECOUNT_SECONDS = 0.5
_IMPORT_SHARE = 0.5
"""An import is turned away at this part of its tenant's share, which leaves the rest for live turns."""
_SHARE_SECONDS = 0.05
_DEEPEST_DEBT = 5
"""In full buckets. Counts that a cut network has held back arrive all at once."""


class Backlog:
    """Turns that are acknowledged and not yet read. Between counts, what is accepted is added to the last one."""

    def __init__(self, queue: InboundQueue, graph: GraphStore) -> None:
        self.inbound: Counter[str] = Counter()
        self.unread: Counter[str] = Counter()
        self._queue = queue
        self._graph = graph
        self._since: Counter[str] = Counter()
        self._appending: Counter[str] = Counter()
        self._counting = asyncio.Lock()
        self._stale = asyncio.Event()
        self._stale.set()

    @contextmanager
    def admitting(self, tenant: str, count: int, settings: Settings, *, imported: bool) -> Iterator[None]:
        """Around the append, during which the turns are in no store's count."""
        waiting = self.inbound + self.unread + self._since + self._appending
        capacity = settings.storage.queue.max_queue_size
        share = capacity * settings.tenants.limits(tenant).queue_share * (_IMPORT_SHARE if imported else 1)
        self._stale.set()
        if waiting[tenant] >= share:
            raise BusyError(f"this tenant has {waiting[tenant]} turns waiting to be learned; send this again later")
        if waiting.total() >= capacity:
            raise BusyError("the service's backlog is full; send this again later")
        self._appending[tenant] += count
        try:
            yield
        finally:
            self._appending -= Counter({tenant: count})
            self._since[tenant] += count

    async def recount(self) -> None:
        async with self._counting:
            await self._recount()

    async def _recount(self) -> None:
        counted = self._since.copy()
        with suppress(UnavailableError):
            self.inbound = Counter(await self._queue.depths())
            self._since -= counted
            unread: Counter[str] = Counter()
            for user, live, imported in await self._graph.waiting("queued"):
                unread[user.tenant] += live + imported
            self.unread = unread

    async def run(self) -> None:
        while True:
            await self._stale.wait()
            self._stale.clear()
            await self.recount()
            if self.inbound or self.unread or self._since or self._appending:
                self._stale.set()
            await asyncio.sleep(_RECOUNT_SECONDS)


class RateLimits:
    """A bucket for each tenant that holds a second's worth of requests.

    Each gateway has a copy, and takes out of it what the others say that they admitted. So no request waits for a
    store, and what several admit in the same moment is a debt that is paid off before the next.
    """

    def __init__(self) -> None:
        self._buckets: dict[str, tuple[float, float]] = {}
        self._untold: Counter[str] = Counter()
        self._admitted = asyncio.Event()

    def admit(self, tenant: str, settings: Settings) -> None:
        rate = settings.tenants.limits(tenant).requests_per_second
        if rate is None:
            return
        if self._tokens(tenant, rate) < 1:
            raise BusyError(f"this tenant may make {rate:g} requests a second")
        self._spend(tenant, rate, 1)
        self._untold[tenant] += 1
        self._admitted.set()

    def debit(self, counts: Mapping[str, int], settings: Settings) -> None:
        for tenant, count in counts.items():
            if (rate := settings.tenants.limits(tenant).requests_per_second) is not None:
                self._spend(tenant, rate, count)

    async def share(self, tell: Callable[[dict[str, int]], object]) -> None:
        while True:
            await self._admitted.wait()
            self._admitted.clear()
            tell(dict(self._untold))
            self._untold.clear()
            await asyncio.sleep(_SHARE_SECONDS)

    def _tokens(self, tenant: str, rate: float) -> float:
        now, capacity = time.monotonic(), max(rate, 1)
        tokens, filled_at = self._buckets.get(tenant, (capacity, now))
        return min(capacity, tokens + (now - filled_at) * rate)

    def _spend(self, tenant: str, rate: float, count: int) -> None:
        self._buckets[tenant] = max(self._tokens(tenant, rate) - count, -_DEEPEST_DEBT * max(rate, 1)), time.monotonic()
