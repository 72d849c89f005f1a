"""A copy of a user's entities and facts, indexed so that what is current is found without what is past."""

from bisect import bisect_left, insort
from collections import defaultdict
from datetime import datetime

from memory.facts.graph import USER_ID, Edge, Entity
from memory.facts.relations import relation_named
from memory.journal import FactChanges
from memory.ports.graph import Contents
from memory.recall.words import keywords_of, words_of

_GIVING = frozenset(keywords_of(["gift", "present", "surprise", "buy", "bought", "order", "give"]))
_INTENT = frozenset(keywords_of(["plan", "going", "decided"]))
GIVING = "of giving"
"""Stands for a relation: the user's own facts that tell of planning, buying or ordering something for someone."""


class Catalogue:
    def __init__(self, contents: Contents) -> None:
        self.head = contents.head
        self.entities: dict[str, Entity] = {entity.id: entity for entity in contents.entities}
        self.edges: dict[str, Edge] = {}
        self._by_entity: defaultdict[str | None, dict[str, Edge]] = defaultdict(dict)
        self._in_time: defaultdict[str, list[tuple[datetime, str]]] = defaultdict(list)
        """By relation, the active ones."""
        for edge in contents.edges:
            self._add(edge)

    def apply(self, changes: FactChanges) -> None:
        self.head = changes.head
        for key, entity in changes.entities.items():
            if entity is None:
                self.entities.pop(key, None)
            else:
                self.entities[key] = entity
        for key, edge in changes.edges.items():
            if key in self.edges:
                self._remove(self.edges[key])
            if edge is not None:
                self._add(edge)

    def edges_of(self, entity_id: str) -> list[Edge]:
        return list(self._by_entity.get(entity_id, {}).values())

    def has_active(self, relation: str) -> bool:
        return bool(self._in_time.get(relation))

    def active(self, relation: str, since: datetime | None = None) -> list[Edge]:
        """With `since`, only those that were said, or are to happen, from then on."""
        entries = self._in_time.get(relation, [])
        return [self.edges[key] for _, key in entries[bisect_left(entries, (since, "")) if since else 0 :]]

    def _add(self, edge: Edge) -> None:
        self.edges[edge.id] = edge
        for end in {edge.subject_id, edge.object_id}:
            self._by_entity[end][edge.id] = edge
        for relation in _listed_under(edge):
            insort(self._in_time[relation], _entry(edge))

    def _remove(self, edge: Edge) -> None:
        del self.edges[edge.id]
        for end in {edge.subject_id, edge.object_id}:
            del self._by_entity[end][edge.id]
        for relation in _listed_under(edge):
            del self._in_time[relation][bisect_left(self._in_time[relation], _entry(edge))]


def _entry(edge: Edge) -> tuple[datetime, str]:
    return max(edge.last_said_at, edge.occurred.start if edge.occurred else edge.last_said_at), edge.id


def _listed_under(edge: Edge) -> tuple[str, ...]:
    if edge.status != "active":
        return ()
    return (edge.relation, GIVING) if _tells_of_giving(edge) else (edge.relation,)


def _tells_of_giving(edge: Edge) -> bool:
    """Wanting to find a present is not yet a plan."""
    relation = relation_named(edge.relation)
    if edge.subject_id != USER_ID or relation.role:
        return False
    keywords = set(keywords_of(words_of(f"{edge.predicate} {edge.quote}")))
    return bool(keywords & _GIVING) and (not relation.preference or bool(keywords & _INTENT))
