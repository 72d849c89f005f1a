"""Facts that are worth checking: those that conflict, have faded, have gone unmentioned for long, or were a guess."""

import heapq
from collections.abc import Collection
from datetime import datetime, timedelta

from config.schema import Settings
from memory.facts.claims import Claim
from memory.facts.graph import USER_ID, Edge
from memory.facts.relations import RELATIONS
from memory.facts.views import standing
from memory.proactive.circle import holds, mention_in, spoken
from memory.proactive.gaps import Gap
from memory.proactive.standing import Facts
from memory.proactive.tact import is_sensitive_fact
from memory.recall.library import Library
from memory.values import digest

_RECHECKS = {name: relation.recheck for name, relation in RELATIONS.items() if relation.recheck}
_FADED = 0.8
"""The share of its confidence that a faded fact has left at most."""
_UNSURE = 0.5
_UNHEARD = timedelta(days=365)
_SETTLING = timedelta(days=7)
_CONFLICT_WEIGHT = 0.15
_MOST = 12


def doubts(library: Library | Facts, people: Collection[str], now: datetime, settings: Settings) -> list[Gap]:
    """Of the facts about the user and these people, the few that matter most."""
    edges = [
        edge
        for subject in (USER_ID, *people)
        for edge in library.edges_of(subject)
        if edge.subject_id == subject and edge.relation in _RECHECKS and edge.mechanism == "explicit"
    ]
    disputes = [edge for edge in edges if edge.status == "disputed" and edge.closed_by is None]
    doubted = []
    for edge in filter(holds, edges):
        rival = next((other for other in disputes if _contests(other, edge)), None)
        if rival or _has_faded(edge, now, settings):
            doubted.append((_RECHECKS[edge.relation].weight + _CONFLICT_WEIGHT * bool(rival), edge, rival))
    first = heapq.nlargest(2 * _MOST, doubted, key=lambda each: (each[0], each[1].last_said_at))
    return [
        _gap(edge, rival, priority, library)
        for priority, edge, rival in first
        if edge.object_id in library.entities and not any(map(is_sensitive_fact, filter(None, (edge, rival))))
    ][:_MOST]


def _contests(dispute: Edge, edge: Edge) -> bool:
    if dispute.subject_id != edge.subject_id or dispute.last_said_at < edge.last_said_at:
        return False
    return dispute.object_id == edge.object_id or (dispute.relation == edge.relation and not dispute.negated)


def _has_faded(edge: Edge, now: datetime, settings: Settings) -> bool:
    age = now - edge.last_said_at
    if age < _SETTLING:
        return False
    status, confidence = standing(edge, now, settings)
    is_stale = edge.temporal_type == "state" and age >= _UNHEARD
    return status == "active" and (is_stale or confidence < max(_UNSURE, _FADED * edge.confidence))


def _gap(edge: Edge, rival: Edge | None, priority: float, library: Library | Facts) -> Gap:
    subject, thing = library.entities[edge.subject_id], library.entities[edge.object_id or ""]
    recheck = _RECHECKS[edge.relation]
    do, be = ("Do", "Are") if subject.id == USER_ID else ("Does", "Is")
    article = "an" if edge.object[0].lower() in "aeiou" else "a"
    question = recheck.question.format(as_said(edge), do=do, be=be, who=spoken(subject), a=article)
    why = f"It last came up in {edge.last_said_at:%B %Y}."
    if rival:
        why = "You said something since that made me unsure."
        why = why if rival.object_id == edge.object_id else f"You've mentioned {rival.object} since."
    return Gap(
        key=digest("doubt", edge.id, edge.last_said_at, rival and rival.id),
        kind="doubt",
        topic=edge.object,
        question=question,
        why=why,
        priority=round(priority, 2),
        cues=tuple(dict.fromkeys((edge.object, *([rival.object] if rival else ()), *recheck.cues))),
        entities=(thing,) if subject.id == USER_ID else (subject, thing),
        about=(edge.id, rival.id) if rival else (edge.id,),
        claim=Claim(
            subject=mention_in(edge, subject.id, library.entities),
            relation=edge.relation,
            object=mention_in(edge, thing.id, library.entities),
            quote="",
            temporal_type=edge.temporal_type,
        ),
    )


def as_said(edge: Edge) -> str:
    """With the article that the user gave it: 'the Netherlands', 'a new bike'."""
    before = edge.quote.partition(edge.object)[0].lower().split() if edge.object in edge.quote else []
    has_its_own = edge.relation in _RECHECKS and "{a}" in _RECHECKS[edge.relation].question
    articles = [] if has_its_own else [word for word in before[-2:] if word in ("a", "an", "the")]
    if not articles:
        return edge.object
    return f"{' '.join(before[len(before) - 1 - before[::-1].index(articles[-1]) :])} {edge.object}"
