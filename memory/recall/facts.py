"""Choosing and ranking facts: those around an entity, those that bear on a question, or both."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from memory.facts.graph import USER_ID, Edge
from memory.ports.vectors import Vectors
from memory.recall.columns import best
from memory.recall.question import Question
from memory.recall.relevance import RELEVANT, relevance
from memory.recall.sieve import Sieve
from memory.recall.turns import FoundTurn
from memory.recall.visibility import Visibility

_ENTITY, _TOPIC, _CONFIDENCE, _RECENCY = 0.40, 0.25, 0.20, 0.15
_RECENT_DAYS = 180
_CANDIDATES = 32
_FEW_FACTS = 12
_MARGIN = 0.25
_COMMON_NOUNS = ("thing", "concept", "event")
_OBJECT_NAMED = 0.1
"""A common noun in a question ('options', 'account') is a hint, where a person's name is the subject."""
_SECOND_HAND, _MOST_SECOND_HAND = 0.9, 0.5
"""A fact is this share as relevant as the turn that taught it, but never outranks one that matches by itself."""


class FoundFact(NamedTuple):
    edge: Edge
    score: float
    relevance: float


def around_entities(visibility: Visibility, entity_ids: Sequence[str], hops: int) -> dict[str, float]:
    """The ids of the facts within reach, each with its nearness: 1 for the entities' own, halving with each hop."""
    nearness: dict[str, float] = {}
    seen, frontier = set(entity_ids), list(entity_ids)
    paths = replace(visibility, relations=None)
    for hop in range(hops):
        reached = [edge for entity_id in frontier for edge in visibility.library.edges_of(entity_id)]
        frontier = []
        for edge in reached:
            nearness.setdefault(edge.id, 0.5**hop)
            if hop + 1 == hops:
                continue
            ends = {edge.subject_id, edge.object_id or edge.subject_id} - seen
            if ends and paths.confidence(edge) is not None:
                seen |= ends
                frontier += sorted(ends)
    return nearness


def rank_around(visibility: Visibility, nearness: Mapping[str, float], limit: int) -> list[FoundFact]:
    """With no question to go by, the nearest, surest and newest come first."""
    edges = visibility.library.edges
    # Confidence only fades, so this bounds a fact's score, and most of a large graph need not be weighed.
    bounds = sorted(
        ((_score(visibility, edges[id_], near, 0, edges[id_].confidence), id_) for id_, near in nearness.items()),
        reverse=True,
    )
    found: list[FoundFact] = []
    for bound, edge_id in bounds:
        if len(found) >= 2 * limit:
            found = _best(found, limit)
            if bound <= found[-1].score:
                break
        found += _weigh(visibility, edges[edge_id], nearness[edge_id], 0)
    return _best(found, limit)


