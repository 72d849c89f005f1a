"""What each kind of work costs each role, in processor time beyond that at rest."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from functools import partial
from itertools import islice

from experience_memory.wire.interactions import Interaction
from sim.bench.speed.figures import Figure
from sim.bench.speed.load import Request
from sim.bench.speed.subject import Subject
from sim.bench.speed.workload import Workload

NIGHTLY = ("inference_schedule", "clustering_schedule", "revision_schedule")

_USER = "sized"
_TURNS = 1000
_REST_SECONDS = 10
_LEAST_MS = 0.2
_HABITS = {
    "I ask for a code review": "List the risks first",
    "I ask for a recipe": "Give the amounts in grams",
    "I ask for a summary": "Keep it to three lines",
}


async def costs_by_role(subject: Subject, workload: Workload, samples: int) -> AsyncIterator[Figure]:
    """For a user with a thousand turns, who has habits captured and steering on."""
    path, chat = f"/v1/users/{_USER}", workload.chat()
    await subject.import_history(_USER, list(islice(chat, _TURNS)))
    await subject.send("PATCH", f"{path}/habits/settings", {"capture": True, "steering": True})
    for when, do in _HABITS.items():
        await subject.send("POST", f"{path}/habits/declare", {"when": when, "do": do})
    live = [Interaction(text=turn.text, role=turn.role, session_id="live") for turn in islice(chat, samples)]
    asked = [{"session_id": "live", "text": text} for text in workload.questions(samples)]

    async def night() -> None:
        await subject.send("PATCH", f"{path}/config", {"background": dict.fromkeys(NIGHTLY, "* * * * *")})
        await asyncio.sleep(61 - time.time() % 60)

    work: dict[str, Sequence[Request]] = {
        "a live turn": [partial(subject.learn, _USER, turn) for turn in live],
        "a query": [partial(subject.query, _USER, each["text"]) for each in asked],
        "a request for probes": [
            partial(subject.send, "POST", f"{path}/probes", {**each, "turn_number": number})
            for number, each in enumerate(asked)
        ],
        "a request to steer": [
            partial(subject.send, "POST", f"{path}/habits/steer", {**each, "shows_marker": True}) for each in asked
        ],
        "a user's nightly jobs": [night],
    }
    await subject.catch_up()
    rest_seconds, at_rest = await _spent(subject, [partial(asyncio.sleep, _REST_SECONDS)])
    for name, requests in work.items():
        seconds, spent = await _spent(subject, requests)
        for role, own in spent.items():
            if (each := 1000 * (own - at_rest[role] * seconds / rest_seconds) / len(requests)) >= _LEAST_MS:
                yield Figure(f"{role}: {name}", each, "ms of a core")
    await subject.send("DELETE", path)


async def _spent(subject: Subject, requests: Sequence[Request]) -> tuple[float, dict[str, float]]:
    before, started = subject.seconds_by_role(), time.monotonic()
    for request in requests:
        await request()
    await subject.catch_up()
    after = subject.seconds_by_role()
    return time.monotonic() - started, {role: after[role] - before[role] for role in after}
