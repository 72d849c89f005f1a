"""What `em serve` does: holds the data folder, starts Ray and the gateway, and reloads the configuration file."""

import asyncio
import errno
import os
import random
import secrets
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from actors.deployment import Deployment
from actors.logs import log
from adapters.stores import upgrade_stores
from config.errors import ConfigError
from config.files import load_configuration
from config.keys import flattened, is_section, nested
from config.layers import Configuration
from config.reload import reloaded
from config.rules import unservable, warnings_about
from gateway.data_folder import DataFolder, Server
from gateway.keys import hashed
from gateway.launch import SOLE_GATEWAY, Launch, is_gateway
from memory.errors import SetupError, UnavailableError
from supervisors.ray_start import ray_running

_CONFIG_POLL_SECONDS = 0.5
_OPENING_SECONDS = 20
_STOP_SECONDS = 8
_UNASSIGNED = range(20_000, 32_000)
"""Below those that the system hands out, one of which Ray may get before the gateway listens on it."""
_LINGER_SECONDS = 5
"""How long the gateway of a server that was killed may still hold the port."""
_TAKEN = (
    "a deployment already runs in this Ray namespace; choose another with --namespace. "
    "Several gateways can serve one deployment only if none of its stores is SQLite"
)


class Options(NamedTuple):
    folder: DataFolder
    host: str = "127.0.0.1"
    port: int = 8420
    """0 takes a free one."""
    config_file: Path | None = None
    ray_address: str | None = None
    namespace: str = "experience-memory"
    llm: str | None = None
    """The provider of both language models, in place of the file's."""
    clock_file: Path | None = None
    node_ip_address: str | None = None
    """Which of this machine's Ray nodes the gateway runs on."""

    def configuration(self) -> Configuration:
        configuration = load_configuration(self.config_file)
        if self.llm is None:
            return configuration
        chosen = {("llm", size, "provider"): self.llm for size in ("small", "large")}
        given = {key: value for key, value in flattened(configuration.document).items() if not is_section(key)}
        return Configuration(nested(given | chosen))


def serve(options: Options, prepare: Callable[[Configuration], None], serving: Callable[[Launch], None]) -> None:
    """Runs until SIGTERM or SIGINT. `prepare` is called once nothing else stands in the way of starting."""
    options = options._replace(config_file=options.config_file and options.config_file.absolute())
    configuration = options.configuration()
    if faults := unservable(configuration.settings, os.environ):
        raise ConfigError("the configuration cannot be served:\n  " + "\n  ".join(faults))
    folder = options.folder
    with folder.held():
        was_killed = folder.address_file.exists()
        key = folder.ensure_operator_key()
        folder.address_file.unlink(missing_ok=True)
        port = _free_port(options.host, options.port, _LINGER_SECONDS if was_killed else 0)
        launch = Launch(options.host, port, hashed(key), os.getpid())
        folder.record_server(Server(launch.url, launch.pid, str(options.config_file) if options.config_file else None))
        try:
            prepare(configuration)
            asyncio.run(_upgrade(configuration, folder))
            deployment = Deployment(configuration, folder.path, options.clock_file, options.ray_address is not None)
            with ray_running(options.ray_address, options.namespace, options.node_ip_address):
                asyncio.run(_run(deployment, launch, options, serving))
        finally:
            folder.address_file.unlink(missing_ok=True)


async def _upgrade(configuration: Configuration, folder: DataFolder) -> None:
    """A store that is away may only be starting too, so it is waited for a little. An upgrade takes what it takes."""
    deadline = time.monotonic() + _OPENING_SECONDS
    while True:
        try:
            return await upgrade_stores(configuration.settings.storage, folder.path)
        except UnavailableError as error:
            if time.monotonic() > deadline:
                raise SetupError(str(error)) from error
        await asyncio.sleep(0.5)