class FactSearch:
    """Making one does all that needs no vector. Given `among`, which is nearness by id, only those facts count."""

    def __init__(self, visibility: Visibility, question: Question, among: Mapping[str, float] | None) -> None:
        library, index = visibility.library, visibility.library.facts
        self._visibility = visibility
        self._question = question
        self._among = among
        mentioned = [library.entities[id_] for id_ in question.entity_ids if id_ in library.entities]
        self._subjects = [entity.id for entity in mentioned if entity.type not in _COMMON_NOUNS]
        self.is_about_someone = any(entity.type in ("person", "pet") for entity in mentioned)
        self._nearness = around_entities(visibility, self._subjects, 1) if among is None else among
        self._hinted = around_entities(visibility, list({*question.entity_ids} - {*self._subjects}), 1)
        near = np.zeros(index.size, np.bool_)
        near[[index.rows[edge_id] for edge_id in self._nearness if edge_id in index.rows]] = True
        (eligible,) = (index.alive if among is None else near).nonzero()
        if visibility.relations is not None:
            eligible = eligible[[library.edges[index.ids[row]].relation in visibility.relations for row in eligible]]
        if visibility.sieve != Sieve():
            passes = (visibility.sieve.passes(library.edges[index.ids[row]], library.episodes) for row in eligible)
            eligible = eligible[np.fromiter(passes, np.bool_, len(eligible))]
        self._eligible = eligible
        self.matches = index.match(question.keywords)
        self._backdrop = index.vectors.backdrop()
        self._rough = 8 * self.matches.shares + 2 * near

    def ranked(
        self, vector: Vectors | None, turns: Sequence[FoundTurn], limit: int, *, must_bear: bool
    ) -> list[FoundFact]:
        """The facts that bear on the question. One of those given counts whatever its topic, unless `must_bear`."""
        visibility, library, among, nearness = self._visibility, self._visibility.library, self._among, self._nearness
        topics = self._topics(vector, turns, limit)
        for edge_id in topics.keys() & self._hinted.keys():
            topics[edge_id] += _OBJECT_NAMED

        # Of someone well known, a pointed question wants the facts on its point, not all of them.
        is_broad = self._question.wants_advice or USER_ID in self._subjects or len(nearness) <= _FEW_FACTS
        takes_near = not must_bear and (among is not None or is_broad)
        bar = max(RELEVANT, min(max(topics.values(), default=0), 1) - _MARGIN)
        bearing: dict[str, float] = {}
        for edge_id, topic in topics.items():
            if topic >= bar or (takes_near and edge_id in nearness) or visibility.relations is not None:
                # Asked about what has changed, the answer is what took its place.
                for id_ in (edge_id, _latest(visibility, library.edges[edge_id])):
                    if among is None or id_ in among:
                        bearing[id_] = max(topic, bearing.get(id_, 0))
        found: list[FoundFact] = []
        for edge_id, topic in bearing.items():
            edge = library.edges[edge_id]
            # A question that names nobody is about the user.
            about_user = 0.5 if edge.subject_id == USER_ID else 0
            found += _weigh(visibility, edge, nearness.get(edge_id, about_user), topic)
        return _best(found, limit)

    def _topics(self, vector: Vectors | None, turns: Sequence[FoundTurn], limit: int) -> dict[str, float]:
        """The relevance of the likeliest facts, by their own words or those of a turn that taught them."""
        library, index = self._visibility.library, self._visibility.library.facts
        taught = {
            edge.id: min(turn.relevance * _SECOND_HAND, _MOST_SECOND_HAND)
            for turn in sorted(turns, key=lambda turn: turn.relevance)
            if turn.relevance * _SECOND_HAND >= RELEVANT
            for edge in library.taught_by(turn.id)
        }
        rough = index.vectors.estimates(self._backdrop.contrast(vector)) + self._rough
        chosen = self._eligible[best(rough[self._eligible], _CANDIDATES + 2 * limit)].tolist()
        places = list({*chosen, *(index.rows[edge_id] for edge_id in taught)})
        rows, ids = np.array(places, np.intp), [index.ids[row] for row in places]
        own = relevance(index, rows, index.vectors.cosines(rows, vector)[0], self.matches, self._question).tolist()
        return {id_: max(topic, taught.get(id_, 0)) for id_, topic in zip(ids, own, strict=True)}


def _latest(visibility: Visibility, edge: Edge) -> str:
    seen = {edge.id}
    while (successor := visibility.library.edges.get(edge.superseded_by or "")) and successor.id not in seen:
        edge = successor
        seen.add(edge.id)
    return edge.id


def _weigh(visibility: Visibility, edge: Edge, nearness: float, topic: float) -> list[FoundFact]:
    confidence = visibility.confidence(edge)
    return [] if confidence is None else [FoundFact(edge, _score(visibility, edge, nearness, topic, confidence), topic)]


def _score(visibility: Visibility, edge: Edge, nearness: float, topic: float, confidence: float) -> float:
    recency = math.exp(-abs((visibility.at - edge.last_said_at).days) / _RECENT_DAYS)
    # Measured against the bar for relevance, a topic's range is as wide as that of the other terms.
    return _ENTITY * nearness + _TOPIC * topic / RELEVANT + _CONFIDENCE * confidence + _RECENCY * recency


def _best(found: list[FoundFact], limit: int) -> list[FoundFact]:
    return sorted(found, key=lambda fact: (-fact.score, fact.edge.id))[:limit]
