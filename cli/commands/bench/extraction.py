"""`em bench extraction`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.progress import track

from cli import output
from cli.bench_options import Plot
from cli.connecting import ConfigFile

app = typer.Typer()

_MEASURES = ("precision", "recall", "false_positive_rate", "calibration_error")


@app.command()
def extraction(
    corpus: Annotated[Path | None, typer.Argument(help="Labelled cases; by default, the held-out corpus.")] = None,
    config: ConfigFile = None,
    faults: Annotated[bool, typer.Option("--faults", help="List each missed and each wrong fact.")] = False,
    json_file: Annotated[Path | None, typer.Option("--json", help="Write the scores here.")] = None,
    plot: Plot = None,
) -> None:
    """Score the configured extractor: precision, recall and calibration."""
    from sim.bench import extraction as bench
    from sim.service import throwaway_service

    cases = bench.read_cases(corpus or bench.CORPUS / "held_out.jsonl")
    with throwaway_service(config) as service, service.client() as client:
        outcomes = list(track(bench.run(client, cases), "Reading", len(cases), console=output.err, transient=True))
        extractor = service.status().extractor
    for outcome in outcomes if faults else ():
        if outcome.missed or outcome.wrong:
            output.say(" | ".join(turn.text for turn in outcome.case.turns), "bold")
            for pattern in outcome.missed:
                output.say(f"  missed: {pattern}")
            for edge in outcome.wrong:
                output.say(f"  wrong:  {edge.statement} ({edge.relation}, {edge.confidence:.2f})")
    total = bench.score(outcomes)
    categories = sorted({case.category for case in cases})
    rows = {name: bench.score([each for each in outcomes if each.case.category == name]) for name in categories}
    output.table(
        ("Category", "Cases", "Facts", "Precision", "Recall", "Wrong above 0.70", "Calibration error"),
        (
            (name, scores.cases, scores.stored, *(_shown(getattr(scores, measure)) for measure in _MEASURES))
            for name, scores in (rows | {"all": total}).items()
        ),
    )
    output.say(f"Corrections applied: {_shown(total.corrections_applied)}. Extractor: {extractor.configured}.")
    if extractor.fallback_reason:
        output.say(f"The local parser read some turns in its place: {extractor.fallback_reason}", "yellow")
    if json_file:
        json_file.write_text(total.model_dump_json(indent=2))
    if plot:
        bench.plot_reliability(total, plot)


def _shown(share: float | None) -> str:
    return "-" if share is None else f"{share:.3f}"
