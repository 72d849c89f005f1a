"""Starts, adopts, watches and restarts the child actors. The Ray calls are here; the policy is in `restarts`."""

import asyncio
import random
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import ray
from ray.exceptions import RayError

from actors.deployment import Deployment
from actors.logs import log
from actors.peers import Peers
from actors.roles import ROLES, Address
from actors.shell import WATCH_SECONDS, Identity, Shell
from experience_memory.wire.service import ActorStatus
from memory.errors import FencedError, SetupError
from supervisors.mandate import Mandate
from supervisors.nodes import Nodes, on_node
from supervisors.restarts import Life
from supervisors.watching import keep_watching

_MAX_CALLS = 10_000
_ADOPTION_SECONDS = 15
_LOADING_SECONDS = 180
_SPREAD_SECONDS = 5


class Child:
    def __init__(
        self, deployment: Deployment, address: Address, peers: Peers, nodes: Nodes, mandate: Mandate, seen: ActorStatus
    ) -> None:
        """It is taken to be as an earlier supervisor has `seen` it, until it has been adopted."""
        self.address = address
        self.life = Life(seen.state, seen.restarts)
        self.first_start: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
        """Resolves to None once it serves, or to the reason why it cannot."""
        self.handle: Any = None
        self._deployment = deployment
        self._peers = peers
        self._nodes = nodes
        self._mandate = mandate
        self._process: Identity | ActorStatus | None = seen

    def status(self) -> ActorStatus:
        process = self._process
        return ActorStatus(
            name=self.address.name,
            role=self.address.role,
            pid=process.pid if process else None,
            node=process.node if process else None,
            state=self.life.state,
            restarts=self.life.restarts,
        )

    async def supervise(self) -> None:
        while True:
            try:
                await self._live()
            except FencedError:
                # Unless the store then says that the lease is still ours, nothing more happens here.
                self._mandate.doubt()
                await self._mandate.valid()
            except ValueError:  # The name is taken: an earlier supervisor was still starting it.
                await self.adopt()
                if self.handle is not None:
                    continue
            except RayError:
                log.warning("%s died", self.address.name)
            except TimeoutError:
                log.warning("%s failed its health check", self.address.name)
            except SetupError as error:
                if self.first_start.done():
                    log.error("%s cannot start: %s", self.address.name, error)
                else:
                    self.first_start.set_result(str(error))
            self._lose()
            await self.kill()
            if self.life.state == "failing" and not self.first_start.done():
                self.first_start.set_result(f"{self.address.name} keeps dying as it starts; see the log above")
            await asyncio.sleep(self.life.delay(random.random()))

    async def kill(self) -> None:
        await self._mandate.valid()
        handle, self.handle = self.handle, None
        self._peers.forget(self.address)
        if handle is not None:
            with suppress(RayError, ValueError):
                await asyncio.to_thread(ray.kill, handle)

    async def adopt(self) -> None:
        """Takes over the actor that an earlier gateway left, or ends it if it belongs to other settings."""
        with suppress(ValueError, RayError, TimeoutError):
            self.handle = await asyncio.to_thread(ray.get_actor, self.address.name)
            identity: Identity = await asyncio.wait_for(self.handle.identity.remote(), _ADOPTION_SECONDS)
            if identity.fingerprint == self._deployment.fingerprint:
                self._process, self.life = identity, replace(self.life, restarts=identity.restarts)
                self._nodes.placed[self.address] = identity.node_id
                return
        if self.life.state == "running":
            log.warning("%s is gone", self.address.name)
            self._lose()
        await self.kill()

    def _lose(self) -> None:
        self._process, self.life = None, self.life.died(time.monotonic())

    async def _live(self) -> None:
        await self._mandate.valid()
        async with asyncio.timeout(_LOADING_SECONDS):
            if self.handle is None:
                node = await self._nodes.choose(self.address)
                await self._mandate.valid()
                self.handle = await asyncio.to_thread(self._create, node)
                self._process = await self.handle.identity.remote()
            await self.handle.reconfigure.remote(self._mandate.epoch, self._deployment.configuration)
        watch = partial(self.handle.watch.remote, self._mandate.epoch)
        # Loading models blocks an actor for a while, and it may wait for a store for as long as that is away.
        starting = asyncio.ensure_future(self.handle.ready.remote())
        try:
            while not (await asyncio.wait([starting], timeout=WATCH_SECONDS))[0]:
                await asyncio.wait_for(watch(0), _LOADING_SECONDS)
        finally:
            starting.cancel()
        if reason := starting.result():
            raise SetupError(reason)
        self.life = self.life.began_serving(time.monotonic())
        if not self.first_start.done():
            self.first_start.set_result(None)
        await keep_watching(watch, self._deployment)

    def _create(self, node: str) -> Any:
        shell: Any = ray.remote(Shell)
        options = shell.options(
            name=self.address.name,
            lifetime="detached",
            num_cpus=0,
            max_restarts=0,
            max_concurrency=_MAX_CALLS,
            scheduling_strategy=on_node(node),
            enable_task_events=False,
        )
        return options.remote(self._deployment, self.address, self.life.restarts)


async def end_children(actors: Iterable[str]) -> None:
    """Those of these actors that are children."""
    for name in actors:
        if name.rpartition("-")[0] in ROLES:
            with suppress(RayError, ValueError):
                await asyncio.to_thread(ray.kill, await asyncio.to_thread(ray.get_actor, name))


class Children:
    """Under one holding of the lease."""

    def __init__(
        self, deployment: Deployment, peers: Peers, nodes: Nodes, mandate: Mandate, seen: Mapping[Address, ActorStatus]
    ) -> None:
        self.mandate = mandate
        self.all = [Child(deployment, address, peers, nodes, mandate, status) for address, status in seen.items()]
        self._deployment = deployment
        self._nodes = nodes

    def start(self) -> None:
        self._supervising = asyncio.create_task(self._supervise())

    def abandon(self) -> None:
        """They live on, for the next supervisor."""
        self._supervising.cancel()

    def check(self) -> None:
        """Raises what has ended the supervising, if anything has."""
        if self._supervising.done():
            self._supervising.result()

    async def _supervise(self) -> None:
        # No actor starts while one of other settings lives, since the two would share out the users differently.
        listed = await asyncio.to_thread(ray.util.list_named_actors)
        await self.mandate.valid()
        await end_children({*listed} - {child.address.name for child in self.all})
        await asyncio.gather(*(child.adopt() for child in self.all))
        await asyncio.gather(*(child.supervise() for child in self.all), self._spread())

    async def _spread(self) -> None:
        """A node that joins, or comes back, gets its share of the actors, one restart at a time."""
        while self._deployment.is_on_cluster:
            await asyncio.sleep(_SPREAD_SECONDS)
            await self.mandate.valid()
            with suppress(RayError):
                address = await self._nodes.to_move()
                if address is not None and not self.away():
                    log.info("moving %s to an emptier node", address.name)
                    await next(child for child in self.all if child.address == address).kill()

    def have_served(self) -> bool:
        """Raises the `SetupError` of one that cannot."""
        self.check()
        for child in self.all:
            if child.first_start.done() and (reason := child.first_start.result()):
                raise SetupError(reason)
        return all(child.first_start.done() for child in self.all)

    def away(self) -> set[str]:
        return {child.address.role for child in self.all if child.life.state != "running"}

    async def reconfigure(self) -> None:
        handles = [child.handle for child in self.all if child.handle is not None]
        told = (handle.reconfigure.remote(self.mandate.epoch, self._deployment.configuration) for handle in handles)
        await asyncio.gather(*told, return_exceptions=True)
