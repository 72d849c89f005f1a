"""How well the settings serve one user over the last 30 days, and what to change."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from config.schema import Settings
from experience_memory.wire.proactive import Effectiveness, Measure
from memory.changes import Event
from memory.ports.graph import Contents
from memory.proactive.agenda import Agenda
from memory.proactive.probing import ANNOYING, ENOUGH_SAMPLES, MEASURED, annoyance, weekly_limit

_TAKEN_UP_WITHIN = timedelta(hours=1)
_WEEK = timedelta(days=7)
_CONFIDENT = 0.7


class _Range(NamedTuple):
    words: str
    low: float = 0
    if_low: str | None = None
    high: float = float("inf")
    if_high: str | None = None

    def measure(self, amount: float, per: float, samples: int | None = None) -> Measure:
        samples = int(per) if samples is None else samples
        value = round(amount / per, 3) if per else None
        advice = None
        if value is not None and samples >= ENOUGH_SAMPLES:
            advice = self.if_low if value < self.low else self.if_high if value > self.high else None
        return Measure(value=value, samples=samples, healthy=self.words, advice=advice)


_ACCEPTANCE = _Range(
    "40% to 70%",
    0.4,
    "Raise probing.min_context_fit.",
    0.7,
    "probing.min_context_fit can be lowered a little, to learn more.",
)
_ENGAGEMENT = _Range("30% to 60%", 0.3, "Raise starters.min_relevance, or lower starters.max_per_week.")
_ANNOYANCE = _Range(
    "under 20%", high=ANNOYING, if_high="Probes are being asked less often; probing.max_probes_per_week can go lower."
)
_GROWTH = _Range("5 to 20, or more for an active user", 5, "Lower extraction.min_storage_confidence.")
_CORRECTIONS = _Range(
    "under 5%", high=0.05, if_high="Audit the corrected facts' provenance, and raise extraction.min_storage_confidence."
)
_FALSE_POSITIVES = _Range(
    "under 2%",
    high=0.02,
    if_high="Wrong facts are held with confidence: correct them, and raise extraction.min_storage_confidence.",
)
_TOKENS = _Range(
    "0.1 or more", 0.1, "Few turns hold a fact: the operator could choose a cheaper model, or the local reader."
)


def effectiveness(
    agenda: Agenda, contents: Contents, events: Sequence[Event], now: datetime, settings: Settings
) -> Effectiveness:
    """`contents` holds all edges, and at least the period's episodes and the evidence that closed its facts."""
    start = now - MEASURED
    annoyed, known = annoyance(agenda, now)
    spoke = sorted(turn.timestamp for turn in contents.episodes if turn.role == "user" and not turn.imported)
    sent = [each for each in agenda.sent if each.at >= start and (each.outcome or each.at + _TAKEN_UP_WITHIN <= now)]
    engaged = sum(each.outcome == "accepted" if each.outcome else _spoke_after(each.at, spoke) for each in sent)

    closers = {item.id: item for item in contents.evidence}
    learned = [edge for edge in contents.edges if edge.recorded_at >= start]
    corrected = [
        edge
        for edge in learned
        if edge.status == "retracted" or (edge.closed_by in closers and closers[edge.closed_by].source == "correction")
    ]
    first = min((edge.recorded_at for edge in contents.edges), default=now)
    weeks = max(now - max(start, first), _WEEK) / _WEEK
    read = [event.detail for event in events if event.type == "turn.read" and event.at >= start]
    paid = [detail for detail in read if detail.get("tokens")]
    return Effectiveness(
        days=MEASURED.days,
        probe_acceptance_rate=_ACCEPTANCE.measure(known - annoyed, known),
        starter_engagement_rate=_ENGAGEMENT.measure(engaged, len(sent)),
        probe_annoyance=_ANNOYANCE.measure(annoyed, known),
        graph_growth_per_week=_GROWTH.measure(len(learned), weeks, sum(at >= start for at in spoke)),
        correction_rate=_CORRECTIONS.measure(len(corrected), len(learned)),
        false_positive_rate=_FALSE_POSITIVES.measure(
            sum(edge.confidence > _CONFIDENT for edge in corrected), len(learned)
        ),
        facts_per_thousand_tokens=_TOKENS.measure(
            sum(int(each["facts"]) for each in paid), sum(int(each["tokens"]) for each in paid) / 1000, len(paid)
        ),
        probes_per_week=weekly_limit(agenda, now, settings),
    )


def _spoke_after(at: datetime, spoke: Sequence[datetime]) -> bool:
    following = bisect_right(spoke, at)
    return following < len(spoke) and spoke[following] <= at + _TAKEN_UP_WITHIN
