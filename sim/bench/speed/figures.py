"""A measured figure, and the plot of several."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    baseline: float | None = None
    against: str = ""

    def __str__(self) -> str:
        ratio = (
            f"  ({self.value / self.baseline:.2f} x {_shown(self.baseline)}, {self.against})" if self.baseline else ""
        )
        return f"{self.name}: {_shown(self.value)} {self.unit}{ratio}"


def _shown(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def plot(figures: Sequence[Figure], unit: str, file: Path) -> None:
    """A bar for each figure in that unit, with a tick at what it is compared with."""
    from matplotlib.figure import Figure as Drawing

    shown = [figure for figure in reversed(figures) if figure.unit == unit]
    values = [figure.value for figure in shown]
    drawing = Drawing(figsize=(8, 1.2 + 0.3 * len(shown)), layout="constrained")
    axes: Any = drawing.add_subplot(xlabel=unit, xscale="log" if max(values) > 20 * min(values) else "linear")
    bars = axes.barh([figure.name for figure in shown], values, color="lightsteelblue")
    axes.bar_label(bars, fmt=_shown, padding=3)
    axes.margins(x=0.2)
    if ticks := [(figure.baseline, figure.name) for figure in shown if figure.baseline]:
        axes.scatter(*zip(*ticks, strict=True), marker="|", s=150, color="black", label="compared with")
        axes.legend(loc="upper right")
    drawing.savefig(file, dpi=110)
