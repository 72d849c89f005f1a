"""The same history and questions put to this service, to mem0 and to Hindsight, one question at a time."""

import asyncio
import json
import os
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Any

import aiohttp

from experience_memory.wire.interactions import Interaction
from memory.errors import SetupError
from sim.bench.recall import LIMIT
from sim.bench.speed.figures import Figure
from sim.bench.speed.latency import user_with
from sim.bench.speed.load import RATE
from sim.bench.speed.subject import Subject
from sim.bench.speed.workload import Workload

Answer = tuple[float, list[str]]
"""The seconds that a question took, and the keys of the turns found."""

_PAUSE = 1 / RATE
_BATCH = 100
_SLOW_STEP = 5
_HINDSIGHT_OFF = {
    "default": (),
    "no reranker": ("reranking",),
    "no reranker or graph": ("reranking", "graph_retrieval"),
    "no reranker, graph or dates": ("reranking", "graph_retrieval", "temporal_retrieval"),
}


class Contest:
    def __init__(self, workload: Workload, turns: int) -> None:
        self._user = user_with(turns)
        self._history = workload.history(turns)
        self._questions = workload.scored_questions()

    async def ours(self, subject: Subject) -> AsyncIterator[Figure]:
        if not await subject.knows(self._user):
            await subject.import_history(self._user, self._history)
        await subject.catch_up()
        keys = {(turn.session_id, turn.turn_number): turn.idempotency_key or "" for turn in self._history}

        async def search(question: str) -> list[str]:
            episodes = json.loads(await subject.query(self._user, question))["episodes"]
            return [keys.get((episode["session_id"], episode["turn_number"]), "") for episode in episodes]

        async def search_first(question: str) -> list[str]:
            await subject.send("POST", "/v1/passivate")
            found = await search(question)
            await subject.knows(self._user)  # Which waits for the session, lest it load during the next question.
            return found

        for figure in self._scored("Experience Memory", await self._answers(search)):
            yield figure
        first = self._recall(await self._answers(search_first, _SLOW_STEP), _SLOW_STEP)
        yield Figure("Experience Memory, first queries", first, f"Recall@{LIMIT} on every fifth question")

    async def mem0(self, python: Path) -> AsyncIterator[Figure]:
        job = {
            "turns": [(turn.idempotency_key, _with_speaker(turn)) for turn in self._history],
            "questions": [question.text for question in self._questions],
            "pause": _PAUSE,
        }
        script, pipe = Path(__file__).with_name("mem0_peer.py"), asyncio.subprocess.PIPE
        with tempfile.TemporaryDirectory() as home:
            private = os.environ | {"MEM0_TELEMETRY": "False", "HF_HUB_DISABLE_TELEMETRY": "1", "MEM0_DIR": home}
            process = await asyncio.create_subprocess_exec(python, "-I", script, stdin=pipe, stdout=pipe, env=private)
            printed, _ = await process.communicate(json.dumps(job).encode())
        if process.returncode:
            raise SetupError(f"mem0 failed; {python} needs mem0ai, sentence-transformers and faiss-cpu")
        for setting, answers in json.loads(printed.splitlines()[-1]).items():
            for figure in self._scored(f"mem0, {setting}", answers):
                yield figure

    async def hindsight(self, url: str) -> AsyncIterator[Figure]:
        """The history goes to a bank of its own, unless that holds it from an earlier run."""
        bank = f"{url.rstrip('/')}/v1/default/banks/{self._user}"
        async with aiohttp.ClientSession(raise_for_status=True, timeout=aiohttp.ClientTimeout(600)) as session:

            async def send(method: str, path: str, body: Any = None) -> Any:
                try:
                    async with session.request(method, bank + path, json=body) as response:
                        return await response.json()
                except aiohttp.ClientError as error:
                    raise SetupError(f"Hindsight failed: {error}") from error

            async def search(effort: dict[str, Any], question: str) -> list[str]:
                hits = (await send("POST", "/memories/recall", {"query": question, **effort}))["results"]
                return list(dict.fromkeys(hit["document_id"] for hit in hits))[:LIMIT]

            await send("PUT", "", {})
            for first in range((await send("GET", "/documents?limit=1"))["total"], len(self._history), _BATCH):
                await send("POST", "/memories", {"items": list(map(_item, self._history[first : first + _BATCH]))})
            for setting, off in _HINDSIGHT_OFF.items():
                parts = ("reranking", "graph_retrieval", "temporal_retrieval")
                await send("PATCH", "/config", {"updates": {f"enable_{part}": part not in off for part in parts}})
                effort = {"budget": "low", "max_tokens": 1024, "include": {"entities": None}} if off[1:] else {}
                answers = await self._answers(partial(search, effort), 1 if off else _SLOW_STEP)
                for figure in self._scored(f"Hindsight, {setting}", answers):
                    yield figure

    async def _answers(self, search: Callable[[str], Awaitable[list[str]]], step: int = 1) -> list[Answer]:
        answers = []
        for question in self._questions[::step]:
            started = time.perf_counter()
            keys = await search(question.text)
            answers.append((time.perf_counter() - started, keys))
            await asyncio.sleep(_PAUSE)
        return answers

    def _scored(self, name: str, answers: Sequence[Answer]) -> Iterator[Figure]:
        """A setting that takes seconds is asked only every fifth question, so each is scored on those as well."""
        yield Figure(name, 1000 * median(seconds for seconds, _ in answers), "ms")
        if len(answers) == len(self._questions):
            yield Figure(name, self._recall(answers, 1), f"Recall@{LIMIT}")
            answers = answers[::_SLOW_STEP]
        yield Figure(name, self._recall(answers, _SLOW_STEP), f"Recall@{LIMIT} on every fifth question")

    def _recall(self, answers: Sequence[Answer], step: int) -> float:
        pairs = zip(self._questions[::step], answers, strict=True)
        return fmean(len(asked.evidence.intersection(keys)) / len(asked.evidence) for asked, (_, keys) in pairs)


def _with_speaker(turn: Interaction) -> str:
    return f"{turn.speaker or turn.role.title()}: {turn.text}"


def _item(turn: Interaction) -> dict[str, str | None]:
    when = turn.timestamp.isoformat() if turn.timestamp else None
    return {"content": _with_speaker(turn), "timestamp": when, "document_id": turn.idempotency_key}