def _free_port(host: str, port: int, patience: float) -> int:
    deadline = time.monotonic() + patience
    while True:
        try:
            wanted = port or random.choice(_UNASSIGNED)
            with socket.create_server(
                (host, wanted), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            ) as bound:
                return int(bound.getsockname()[1])
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise SetupError(f"cannot listen on {host} port {port}: {error.strerror}") from error
            if port and time.monotonic() >= deadline:
                raise SetupError(f"port {port} is already in use on {host}; choose another with --port") from error
            time.sleep(0.1)


async def _run(deployment: Deployment, launch: Launch, options: Options, serving: Callable[[Launch], None]) -> None:
    import ray
    from ray.exceptions import RayError

    from gateway.actor import Gateway
    from supervisors.nodes import checked_nodes, on_node

    if deployment.is_shared:
        launch = launch._replace(name=f"{SOLE_GATEWAY}-{secrets.token_hex(3)}")
    if deployment.is_on_cluster:
        running = set(filter(is_gateway, await asyncio.to_thread(ray.util.list_named_actors)))
        if running and SOLE_GATEWAY in (*running, launch.name):
            raise SetupError(_TAKEN)
        launch = launch._replace(checked_nodes=await checked_nodes(deployment.settings))
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    here = on_node(ray.get_runtime_context().get_node_id())
    actor: Any = ray.remote(Gateway)
    try:
        gateway = actor.options(name=launch.name, num_cpus=0, max_restarts=-1, scheduling_strategy=here).remote()
    except ValueError:
        raise SetupError(_TAKEN) from None
    tasks = [asyncio.create_task(stopping.wait()), asyncio.create_task(_attend(gateway, deployment, launch, serving))]
    if options.config_file is not None:
        tasks.append(asyncio.create_task(_reload(gateway, deployment, options.config_file, options.configuration)))
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    finally:
        for task in tasks:
            task.cancel()
        with suppress(RayError, TimeoutError):
            await asyncio.wait_for(gateway.stop.remote(), _STOP_SECONDS)


async def _attend(gateway: Any, deployment: Deployment, launch: Launch, serving: Callable[[Launch], None]) -> None:
    """Tells each life of the gateway what to serve, and ends one that hangs."""
    import ray
    from ray.exceptions import RayActorError

    from actors.cluster import Directory
    from supervisors.watching import keep_watching

    lives, directory = 0, Directory()
    while True:
        try:
            if reason := await gateway.start.remote(deployment, launch, lives):
                raise SetupError(reason)
            lives += 1
            if lives == 1:
                serving(launch)
            await keep_watching(gateway.watch.remote, deployment)
        except TimeoutError:
            log.warning("the gateway failed its health check")
            await asyncio.to_thread(ray.kill, gateway, no_restart=False)
        except RayActorError as error:
            # The error cannot be trusted to say so: a node that was cut off never hears that Ray has given it up.
            names = await directory.names(_OPENING_SECONDS)
            if names is not None and launch.name not in names:
                raise SetupError("Ray has given up this node, or cannot start the gateway on it") from error
            await asyncio.sleep(0.05)


async def _reload(gateway: Any, deployment: Deployment, file: Path, load: Callable[[], Configuration]) -> None:
    from ray.exceptions import RayActorError

    loaded = seen = None
    latest = deployment.configuration
    while True:
        await asyncio.sleep(_CONFIG_POLL_SECONDS)
        before, seen = seen, _stamp(file)
        # Only a file that has stopped changing: an editor empties it first, and empty would mean the defaults.
        if seen != before or seen == loaded:
            continue
        loaded = seen
        try:
            new = load()
            if new.document == latest.document:
                continue
            latest = new
            deployment.configuration, waiting = reloaded(deployment.configuration, new)
        except ConfigError as error:
            log.error("the running configuration stays, since the file is not valid: %s", error)
            continue
        with suppress(RayActorError):  # Its next life is given this configuration.
            await gateway.reconfigure.remote(deployment.configuration)
        log.info("reloaded %s", file)
        for warning in [*warnings_about(deployment.settings), *(f"{key} changes at a restart" for key in waiting)]:
            log.warning("%s", warning)


def _stamp(file: Path) -> tuple[int, ...]:
    with suppress(OSError):
        status = file.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
    return ()
