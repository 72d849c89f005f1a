"""What lies ahead in some stretch of time: plans, birthdays, and recent turns that name a day in it."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from itertools import islice

from memory.facts.graph import Edge, Period
from memory.facts.relations import BIRTHDAYS, PLANS
from memory.recall.passages import clipped
from memory.recall.traits import Trait
from memory.recall.visibility import Visibility
from memory.time.birthdays import next_birthday, parse_birthday
from memory.time.phrases import periods_in

_SOON = timedelta(days=45)
_TURNS_READ = 600


def facts_ahead(visibility: Visibility, periods: Sequence[Period]) -> list[Edge]:
    """The soonest first. Asked of no time, it is the coming weeks, and then the plans without a date."""
    wanted = periods or [Period(visibility.at, visibility.at + _SOON)]
    dated = ((_next_time(edge, visibility.at), edge) for edge in visibility.library.edges.values())
    found = sorted(
        ((when, edge) for when, edge in dated if when and _is_within(when, wanted)), key=lambda pair: pair[0].start
    )
    undated = (edge for edge in visibility.library.edges.values() if edge.relation in PLANS and not edge.occurred)
    edges = [*(edge for _, edge in found), *(() if periods else undated)]
    return [edge for edge in edges if not edge.negated and visibility.confidence(edge) is not None]


def turns_ahead(visibility: Visibility, periods: Sequence[Period]) -> list[str]:
    library, wanted = visibility.library, periods or [Period(visibility.at, visibility.at + _SOON)]
    latest = (turn for turn in islice(reversed(library.episodes.values()), _TURNS_READ) if turn.role == "user")
    return [
        turn.id
        for turn in filter(visibility.sieve.passes_turn, latest)
        if not library.turns.has_trait(turn.id, Trait.REQUEST) and turn.timestamp <= visibility.at
        if any(
            each.end > visibility.at and _is_within(each, wanted)
            for each in periods_in(clipped(turn.text), turn.timestamp, visibility.zone)
        )
    ]


def _next_time(edge: Edge, now: datetime) -> Period | None:
    if edge.relation in BIRTHDAYS and (born := parse_birthday(edge.object)) and born.day:
        day = next_birthday(born, now.date())
        noon = datetime.combine(day, time(12), now.tzinfo) if day else None
        return Period(noon, noon) if noon else None
    return edge.occurred if edge.occurred and edge.occurred.end >= now else None


def _is_within(when: Period, periods: Sequence[Period]) -> bool:
    return any(when.start <= period.end and period.start <= when.end for period in periods)
