"""Commands that run the service."""

import asyncio
import os
import signal
import time
from typing import Annotated

import typer

from cli.connecting import DEFAULT_USER, ConfigFile, DataDir
from cli.hosts.variables import VariablesFile, load_variables
from cli.output import err, say
from config.files import load_configuration
from config.layers import Configuration
from config.rules import warnings_about
from gateway.data_folder import DataFolder
from gateway.launch import Launch
from memory.errors import SetupError

app = typer.Typer()

_STOP_SECONDS = 30


def fetch_models_visibly(configuration: Configuration) -> None:
    from adapters.models import fetch_models

    fetch_models(configuration.settings)  # The hub's client draws the progress of a download.


@app.command()
def prepare(config: ConfigFile = None) -> None:
    """Fetch the local models. After this, everything runs offline."""
    fetch_models_visibly(load_configuration(config))
    err.print("The models are ready.")


@app.command()
def serve(
    data_dir: DataDir = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free port.")] = 8420,
    config: ConfigFile = None,
    llm: Annotated[
        str | None, typer.Option(help="Extract with a language model: anthropic, openai or local. Text is sent to it.")
    ] = None,
    ray_address: Annotated[str | None, typer.Option(help="Join this Ray cluster, from one of its nodes.")] = None,
    namespace: Annotated[str, typer.Option(help="The deployment's namespace on the cluster.")] = "experience-memory",
    node_ip_address: Annotated[
        str | None, typer.Option(help="Run on this node, where the machine has several of the cluster's.")
    ] = None,
) -> None:
    """Run the service until it is stopped."""
    from actors.logs import configure_logging
    from adapters.stores import store_names
    from gateway import serve as server
    from gateway.operations.operating import configured_extractor

    folder = DataFolder(data_dir)

    def prepare_and_describe(configuration: Configuration) -> None:
        fetch_models_visibly(configuration)
        settings = configuration.settings
        extractor = configured_extractor(settings)
        privacy = "text LEAVES this machine" if extractor.text_leaves_machine else "no text leaves this machine"
        say(f"Extractor: {extractor.name}; {privacy}")
        say("Stores: " + ", ".join(f"{name} in {kind}" for name, kind in store_names(settings.storage).items()))
        for warning in warnings_about(settings):
            err.print(f"Warning: {warning}", style="yellow")

    def announce(launch: Launch) -> None:
        key = "EM_OPERATOR_KEY" if os.environ.get("EM_OPERATOR_KEY") else folder.key_file
        say(f"Serving on {launch.url} (MCP at /mcp); the operator's key is in {key}", "bold")

    configure_logging("serve")
    options = server.Options(folder, host, port, config, ray_address, namespace, llm, node_ip_address=node_ip_address)
    server.serve(options, prepare_and_describe, announce)


@app.command()
def stop(data_dir: DataDir = None) -> None:
    """Stop the server of a data folder, such as the one that `em mcp` started."""
    folder = DataFolder(data_dir)
    server = folder.server()
    if server is None:
        say(f"No server is running on {folder.path}.")
        return
    os.kill(server.pid, signal.SIGTERM)
    deadline = time.monotonic() + _STOP_SECONDS
    while folder.is_held():
        if time.monotonic() > deadline:
            raise SetupError(f"the server (process {server.pid}) has not stopped after {_STOP_SECONDS} s")
        time.sleep(0.1)
    say("Stopped.")


@app.command()
def mcp(
    user: Annotated[
        str | None, typer.Option(envvar="EM_USER", help=f"Whose memory; by default the key's user, or {DEFAULT_USER}.")
    ] = None,
    data_dir: DataDir = None,
    config: ConfigFile = None,
    with_hooks: Annotated[
        bool, typer.Option("--with-hooks", help="The host's hooks report, recall, steer and show the habit marker.")
    ] = False,
    shows_marker: Annotated[
        bool, typer.Option("--shows-marker", envvar="EM_SHOWS_HABIT_MARKER", help="The host shows the habit marker.")
    ] = False,
    variables: VariablesFile = None,
) -> None:
    """Speak MCP on standard input and output, for a desktop host. Starts the local service if need be."""
    load_variables(variables)  # Libraries read theirs on import.
    from cli.stdio import serve_stdio

    asyncio.run(serve_stdio(user, data_dir, config, with_hooks=with_hooks, shows_marker=shows_marker))
