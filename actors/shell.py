"""The one Ray actor class of the children. It hosts a role's `Actor` and carries calls and errors to and from it."""

import asyncio
import os
import pickle
import pkgutil
import socket
import time
from contextlib import suppress
from typing import Any, NamedTuple, NoReturn

import psutil
import ray

from actors.actor import Actor
from actors.backoff import persistently
from actors.deployment import Deployment
from actors.interpreter import favour_latency
from actors.logs import cause_of, configure_actor_logging, log
from actors.roles import ROLES, Address
from actors.tenure import Tenure
from adapters.coordination import coordination
from config.errors import ConfigError
from config.layers import Configuration
from memory.errors import FencedError, ServiceError, UnavailableError

WATCH_SECONDS = 10
_ORPHANED_AFTER = 120
"""Children outlive a gateway so that its successor can adopt them, but not a deployment that is gone for good."""
_STARTING_PATIENCE = 30


class Identity(NamedTuple):
    pid: int
    node: str
    node_id: str
    fingerprint: str
    restarts: int


class Shell:
    def __init__(self, deployment: Deployment, address: Address, restarts: int) -> None:
        configure_actor_logging(address.name)
        self._deployment = deployment
        self._address = address
        node_id = ray.get_runtime_context().get_node_id()
        self._identity = Identity(os.getpid(), socket.gethostname(), node_id, deployment.fingerprint, restarts)
        self._watched_at = time.monotonic()
        self._epoch = 0
        self._started: asyncio.Task[Actor] | None = None

    async def identity(self) -> Identity:
        return self._identity

    async def ready(self) -> str | None:
        """Returns once the actor serves, or with the reason why it never will."""
        try:
            await asyncio.shield(self._actor())
        except Exception as error:
            if not isinstance(error, ServiceError):
                log.exception("could not start")
            return cause_of(error)
        return None

    async def watch(self, epoch: int, seconds: float) -> None:
        """The supervising gateway always has one of these pending, so it learns of a death at once."""
        self._obey(epoch)
        self._watched_at = time.monotonic()
        await asyncio.sleep(seconds)

    async def reconfigure(self, epoch: int, configuration: Configuration) -> None:
        self._obey(epoch)
        self._deployment.configuration = configuration

    async def call(self, request: bytes) -> bytes:
        """Ray passes bytes as they are, in a fraction of the time that it takes to serialise objects."""
        return pickle.dumps(await self._result(*pickle.loads(request)), pickle.HIGHEST_PROTOCOL)

    async def _result(self, method: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        """Errors are returned, not raised: Ray would wrap them, and log messages that may quote a user."""
        try:
            started = self._actor()
            if not started.done():
                await asyncio.wait([started], timeout=_STARTING_PATIENCE)
            if not started.done() or started.exception():
                return UnavailableError(f"{self._address.name} is starting")
            return await getattr(started.result(), method)(*arguments, **options)
        except (ServiceError, ConfigError) as error:
            return type(error)(*error.args)
        except Exception as error:
            log.exception("%s failed", method)
            return ServiceError(f"{self._address.name} failed with {cause_of(error)}")

    def _obey(self, epoch: int) -> None:
        if epoch < self._epoch:
            raise FencedError(f"{self._address.name} has a later supervisor")
        self._epoch = epoch

    def _actor(self) -> asyncio.Task[Actor]:
        if self._started is None:
            self._started = asyncio.create_task(self._start())
            self._orphanage = asyncio.create_task(self._exit_when_orphaned())
        return self._started

    async def _start(self) -> Actor:
        if self._deployment.is_shared:
            tenure = Tenure(coordination(self._deployment.settings.storage, shared=True), self._address)
            await tenure.begin()
            self._tenure = asyncio.create_task(self._exit_after(tenure))
        role = ROLES[self._address.role]
        actor: Actor = pkgutil.resolve_name(role.implementation)(self._deployment, self._address.number)
        actor.failure.add_done_callback(self._exit_after_failure)
        await persistently("starting", actor.start)
        favour_latency()
        # Only now, so that a restart on a busy machine is not slowed. Linux keeps a priority for each thread.
        for thread in psutil.Process().threads() if role.niceness else ():
            with suppress(ProcessLookupError, PermissionError):
                os.setpriority(os.PRIO_PROCESS, thread.id if psutil.LINUX else 0, role.niceness)
        return actor

    def _exit_after_failure(self, failure: asyncio.Future[None]) -> NoReturn:
        log.error("exiting after a failure", exc_info=failure.exception())
        os._exit(1)

    async def _exit_after(self, tenure: Tenure) -> NoReturn:
        try:
            log.warning("exiting, since %s", await tenure.ended())
        except ServiceError as error:
            log.error("exiting after a failure: %s", error)
        os._exit(1)

    async def _exit_when_orphaned(self) -> NoReturn:
        while time.monotonic() - self._watched_at < _ORPHANED_AFTER:  # noqa: ASYNC110
            await asyncio.sleep(WATCH_SECONDS)
        os._exit(0)
