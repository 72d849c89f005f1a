"""`em connect`, and the hook that it installs."""

import asyncio
import difflib
import json
import sys
from typing import Annotated

import typer

from adapters.private_files import write_private
from cli.connecting import DEFAULT_USER, ConfigFile, DataDir, User
from cli.hosts import Change, Host, changes
from cli.output import say
from gateway.data_folder import DataFolder
from memory.errors import InvalidError

app = typer.Typer()


@app.command()
def connect(
    host: Host,
    user: User = DEFAULT_USER,
    remove: Annotated[bool, typer.Option("--remove", help="Take out what this command put in.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Apply the change without asking.")] = False,
    data_dir: DataDir = None,
    config: ConfigFile = None,
) -> None:
    """Give an MCP host this machine's memory. It shows the change first, and keeps the rest of the host's files."""
    options = [f"--user={user}", f"--data-dir={DataFolder(data_dir).path}"]
    options += [f"--config={config.absolute()}"] if config else []
    planned = changes(host, options, remove=remove)
    if not planned:
        say("There is nothing to change.")
        return
    for file, before, after in planned:
        # No lines of context: the host's file may hold other servers' secrets.
        for line in difflib.unified_diff(_normal(before), _normal(after), str(file), str(file), n=0, lineterm=""):
            say(line, {"+": "green", "-": "red"}.get(line[0]))
    if not yes:
        typer.confirm("Apply this?", abort=True)
    # Planned again, since a running host rewrites its file.
    for change in changes(host, options, remove=remove):
        _write(change)
    say(f"Done. Restart {host} for it to take effect.")


@app.command(hidden=True)
def hook(user: User = DEFAULT_USER, data_dir: DataDir = None, config: ConfigFile = None) -> None:
    """Answer one of Claude Code's hook events, read from standard input."""
    from cli.hooks import Hook

    try:
        answering = Hook(json.loads(sys.stdin.buffer.read()), user, data_dir, config)
    except (ValueError, KeyError, TypeError):
        raise InvalidError("standard input must be the JSON of a hook event") from None
    if output := asyncio.run(answering.output()):
        typer.echo(json.dumps(output))


def _normal(settings: str) -> list[str]:
    return [line.rstrip(",") for line in json.dumps(json.loads(settings.strip() or "{}"), indent=2).splitlines()]


def _write(change: Change) -> None:
    file = change.file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    write_private(file, change.after, mode=file.stat().st_mode & 0o777 if file.exists() else 0o600)
