"""One run of a scenario: start a service, play it, score it, and ask the judge."""

import asyncio
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from config.schema import Settings
from memory.errors import InvalidError, ServiceError
from sim.judging.comparing import Compared, Trial, compare, prepare_trial
from sim.judging.models import Casting, opened
from sim.judging.verdicts import judge_score
from sim.playing import Player
from sim.scenario.format import Scenario
from sim.scoring.facts import calibration_bins
from sim.scoring.score import Score
from sim.service import LocalService, throwaway_service


@dataclass
class Run:
    scenario: Scenario
    label: str
    seed: int
    extractor: str
    seconds: float
    """After start-up, and without the judge."""
    score: Score
    trials: list[Trial]
    judge: str | None = None
    judge_fault: str | None = None
    compared: list[Compared] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        score = self.score
        counts = {"turns": sum(line.who == "user" for line in score.transcript.lines), "facts_held": len(score.held)}
        counts |= {"facts_required": len(score.required), "corrections": len(score.corrections)}
        counts |= {"probes": len(score.probes), "inferences": len(score.inferences)}
        summary: dict[str, Any] = to_jsonable_python(
            {
                "scenario": self.scenario.name,
                "configuration": self.label,
                "seed": self.seed,
                "extractor": self.extractor,
                "judge": self.judge,
                "judge_fault": self.judge_fault,
                "seconds": round(self.seconds, 1),
                **score.measures(),
                "missed_targets": score.missed_targets(),
                "counts": counts,
                "findings": score.findings(),
                "calibration": calibration_bins(score.held),
                "probes": score.probes,
                "comparisons": self.compared,
            }
        )
        return summary


def refuse_lasting_stores(settings: Settings) -> None:
    """A service with a warped clock would take over a deployment's stores, and age every user in them."""
    storage = settings.storage
    if storage.neo4j or {storage.queue.provider, storage.vector_store.provider} != {"sqlite"}:
        raise InvalidError(
            "these settings name stores that outlive the run, whose clock would age every user in them; "
            "if no deployment uses them, add --scratch-stores"
        )


def simulate(
    scenario: Scenario, config: Path | None = None, *, seed: int = 0, on_entry: Callable[[], None] = lambda: None
) -> Run:
    with throwaway_service(config, clock_at=scenario.time_of(scenario.timeline[0])) as service:
        return play(scenario, service, str(config or "default"), seed, on_entry)


def play(
    scenario: Scenario, service: LocalService, label: str, seed: int, on_entry: Callable[[], None] = lambda: None
) -> Run:
    """The user is new, and is erased afterwards."""
    user, started = f"simulated-{uuid.uuid4().hex}", time.monotonic()
    with service.client() as client:
        transcript = Player(scenario, service, client, user, seed).play(on_entry)
        trials = [prepare_trial(comparison, transcript, client, user) for comparison in scenario.comparisons]
        client.erase(user)
    extractor = service.status().extractor
    name = extractor.name + (f" ({extractor.fallback_reason})" if extractor.fallback_reason else "")
    return Run(scenario, label, seed, name, time.monotonic() - started, Score.of(scenario, transcript), trials)


def consult(run: Run, casting: Casting, *, with_trials: bool) -> None:
    """A judge that fails leaves its reason in the run, whose other measures stand."""

    async def ask() -> None:
        async with opened(casting.agent) as agent, opened(casting.judge) as judge:
            await judge_score(run.score, run.scenario.profile, judge)
            for trial in run.trials if with_trials else ():
                run.compared.append(await compare(trial, run.scenario.profile, agent, judge))

    run.judge = casting.judge.model
    try:
        asyncio.run(ask())
    except ServiceError as error:
        run.judge_fault = str(error)
