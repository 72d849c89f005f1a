"""The nodes of a Ray cluster, and whether each has what the actors need."""

import asyncio
import os
from collections import Counter
from collections.abc import Callable, Collection
from typing import Any, TypeVar

import ray
from ray.exceptions import RayError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from actors.deployment import VERSION, Deployment
from actors.logs import log
from actors.roles import Address
from config.rules import unservable
from config.schema import Settings
from memory.errors import SetupError
from supervisors.placement import crowded, place, stays_home

T = TypeVar("T")

_CHECK_SECONDS = 120
_RECHECK_SECONDS = 300
_HEAD = "node:__internal_head__"


def on_node(node: str) -> NodeAffinitySchedulingStrategy:
    return NodeAffinitySchedulingStrategy(node, soft=False)


async def checked_nodes(settings: Settings) -> frozenset[str]:
    """The ids of the cluster's nodes. Raises a `SetupError` that names each one on which the actors cannot run."""
    nodes = await _alive()
    found = await asyncio.gather(*(_faults_of(node, settings) for node in nodes))
    # Ray goes on listing a node for some seconds after its death, as when this one has just been restarted.
    alive = await _alive()
    lines = [
        f"{alive[node]}: {fault}"
        for node, faults in zip(nodes, found, strict=True)
        if node in alive
        for fault in faults
    ]
    if lines:
        raise SetupError("some nodes of the cluster cannot run the service:\n  " + "\n  ".join(lines))
    return frozenset(nodes)


class Nodes:
    def __init__(self, deployment: Deployment, checked: Collection[str], gateways: Callable[[], list[str]]) -> None:
        """`gateways` gives the node of each gateway."""
        self._gateways = gateways
        self._deployment = deployment
        self._home: str = ray.get_runtime_context().get_node_id()
        self._fit = {self._home, *checked}
        self._checks: dict[str, asyncio.Task[None]] = {}
        self._choosing = asyncio.Lock()
        self.placed: dict[Address, str] = {}

    async def choose(self, address: Address) -> str:
        # One at a time and in the order of asking, so that the actors of a role are dealt to different nodes.
        async with self._choosing:
            usable = [self._home] if self._stays_home(address) else await self._usable()
        last = self.placed.pop(address, None)
        alike = {node for other, node in self.placed.items() if other.role == address.role}
        self.placed[address] = place(usable, self._loads(), last, alike)
        return self.placed[address]

    async def to_move(self) -> Address | None:
        usable = await self._usable()
        movable = {address: node for address, node in self.placed.items() if not self._stays_home(address)}
        return crowded(usable, self._loads(), movable)

    def _stays_home(self, address: Address) -> bool:
        return stays_home(address.role, self._deployment.settings.storage)

    def _loads(self) -> Counter[str]:
        return Counter([*self._gateways(), *self.placed.values()])

    async def _usable(self) -> list[str]:
        """A node that joined after the start counts only once it has passed the same check.

        The head gets actors only beside a gateway, so that a deployment which keeps clear of it outlives it.
        """
        gateways = self._gateways()
        self._fit.update(gateways)
        alive = await _alive(lambda node: _HEAD not in node["Resources"] or node["NodeID"] in gateways)
        for node in alive.keys() - self._fit - self._checks.keys():
            self._checks[node] = asyncio.create_task(self._admit(node, alive[node]))
        return sorted(alive.keys() & self._fit | {self._home})

    async def _admit(self, node: str, name: str) -> None:
        if faults := await _faults_of(node, self._deployment.settings):
            log.warning("the node %s gets no actors: %s", name, "; ".join(faults))
            await asyncio.sleep(_RECHECK_SECONDS)
        else:
            log.info("the node %s may now be given actors", name)
            self._fit.add(node)
        del self._checks[node]


async def _alive(wanted: Callable[[dict[str, Any]], bool] = bool) -> dict[str, str]:
    """Their names, by id."""
    nodes = [node for node in await asyncio.to_thread(ray.nodes) if node["Alive"] and wanted(node)]
    return {node["NodeID"]: f"{node['NodeManagerHostname']} ({node['NodeName']})" for node in nodes}


async def _faults_of(node: str, settings: Settings) -> list[str]:
    # Defined here so that Ray sends its code: the node may have another release of this module, or none.
    def installed() -> str | None:
        from importlib.metadata import distributions

        return next((found.version for found in distributions(name="experience-memory")), None)

    try:
        async with asyncio.timeout(_CHECK_SECONDS):
            if (version := await _run_on(node, installed)) != VERSION:
                has = "is not installed" if version is None else f"is version {version}"
                return [f"experience-memory {has}; install version {VERSION}"]
            return await _run_on(node, _faults_here, settings)
    except (RayError, TimeoutError) as error:
        return [f"it could not be checked ({type(error).__name__}); Ray's logs on it say why"]


async def _run_on(node: str, function: Callable[..., T], *arguments: object) -> T:
    task: Any = ray.remote(function)
    result: T = await task.options(num_cpus=0, max_retries=0, scheduling_strategy=on_node(node)).remote(*arguments)
    return result


def _faults_here(settings: Settings) -> list[str]:
    from adapters.missing_models import missing_models

    return [*missing_models(settings), *unservable(settings, os.environ)]
