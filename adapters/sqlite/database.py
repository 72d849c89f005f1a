"""One SQLite file that several processes share: opening it, transactions off the event loop, and its errors."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from sqlite3 import Connection
from typing import Literal, NamedTuple, TypeVar

from adapters.sqlite import slots
from memory.errors import ServiceError, SetupError, StorageFullError, UnavailableError
from memory.formats.upgrading import FORMAT, require_current

T = TypeVar("T")

APPLICATION_ID = int.from_bytes(b"ExMe")
OLDEST_SQLITE = (3, 38)
LOCK_WAIT_SECONDS = 30

# A quota or a limit on file size shows as a failed write, not as SQLITE_FULL.
_OUT_OF_SPACE = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE}
_OUTAGES = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}


class Layout(NamedTuple):
    statements: Sequence[str]
    synchronous: Literal["FULL", "NORMAL"] = "FULL"
    page_size: int = 4096
    upgrade: Callable[[Connection, int], None] = lambda db, stored_as: None
    """Brings the tables and their rows from an earlier format to this one."""


class _Lane:
    """A connection and the one thread that uses it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=path.stem)
        self._connection: Connection | None = None

    async def run(self, work: Callable[[Connection], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(self._when_unlocked, work))

    async def close(self) -> None:
        await asyncio.wrap_future(self._thread.submit(self._disconnect))
        self._thread.shutdown(wait=False)

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()

    def _when_unlocked(self, work: Callable[[Connection], T]) -> T:
        # SQLite's own wait for a lock backs off to 100 ms, longer than a report may take. This one looks every 1 ms.
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while True:
            try:
                if self._connection is None:
                    self._connection = sqlite3.connect(self._path, timeout=0, isolation_level=None)
                return work(self._connection)
            except sqlite3.DatabaseError as error:
                code = getattr(error, "sqlite_errorcode", 0)
                if code & 0xFF == sqlite3.SQLITE_BUSY and time.monotonic() < deadline:
                    time.sleep(0.001)
                elif code in _OUT_OF_SPACE:
                    raise StorageFullError(f"there is no space left to write {self._path} ({error})") from error
                elif code & 0xFF in _OUTAGES:
                    raise UnavailableError(f"cannot use {self._path}: {error}") from error
                else:
                    raise


class SqliteStore:
    """What the three stores share. Reads have their own thread, so they never wait for a write to reach the disk."""

    def __init__(self, path: Path, layout: Layout) -> None:
        self._path = path
        self._layout = layout
        self._lanes: dict[Literal["read", "load", "write"], _Lane] = {}

    async def open(self) -> None:
        await self._open(upgrading=False)

    async def upgrade(self) -> None:
        """One transaction, and so all or nothing. Rows are replaced as ever, so no copy of their words stays behind."""
        if self._path.exists():
            await self._open(upgrading=True)
            await self.close()

    async def _open(self, *, upgrading: bool) -> None:
        if self._lanes:
            return
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise SetupError(f"this Python has SQLite {sqlite3.sqlite_version}; use one with SQLite 3.38 or later")
        self._lanes = {"read": _Lane(self._path), "load": _Lane(self._path), "write": _Lane(self._path)}
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # SQLite gives the log and its index the mode of this file.
            self._path.touch(mode=0o600)
            await self._run("write", lambda db: self._prepare(db, upgrading=upgrading))
        except (OSError, ServiceError) as error:
            await self.close()
            if isinstance(error, SetupError | StorageFullError):
                raise
            cause = error.strerror if isinstance(error, OSError) else error.__cause__
            raise SetupError(f"cannot keep data in {self._path}: {cause}") from error

    async def ping(self) -> None:
        await self._read(lambda db: db.execute("SELECT 1 FROM slots LIMIT 1").fetchall())

    async def scrub(self) -> None:
        """Deleting has already overwritten the words (see `slots`); only the log still has the pages as they were."""
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while not await self._run("write", _empty_the_log):
            if time.monotonic() > deadline:
                raise UnavailableError(f"cannot empty the log of {self._path}: another process keeps reading it")
            await asyncio.sleep(0.005)

    async def close(self) -> None:
        lanes, self._lanes = self._lanes, {}
        for lane in lanes.values():
            await lane.close()

    async def _read(self, work: Callable[[Connection], T]) -> T:
        return await self._run("read", lambda db: _transaction(db, "BEGIN", work))

    async def _load(self, work: Callable[[Connection], T]) -> T:
        """For all of a user's rows, which small reads must not wait for."""
        return await self._run("load", lambda db: _transaction(db, "BEGIN", work))

    async def _write(self, work: Callable[[Connection], T]) -> T:
        return await self._run("write", lambda db: _transaction(db, "BEGIN IMMEDIATE", work))

    async def _run(self, lane: Literal["read", "load", "write"], work: Callable[[Connection], T]) -> T:
        if lane not in self._lanes:
            raise UnavailableError(f"{self._path} is not open")
        return await self._lanes[lane].run(work)

    def _prepare(self, db: Connection, *, upgrading: bool) -> None:
        if stored_as := _transaction(db, "BEGIN", self._format):
            require_current(str(self._path), stored_as, upgrading=upgrading)
        db.execute(f"PRAGMA page_size = {self._layout.page_size}")
        db.execute("PRAGMA journal_mode = WAL")
        db.execute(f"PRAGMA synchronous = {self._layout.synchronous}")
        db.execute("PRAGMA fullfsync = ON")
        db.execute("PRAGMA secure_delete = ON")
        # Otherwise a large statement's journal would put copies of pages in the system's temporary folder.
        db.execute("PRAGMA temp_store = MEMORY")
        _transaction(db, "BEGIN IMMEDIATE", self._create)
        if 0 < stored_as < FORMAT:
            _empty_the_log(db)

    def _format(self, db: Connection) -> int:
        """0 for a new file."""
        (application,) = db.execute("PRAGMA application_id").fetchone()
        if application != APPLICATION_ID and db.execute("SELECT 1 FROM sqlite_schema LIMIT 1").fetchall():
            raise SetupError(f"{self._path} is another program's database; choose another data folder")
        return int(db.execute("PRAGMA user_version").fetchone()[0])

    def _create(self, db: Connection) -> None:
        stored_as = self._format(db)
        if not stored_as:
            for statement in (*slots.TABLES, *self._layout.statements):
                db.execute(statement)
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        elif stored_as < FORMAT:
            self._layout.upgrade(db, stored_as)
        if stored_as < FORMAT:
            db.execute(f"PRAGMA user_version = {FORMAT}")
        # Changes nothing, but fails now rather than at the first report if the file is read-only.
        db.execute("DELETE FROM free_slots WHERE size = 0")


def _transaction(db: Connection, begin: str, work: Callable[[Connection], T]) -> T:
    db.execute(begin)
    with db:
        return work(db)


def _empty_the_log(db: Connection) -> bool:
    # New writers are held off while it waits for the readers, so even a busy file gets its turn.
    db.execute("PRAGMA busy_timeout = 250")
    try:
        (blocked, _, _) = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    finally:
        db.execute("PRAGMA busy_timeout = 0")
    return not blocked
