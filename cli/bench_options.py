"""The options by which benchmarks save their figures. Both fail before a long run, not after it."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from memory.errors import SetupError


def _drawable(file: Path | None) -> Path | None:
    if file and find_spec("matplotlib") is None:
        raise SetupError("--plot needs the extra experience-memory[plots]")
    if file and not file.absolute().parent.is_dir():
        raise SetupError(f"--plot: there is no folder {file.parent}")
    return file


JsonFile = Annotated[
    typer.FileTextWrite | None, typer.Option("--json", lazy=False, help="Also write the figures here.")
]
Plot = Annotated[Path | None, typer.Option(callback=_drawable, help="Draw the figures here.")]
