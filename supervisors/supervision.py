"""Which gateway supervises: the one that holds the lease. The others try for it every second."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress

from actors.logs import log
from memory.errors import UnavailableError
from memory.ports.coordination import Coordination, Lease
from supervisors.children import Children
from supervisors.mandate import Mandate

LEASE_SECONDS = 6
_ANSWER_SECONDS = 3


class Supervision:
    def __init__(self, name: str, store: Coordination, children_under: Callable[[Mandate], Children]) -> None:
        self.children: Children | None = None
        """Present from taking the lease until another is seen to hold it. In between, the mandate may lapse."""
        self._name = name
        self._store = store
        self._children_under = children_under
        self._lease: Lease | None = None
        self._known_until = 0.0

    @property
    def holder(self) -> str | None:
        return self._lease.holder if self._lease and time.monotonic() < self._known_until else None

    async def take_for_good(self) -> None:
        """For the gateway of a deployment that can have no other."""
        self._learn(await self._store.claim(self._name, math.inf), math.inf)

    async def step(self, *, reaches_ray: bool) -> None:
        """A gateway that cannot start actors leaves the lease to one that can."""
        with suppress(UnavailableError, TimeoutError):
            await self._store.open()
            asked_at = time.monotonic()
            asking = self._store.claim(self._name, LEASE_SECONDS) if reaches_ray else self._store.lease()
            lease = await asyncio.wait_for(asking, _ANSWER_SECONDS)
            if reaches_ray or lease is None or lease.holder != self._name:
                self._learn(lease, asked_at + LEASE_SECONDS)

    async def break_locks(self) -> None:
        if self.holder == self._name:
            with suppress(UnavailableError):
                if count := await self._store.break_locks(LEASE_SECONDS):
                    log.warning("rolled back %d transactions of actors that fell silent", count)

    async def resign(self) -> None:
        if self.children is not None:
            self._step_down()
            with suppress(UnavailableError, TimeoutError):
                await asyncio.wait_for(self._store.release(self._name), _ANSWER_SECONDS)

    def _learn(self, lease: Lease | None, until: float) -> None:
        self._lease, self._known_until = lease, until
        if lease is None:
            return
        if self.children is not None and lease != (self._name, self.children.mandate.epoch):
            log.warning("the lease has passed on; %s supervises", lease.holder)
            self._step_down()
        if lease.holder == self._name:
            if self.children is None:
                self.children = self._children_under(Mandate(lease.epoch))
                self.children.start()
                if until < math.inf:
                    log.info("supervising, in epoch %d", lease.epoch)
            self.children.mandate.extend(until)

    def _step_down(self) -> None:
        children, self.children = self.children, None
        if children is not None:
            children.abandon()
