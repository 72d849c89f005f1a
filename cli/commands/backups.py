"""`em backup` and `em restore`."""

import asyncio
import os
import tempfile
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Annotated
from urllib.parse import urlsplit

import httpx
import typer

from cli.connecting import ConfigFile, DataDir, address_and_key
from cli.output import err, say
from config.files import load_configuration
from experience_memory.connection import LOOPBACK_HOSTS
from gateway.data_folder import DataFolder
from memory.errors import InvalidError, SetupError, UnavailableError

app = typer.Typer()

_SILENCE_SECONDS = 600


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False)],
    force: Annotated[bool, typer.Option("--force", help="Replace the file, once the new backup is whole.")] = False,
    data_dir: DataDir = None,
    config: ConfigFile = None,
) -> None:
    """Write every tenant's memories, keys and waiting reports to one file, with or without a running server."""
    from adapters.backup.lines import verified

    if file.exists() and not force:
        raise InvalidError(f"{file} exists; choose another name, or replace it with --force")
    if not file.parent.is_dir():
        raise InvalidError(f"the folder {file.parent} does not exist")
    folder = DataFolder(data_dir)
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".em-backup-") as scratch:
        draft = Path(scratch, file.name)
        draft.touch(0o600)
        with draft.open("wb") as opened:
            if (data_dir is None and os.environ.get("EM_URL")) or folder.server():
                _download(*address_and_key(data_dir), opened)
            else:
                asyncio.run(_read_stores(folder, config, opened))
            opened.flush()
            os.fsync(opened.fileno())
        counts = verified(draft)
        draft.replace(file)
    say(f"Wrote {file}. It holds {_told(counts)}.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(dir_okay=False)],
    check: Annotated[bool, typer.Option("--check", help="Only verify the file.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="First erase all that the stores hold.")] = False,
    data_dir: DataDir = None,
    config: ConfigFile = None,
) -> None:
    """Verify a backup and put it into empty stores of any kind, while no server runs on them."""
    from actors.deployment import Deployment
    from adapters.backup import restoring
    from adapters.backup.lines import header_of, verified
    from adapters.backup.stores import opened_stores

    header, counts = header_of(file), verified(file)
    summary = f"the backup of {header.taken_at:%Y-%m-%d %H:%M} UTC, with {_told(counts)}"
    if check:
        say(f"{file} is whole: {summary}.")
        return

    async def put(deployment: Deployment) -> None:
        async with opened_stores(deployment.settings.storage, deployment.data_dir, deployment.index_name) as stores:
            await restoring.restore(file, stores, deployment.data_dir, deployment.index_name, replacing=replace)

    folder, configuration = DataFolder(data_dir), load_configuration(config)
    if folder.is_held():
        raise SetupError(f"a server is using {folder.path}; stop it first with `em stop`")
    with folder.held():
        asyncio.run(put(Deployment(configuration, folder.path)))
        if not restoring.opens_credentials(header, folder.path):
            key = f"the key in {folder.path / 'vault.key'}" if header.vault_key else "what it was for the backup"
            err.print(f"Warning: set EM_VAULT_KEY to {key}, or stored credentials cannot be read.", style="yellow")
    say(f"Restored {summary}.")


def _download(url: str, key: str, into: IO[bytes]) -> None:
    is_local = urlsplit(url).hostname in LOOPBACK_HOSTS
    headers = {"Authorization": f"Bearer {key}"}
    try:
        with httpx.stream(
            "GET", f"{url.rstrip('/')}/v1/backup", headers=headers, timeout=_SILENCE_SECONDS, trust_env=not is_local
        ) as response:
            if response.status_code != 200:
                response.read()
                raise UnavailableError(f"there is no backup: {_reason(response)}")
            into.writelines(response.iter_bytes())
    except httpx.HTTPError as error:
        raise UnavailableError(f"there is no backup: the service at {url} is away, or broke off") from error


def _reason(response: httpx.Response) -> str:
    try:
        return str(response.json()["error"]["message"])
    except (ValueError, KeyError, TypeError):
        return f"{response.url.host} answered {response.status_code}"


async def _read_stores(folder: DataFolder, config: Path | None, into: IO[bytes]) -> None:
    from actors.deployment import Deployment
    from adapters.backup import taking
    from adapters.backup.stores import opened_stores
    from adapters.backup.unfinished import ADVICE, is_unfinished

    configuration = load_configuration(config)
    storage = configuration.settings.storage
    if storage.graph_provider == "sqlite" and not (folder.path / "graph.sqlite").exists():
        raise SetupError(f"{folder.path} holds no memories; name the data folder, or a hosted deployment's --config")
    with folder.held():
        deployment = Deployment(configuration, folder.path)
        header = taking.header_for(deployment.index_name, folder.path, deployment.vault(), datetime.now(UTC))
        async with opened_stores(storage, folder.path, deployment.index_name) as stores:
            if await is_unfinished(stores.graph):
                raise SetupError(ADVICE)
            async for piece in taking.backup(stores, header, deployment.settings.actors.writers):
                into.write(piece)


def _told(counts: Counter[str]) -> str:
    return ", ".join(f"{name}: {count:,}" for name, count in counts.items())
