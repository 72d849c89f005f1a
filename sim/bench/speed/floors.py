"""The least that a start, a query, a report and an import could cost on this machine."""

import asyncio
import os
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import BinaryIO

from adapters.embedding.model import fetch_embedder
from adapters.embedding.onnx import OnnxEmbedder
from adapters.reader.extractor import LocalReader
from adapters.reader.published import fetch_published
from config.schema import Settings
from experience_memory.wire.interactions import Interaction
from memory.episodes import Episode
from memory.errors import SetupError
from memory.ports.extractor import Turn
from sim.bench.speed.subject import Family, Subject

_BATCH = 32


class Floors:
    def __init__(self, subject: Subject) -> None:
        name = Settings().storage.vector_store.embedding_model
        self._embedder = OnnxEmbedder(name, fetch_embedder(name))
        self._subject = subject

    async def query(self, question: str) -> None:
        """An empty request that makes one empty Ray call, and one embedding."""
        await self._subject.send("GET", "/v1/ping")
        await self._embedder.embed([question])

    async def bare_query(self, question: str) -> None:
        """The same without the Ray call."""
        await self._subject.send("GET", "/healthz")
        await self._embedder.embed([question])

    async def report(self, file: BinaryIO) -> None:
        """An empty request and one fsync."""
        await self._subject.send("GET", "/healthz")
        file.write(b"x" * 512)
        os.fsync(file.fileno())

    async def turns_a_second(self, history: Sequence[Interaction]) -> float:
        """Reading and embedding alone, in one process, each turn with no conversation around it."""
        reader, now = LocalReader(fetch_published()), datetime.now(UTC)
        turns = [Turn(episode=Episode(id="", text=each.text, role=each.role, timestamp=now)) for each in history]
        reader.reading(turns[0])
        started = time.perf_counter()
        for first in range(0, len(turns), _BATCH):
            batch = turns[first : first + _BATCH]
            for turn in batch:
                reader.reading(turn)
            await self._embedder.embed([turn.episode.text for turn in batch])
        return len(turns) / (time.perf_counter() - started)


@asynccontextmanager
async def bare_ray(actors: int) -> AsyncIterator[Family]:
    """Entered once Ray has started that many empty actors."""
    command, pipe = [sys.executable, "-P", "-m", "sim.bench.speed.bare_ray", str(actors)], asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
    try:
        if process.stdout is None or not await process.stdout.readline():
            raise SetupError("a bare Ray did not start")
        yield Family(process.pid)
    finally:
        await process.communicate(b"\n")
