"""How long reports, queries and imports take. Each measure yields figures with what they are compared with."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from functools import partial
from itertools import cycle, islice
from statistics import median

from experience_memory.wire.interactions import Interaction
from memory.errors import UnavailableError
from sim.bench.speed.figures import Figure
from sim.bench.speed.floors import Floors
from sim.bench.speed.load import Latency, Request, in_turn, open_loop, saturated, timed
from sim.bench.speed.roles import NIGHTLY
from sim.bench.speed.subject import Subject
from sim.bench.speed.workload import Workload

_FLOOR_TURNS = 500
_TRIES = 10
_CROWD, _CROWD_TURNS = 8, 100


def user_with(turns: int) -> str:
    return f"user-{turns}"


class Timings:
    def __init__(self, subject: Subject, workload: Workload, samples: int) -> None:
        self._subject = subject
        self._workload = workload
        self._samples = samples
        self._floors = Floors(subject)

    async def reports(self) -> AsyncIterator[Figure]:
        subject = self._subject
        sent = [partial(subject.report, "reporter", turn) for turn in islice(self._workload.chat(), self._samples)]
        with (subject.service.log_file.parent / "fsync-floor").open("ab", buffering=0) as file:
            taken, floor = await in_turn(sent, [partial(self._floors.report, file)] * self._samples)
        await subject.send("DELETE", "/v1/users/reporter")
        yield Figure("Report: median", taken.median, "ms", floor.median, "floor's median")
        yield Figure("Report: p99", taken.p99, "ms", floor.p99, "floor's p99")

    async def throughput(self) -> AsyncIterator[Figure]:
        """Over several users, who fall to different shards."""
        users = [f"crowd-{number}" for number in range(_CROWD)]
        for user in users:
            await self._subject.import_history(user, self._workload.history(_CROWD_TURNS))
        await self._subject.catch_up()
        asked = zip(cycle(users), self._workload.questions(4 * self._samples))
        before = self._subject.processor_seconds()
        rate = await saturated((partial(self._subject.query, *each) for each in asked), clients=2 * _CROWD)
        yield Figure("Queries at saturation", rate, "a second")
        spent = self._subject.processor_seconds() - before
        yield Figure("Processor time of a query", 1000 * spent / (4 * self._samples), "ms of a core")

    async def history(self, turns: int, copied_from: int | None = None) -> AsyncIterator[Figure]:
        """One user with this many turns, who is imported, or made of copies of a shorter one, unless already there."""
        subject, user, size = self._subject, user_with(turns), f"{turns:,} turns"
        if copied_from and not await subject.knows(user):
            await subject.multiply(user_with(copied_from), user, turns // copied_from)
        if not await subject.knows(user):
            async for figure in self._import(user, turns):
                yield figure
        await subject.catch_up()
        await self._first_query(user)
        await open_loop(self._asking(user, 20))
        least = [partial(self._floors.query, question) for question in self._workload.questions(self._samples)]
        warm, floor = await in_turn(self._asking(user, self._samples), least)
        yield Figure(f"Query, {size}: median", warm.median, "ms", floor.median, "floor's median")
        yield Figure(f"Query, {size}: p99", warm.p99, "ms", floor.median, "floor's median")
        pairs = [
            (
                await timed(partial(subject.query, user, question)),
                await timed(partial(self._floors.bare_query, question)),
            )
            for question in self._workload.questions(self._samples)
        ]
        ours, bare = (1000 * median(seconds) for seconds in zip(*pairs, strict=True))
        yield Figure(f"Query back to back, {size}: median", ours, "ms", bare, "HTTP and embedding")

        cold = [await self._first_query(user) for _ in range(7)]
        yield Figure(f"First query after passivation, {size}", 1000 * median(cold), "ms", warm.median, "warm median")

        session = f"later-{time.time()}"
        said = (f"I bought {number + 2} tickets for my sister yesterday." for number in range(30))
        learning = [await timed(partial(subject.learn, user, Interaction(text=it, session_id=session))) for it in said]
        yield Figure(f"One more turn learned, {size}", 1000 * median(learning), "ms")

        busy = await self._while_busy(user)
        yield Figure(f"Query beside an import and nightly jobs, {size}: p99", busy.p99, "ms", warm.p99, "idle p99")

    async def _import(self, user: str, turns: int) -> AsyncIterator[Figure]:
        subject, history = self._subject, self._workload.history(turns)
        # An odd step takes both speakers.
        alone = await self._floors.turns_a_second(history[:: turns // _FLOOR_TURNS | 1])
        stored, spent = self._stored_bytes(), subject.processor_seconds()
        seconds = await timed(partial(subject.import_history, user, history))
        yield Figure(f"Import, {turns:,} turns", turns / seconds, "turns/s", alone, "reading and embedding")
        spent = subject.processor_seconds() - spent
        yield Figure(f"Processor time of a turn, {turns:,} turns", 1000 * spent / turns, "ms of a core")
        if (grown := self._stored_bytes() - stored) > 0:
            yield Figure(f"Disk for a turn, {turns:,} turns", grown / turns / 1000, "kB")

    async def _while_busy(self, user: str) -> Latency:
        """Another user imports, and this user's own nightly jobs come due at the turn of the minute."""
        subject = self._subject
        await subject.send("PATCH", f"/v1/users/{user}/config", {"background": dict.fromkeys(NIGHTLY, "* * * * *")})
        await asyncio.sleep(max(0, 58 - time.time() % 60))
        history = self._workload.history(10 * self._samples)
        importing = asyncio.create_task(subject.import_history("neighbour", history))
        seconds = await open_loop(self._asking(user, self._samples))
        importing.cancel()
        await subject.send("DELETE", "/v1/users/neighbour")
        await subject.send("PATCH", f"/v1/users/{user}/config", {"background": dict.fromkeys(NIGHTLY)})
        await subject.catch_up()
        return Latency.of(seconds)

    def _asking(self, user: str, many: int) -> Iterator[Request]:
        return (partial(self._subject.query, user, question) for question in self._workload.questions(many))

    async def _first_query(self, user: str) -> float:
        """A load that outlasts the query's deadline goes on, and the time is that until a full answer."""
        await self._subject.send("POST", "/v1/passivate")
        started = time.perf_counter()
        for request in self._asking(user, _TRIES):
            with suppress(UnavailableError):
                await request()
                seconds = time.perf_counter() - started
                await self._subject.knows(user)  # Which waits for the session.
                return seconds
        raise UnavailableError("the user's session does not load")

    def _stored_bytes(self) -> int:
        return sum(file.stat().st_size for file in self._subject.service.folder.path.rglob("*") if file.is_file())
