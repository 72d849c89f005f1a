"""`em doctor`: what stands in the way of serving here, and what to do about it."""

import asyncio
import logging
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, closing, contextmanager
from importlib.metadata import version
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Literal, NamedTuple, cast

import typer

from cli.connecting import ConfigFile, DataDir, connect
from cli.output import say
from config.errors import ConfigError
from config.files import load_configuration
from config.rules import unservable, warnings_about
from config.schema import Settings
from experience_memory import ExperienceMemoryError
from experience_memory.wire.service import Status
from gateway.data_folder import DataFolder
from memory.errors import ServiceError
from memory.ports.graph import GraphStore
from memory.ports.store import Store

app = typer.Typer()

_LITTLE_SPACE = 500 * 2**20
_FALSE_ALARM = "NULL value in record_subjects.about"
"""SQLite 3.40 says so of every row of a table whose key lists its columns in another order."""
_STYLES = {"ok": "green", "warning": "yellow", "problem": "red"}


class Finding(NamedTuple):
    level: Literal["ok", "warning", "problem"]
    text: str


@app.command()
def doctor(data_dir: DataDir = None, config: ConfigFile = None) -> None:
    """Check the configuration, models, data folder, stores and running server. Exits with 1 on a problem."""
    levels = set()
    for level, text in _findings(data_dir, config):
        levels.add(level)
        say(f"{level:<8} {text}", _STYLES[level])
    raise typer.Exit(int("problem" in levels))


def _findings(data_dir: Path | None, config: Path | None) -> Iterator[Finding]:
    from adapters.missing_models import missing_models

    folder = DataFolder(data_dir)
    if data_dir is None and os.environ.get("EM_URL"):
        yield from _server(data_dir)
        return
    server = folder.server()
    config = config or (Path(server.config_file) if server and server.config_file else None)
    try:
        settings = load_configuration(config).settings
    except ConfigError as error:
        yield from (Finding("problem", line) for line in str(error).splitlines())
        return
    # A server has its own environment, which this command cannot see.
    faults = [] if server else unservable(settings, os.environ)
    yield from _or_ok(faults, f"the configuration in {config} is valid" if config else "the default configuration")
    yield from (Finding("warning", warning) for warning in warnings_about(settings))
    yield from _or_ok(missing_models(settings), "the models are here")
    yield from _folder(folder)
    if server:
        yield from _server(folder.path)
    elif not faults:
        yield from asyncio.run(_stores(settings, folder.path))
        yield Finding("ok", "no server is running on this folder")


def _or_ok(problems: list[str], otherwise: str) -> list[Finding]:
    return [Finding("problem", text) for text in problems] or [Finding("ok", otherwise)]


def _folder(folder: DataFolder) -> Iterator[Finding]:
    nearest = next(path for path in (folder.path, *folder.path.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        yield Finding("problem", f"cannot write to {nearest}; choose another --data-dir")
        return
    free = shutil.disk_usage(nearest).free
    yield Finding("warning" if free < _LITTLE_SPACE else "ok", f"{folder.path} has {free // 2**20:,} MB free")
    for file in sorted([*folder.path.glob("*.key"), *folder.path.glob("*.sqlite")]):
        if file.stat().st_mode & 0o077:
            yield Finding("warning", f"other accounts may read {file}; run chmod 600 on it")
    for file in sorted(folder.path.glob("*.sqlite")):
        try:
            with closing(sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True)) as db:
                verdict = next((said for (said,) in db.execute("PRAGMA quick_check") if said != _FALSE_ALARM), "ok")
        except sqlite3.Error as error:
            verdict = str(error)
        remedy = "delete it, and it is rebuilt" if file.stem == "vectors" else "move it away and restore a backup"
        damage = [] if verdict == "ok" else [f"{file} is damaged ({' '.join(verdict.split())}); {remedy}"]
        yield from _or_ok(damage, f"{file.name} is sound")


async def _stores(settings: Settings, data_dir: Path) -> list[Finding]:
    from adapters.backup.unfinished import ADVICE, is_unfinished
    from adapters.stores import graph_store, inbound_queue, store_names, vector_store

    storage, findings = settings.storage, list[Finding]()
    stores: dict[str, Callable[[], Store]] = {
        "graph": lambda: graph_store(storage, data_dir),
        "queue": lambda: inbound_queue(storage, data_dir),
        "vectors": lambda: vector_store(storage, data_dir, ""),
    }
    for name, kind in store_names(storage).items():
        if kind == "sqlite" and not (data_dir / f"{name}.sqlite").exists():
            continue
        try:
            store = stores[name]()
            async with AsyncExitStack() as stack:
                stack.push_async_callback(store.close)
                stack.enter_context(_warnings_among(findings))
                await store.open()
                await store.ping()
                unfinished = name == "graph" and await is_unfinished(cast(GraphStore, store))
            findings += _or_ok([ADVICE] if unfinished else [], f"the {name} store ({kind}) answers")
        except ServiceError as error:
            findings.append(Finding("problem", str(error)))
    return findings


@contextmanager
def _warnings_among(findings: list[Finding]) -> Iterator[None]:
    """An adapter logs what is unsafe in its server's settings."""
    logger, logged = logging.getLogger("adapters"), BufferingHandler(capacity=100)
    logger.addHandler(logged)
    try:
        yield
    finally:
        logger.removeHandler(logged)
        findings += (Finding("warning", record.getMessage()) for record in logged.buffer)


def _server(data_dir: Path | None) -> Iterator[Finding]:
    try:
        with connect(data_dir) as client:
            status = Status(**client.request("GET", "/v1/status"))
    except (ServiceError, ExperienceMemoryError) as error:
        yield Finding("problem", str(error))
        return
    away = [f"{actor.name} is {actor.state}; see the log" for actor in status.actors if actor.state != "running"]
    yield from _or_ok(away + status.fallbacks, f"the server's {len(status.actors)} actors and its stores work")
    if status.version != (ours := version("experience-memory")):
        yield Finding("warning", f"the server is version {status.version} and this command {ours}")
    if status.extractor.fallback_reason:
        yield Finding("warning", f"the local reader stands in for the model: {status.extractor.fallback_reason}")
    if status.queues.dead_letters:
        yield Finding("warning", f"{status.queues.dead_letters} turns could not be learned; see `em dead-letters`")
