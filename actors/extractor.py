"""Reads turns for claims and turns text into index rows. It keeps nothing, so a crash loses only work in hand."""

import asyncio
from collections.abc import Sequence

from msgspec.structs import replace

from actors.actor import Actor
from actors.logs import cause_of, log
from adapters.llm.choice import language_model
from adapters.llm.extractor import ModelExtractor
from adapters.reader.extractor import LocalReader
from adapters.reader.published import require_published
from adapters.reader.senses import LocalSenses
from memory.episodes import Episode
from memory.extraction.findings import Findings, requests_in
from memory.facts.graph import Edge
from memory.ports import extractor as port
from memory.ports.extractor import FORGETTING, Mark, ModelRefusedError, Turn, UnreadableError
from memory.ports.vectors import IndexRows, Vectors
from memory.recall.passages import passage_of, terms_of


class Extractor(Actor):
    async def start(self) -> None:
        settings = self.deployment.settings
        published = require_published(settings.extraction.reader_folder)
        self._reader, self._senses = LocalReader(published), LocalSenses(published)
        self._embedder = self.deployment.embedder()
        model = language_model(settings.llm.small)
        name = f"{settings.llm.small.provider}:{settings.llm.small.model}"
        self._model: port.Extractor | None = None if model is None else ModelExtractor(model, name)

    async def index(self, items: Sequence[Episode | Edge]) -> IndexRows:
        vectors = await self._embedder.embed([passage_of(item) for item in items])
        terms = await asyncio.to_thread(list, map(terms_of, items))
        return IndexRows([item.id for item in items], terms, vectors)

    async def read_locally(self, turns: Sequence[Turn]) -> list[Findings]:
        """Stops after a turn that brings in someone new or makes a request: that changes how the next are read."""
        found = []
        for turn in turns:
            try:
                reading = await self._reader.read(turn)
                findings = await asyncio.to_thread(Findings.of, turn, reading, self._reader.name)
            except Exception as error:
                log.exception("could not read interaction %s", turn.episode.id)
                findings = Findings(error=f"the reader failed with {cause_of(error)}")
            found.append(findings)
            if findings.requests or findings.introduces_someone(turn):
                break
        return found

    async def ask_model(self, turn: Turn) -> Findings:
        """Raises `UnavailableError` during an outage."""
        if self._model is None:
            return Findings(refusal="no language model is configured")
        local = await self._reader.read(turn)
        if any(mark.kind in FORGETTING for mark in requests_in(turn, local.marks)):
            # What is to be forgotten is sent nowhere.
            return await asyncio.to_thread(Findings.of, turn, local, self._reader.name)
        try:
            reading = await self._model.read(turn)
        except ModelRefusedError as error:
            return Findings(refusal=str(error))
        except UnreadableError as error:
            return Findings(error=str(error), tokens=error.tokens)
        reading = replace(reading, marks=local.marks, roles=local.roles)
        return await asyncio.to_thread(Findings.of, turn, reading, self._model.name)

    async def vectors(self, texts: Sequence[str]) -> Vectors:
        return await asyncio.to_thread(self._senses.vectors, texts)

    async def names(self, places: Sequence[tuple[str, int, int]]) -> list[float]:
        return await asyncio.to_thread(self._senses.names, places)

    async def roles(self, text: str) -> Sequence[Mark]:
        return await asyncio.to_thread(self._senses.roles, text)

    async def index_vectors(self, texts: Sequence[str]) -> Vectors:
        return await self._embedder.embed(texts)
