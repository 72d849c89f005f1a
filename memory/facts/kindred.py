"""Relations that are near enough for one to end, or to stand for, another."""

from functools import cache
from itertools import chain

from memory.facts.claims import Claim
from memory.facts.relation_columns import Ending, Group
from memory.facts.relations import relation_named, relations_where

ANY_VERB = "*"
"""Stands for the relations outside the vocabulary, which say what someone does."""
_ANY_VERB_IS_ENDED_BY = ("quitting", "cancelling")
_EVENTS: dict[Ending, tuple[str, ...]] = {
    "quitting": ("gave_up", "quit", "stopped", "dropped"),
    "selling": ("sold", "got_rid_of", "gave_away"),
    "cancelling": ("cancelled", "canceled", "decided_against"),
    "buying": ("bought",),
}
DIETS = ("vegan", "vegetarian", "pescatarian")
_ONE_AT_A_TIME = (
    ("single", "engaged", "married"),
    ("married", "divorced"),
    ("married", "widowed"),
    DIETS,
    ("left-handed", "right-handed"),
)
EXCLUDES = {
    state: {other for group in _ONE_AT_A_TIME if state in group for other in group} - {state}
    for state in chain(*_ONE_AT_A_TIME)
}


def _ended_by(ending: Ending) -> tuple[str, ...]:
    named = relations_where(lambda relation: ending in relation.ended_by)
    return (ANY_VERB, *named) if ending in _ANY_VERB_IS_ENDED_BY else named


ENDED_BY_EVENT = {verb: _ended_by(ending) for ending, verbs in _EVENTS.items() for verb in verbs}


@cache
def members_of(group: Group) -> tuple[str, ...]:
    named = relations_where(lambda relation: relation.group == group)
    return (ANY_VERB, *named) if group == "doing" else named


def are_kindred(one: str, other: str) -> bool:
    first, second = relation_named(one), relation_named(other)
    return one == other or first.group == second.group != "" or other in first.near or one in second.near


def may_end_others(claim: Claim) -> bool:
    changes = claim.stance in ("denies", "ended", "retracted") or claim.replaces or claim.relation in ENDED_BY_EVENT
    is_a_state = relation_named(claim.relation).attribute and (claim.broader or claim.object.name.lower() in EXCLUDES)
    return changes or bool(is_a_state)
