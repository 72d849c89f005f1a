"""`em bench chaos` and `em bench restarts`."""

import asyncio
import json
import statistics
from pathlib import Path
from typing import Annotated

import typer

from cli import output
from cli.bench_options import JsonFile
from cli.output import err, fail, say

app = typer.Typer()

Servers = Annotated[
    Path | None, typer.Option(help="Run hosted, on private copies of the servers that deploy/local-servers put here.")
]


@app.command()
def chaos(
    reports: Annotated[int, typer.Option(min=1)] = 10_000,
    faults: Annotated[int, typer.Option(min=0)] = 100,
    seed: int = 1,
    servers: Servers = None,
    json_file: JsonFile = None,
) -> None:
    """Report and query while parts are killed, then compare the graph with a fault-free run's."""
    from sim.bench.chaos import run

    outcome = asyncio.run(run.chaos(reports, faults, seed, servers, _tell))
    if json_file:
        json_file.write(outcome.model_dump_json(indent=2))
    found = outcome.differences
    _recoveries(outcome.recovery_seconds)
    say(f"{reports} reports and {faults} faults, {'hosted' if servers else 'embedded'}, seed {seed}")
    say(f"Lost: {found.lost}; doubled: {found.doubled}; users out of order: {found.users_out_of_order}")
    say(f"Dead letters: {outcome.dead_letters}; requests sent again: {outcome.requests_resent}")
    say(f"Queries meanwhile: {outcome.queries}, of which degraded: {outcome.queries_degraded}")
    say(f"Entities and edges unlike the fault-free run's: {found.graph_items_differing} of {found.graph_items}")
    say(f"Same top ten as in the fault-free run: {found.same_top_ten:.1%}")
    if not found.none or outcome.dead_letters:
        fail("\n".join(["the faults changed what was learned", *found.examples]))


@app.command()
def restarts(
    rounds: Annotated[int, typer.Option(min=1)] = 5, servers: Servers = None, json_file: JsonFile = None
) -> None:
    """Kill each actor of an idle service in turn, and time until it serves again."""
    from sim.bench.chaos import run

    seconds = asyncio.run(run.restarts(rounds, servers, _tell))
    if json_file:
        json.dump(seconds, json_file, indent=2)
    _recoveries(seconds)


def _tell(target: str, seconds: float) -> None:
    err.print(f"Killed {target}; all served again after {seconds:.1f} s")


def _recoveries(seconds: dict[str, list[float]]) -> None:
    output.table(
        ("Killed", "Times", "Median s", "Longest s"),
        (
            (name, len(all_), f"{statistics.median(all_):.1f}", f"{max(all_):.1f}")
            for name, all_ in sorted(seconds.items())
        ),
    )
