"""`em bench speed`, `roles`, `users`, `soak` and `peers`."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.bench_options import JsonFile, Plot
from cli.connecting import ConfigFile
from cli.output import say

if TYPE_CHECKING:
    from sim.bench.speed.figures import Figure
    from sim.bench.speed.subject import Subject
    from sim.bench.speed.workload import Workload

app = typer.Typer()

Locomo = Annotated[Path, typer.Argument(help="Conversations with questions, in LoCoMo's JSON format.")]
Keep = Annotated[Path | None, typer.Option(help="Keep the service's data here, so that a later run imports nothing.")]


@app.command()
def speed(
    locomo: Locomo,
    turns: Annotated[
        list[int] | None, typer.Option(min=1, help="A history's length; 10000 by default. Repeatable.")
    ] = None,
    times: Annotated[
        int, typer.Option(min=1, help="Also measure the last history copied to so many times its length.")
    ] = 1,
    samples: Annotated[int, typer.Option(min=10, help="Requests behind each latency.")] = 500,
    config: ConfigFile = None,
    keep: Keep = None,
    json_file: JsonFile = None,
    plot: Plot = None,
) -> None:
    """Measure start, rest, reports, queries and imports, each beside its floor."""
    from sim.bench.speed.footprint import start_and_rest
    from sim.bench.speed.latency import Timings

    async def measure(subject: "Subject", workload: "Workload") -> AsyncIterator["Figure"]:
        async for figure in start_and_rest(subject):
            yield figure
        timings = Timings(subject, workload, samples)
        lengths = turns or [10_000]
        copied = [timings.history(times * lengths[-1], lengths[-1])] if times > 1 else []
        for part in (timings.reports(), timings.throughput(), *map(timings.history, lengths), *copied):
            async for figure in part:
                yield figure

    _save(_run(measure, locomo, config, keep), json_file, plot, "ms")


@app.command()
def roles(
    locomo: Locomo,
    samples: Annotated[int, typer.Option(min=10, help="Requests of each kind.")] = 200,
    config: ConfigFile = None,
    json_file: JsonFile = None,
) -> None:
    """Measure the processor time that each kind of work takes of each role."""
    from sim.bench.speed.roles import costs_by_role

    _save(
        _run(lambda subject, workload: costs_by_role(subject, workload, samples), locomo, config), json_file, None, ""
    )


@app.command()
def users(
    locomo: Locomo,
    many: Annotated[int, typer.Option("--users", min=1)] = 10_000,
    config: ConfigFile = None,
    json_file: JsonFile = None,
    plot: Plot = None,
) -> None:
    """Measure memory as users are added, and what they cost when idle."""
    from sim.bench.speed.footprint import many_users

    _save(_run(lambda subject, workload: many_users(subject, workload, many), locomo, config), json_file, plot, "MB")


@app.command()
def soak(
    locomo: Locomo,
    minutes: Annotated[float, typer.Option(min=0)] = 60,
    config: ConfigFile = None,
    json_file: JsonFile = None,
    plot: Plot = None,
) -> None:
    """Measure memory over a long load of reports, queries and erasures. Any error ends it."""
    from sim.bench.speed.footprint import mixed_load

    _save(_run(lambda subject, workload: mixed_load(subject, workload, minutes), locomo, config), json_file, plot, "MB")


@app.command()
def peers(
    locomo: Locomo,
    mem0: Annotated[Path | None, typer.Option(exists=True, help="The Python of an environment with mem0.")] = None,
    hindsight: Annotated[str | None, typer.Option(help="The URL of a Hindsight server with no language model.")] = None,
    turns: Annotated[int, typer.Option(min=1, help="The history's length.")] = 10_000,
    keep: Keep = None,
    json_file: JsonFile = None,
    plot: Plot = None,
) -> None:
    """Put the same history and questions to this service, mem0 and Hindsight."""
    from sim.bench.speed.peers import Contest

    async def measure(subject: "Subject", workload: "Workload") -> AsyncIterator["Figure"]:
        contest = Contest(workload, turns)
        for part in (contest.ours(subject), mem0 and contest.mem0(mem0), hindsight and contest.hindsight(hindsight)):
            if part:
                async for figure in part:
                    yield figure

    _save(_run(measure, locomo, None, keep), json_file, plot, "ms")


def _run(
    measure: Callable[["Subject", "Workload"], AsyncIterator["Figure"]],
    locomo: Path,
    config: Path | None,
    keep: Path | None = None,
) -> list["Figure"]:
    from sim.bench.recall import read_conversations
    from sim.bench.speed.subject import connected
    from sim.bench.speed.workload import Workload
    from sim.service import throwaway_service

    workload = Workload(read_conversations(locomo))
    figures: list[Figure] = []

    async def show() -> None:
        async with connected(service) as subject:
            async for figure in measure(subject, workload):
                say(str(figure))
                figures.append(figure)

    with throwaway_service(config, keep=keep) as service:
        asyncio.run(show())
    return figures


def _save(figures: list["Figure"], json_file: typer.FileTextWrite | None, plot: Path | None, unit: str) -> None:
    from sim.bench.speed.figures import plot as draw

    if json_file:
        json.dump([figure._asdict() for figure in figures], json_file, indent=2)
    if plot:
        draw(figures, unit, plot)
