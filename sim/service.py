"""A real service in a process of its own, for the demo, benchmarks, simulations and tests."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import httpx
import psutil
import yaml

from adapters.clocks import WarpClock
from experience_memory import Client
from experience_memory.wire.service import Status
from gateway.data_folder import DataFolder
from memory.errors import SetupError, UnavailableError

_START_SECONDS = 300
_STOP_SECONDS = 30
_HTTP = httpx.Client(trust_env=False, timeout=60)


class LocalService:
    """Keeps its data, configuration and log under `home`, so it can be killed and started again."""

    def __init__(
        self,
        home: Path,
        config: Mapping[str, Any] | Path | None = None,
        *,
        clock_at: datetime | None = None,
        arguments: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
        wrapper: Sequence[str] = (),
    ) -> None:
        """With `clock_at`, the service's clock stands there until `clock.set` moves it.

        `wrapper` is a command that replaces itself with the service, such as `nsenter`.
        """
        self.folder = DataFolder(home / "data")
        self.log_file = home / "serve.log"
        self.config_file = config.absolute() if isinstance(config, Path) else home / "config.yaml"
        if not isinstance(config, Path):
            self.config_file.write_text(yaml.safe_dump(dict(config or {})))
        self.clock = None if clock_at is None else WarpClock.starting_at(home / "clock", clock_at)
        self.url = ""
        self.start_seconds = 0.0
        self.process: subprocess.Popen[bytes] | None = None
        self._command = [
            *wrapper,
            sys.executable,
            "-P",
            "-m",
            "sim.serving",
            str(self.folder.path),
            str(self.config_file),
        ]
        self._command += [*arguments, *(["--clock", str(home / "clock")] if clock_at else [])]
        self._environment = os.environ | dict(environment or {})

    @property
    def key(self) -> str:
        """The operator's."""
        return self.folder.operator_key() or ""

    def client(self, key: str | None = None) -> Client:
        return Client(self.url, key or self.key, timeout=30)

    def status(self) -> Status:
        with self.client() as client:
            return Status(**client.request("GET", "/v1/status"))

    def catch_up(self, seconds: float = 600) -> None:
        """Returns once every report is learned, and all that the clock has made due is done."""
        deadline = time.monotonic() + seconds
        pause = 0.01
        while time.monotonic() < deadline:
            with suppress(httpx.HTTPError):
                if self._get("/v1/progress")["caught_up"]:
                    return
            time.sleep(pause := min(1.2 * pause, 0.5))
        raise UnavailableError(f"the service has not caught up after {seconds:g} s")

    def _get(self, path: str) -> Any:
        headers = {"Authorization": f"Bearer {self.key}"}
        return _HTTP.get(self.url + path, headers=headers).raise_for_status().json()

    def start(self) -> None:
        """Returns once it serves: on the same port as before, if it has served before."""
        port, began = self.url.rpartition(":")[2] or "0", time.monotonic()
        with self.log_file.open("ab") as log:
            logged = log.tell()
            self.process = subprocess.Popen(
                [*self._command, "--port", port], stdin=subprocess.PIPE, stdout=log, stderr=log, env=self._environment
            )
        deadline = time.monotonic() + _START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            server = self.folder.server()
            with suppress(httpx.TransportError):
                if server and server.pid == self.process.pid and _HTTP.get(f"{server.url}/healthz").is_success:
                    self.url, self.start_seconds = server.url, time.monotonic() - began
                    return
            time.sleep(0.1)
        self.stop()
        raise SetupError(self.log_file.read_bytes()[logged:].decode(errors="replace").strip() or "it did not start")

    def stop(self, how: signal.Signals = signal.SIGTERM) -> list[psutil.Process]:
        """Returns the processes of the service that outlived it, which should be none."""
        process, self.process = self.process, None
        if process is None:
            return []
        family = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
        process.send_signal(how)
        try:
            process.communicate(timeout=_STOP_SECONDS)
        finally:
            process.kill()
        deadline = time.monotonic() + _STOP_SECONDS
        while (family := list(filter(_is_alive, family))) and time.monotonic() < deadline:
            time.sleep(0.05)
        return family


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def throwaway_service(
    config: Mapping[str, Any] | Path | None = None, *, keep: Path | None = None, **options: Any
) -> Iterator[LocalService]:
    """Started on entry; stopped on exit, and deleted unless its home is `keep`. The options are `LocalService`'s."""
    with tempfile.TemporaryDirectory(prefix="em-") as temporary:
        home = (keep or Path(temporary)).absolute()
        home.mkdir(parents=True, exist_ok=True)
        service = LocalService(home, config, **options)
        try:
            service.start()
            yield service
        finally:
            service.stop()
