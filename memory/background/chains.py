"""The few ways in which facts lead to another without a model. Each yields a guess with the chain behind it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from experience_memory.wire.fields import EntityType
from memory.background.origins import origin_of
from memory.facts.graph import USER_ID, Edge
from memory.facts.names import thing_key
from memory.facts.relations import relation_named, relations_where

TASTES = relations_where(lambda relation: relation.draws_to_origin)

_SHARED = relations_where(lambda relation: relation.shared_with)
_COMES_FROM = frozenset(
    {"from", "comes_from", "originates_from", "originates_in", "made_in", "produced_in", "grown_in"}
)


class Guess(NamedTuple):
    subject_id: str
    relation: str
    object: str
    object_type: EntityType
    premises: tuple[Edge, ...]


def guesses(facts: Sequence[Edge], depth: int) -> list[Guess]:
    """From facts that are current and firm, the shortest chains first."""
    found = [*(guess for name in _SHARED for guess in _shared(facts, name, depth)), *_drawn_to(facts)]
    return sorted((guess for guess in found if len(guess.premises) <= depth), key=lambda guess: len(guess.premises))


def _shared(facts: Sequence[Edge], relation: str, depth: int) -> Iterator[Guess]:
    """Spouses share a town and colleagues an employer, unless those around them point to more than one.

    It never leads to the user: whoever says where their wife lives probably lives elsewhere.
    """
    row = relation_named(relation)
    stated: defaultdict[str, list[Edge]] = defaultdict(list)
    ties: defaultdict[str, list[tuple[str, Edge]]] = defaultdict(list)
    for edge in facts:
        if edge.relation == relation:
            stated[edge.subject_id].append(edge)
        elif relation_named(edge.relation).role in row.shared_with and edge.object_id:
            ties[edge.subject_id].append((edge.object_id, edge))
            ties[edge.object_id].append((edge.subject_id, edge))
    reached: defaultdict[str, list[tuple[Edge, ...]]] = defaultdict(list)
    for source in (edge for edges in stated.values() for edge in edges):
        chains: dict[str, tuple[Edge, ...]] = {source.subject_id: (source,)}
        frontier = [source.subject_id]
        while frontier:
            person = frontier.pop(0)
            for other, tie in ties[person] if len(chains[person]) < depth else ():
                if other not in chains and other not in stated and other != USER_ID:
                    chains[other] = (*chains[person], tie)
                    reached[other].append(chains[other])
                    frontier.append(other)
    for person, found in reached.items():
        if len({thing_key(chain[0].object) for chain in found}) == 1:
            chain = min(found, key=len)
            yield Guess(person, relation, chain[0].object, row.object_type, chain)


def _drawn_to(facts: Sequence[Edge]) -> Iterator[Guess]:
    """A taste for something whose origin was spoken of, or for two things of one country, suggests the place."""
    origins = {edge.subject_id: edge for edge in facts if edge.relation.removeprefix("is_") in _COMES_FROM}
    by_country: defaultdict[tuple[str, str], dict[str, Edge]] = defaultdict(dict)
    people = {end for edge in facts if edge.relation.endswith("_of") for end in (edge.subject_id, edge.object_id)}
    for taste in (edge for edge in facts if edge.relation in TASTES and edge.object_id not in people):
        if origin := origins.get(taste.object_id or ""):
            yield _interest(taste.subject_id, origin.object, "place", (taste, origin))
        elif country := origin_of(taste.object):
            by_country[taste.subject_id, country][thing_key(taste.object)] = taste
    for (person, country), tastes in by_country.items():
        if len(tastes) > 1:
            yield _interest(person, country, "region", tuple(tastes.values())[:2])


def _interest(person: str, place: str, kind: EntityType, premises: tuple[Edge, ...]) -> Guess:
    return Guess(person, relation="interested_in", object=place, object_type=kind, premises=premises)
