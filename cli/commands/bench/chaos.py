"""`em bench chaos` and `em bench restarts`."""

import asyncio
import json
import statistics
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli import output
from cli.bench_options import JsonFile
from cli.output import err, fail, say

if TYPE_CHECKING:
    from sim.bench.chaos.rig import Recovery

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
    gateways: Annotated[
        int,
        typer.Option(min=1, max=9, help="With more than one, each has a Ray node, and nodes are killed and cut off."),
    ] = 1,
    json_file: JsonFile = None,
) -> None:
    """Report and query while parts are killed, then compare the graph with a fault-free run's."""
    from sim.bench.chaos import network, run

    if gateways > 1:
        if servers is None:
            raise typer.BadParameter("several gateways need --servers", param_hint="--gateways")
        network.enter_private_network()
    outcome = asyncio.run(run.chaos(reports, faults, seed, servers, gateways, _tell))
    if json_file:
        json_file.write(outcome.model_dump_json(indent=2))
    found = outcome.differences
    _recoveries(outcome.recovery_seconds)
    if takeovers := [seconds for all_ in outcome.takeover_seconds.values() for seconds in all_]:
        say(f"Another gateway supervised after {statistics.median(takeovers):.1f} s, at most {max(takeovers):.1f} s")
    if asked := outcome.requests_to_spared_gateways:
        say(f"Requests to gateways that were not struck: {asked}; unanswered: {outcome.unanswered_by_spared_gateways}")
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


def _tell(target: str, recovery: "Recovery") -> None:
    takeover = "" if recovery.supervised is None else f"another supervised after {recovery.supervised:.1f} s; "
    err.print(f"Struck {target}; {takeover}all served again after {recovery.seconds:.1f} s")


def _recoveries(seconds: dict[str, list[float]]) -> None:
    output.table(
        ("Struck", "Times", "Median s", "Longest s"),
        (
            (name, len(all_), f"{statistics.median(all_):.1f}", f"{max(all_):.1f}")
            for name, all_ in sorted(seconds.items())
        ),
    )
