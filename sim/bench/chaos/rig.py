"""A temporary service with all that it depends on, and the faults that can be done to each part."""

import asyncio
import os
import signal
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from experience_memory import AsyncClient, ServiceUnavailableError
from experience_memory.wire.service import Status
from memory.errors import UnavailableError
from sim.bench.chaos.endpoint import Endpoint
from sim.bench.chaos.servers import Servers
from sim.bench.chaos.workload import NOW
from sim.service import LocalService

MODEL, SERVICE, EVERY_ACTOR = "model endpoint", "whole service", "every actor"

_RECOVERY_SECONDS = 600
_POLL_SECONDS = 0.1
_STORES = {"neo4j": "graph", "redis": "queue"}


class Recovery(NamedTuple):
    seconds: float
    """Until every actor served again."""
    supervised: float | None = None
    """Until another gateway held the lease, if its holder was struck."""


class Rig:
    def __init__(self, service: LocalService, client: AsyncClient, endpoint: Endpoint, servers: Servers | None) -> None:
        self.service = service
        self.clients = [client]
        self.spared: set[AsyncClient] = set()
        """The clients of gateways that must answer all along."""
        self._endpoint = endpoint
        self._servers = servers

    async def whole(self) -> Status:
        return await self._until(is_whole)

    async def actors(self) -> list[str]:
        return [actor.name for actor in (await self.whole()).actors]

    async def targets(self) -> list[str]:
        return [*await self.actors(), EVERY_ACTOR, SERVICE, MODEL, *(_STORES if self._servers else ())]

    async def strike(self, target: str, outage: float, meanwhile: Callable[[], None] = lambda: None) -> Recovery:
        """Kills the target. What does not come back by itself is started after `outage` seconds.

        The recovery is counted from the kill, or from that start.
        """
        actors = (await self.whole()).actors
        killed = {actor.pid for actor in actors if actor.pid and target in (actor.name, EVERY_ACTOR)}
        for pid in killed:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        if not killed:
            await self._take_down(target)
        meanwhile()
        await asyncio.sleep(0 if killed else outage)
        began = time.monotonic()
        if not killed:
            await self._bring_up(target)
        await self._until(lambda status: is_whole(status) and killed.isdisjoint(actor.pid for actor in status.actors))
        return Recovery(time.monotonic() - began)

    async def _take_down(self, target: str) -> None:
        if target == MODEL:
            await self._endpoint.stop()
        elif target in _STORES and self._servers:
            await asyncio.to_thread(self._servers.run, "kill", target)
        elif left := await asyncio.to_thread(self.service.stop, signal.SIGKILL):
            raise UnavailableError(f"{len(left)} processes outlived the service")

    async def _bring_up(self, target: str) -> None:
        if target == MODEL:
            await self._endpoint.start()
        elif target in _STORES and self._servers:
            await asyncio.to_thread(self._servers.run, "start", target)
        else:
            await asyncio.to_thread(self.service.start)

    async def _until(self, holds: Callable[[Status], bool]) -> Status:
        deadline = time.monotonic() + _RECOVERY_SECONDS
        while time.monotonic() < deadline and self.service.process and self.service.process.poll() is None:
            with suppress(ServiceUnavailableError):
                if holds(status := Status(**await self.clients[0].request("GET", "/v1/status"))):
                    return status
            await asyncio.sleep(_POLL_SECONDS)
        raise UnavailableError(
            f"the service did not recover; its log ends:\n{self.service.log_file.read_text()[-3000:]}"
        )


def is_whole(status: Status) -> bool:
    stores, actors = status.stores.values(), status.actors
    return all(store.state == "up" for store in stores) and all(actor.state == "running" for actor in actors)


@asynccontextmanager
async def rig(installation: Path | None, *, with_model: bool = True) -> AsyncIterator[Rig]:
    """Hosted, with the servers of a `deploy/local-servers` installation; without one, embedded."""
    async with AsyncExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="em-chaos-")))
        endpoint, servers = Endpoint(), None
        await endpoint.start()
        stack.push_async_callback(endpoint.stop)
        config: dict[str, Any] = {"llm": {"small": endpoint.settings}} if with_model else {}
        if installation is not None:
            servers = Servers(installation, home / "servers")
            stack.callback(servers.run, "kill")
            await asyncio.to_thread(servers.run, "start")
            config["storage"] = servers.storage
        service = LocalService(home, config, clock_at=NOW)
        stack.callback(service.stop)
        await asyncio.to_thread(service.start)
        client = await stack.enter_async_context(AsyncClient(service.url, service.key, timeout=10, slow_timeout=30))
        yield Rig(service, client, endpoint, servers)
