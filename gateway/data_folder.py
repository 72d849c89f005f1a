"""The data folder: who holds it, the operator's key in it, and where its server listens."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from adapters.private_files import write_private
from gateway.keys import new_secret
from memory.errors import SetupError

_SHORTEST_KEY = 24
_LOCK_SECONDS = 0.5
"""Long enough to outlast another command that is only looking whether a server holds the lock."""


class Server(NamedTuple):
    url: str
    pid: int
    config_file: str | None = None


class DataFolder:
    def __init__(self, path: Path | None = None) -> None:
        self.path = (path or Path(os.environ.get("EM_DATA_DIR") or user_data_path("experience-memory"))).expanduser()
        self.path = self.path.resolve()
        self.key_file = self.path / "api.key"
        self.address_file = self.path / "server.json"
        self._lock = FileLock(self.path / "serve.lock", mode=0o600)

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise SetupError(f"cannot use {self.path} as the data folder: {cause}") from error

    @contextmanager
    def held(self) -> Iterator[None]:
        self.create()
        try:
            self._lock.acquire(timeout=_LOCK_SECONDS)
        except Timeout:
            if not Path(self._lock.lock_file).exists():
                raise SetupError(f"cannot write to the data folder {self.path}") from None
            raise SetupError(f"another server is using the data folder {self.path}") from None
        except OSError as error:
            raise SetupError(f"cannot write to the data folder {self.path}: {error.strerror}") from error
        try:
            yield
        finally:
            self._lock.release()

    def is_held(self) -> bool:
        if not Path(self._lock.lock_file).exists():
            return False
        try:
            with self._lock.acquire(timeout=0):
                return False
        except Timeout:
            return True

    def server(self) -> Server | None:
        """The server that holds the folder, once it has chosen its address."""
        try:
            return Server(**json.loads(self.address_file.read_text())) if self.is_held() else None
        except FileNotFoundError:
            return None

    def record_server(self, server: Server) -> None:
        self._write(self.address_file, json.dumps(server._asdict()))

    def operator_key(self) -> str | None:
        if key := os.environ.get("EM_OPERATOR_KEY", "").strip():
            return key
        return self.key_file.read_text("utf-8-sig").strip() if self.key_file.exists() else None

    def ensure_operator_key(self) -> str:
        key = self.operator_key()
        if key is None:
            self._write(self.key_file, key := new_secret())
        if len(key) < _SHORTEST_KEY:
            raise SetupError(
                f"the operator's key (EM_OPERATOR_KEY, or else {self.key_file}) must have at least {_SHORTEST_KEY} "
                "characters; remove it to have one made"
            )
        return key

    def _write(self, file: Path, text: str) -> None:
        try:
            write_private(file, text)
        except OSError as error:
            raise SetupError(f"cannot write to the data folder {self.path}: {error.strerror}") from error
