"""What matters at the start of any conversation, before there is a question to go by."""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from config.schema import Settings
from experience_memory.wire.recall import ProfileRequest, Query
from memory.facts.graph import USER_ID, Edge
from memory.facts.relations import relation_named
from memory.forgetting.quiet import Quiet
from memory.recall.block import Note
from memory.recall.context import Composer
from memory.recall.library import Library
from memory.recall.passages import is_constraint
from memory.recall.sieve import Sieve
from memory.recall.visibility import Visibility

_CONSTRAINT, _CLOSE_KIN, _PREFERENCE, _OTHER, _EVENT = 1.0, 0.8, 0.55, 0.4, 0.2
_OWN_RULE = 2.5
_OF_SOMEONE_ELSE = 0.5
_REPEAT = 0.9
"""Each further fact of one relation counts for this much of the last, lest a hundred likes crowd out a job."""
_LEAST_CONFIDENCE = 0.5
_TOKENS_PER_FACT = 15


def profile(
    library: Library, request: ProfileRequest, now: datetime, settings: Settings, notes: Sequence[Note] = ()
) -> str:
    visibility = Visibility(
        library, settings, now, request.audience, quiet=Quiet(library.head.mutes), sieve=Sieve(request.scope)
    )
    edges = foremost(visibility, request.max_tokens // _TOKENS_PER_FACT)
    return Composer(visibility, Query(entity="User", **dict(request)), None).of_facts(edges, notes)


def foremost(visibility: Visibility, count: int) -> list[Edge]:
    """In a scope, its rules lead, and leave room for the person."""
    weighed = [
        (_importance(visibility, edge) * (confidence + _freshness(edge, visibility.at)), edge)
        for edge in visibility.library.edges.values()
        if (confidence := visibility.confidence(edge)) is not None and confidence >= _LEAST_CONFIDENCE
    ]
    repeats: Counter[tuple[str, str]] = Counter()
    ranked = []
    for weight, edge in sorted(weighed, key=lambda pair: -pair[0]):
        ranked.append((weight * _REPEAT ** repeats[edge.subject_id, edge.relation], edge))
        repeats[edge.subject_id, edge.relation] += not relation_named(edge.relation).health
    return [edge for _, edge in heapq.nlargest(count, ranked, key=lambda pair: pair[0])]


def _importance(visibility: Visibility, edge: Edge) -> float:
    relation = relation_named(edge.relation)
    if edge.scope and visibility.sieve.scope is None:
        return _OTHER if relation.rule else _EVENT
    if relation.rule or (edge.scope and relation.tool):
        return _OWN_RULE if relation.rule and visibility.sieve.scope else _CLOSE_KIN
    if relation.role and edge.object_id == USER_ID:
        return _CLOSE_KIN if relation.cardinality == "one" or relation.role in ("son", "daughter") else _PREFERENCE
    if edge.temporal_type == "episode":
        importance = _EVENT
    elif relation.importance:
        importance = relation.importance
    elif relation.health:
        importance = _CONSTRAINT
    else:
        importance = _PREFERENCE if relation.preference else _OTHER
    if is_constraint(edge) and not edge.negated:
        return _CONSTRAINT
    return importance if edge.subject_id == USER_ID else importance * _OF_SOMEONE_ELSE


def _freshness(edge: Edge, now: datetime) -> float:
    return 0.2 * math.exp(-abs((now - edge.last_said_at).days) / 60)
