"""Logging that holds no user text."""

import logging
import os
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path

from memory.errors import ServiceError

log = logging.getLogger("experience_memory")

_OUR_LOGGERS = ("experience_memory", "adapters")
_PIPE_VARIABLE = "EM_LOG_PIPE"


def gather_logs(pipe: Path) -> None:
    """From now on, the actors that this process starts write to its standard error."""
    os.mkfifo(pipe, 0o600)
    os.environ[_PIPE_VARIABLE] = str(pipe)
    # Opened for writing as well, it neither waits for the first actor nor ends with the last.
    reader = os.open(pipe, os.O_RDWR)

    def copy() -> None:
        while written := os.read(reader, 65536):
            with suppress(OSError):
                os.write(sys.stderr.fileno(), written)

    threading.Thread(target=copy, daemon=True).start()


def configure_actor_logging(name: str) -> None:
    if pipe := os.environ.get(_PIPE_VARIABLE):
        os.dup2(os.open(pipe, os.O_RDWR), 2)
    configure_logging(name)


def configure_logging(source: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Wordless(f"%(asctime)s %(levelname)s {source}: %(message)s"))
    # On the handler, since ANTHROPIC_LOG and its like make an SDK lower its own logger's level when it is imported.
    handler.addFilter(lambda record: _is_ours(record) or record.levelno >= logging.WARNING)
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)
    # These report every request that they reject.
    for name in ("aiohttp.server", "mcp"):
        logging.getLogger(name).setLevel(logging.CRITICAL)


def cause_of(error: BaseException) -> str:
    """Our own messages never quote a user; a library's may, so only its type is told."""
    return str(error) if isinstance(error, ServiceError) else type(error).__name__


def _is_ours(record: logging.LogRecord) -> bool:
    return record.name.partition(".")[0] in _OUR_LOGGERS


class _Wordless(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        if not _is_ours(record):
            # A warning begins with its place and its category, and goes on with its text.
            is_warning = record.name == "py.warnings"
            place = " ".join(record.message.split(": ")[:2]) if is_warning else f"{record.pathname}:{record.lineno}"
            record.message = f"a library's message is withheld, since it may quote a user; it came from {place}"
        return super().formatMessage(record)

    def formatException(self, ei: "logging._SysExcInfoType") -> str:
        return "".join(traceback.format_tb(ei[2])) + (cause_of(ei[1]) if ei[1] else "")
