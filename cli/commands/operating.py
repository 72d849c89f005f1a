"""Commands that look after a running service."""

from typing import Annotated

import typer

from cli import output
from cli.connecting import AsJson, DataDir, connect
from cli.output import say
from experience_memory.connection import segment
from experience_memory.wire.service import DeadLetters, Status

app = typer.Typer()


@app.command()
def status(as_json: AsJson = False, data_dir: DataDir = None) -> None:
    """Show the actors, queues, stores and extractor."""
    with connect(data_dir) as client:
        found = Status(**client.request("GET", "/v1/status"))
    if as_json:
        typer.echo(found.model_dump_json(indent=2))
        return
    output.table(
        ("Actor", "State", "Restarts", "Pid", "Node"),
        ((actor.name, actor.state, actor.restarts, actor.pid, actor.node) for actor in found.actors),
    )
    extractor, queues = found.extractor, found.queues
    say()
    say(f"Version {found.version}, process {found.pid}; supervised by {found.supervisor or 'no gateway'}")
    say("Stores: " + ", ".join(f"{name} in {store.provider} ({store.state})" for name, store in found.stores.items()))
    say(f"Waiting: {queues.inbound} to be stored, {queues.extraction} to be read; {queues.dead_letters} dead letters")
    privacy = "text leaves this machine" if extractor.text_leaves_machine else "no text leaves this machine"
    say(f"Extractor: {extractor.name}; {privacy}")
    if extractor.fallback_reason:
        say(f"It stands in for {extractor.configured}: {extractor.fallback_reason}", "yellow")
    for line in filter(None, [extractor.waiting_reason, *found.fallbacks, *found.warnings]):
        say(line, "yellow")


@app.command()
def dead_letters(
    ids: Annotated[list[str] | None, typer.Argument(help="With --replay, only these.")] = None,
    replay: Annotated[bool, typer.Option("--replay", help="Try them again.")] = False,
    data_dir: DataDir = None,
) -> None:
    """List the interactions that could not be learned, or replay them."""
    with connect(data_dir) as client:
        if replay:
            say(f"Replayed {client.request('POST', '/v1/dead-letters/replay', ids=ids or None)['replayed']}.")
            return
        letters = DeadLetters(**client.request("GET", "/v1/dead-letters")).dead_letters
    output.table(
        ("Id", "Tenant", "User", "Reason"), ((item.id, item.tenant, item.user, item.reason) for item in letters)
    )


@app.command()
def erase_tenant(
    tenant: str,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Erase without asking.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Revoke a tenant's keys and erase all its users, for good."""
    with connect(data_dir) as client:
        if not yes:
            typer.confirm(f"Erase every user of the tenant {output.plain(tenant)}?", abort=True)
        client.request("DELETE", f"/v1/tenants/{segment(tenant)}")
    say("Erased.")
