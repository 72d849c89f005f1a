"""The only way Ray is started. Left to itself it asks cloud metadata addresses where it runs, even with usage
statistics off, and listens on every interface without authentication. Call this before anything imports Ray."""

import logging
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from actors.logs import gather_logs
from experience_memory.connection import LOOPBACK_HOSTS
from memory.errors import SetupError

# Not the user's TMPDIR or data folder: the paths of Ray's sockets below it must fit in about a hundred bytes.
_SHORT_ROOT = Path("/tmp")
_PREFIX = "em-ray-"
_OBJECT_STORE_BYTES = 200 * 2**20
_TOKEN_VARIABLES = ("RAY_AUTH_TOKEN", "RAY_AUTH_TOKEN_PATH")
# With Ray's own, a node that falls silent is given up after a minute; with these, after some eight seconds.
_NODE_CHECKS = {
    "RAY_health_check_period_ms": "500",
    "RAY_health_check_timeout_ms": "2000",
    "RAY_health_check_failure_threshold": "3",
}
# A private Ray has one node and runs only actors, so these rounds of its housekeeping may be rare.
_PACE_AT_REST = {
    "RAY_gcs_pull_resource_loads_period_milliseconds": "10000",
    "RAY_grpc_client_check_connection_status_interval_milliseconds": "5000",
    "RAY_io_context_monitor_probe_interval_ms": "10000",
    "RAY_ray_syncer_message_refresh_interval_ms": "30000",
    "RAY_io_context_event_loop_lag_collection_interval_ms": "-1",
    "RAY_kill_idle_workers_interval_ms": "5000",
    "RAY_local_fs_monitor_interval_ms": "5000",
    "RAY_memory_monitor_refresh_ms": "2000",
    "RAY_object_manager_timer_freq_ms": "2000",
    "RAY_raylet_check_gc_period_milliseconds": "2000",
    "RAY_raylet_report_resources_period_milliseconds": "2000",
    "RAY_report_worker_backlog_interval_ms": "10000",
}
# The autoscaler, the dashboard's server and the forwarder of logs take 170 MB and 1% of a core, and `ray.init` has no
# switch for them. In place of the last, the actors write to a pipe.
_UNUSED_PROCESSES = ("start_monitor", "start_api_server", "start_log_monitor")


def ray_environment(home: Path, address: str | None = None) -> dict[str, str]:
    """The variables for a Ray process, with `home` made ready as its private home folder."""
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    defaults = {
        "HF_HOME": str(cache / "huggingface"),
        "RAY_AUTH_MODE": "token",
        "RAY_DEDUP_LOGS": "0",
        # Ray would run every actor at a low priority, which only root can raise. Each role sets its own.
        "RAY_worker_niceness": "0",
        # Without the dashboard nobody reads these, and keeping them costs every call.
        "RAY_task_events_report_interval_ms": "0",
        "RAY_enable_metrics_collection": "0",
        "RAY_event_stats": "0",
    }
    forced = {"HOME": str(home), "RAY_USAGE_STATS_ENABLED": "0", "HF_HUB_DISABLE_TELEMETRY": "1"}
    # A cluster's head reports even that reporting is off. With no URL to send it to, it gives up before any connection.
    forced["RAY_USAGE_STATS_REPORT_URL"] = "nowhere"
    if address is None:
        # Ray would make one itself, and say so at every start.
        (home / ".ray").mkdir(mode=0o700, exist_ok=True)
        (home / ".ray" / "auth_token").touch(mode=0o600)
        (home / ".ray" / "auth_token").write_text(secrets.token_hex(32))
        forced |= {"RAY_AUTH_MODE": "token", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    else:
        if (token := Path.home() / ".ray" / "auth_token").exists():
            defaults["RAY_AUTH_TOKEN_PATH"] = str(token)
        if urlsplit(f"//{address}").hostname in LOOPBACK_HOSTS:
            defaults["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    return {name: os.environ.get(name) or value for name, value in defaults.items()} | forced


@contextmanager
def ray_running(address: str | None, namespace: str, node_ip: str | None = None) -> Iterator[None]:
    """Starts a private Ray, or joins the cluster at `address`. It changes this process's HOME and working folder."""
    if "ray" in sys.modules:
        raise RuntimeError("Ray was imported before its environment was set")
    with _private_home() as home, _reaped(home):
        os.environ.update(ray_environment(home, address))
        if address is None:
            os.environ.update(_PACE_AT_REST | dict(os.environ))
            gather_logs(home / "log")
        # Ray puts the working folder on its workers' import path, where a user's own config/ would shadow ours.
        os.chdir(home)
        import ray

        try:
            if address is None:
                for name in _UNUSED_PROCESSES:
                    setattr(ray._private.node.Node, name, lambda *_, **__: None)
                ray.init(
                    address="local",
                    namespace=namespace,
                    num_cpus=0,
                    num_gpus=0,
                    object_store_memory=_OBJECT_STORE_BYTES,
                    include_dashboard=False,
                    logging_level=logging.ERROR,
                    _temp_dir=str(home / "ray"),
                )
            else:
                ray.init(address=address, namespace=namespace, logging_level=logging.ERROR, _node_ip_address=node_ip)
        except Exception as error:  # Ray reports these as anything from ValueError to its own types.
            what = "start Ray" if address is None else f"join the Ray cluster at {address}"
            raise SetupError(f"cannot {what}: {error}") from error
        try:
            yield
        finally:
            ray.shutdown()


def become_node(home: Path, host: str, port: int, options: Sequence[str], *, head: bool) -> NoReturn:
    """Replaces this process with `ray start --block`, for the cluster whose head is at that host and port."""
    if head:
        try:
            own_address = socket.getaddrinfo(host.strip("[]"), port)[0][4][0]
        except socket.gaierror:
            raise SetupError(f"cannot resolve {host}; --ray-address must name this machine") from None
        role = ["--head", f"--node-ip-address={own_address}", f"--port={port}", "--include-dashboard=false"]
    elif host.strip("[]") in LOOPBACK_HOSTS:
        raise SetupError(f"Ray lets no node join a head on {host}; on one machine, give the head 127.0.0.2")
    else:
        role = [f"--address={host}:{port}"]
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    environment = _NODE_CHECKS | dict(os.environ) | ray_environment(home, f"{host}:{port}")
    if environment["RAY_AUTH_MODE"] == "token" and not any(map(environment.get, _TOKEN_VARIABLES)):
        raise SetupError("set RAY_AUTH_TOKEN to a long secret, the same on every node and for `em serve`")
    os.chdir(home)
    command = [sys.executable, "-P", "-m", "ray.scripts.scripts", "start", "--block", "--disable-usage-stats"]
    command += [*role, f"--object-store-memory={_OBJECT_STORE_BYTES}", *options]
    os.execve(sys.executable, command, environment)


@contextmanager
def _reaped(home: Path) -> Iterator[None]:
    command = [sys.executable, "-P", "-m", "supervisors.reaper", str(home)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd="/", start_new_session=True):
        try:
            yield
        finally:
            os.chdir("/")


@contextmanager
def _private_home() -> Iterator[Path]:
    for lock in _SHORT_ROOT.glob(f"{_PREFIX}*/held"):
        # Left by a service that was killed.
        with suppress(Timeout, OSError):
            if lock.parent.lstat().st_uid == os.getuid():
                with FileLock(lock.with_name("lock"), timeout=0):
                    shutil.rmtree(lock.parent)
    with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=_SHORT_ROOT, ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        with FileLock(home / "lock"):
            (home / "held").touch()
            yield home
