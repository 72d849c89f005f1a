"""The gateway actor: it serves HTTP and, while it holds the lease, supervises the others. A crash loses only the
requests in flight, none of which was acknowledged; Ray restarts it on the same node, and it adopts its children."""

import asyncio
import importlib
from typing import Any

from actors.deployment import Deployment
from actors.interpreter import favour_latency
from actors.logs import cause_of, configure_actor_logging, log
from config.layers import Configuration
from gateway.launch import Launch
from gateway.roster import Card, Topic
from gateway.service import Service
from memory.errors import ServiceError, SetupError

_SHUTDOWN_SECONDS = 3


class Gateway:
    def __init__(self) -> None:
        configure_actor_logging("gateway")
        self._service: Service | None = None
        self._starting: asyncio.Task[None] | None = None
        self._stopping = asyncio.Event()

    async def start(self, deployment: Deployment, launch: Launch, restarts: int) -> str | None:
        """Returns once everything serves, or with the reason why it cannot."""
        if self._starting is None:
            self._served: asyncio.Future[None] = asyncio.get_running_loop().create_future()
            self._starting = asyncio.create_task(self._run(deployment, launch, restarts))
        await asyncio.wait([self._served, self._starting], return_when=asyncio.FIRST_COMPLETED)
        if self._starting.done() and (error := self._starting.exception()):
            if not isinstance(error, ServiceError):
                log.error("could not start", exc_info=error)
            return cause_of(error)
        return None

    async def watch(self, seconds: float) -> None:
        """`em serve` always has one of these pending, and so learns of a restart at once."""
        await asyncio.sleep(seconds)

    async def card(self) -> Card | None:
        return self._service.membership.card() if self._service else None

    async def hear(self, topic: Topic, message: tuple[Any, ...]) -> None:
        if self._service is not None:
            await self._service.roster.hear(topic, message)

    async def reconfigure(self, configuration: Configuration) -> None:
        if self._service is not None:
            self._service.deployment.configuration = configuration
            if children := self._service.membership.supervision.children:
                await children.reconfigure()

    async def stop(self) -> None:
        self._stopping.set()
        if self._starting is not None:
            if not self._served.done():
                self._starting.cancel()
            await asyncio.wait([self._starting])

    async def _run(self, deployment: Deployment, launch: Launch, restarts: int) -> None:
        service = self._service = Service(deployment, launch, restarts)
        try:
            # The children start while this process loads its web stack.
            await service.membership.join()
            await asyncio.to_thread(importlib.import_module, "gateway.http")
            await self._listen(service)
        finally:
            await service.stop()

    async def _listen(self, service: Service) -> None:
        from aiohttp import web

        from gateway.http import application

        launch = service.launch
        runner = web.AppRunner(application(service), access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS)
        await runner.setup()
        try:
            try:
                await web.TCPSite(runner, launch.host, launch.port, backlog=1024).start()
            except OSError as error:
                raise SetupError(f"cannot listen on {launch.host} port {launch.port}: {error.strerror}") from error
            await service.start()
            favour_latency()
            self._served.set_result(None)
            await self._stopping.wait()
        finally:
            await runner.cleanup()
