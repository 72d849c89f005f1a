"""A deployment as deploy/compose.yaml has it: a head that keeps its state in a Redis, and nodes with a gateway each."""

import os
import secrets
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import psutil
import yaml

from adapters.private_files import write_private
from memory.errors import SetupError
from sim.bench.chaos.network import Host, Network
from sim.bench.chaos.servers import Servers
from sim.service import LocalService

_PORT = 6379
_START_SECONDS = 300


class Node:
    """`em node` on a host of its own."""

    def __init__(self, host: Host, home: Path, options: list[str], environment: Mapping[str, str]) -> None:
        self.host = host
        self._log_file = home / "node.log"
        self._command = [*host.wrapper, sys.executable, "-P", "-m", "cli.main", "node", "--num-cpus=0", *options]
        self._environment = {**os.environ, **environment, "PYTHONUNBUFFERED": "1"}
        self._process: subprocess.Popen[bytes] | None = None
        self._namespace = Path(f"/proc/{host.pid}/ns/net").readlink()
        home.mkdir()

    def start(self) -> None:
        with self._log_file.open("w") as log:
            self._process = subprocess.Popen(
                self._command, stdout=log, stderr=log, env=self._environment, start_new_session=True
            )
        deadline = time.monotonic() + _START_SECONDS
        while "Ray runtime started" not in self._log_file.read_text():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise SetupError(f"a node did not start; its log ends:\n{self._log_file.read_text()[-3000:]}")
            time.sleep(0.1)

    def processes(self) -> list[psutil.Process]:
        """All that run on its host, with those that have lost their parent."""
        found = []
        for process in psutil.process_iter():
            with suppress(OSError):
                if process.pid != self.host.pid and Path(f"/proc/{process.pid}/ns/net").readlink() == self._namespace:
                    found.append(process)
        return found

    def signal(self, number: signal.Signals) -> None:
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    def kill(self) -> None:
        """Every process at once. They are stopped first, so that none sees another die."""
        self.signal(signal.SIGSTOP)
        while self.processes():
            self.signal(signal.SIGKILL)
            time.sleep(0.01)
        if self._process is not None:
            self._process.wait()


class GatewayNode(Node):
    """With `em serve` beside it."""

    service: LocalService

    def start(self) -> None:
        super().start()
        self.service.start()

    def kill(self) -> None:
        super().kill()
        self.service.stop()


class Cluster(ExitStack):
    def __init__(self, home: Path, network: Network, servers: Servers, rays_redis: Servers) -> None:
        super().__init__()
        self.network, self.servers = network, servers
        self.nodes: list[GatewayNode] = []
        self._home = home
        self._keys = {name: secrets.token_hex(32) for name in ("api.key", "vault.key")}
        # Short, for the paths of Ray's sockets.
        self._ray_folder = self.enter_context(tempfile.TemporaryDirectory(prefix="em-", dir="/tmp"))
        self._environment = {"RAY_AUTH_TOKEN": secrets.token_hex(32), "RAY_TMPDIR": self._ray_folder}
        self._environment["RAY_raylet_start_wait_time_s"] = str(_START_SECONDS)
        host = network.add_host()
        self._joining = ["--ray-address", f"{host.address}:{_PORT}"]
        kept_in = {"RAY_REDIS_ADDRESS": network.published(rays_redis.storage["queue"]["uri"]).removeprefix("redis://")}
        self.head = Node(host, home / "head", [*self._joining, "--head"], self._environment | kept_in)
        self.callback(self.head.kill)

    def start_head(self) -> None:
        # Since all hosts have one file system, Ray would take the last head for one that still runs here.
        Path(self._ray_folder, "ray", "ray_current_cluster").unlink(missing_ok=True)
        self.head.start()

    def add_node(self, config: Mapping[str, Any], clock_at: datetime | None) -> GatewayNode:
        host, home = self.network.add_host(), self._home / f"node-{len(self.nodes)}"
        node = GatewayNode(host, home, [*self._joining, "--node-ip-address", host.address], self._environment)
        node.service = self.service_on(host, home, config, clock_at)
        self.nodes.append(node)
        self.callback(node.kill)
        return node

    def service_on(self, host: Host, home: Path, config: Mapping[str, Any], clock_at: datetime | None) -> LocalService:
        arguments = [*self._joining, "--node-ip-address", host.address, "--host", host.address]
        service = LocalService(
            home, config, clock_at=clock_at, arguments=arguments, environment=self._environment, wrapper=host.wrapper
        )
        service.folder.create()
        for name, key in self._keys.items():
            write_private(service.folder.path / name, key)
        return service


@contextmanager
def cluster(
    home: Path, installation: Path, gateways: int, config: Mapping[str, Any], clock_at: datetime | None = None
) -> Iterator[Cluster]:
    """Serving on entry. Call it in a network namespace of its own."""
    with ExitStack() as stack:
        network = stack.enter_context(Network())
        servers, rays_redis = Servers(installation, home / "servers"), Servers(installation, home / "rays-redis")
        for each, which in ((rays_redis, ["redis"]), (servers, [])):
            stack.callback(each.run, "kill")
            each.run("start", *which)
        config = yaml.safe_load(network.published(yaml.safe_dump({**config, "storage": servers.storage})))
        running = stack.enter_context(Cluster(home, network, servers, rays_redis))
        running.start_head()
        nodes = [running.add_node(config, clock_at) for _ in range(gateways)]
        # All before any gateway, so that the actors are spread; and in turn, or they choose the same socket file.
        for node in nodes:
            Node.start(node)
        with ThreadPoolExecutor(gateways) as pool:
            list(pool.map(LocalService.start, (node.service for node in nodes)))
        yield running
