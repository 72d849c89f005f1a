"""The faults of a cluster with several gateways: lost nodes, cut links and a lost head."""

import asyncio
import signal
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from experience_memory import AsyncClient, ServiceUnavailableError
from experience_memory.wire.service import Status
from memory.errors import UnavailableError
from sim.bench.chaos.cluster import Cluster, GatewayNode, cluster
from sim.bench.chaos.endpoint import Endpoint
from sim.bench.chaos.network import OUTSIDE
from sim.bench.chaos.rig import Recovery, is_whole
from sim.bench.chaos.workload import NOW

KILLED, CUT_OFF, CUT_FROM_NODES = "supervisor's node", "supervisor's network", "supervisor's links to other nodes"
FROZEN, OTHER_NODE, HEAD = "supervisor, frozen", "another node", "head"

_RECOVERY_SECONDS = 600
_POLL_SECONDS = 0.25
_HEADLESS_SECONDS = 15
"""Long enough for the lease to run out."""


class ClusterRig:
    def __init__(self, running: Cluster, clients: list[AsyncClient]) -> None:
        self.service = running.nodes[0].service
        self.clients = clients
        self.spared = set(clients)
        self._cluster = running
        self._client_of = dict(zip(running.nodes, clients, strict=True))

    async def targets(self) -> list[str]:
        return [KILLED, CUT_OFF, CUT_FROM_NODES, FROZEN, OTHER_NODE, HEAD]

    async def strike(self, target: str, outage: float, meanwhile: Callable[[], None] = lambda: None) -> Recovery:
        """The others must recover by themselves. Only then, and `outage` seconds later, is the struck part put back."""
        before = await self.whole()
        if target == HEAD:
            return await self._lose_head(outage, meanwhile)
        pids = {actor.name: actor.pid for actor in before.actors}
        supervisor = pids[before.supervisor or ""]
        node = next(node for node in self._cluster.nodes if (supervisor in _pids_on(node)) != (target == OTHER_NODE))
        witness = next(other for other in self._cluster.nodes if other is not node)
        lost = {supervisor} if target == FROZEN else _pids_on(node)
        self.spared.remove(self._client_of[node])
        began = time.monotonic()
        await asyncio.to_thread(self._take_down, target, node, supervisor)
        meanwhile()
        await self._until(witness, lambda now: now.supervisor is not None and pids.get(now.supervisor) not in lost)
        supervised = None if target == OTHER_NODE else time.monotonic() - began
        await self._until(witness, lambda now: _children_serve(now, lost))
        recovery = Recovery(time.monotonic() - began, supervised)
        await asyncio.sleep(outage)
        await asyncio.to_thread(self._put_back, target, node)
        await self.whole()
        self.spared.add(self._client_of[node])
        return recovery

    async def whole(self) -> Status:
        """Returns once every gateway sees all the others, a supervisor, and every part serving."""

        def holds(status: Status) -> bool:
            gateways = sum(actor.role == "gateway" for actor in status.actors)
            return is_whole(status) and status.supervisor is not None and gateways == len(self.clients)

        return [await self._until(node, holds) for node in self._cluster.nodes][-1]

    async def _lose_head(self, outage: float, meanwhile: Callable[[], None]) -> Recovery:
        await asyncio.to_thread(self._cluster.head.kill)
        meanwhile()
        await asyncio.sleep(_HEADLESS_SECONDS + outage)
        began = time.monotonic()
        await asyncio.to_thread(self._cluster.start_head)
        await self.whole()
        return Recovery(time.monotonic() - began)

    def _take_down(self, target: str, node: GatewayNode, supervisor: int | None) -> None:
        others = [other.host.address for other in (self._cluster.head, *self._cluster.nodes) if other is not node]
        if target == FROZEN:
            next(process for process in node.processes() if process.pid == supervisor).suspend()
        elif target in (CUT_OFF, CUT_FROM_NODES):
            self._cluster.network.cut(node.host.address, [*others, OUTSIDE] if target == CUT_OFF else others)
        else:
            node.kill()

    def _put_back(self, target: str, node: GatewayNode) -> None:
        """Ray ends a node that comes back after it was given up. It is then started again, as by a restart policy."""
        if target == FROZEN:
            node.signal(signal.SIGCONT)
            return
        self._cluster.network.mend()
        if node.service.process is not None:
            node.service.process.wait(_RECOVERY_SECONDS)
        node.kill()
        node.start()

    async def _until(self, node: GatewayNode, holds: Callable[[Status], bool]) -> Status:
        deadline, process = time.monotonic() + _RECOVERY_SECONDS, node.service.process
        while time.monotonic() < deadline and process and process.poll() is None:
            with suppress(ServiceUnavailableError):
                if holds(status := Status(**await self._client_of[node].request("GET", "/v1/status"))):
                    return status
            await asyncio.sleep(_POLL_SECONDS)
        logs = "\n".join(each.service.log_file.read_text()[-3000:] for each in self._cluster.nodes)
        raise UnavailableError(f"the cluster did not recover; its gateways' logs end:\n{logs}")


def _pids_on(node: GatewayNode) -> set[int | None]:
    return {process.pid for process in node.processes()}


def _children_serve(status: Status, lost: set[int | None]) -> bool:
    children = [actor for actor in status.actors if actor.role != "gateway"]
    return all(child.state == "running" and child.pid not in lost for child in children)


@asynccontextmanager
async def cluster_rig(installation: Path, gateways: int) -> AsyncIterator[ClusterRig]:
    async with AsyncExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="em-chaos-")))
        endpoint = Endpoint()
        await endpoint.start()
        stack.push_async_callback(endpoint.stop)
        config = {"llm": {"small": endpoint.settings}, "actors": {"shards": 2}}
        entering = partial(stack.enter_context, cluster(home, installation, gateways, config, NOW))
        starting = asyncio.ensure_future(asyncio.to_thread(entering))
        try:
            running = await asyncio.shield(starting)
        finally:  # Even if the run is interrupted, or nobody would end the nodes.
            await asyncio.wait([starting])
        clients = [
            AsyncClient(node.service.url, node.service.key, timeout=5, slow_timeout=10) for node in running.nodes
        ]
        yield ClusterRig(running, [await stack.enter_async_context(client) for client in clients])
