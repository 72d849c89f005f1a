"""Health checks of the stores."""

import asyncio
import random
import time
from contextlib import suppress

from actors.deployment import Deployment
from actors.logs import cause_of, log
from adapters.stores import store_names
from memory.errors import ServiceError
from memory.ports.store import Store

_FRESH_SECONDS = 0.5
_BUSY_SECONDS = 60
"""For this long after a request, servers are checked often enough that the next request knows of an outage."""


class StoreChecks:
    def __init__(self, deployment: Deployment, stores: dict[str, Store]) -> None:
        self._deployment = deployment
        self._stores = stores
        self._has_servers = set(store_names(deployment.settings.storage).values()) != {"sqlite"}
        self._down: set[str] = set()
        self._asked_at = 0.0
        self._asked = asyncio.Event()
        self._checking: asyncio.Task[None] | None = None

    def down(self) -> set[str]:
        """As last seen, without waiting."""
        if self._has_servers or self._down:
            self._asked_at = time.monotonic()
            self._asked.set()
        return self._down

    async def check(self) -> set[str]:
        await asyncio.shield(self._start_check())
        return self._down

    async def run(self) -> None:
        while True:
            interval = self._deployment.settings.observability.health_check.interval_seconds
            if time.monotonic() - self._asked_at > _BUSY_SECONDS:
                self._asked.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._asked.wait(), interval * random.uniform(0.9, 1.1))
            await self.check()
            await asyncio.sleep(_FRESH_SECONDS)

    def _start_check(self) -> asyncio.Task[None]:
        if self._checking is None or self._checking.done():
            self._checking = asyncio.create_task(self._check_all())
        return self._checking

    async def _check_all(self) -> None:
        limits = self._deployment.settings.observability.health_check
        timeouts = {
            "graph": limits.neo4j_timeout_ms,
            "queue": limits.redis_timeout_ms,
            "vectors": limits.vector_store_timeout_ms,
        }
        await asyncio.gather(*(self._check(name, timeouts[name] / 1000) for name in self._stores))

    async def _check(self, name: str, timeout: float) -> None:
        try:
            try:
                await asyncio.wait_for(self._stores[name].ping(), timeout)
            except TimeoutError:  # One slow answer may be a busy moment, here or there.
                await asyncio.wait_for(self._stores[name].ping(), timeout)
        except (ServiceError, TimeoutError) as error:
            if name not in self._down:
                log.warning("the %s store is down: %s", name, cause_of(error))
            self._down.add(name)
        else:
            if name in self._down:
                log.info("the %s store is back", name)
            self._down.discard(name)
