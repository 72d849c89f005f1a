"""An open-loop load generator: requests leave on a schedule, however slow the answers to earlier ones are."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from statistics import median, quantiles
from typing import NamedTuple

Request = Callable[[], Awaitable[object]]

RATE = 20


class Latency(NamedTuple):
    """In milliseconds."""

    median: float
    p99: float

    @classmethod
    def of(cls, seconds: list[float]) -> "Latency":
        return cls(1000 * median(seconds), 1000 * quantiles(seconds, n=100, method="inclusive")[98])


async def timed(request: Request) -> float:
    started = time.perf_counter()
    await request()
    return time.perf_counter() - started


async def open_loop(requests: Iterable[Request], per_second: float = RATE) -> list[float]:
    """The seconds that each took, in their order."""
    tasks, start = [], time.perf_counter()
    async with asyncio.TaskGroup() as running:
        for number, request in enumerate(requests):
            await asyncio.sleep(start + number / per_second - time.perf_counter())
            tasks.append(running.create_task(timed(request)))
    return [task.result() for task in tasks]


async def in_turn(these: Iterable[Request], those: Iterable[Request]) -> tuple[Latency, Latency]:
    """They alternate, so that both meet the machine in the same state."""
    seconds = await open_loop(request for pair in zip(these, those, strict=True) for request in pair)
    return Latency.of(seconds[::2]), Latency.of(seconds[1::2])


async def saturated(requests: Iterable[Request], clients: int) -> float:
    """Requests a second, with this many always in flight."""
    pending, done = iter(requests), 0

    async def client() -> None:
        nonlocal done
        for request in pending:
            await request()
            done += 1

    started = time.perf_counter()
    await asyncio.gather(*(client() for _ in range(clients)))
    return done / (time.perf_counter() - started)
