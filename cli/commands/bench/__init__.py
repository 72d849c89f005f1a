"""`em bench`: measurements through the real service. Each module here has a Typer `app` with its own."""

import importlib
import pkgutil
import signal

import typer

app = typer.Typer(name="bench", help="Measure quality and speed through a temporary service.", no_args_is_help=True)
for module in pkgutil.iter_modules(__path__, f"{__name__}."):
    app.add_typer(importlib.import_module(module.name).app)


@app.callback()
def _clean_up_when_terminated() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
