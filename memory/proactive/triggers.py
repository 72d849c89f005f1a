"""Graph triggers: which occurrences meet a pattern now, and when the next may."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from experience_memory.wire.triggers import Pattern, Trigger
from memory.errors import InvalidError
from memory.extraction.relation_names import read_relation, third_person
from memory.facts.graph import USER_ID, Edge, Entity
from memory.facts.names import name_key
from memory.facts.relations import BIRTHDAYS, relation_named
from memory.proactive.circle import INNER_CIRCLE, closeness
from memory.proactive.hours import start_of
from memory.proactive.overrides import names_of
from memory.proactive.standing import Facts
from memory.recall.words import keywords_of, words_of
from memory.values import digest

GIFT_PLAN = "gift_plan"

_THE_USER = frozenset({"i", "me", "myself", "you", "user"})


class Occurrence(NamedTuple):
    id: str
    """The same however often the fact is repeated; another for the next year's birthday."""
    edge: Edge
    day: date | None
    since: datetime
    """When it came to meet the pattern, or will."""


def check(when: Pattern) -> None:
    if _relation(when) == GIFT_PLAN:
        raise InvalidError("when.relation: gift_plan can only stand in unless")


def occurrences(trigger: Trigger, facts: Facts) -> Iterator[Occurrence]:
    """Present and coming ones. A fact with no date to near occurs only if it was learned after the trigger was set."""
    when, profile = trigger.when, facts.settings.profile
    # A birthday comes again, however long ago it was told.
    is_dated = when.within_days is not None and "birthday" not in _names(when)
    for edge in _related(when, facts, since=facts.now - timedelta(days=2) if is_dated else None):
        subject = facts.entities[edge.subject_id]
        # Nobody plans a present for their own birthday.
        is_own_birthday = edge.relation in BIRTHDAYS and subject.id == USER_ID and when.subject is None
        if is_own_birthday or not _meets(when, edge, subject, facts):
            continue
        if any(_holds(pattern, subject, facts) for pattern in trigger.unless):
            continue
        if when.within_days is None:
            if edge.recorded_at >= trigger.created_at:
                yield Occurrence(digest(trigger.id, edge.id), edge, None, edge.recorded_at)
        elif (day := facts.day_of(edge)) and day >= facts.today:
            what = subject.id if edge.relation in BIRTHDAYS else edge.id
            since = start_of(day - timedelta(days=when.within_days), profile)
            yield Occurrence(digest(trigger.id, what, day), edge, day, since)


def _relation(pattern: Pattern) -> str:
    return "_".join(words_of(pattern.relation))


def _related(
    pattern: Pattern, facts: Facts, subject_id: str | None = None, since: datetime | None = None
) -> list[Edge]:
    return [edge for name in _names(pattern) for edge in facts.current(name, subject_id, since)]


def _names(pattern: Pattern) -> list[str]:
    """The relation as it is written, and as an extractor would store it: 'loves' as likes."""
    written, reading = _relation(pattern), read_relation(pattern.relation)
    names = [written, third_person(written)]
    # 'worked at' is no present job, and 'dog' is not all that someone owns.
    if reading.stance in ("holds", "started") and not (reading.role and relation_named(reading.relation).ownership):
        names.append(reading.relation)
    return list(dict.fromkeys(names))


def _is_called(name: str, entity: Entity) -> bool:
    key = name_key(name)
    return key in map(name_key, names_of(entity)) or (entity.id == USER_ID and key in _THE_USER)


def _has_object(words: str, edge: Edge) -> bool:
    wanted, held = words_of(words), words_of(edge.object)
    is_user = edge.object_id == USER_ID and name_key(words) in _THE_USER
    return is_user or set(keywords_of(wanted) or wanted) <= {*keywords_of(held), *held}


def _meets(pattern: Pattern, edge: Edge, subject: Entity, facts: Facts) -> bool:
    return (
        round(facts.confidence(edge), 4) >= pattern.min_confidence
        and (pattern.subject is None or _is_called(pattern.subject, subject))
        and (pattern.object is None or _has_object(pattern.object, edge))
        and (not pattern.inner_circle or closeness(subject, facts.edges_of(subject.id)) >= INNER_CIRCLE)
    )


def _holds(pattern: Pattern, about: Entity, facts: Facts) -> bool:
    if _relation(pattern) == GIFT_PLAN:
        found = [(edge, about) for edge in facts.gift_plans(about)]
    else:
        edges = _related(pattern, facts, None if pattern.subject else about.id)
        found = [(edge, facts.entities[edge.subject_id]) for edge in edges]
    return any(_meets(pattern, edge, subject, facts) and _is_near(pattern, edge, facts) for edge, subject in found)


def _is_near(pattern: Pattern, edge: Edge, facts: Facts) -> bool:
    day = facts.day_of(edge)
    return pattern.within_days is None or (day is not None and 0 <= (day - facts.today).days <= pattern.within_days)
