"""What the service costs in memory and processor time: at rest, with many users, and over a long load."""

import asyncio
import time
from collections.abc import AsyncIterator
from functools import partial
from itertools import islice

from sim.bench.speed.figures import Figure
from sim.bench.speed.floors import bare_ray
from sim.bench.speed.load import Request, open_loop, saturated
from sim.bench.speed.subject import Family, Subject
from sim.bench.speed.workload import Workload

_SETTLING_SECONDS, _REST_SECONDS = 5, 30
_STEPS = 5
_MIXED_USERS, _MIXED_RATE = 20, 10


async def start_and_rest(subject: Subject) -> AsyncIterator[Figure]:
    await subject.catch_up()
    megabytes, share = subject.megabytes(), await _share_of_a_core(subject)
    actors, started = len(subject.service.status().actors), time.monotonic()
    async with bare_ray(actors) as bare:
        yield Figure("Start", subject.service.start_seconds, "s", time.monotonic() - started, "bare Ray")
        yield Figure("At rest: processor", share, "% of a core", await _share_of_a_core(bare), "bare Ray")
    yield Figure("At rest: memory", megabytes, "MB")


async def many_users(subject: Subject, workload: Workload, users: int) -> AsyncIterator[Figure]:
    """Each says one thing and asks one thing."""
    said = (turn for turn in workload.chat() if turn.role == "user")
    yield Figure("No users", subject.megabytes(), "MB")
    before = await _share_of_a_core(subject)
    for step in range(_STEPS):
        numbers = range(users * step // _STEPS, users * (step + 1) // _STEPS)
        await saturated((partial(subject.report, f"u{number}", next(said)) for number in numbers), 4)
        await subject.catch_up()
        await saturated((partial(subject.query, f"u{number}", *workload.questions(1)) for number in numbers), 8)
        yield Figure(f"{numbers.stop:,} users", subject.megabytes(), "MB")
    yield Figure(f"At rest with {users:,} users", await _share_of_a_core(subject), "% of a core", before, "with none")


async def mixed_load(subject: Subject, workload: Workload, minutes: float) -> AsyncIterator[Figure]:
    """Reports and queries over twenty users, who are erased one by one and start again. Any error ends it."""
    chat, started, rounds, sent = workload.chat(), time.monotonic(), 0, 0
    for step in range(1, 2 * _STEPS + 1):
        while time.monotonic() - started < 60 * minutes * step / (2 * _STEPS):
            requests: list[Request] = []
            for number, turn in enumerate(islice(chat, 2 * _MIXED_USERS)):
                user = f"mixed-{number // 2}"
                requests += [partial(subject.report, user, turn), partial(subject.query, user, *workload.questions(1))]
            sent += len(await open_loop(requests, _MIXED_RATE))
            await subject.send("DELETE", f"/v1/users/mixed-{rounds % _MIXED_USERS}")
            rounds += 1
        yield Figure(f"After {minutes * step / (2 * _STEPS):g} minutes", subject.megabytes(), "MB")
    await subject.catch_up()
    yield Figure("Answered without an error", sent + rounds, "requests")
    yield Figure("Restarts", sum(actor.restarts for actor in subject.service.status().actors), "actors")


async def _share_of_a_core(family: Family) -> float:
    """In per cent, once it has settled."""
    await asyncio.sleep(_SETTLING_SECONDS)
    before = family.processor_seconds()
    await asyncio.sleep(_REST_SECONDS)
    return 100 * (family.processor_seconds() - before) / _REST_SECONDS
