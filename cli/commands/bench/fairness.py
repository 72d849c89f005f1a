"""`em bench fairness`."""

import asyncio
import json
from typing import TYPE_CHECKING, Annotated

import typer

from cli import output
from cli.bench_options import JsonFile
from cli.connecting import ConfigFile

if TYPE_CHECKING:
    from sim.bench.fairness import Waits
    from sim.service import LocalService

app = typer.Typer()


@app.command()
def fairness(
    inputs: Annotated[list[str] | None, typer.Argument(help="By default, all of them.")] = None,
    whole: Annotated[bool, typer.Option(help="Watch every input until it is learned, which takes hours.")] = False,
    config: ConfigFile = None,
    json_file: JsonFile = None,
) -> None:
    """Time one user's turns while another sends the heaviest input that the limits allow."""
    from sim.bench.fairness import INPUTS
    from sim.service import throwaway_service

    if unknown := [name for name in inputs or () if name not in INPUTS]:
        output.fail(f"there is no input called {unknown[0]!r}; choose from {', '.join(INPUTS)}")
    with throwaway_service(config) as service:
        measured = asyncio.run(_measured(service, inputs or list(INPUTS), whole=whole))
    if json_file:
        json.dump({name: waits._asdict() for name, waits in measured.items()}, json_file, indent=2)
    idle = measured["idle"].median
    rows = [
        (
            name,
            f"{waits.seconds:.0f} s{'' if waits.is_learned else ', cut short'}",
            str(waits.turns),
            *(f"{1000 * wait:.0f} ms ({wait / idle:.1f} x)" for wait in (waits.median, waits.worst)),
        )
        for name, waits in measured.items()
    ]
    output.table(("Beside", "Watched for", "Turns", "Median", "Worst"), rows)


async def _measured(service: "LocalService", names: list[str], *, whole: bool) -> dict[str, "Waits"]:
    from sim.bench.fairness import measure
    from sim.bench.speed.subject import connected

    measured = {}
    async with connected(service) as subject:
        async for name, waits in measure(subject, names, whole=whole):
            measured[name] = waits
            output.err.print(f"{name}: at worst {1000 * waits.worst:.0f} ms")
    return measured
