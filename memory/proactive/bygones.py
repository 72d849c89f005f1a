"""What still stands in the graph, yet assumes a life that is over: a partner, a relative, a job or a trip."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from memory.facts.graph import USER_ID, Edge
from memory.facts.relations import PLANS, relation_named
from memory.facts.roles import ROLES
from memory.forgetting.words import Phrase
from memory.proactive.circle import holds, lost_among
from memory.proactive.overrides import names_of
from memory.recall.library import Library
from memory.recall.words import keywords_of, words_of

_TOGETHER = re.compile(r"\b(?:we|us|our|together|anniversary|honeymoon|wedding|date night)\b", re.IGNORECASE)
_AT_WORK = re.compile(
    r"\b(?:work|office|boss|manager|team|colleagues?|coworkers?|company|clients?|off-?site|promotion)\b", re.IGNORECASE
)
_OFF = re.compile(
    r"(?<!not )(?<!n't )\b(?:cancell?ed|called (?:\w+ )?off|pulled out|dropped out|fell through|postponed|scrapped)\b",
    re.IGNORECASE,
)
_CANCELLING = keywords_of(words_of("cancelled canceled called pulled dropped fell postponed scrapped"))
_NAME = re.compile(r"(?<=\s)[A-Z]\w{2,}|^[A-Z]\w{2,}")


class Loss(NamedTuple):
    at: datetime
    names: tuple[str, ...]
    kind: str = ""
    """'partner' and 'job' take more with them than what names them."""

    def takes(self, text: str, said_at: datetime) -> bool:
        """What the user has said since, they said knowing it."""
        return said_at <= self.at and any(Phrase(name).is_in(text) for name in self.names)


class Bygones(NamedTuple):
    ids: frozenset[str] = frozenset()
    """Of people and of facts."""
    losses: tuple[Loss, ...] = ()


def bygones_in(library: Library) -> Bygones:
    people = [each for each in library.entities.values() if each.role]
    lost = lost_among([each for each in people if each.owner_id == USER_ID], library)
    own = [edge for edge in library.edges_of(USER_ID) if edge.subject_id == USER_ID]
    losses = [*_of_work_and_plans(own)]
    for person in (library.entities[key] for key in lost):
        is_partner = ROLES[person.role].family == "partner" or person.role == "ex_partner"
        losses.append(Loss(lost[person.id], tuple(names_of(person)), "partner" if is_partner else ""))
    gone = {*lost, *(each.id for each in people if each.owner_id in lost and _is_ex(library, each.owner_id))}
    for left in (loss for loss in losses if loss.kind == "job"):
        colleagues = (each.id for each in people if ROLES[each.role].family == "work")
        gone |= {key for key in colleagues if all(edge.last_said_at <= left.at for edge in library.edges_of(key))}
    theirs = {edge.id for key in gone for edge in library.edges_of(key)}
    plans = (edge for edge in own if losses and holds(edge) and relation_named(edge.relation).group == "wishing")
    resting = {edge.id for edge in plans if any(_rests_on(edge, loss) for loss in losses)}
    resting.update(_called_off([edge for edge in own if holds(edge) and edge.relation in PLANS], library))
    return Bygones(frozenset(gone | theirs | resting), tuple(losses))


def _is_ex(library: Library, key: str) -> bool:
    """Their family goes with them, unless it was a death."""
    role = library.entities[key].role
    is_partner = role == "ex_partner" or ROLES[role].family == "partner"
    return is_partner and all(edge.object != "deceased" for edge in library.edges_of(key))


def _of_work_and_plans(own: list[Edge]) -> Iterator[Loss]:
    standing = {(edge.relation, edge.object.casefold()) for edge in own if holds(edge)}
    for edge in own:
        at = edge.last_said_at if edge.negated and edge.status == "active" else edge.retired_at
        if at is None or (edge.relation, edge.object.casefold()) in standing:
            continue
        relation = relation_named(edge.relation)
        if relation.job and relation.object_type == "organization" and edge.recorded_at < at:
            yield Loss(at, (edge.object,), "job")
        elif relation.plan and not edge.superseded_by and not (edge.occurred and edge.occurred.end < at):
            yield Loss(at, tuple(_NAME.findall(edge.object)) or (edge.object,))


def _called_off(plans: list[Edge], library: Library) -> Iterator[str]:
    """Where the reader missed it. To keep quiet about a plan that still stands costs little."""
    rows = library.turns.match(_CANCELLING).shares.nonzero()[0] if plans else ()
    turns = filter(None, (library.episodes.get(library.turns.ids[row]) for row in rows))
    for turn in (each for each in turns if each.role == "user" and not each.speaker):
        said = {word for found in _OFF.finditer(turn.text) for word in keywords_of(words_of(_around(found)))}
        for plan in (each for each in plans if said and each.last_said_at < turn.timestamp):
            named = keywords_of(words_of(plan.object))
            if any(one == other or (len(other) > 3 and one.startswith(other)) for one in named for other in said):
                yield plan.id


def _around(found: re.Match[str]) -> str:
    return found.string[max(found.start() - 60, 0) : found.end() + 60]


def _rests_on(plan: Edge, loss: Loss) -> bool:
    said = f"{plan.object}. {plan.quote}"
    if plan.last_said_at >= loss.at:
        return False
    cue = {"partner": _TOGETHER, "job": _AT_WORK}.get(loss.kind)
    return (
        loss.takes(said, plan.last_said_at)
        or bool(cue and cue.search(said))
        or (loss.kind == "job" and bool(plan.scope))
    )
