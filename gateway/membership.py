"""This gateway's part in its deployment: joining it, supervising it or following the one who does, and leaving it."""

import asyncio
import os
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NoReturn

import ray

from actors.cluster import Directory
from actors.deployment import Deployment
from actors.logs import log
from actors.peers import Peers
from actors.roles import Address, addresses
from experience_memory.wire.service import ActorStatus
from gateway.launch import Launch
from gateway.roster import Card, Roster
from memory.errors import ServiceError, SetupError
from memory.ports.coordination import Coordination
from supervisors.children import Children, end_children
from supervisors.mandate import Mandate
from supervisors.nodes import Nodes
from supervisors.supervision import LEASE_SECONDS, Supervision

_BEAT_SECONDS = 1
_RAY_SECONDS = 2
_STRANGER_SECONDS = 3 * LEASE_SECONDS
"""A lease whose holder Ray has not listed for this long is being renewed from somewhere else."""


class Membership:
    def __init__(
        self, deployment: Deployment, launch: Launch, restarts: int, store: Coordination, peers: Peers
    ) -> None:
        self._deployment = deployment
        self._launch = launch
        self._peers = peers
        self._node_id: str = ray.get_runtime_context().get_node_id()
        self._terms = deployment.terms | {"the operator's key (EM_OPERATOR_KEY)": launch.operator_hash}
        self._status = ActorStatus(
            name=launch.name,
            role="gateway",
            pid=os.getpid(),
            node=socket.gethostname(),
            state="running",
            restarts=restarts,
        )
        self.roster = Roster(launch.name, self._terms)
        self.supervision = Supervision(launch.name, store, self._children_under)
        self._directory = Directory()
        self._reaches_ray = True
        self._has_joined = self._is_leaving = False
        self._seen = {address: _unstarted(address) for address in addresses(deployment.settings)}
        """The children as the last supervisor saw them."""
        self._tasks: set[asyncio.Task[None]] = set()

    def card(self) -> Card:
        children = self.children() if self.supervision.children else None
        return Card(self._status, self._node_id, self._terms, self._is_leaving, children)

    def gateways(self) -> list[ActorStatus]:
        """This one first."""
        return [self._status, *self.roster.statuses()]

    def children(self) -> list[ActorStatus]:
        own = self.supervision.children
        return [child.status() for child in own.all] if own else list(self._seen.values())

    def away(self) -> set[str]:
        own, holder = self.supervision.children, self.supervision.holder
        roles = own.away() if own else {child.role for child in self._seen.values() if child.state != "running"}
        if holder is None:
            return roles | {"supervisor"}
        # Another's lease shows that the head is there, and so that it is this node which is cut off.
        is_connected = self._reaches_ray or holder == self._launch.name or self.roster.reaches(holder)
        return roles if is_connected else roles | {"cluster"}

    async def join(self) -> None:
        if not self._deployment.is_shared:
            self._has_joined = True
            await self.supervision.take_for_good()
            return
        while not await self._look_around():  # noqa: ASYNC110
            await asyncio.sleep(_BEAT_SECONDS)
        await self.roster.join()
        self._has_joined = True
        self._repeat(self._beat, _BEAT_SECONDS)
        self._repeat(self._follow, _BEAT_SECONDS / 4)
        self._repeat(self.supervision.break_locks, 2 * _BEAT_SECONDS)

    async def serving(self) -> None:
        """Returns once each child has served, or raises the `SetupError` of one that cannot."""
        known_at = time.monotonic()
        while True:
            if own := self.supervision.children:
                if own.have_served():
                    return
            elif self.supervision.holder in self.roster.cards():
                if all(child.state != "starting" for child in self._seen.values()):
                    return
            elif self.supervision.holder is not None:
                if time.monotonic() - known_at > _STRANGER_SECONDS:
                    raise SetupError("a deployment in another Ray cluster or namespace is using these stores")
                await asyncio.sleep(_BEAT_SECONDS)
                continue
            known_at = time.monotonic()
            await asyncio.sleep(0.02)

    async def leave(self) -> None:
        """The last to leave ends the children."""
        self._is_leaving = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(self.supervision.resign(), self.roster.refresh())
        if self._has_joined and all(card.is_leaving for card in self.roster.cards().values()):
            await end_children(await self._directory.names(_RAY_SECONDS) or ())

    def _children_under(self, mandate: Mandate) -> Children:
        nodes = Nodes(self._deployment, self._launch.checked_nodes, self._gateway_nodes)
        return Children(self._deployment, self._peers, nodes, mandate, self._seen)

    def _gateway_nodes(self) -> list[str]:
        return [self._node_id, *(card.node_id for card in self.roster.cards().values())]

    def _repeat(self, step: Callable[[], Awaitable[None]], seconds: float) -> None:
        async def repeating() -> NoReturn:
            while True:
                try:
                    await step()
                except ServiceError as error:
                    log.error("%s", error)
                    await asyncio.sleep(LEASE_SECONDS)
                except Exception:
                    log.exception("exiting after a failure")
                    os._exit(1)
                await asyncio.sleep(seconds)

        self._tasks.add(asyncio.create_task(repeating()))

    async def _look_around(self) -> bool:
        names = await self._directory.names(_RAY_SECONDS) or ()
        self._reaches_ray = self._launch.name in names
        if self._reaches_ray:
            self.roster.update(names)
        return self._reaches_ray

    async def _beat(self) -> None:
        if own := self.supervision.children:
            own.check()
        await self.supervision.step(reaches_ray=await self._look_around())

    async def _follow(self) -> None:
        card = self.card() if self.supervision.children else self.roster.cards().get(self.supervision.holder or "")
        if card is None or card.children is None:
            return
        for (address, before), now in zip(list(self._seen.items()), card.children, strict=True):
            self._seen[address] = now
            if now.state == "running" and now != before:
                task = asyncio.create_task(self._reconnect(address))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)

    async def _reconnect(self, address: Address) -> None:
        """Finding an actor takes Ray's head, which may be away when the first request for it comes."""
        self._peers.forget(address)
        with suppress(ServiceError):
            await self._peers.at(address).changed([])


def _unstarted(address: Address) -> ActorStatus:
    return ActorStatus(name=address.name, role=address.role, pid=None, state="starting", restarts=0)
