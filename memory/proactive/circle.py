"""The people in a user's life: how close each is, and how to speak of them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime

from memory.facts.claims import USER, Mention
from memory.facts.graph import USER_ID, Edge, Entity
from memory.facts.people import mention_key
from memory.facts.relations import relation_named
from memory.facts.roles import ROLES
from memory.proactive.overrides import names_of
from memory.proactive.tact import LOSS_WORDS, has_parted, is_lost, may_tell_of_loss
from memory.recall.columns import Mask
from memory.recall.library import Library
from memory.recall.words import keywords_of, words_of

INNER_CIRCLE = 0.6

_CLOSENESS = {
    "partner": 1.0,
    "child": 0.9,
    "parent": 0.8,
    "grandchild": 0.8,
    "sibling": 0.75,
    "stepparent": 0.65,
    "grandparent": 0.65,
    "friend": 0.6,
    "pet": 0.55,
    "roommate": 0.5,
    "niece": 0.5,
    "nephew": 0.5,
    "parent_in_law": 0.5,
}
_ACQUAINTANCE = 0.3
_LOSS_KEYWORDS = list(dict.fromkeys(keywords_of(words_of(LOSS_WORDS))))


def holds(edge: Edge) -> bool:
    return edge.status == "active" and not edge.negated


def tie_of(person: Entity, edges: Iterable[Edge]) -> Edge | None:
    """The current fact that makes them the user's relative, friend or pet."""
    if not person.role or person.owner_id != USER_ID or person.role == "ex_partner":
        return None
    ties = (edge for edge in edges if {edge.subject_id, edge.object_id} == {person.id, USER_ID} and _is_a_tie(edge))
    return next(filter(holds, ties), None)


def closeness(person: Entity, edges: Iterable[Edge]) -> float:
    """From 1 for a partner to 0 for a former one."""
    if tie_of(person, edges):
        return _CLOSENESS.get(ROLES[person.role].family, _ACQUAINTANCE)
    return 0 if person.role and person.owner_id == USER_ID else _ACQUAINTANCE


def lost_among(people: Collection[Entity], library: Library) -> dict[str, datetime]:
    """Those whom the user has lost, and when they said so. The turns are read too, for what the reader missed."""
    if not people:
        return {}
    of_loss = library.turns.match(_LOSS_KEYWORDS).shares > 0
    found = {each.id: min(_losses(each, of_loss, library), default=None) for each in people}
    return {key: at for key, at in found.items() if at}


def _losses(person: Entity, among: Mask, library: Library) -> Iterator[datetime]:
    edges = library.edges_of(person.id)
    tie = tie_of(person, edges)
    if person.role and person.owner_id == USER_ID and tie is None:
        ties = (edge for edge in edges if USER_ID in (edge.subject_id, edge.object_id) and _is_a_tie(edge))
        yield from sorted(edge.retired_at or edge.last_said_at for edge in ties)[-1:]
    for text, at in _said_of(person, among, library):
        if not may_tell_of_loss(text):
            continue
        # A couple may get together again.
        if is_lost(person, text) or (has_parted(person, text) and not (tie and tie.last_said_at > at)):
            yield at


def _said_of(person: Entity, among: Mask, library: Library) -> Iterator[tuple[str, datetime]]:
    yield from ((f"{edge.statement}. {edge.quote}", edge.last_said_at) for edge in library.edges_of(person.id))
    # A name such as Will is a stop word, which the index does not hold.
    if among.any() and keywords_of(words_of(person.name)):
        keywords = keywords_of(words_of(" ".join((*names_of(person), "widow widower broke split"))))
        among = among & (library.turns.match(list(dict.fromkeys(keywords))).shares > 0)
    for row in among.nonzero()[0]:
        turn = library.episodes.get(library.turns.ids[row])
        if turn and turn.role == "user" and not turn.speaker:
            yield turn.text, turn.timestamp


def _is_a_tie(edge: Edge) -> bool:
    return relation_named(edge.relation).is_tie


def spoken(entity: Entity) -> str:
    """As the agent calls them to the user: 'Lena', or 'your wife'."""
    if entity.id == USER_ID:
        return "you"
    return entity.name if entity.named else f"your {entity.name}"


def mention_in(edge: Edge, entity_id: str, entities: Mapping[str, Entity]) -> Mention:
    """A mention of one end of the edge that can mean nobody else."""
    if entity_id == USER_ID:
        return USER
    entity = entities[entity_id]
    if entity.type not in ("person", "pet"):
        return Mention(name=entity.name, type=entity.type)
    anchor = mention_key(edge.evidence_ids[-1], "subject" if edge.subject_id == entity_id else "object")
    role = entity.role if entity.owner_id == USER_ID else ""
    return Mention(name=entity.name if entity.named else "", type=entity.type, role=role, anchor=anchor)
