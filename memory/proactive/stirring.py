"""Whether a commit can change whose birthdays are kept, or what is bygone. Most cannot, and need no new look."""

import re
from collections.abc import Iterable, Iterator

from memory.changes import Commit
from memory.episodes import Episode
from memory.facts.graph import USER_ID, Edge, Entity
from memory.facts.relations import BIRTHDAYS, relation_named
from memory.facts.roles import ROLES
from memory.proactive.bygones import Bygones
from memory.proactive.circle import holds, lost_among
from memory.proactive.overrides import names_of
from memory.proactive.tact import may_tell_of_loss
from memory.recall.library import Library

_CALLS_OFF = re.compile(r"cancel|called (?:\w+ )?off|(?:pulled|dropped) out|fell through|postponed|scrapped", re.I)
_SEARCHED = 2000
"""Searching a longer turn would take longer than it saves."""


def stirs(commit: Commit, library: Library, bygones: Bygones) -> bool:
    """Otherwise than by the loss of someone `in_doubt`. The library and its bygones are as they were just before."""
    removes = commit.removed_episodes or commit.removed_evidence or commit.removed_entities or commit.removed_edges
    if removes or commit.forgotten or commit.head.mutes != library.head.mutes:
        return True
    return (
        any(_recasts(entity, library.entities.get(entity.id), bygones) for entity in commit.entities)
        or any(_bears(edge, library, bygones) for edge in commit.edges)
        or any(_tells(turn, library.episodes.get(turn.id)) for turn in commit.episodes)
    )


def in_doubt(commit: Commit, library: Library) -> Iterator[str]:
    """For a commit that stirs nothing else: the people whom the user may turn out to have lost."""
    yield from (entity.id for entity in commit.entities if _is_someone(entity))
    new = (turn for turn in commit.episodes if turn.id not in library.episodes and _is_own(turn))
    if said := " ".join(turn.text for turn in new if may_tell_of_loss(turn.text)).casefold():
        for person in filter(_is_someone, library.entities.values()):
            is_partner = bool(person.role) and ROLES[person.role].family == "partner"
            if is_partner or any(name.casefold() in said for name in names_of(person)):
                yield person.id


def is_any_lost(ids: Iterable[str], library: Library) -> bool:
    return bool(lost_among([library.entities[key] for key in ids if key in library.entities], library))


def _is_someone(entity: Entity) -> bool:
    return bool(entity.role) or entity.type in ("person", "pet")


def _is_own(turn: Episode) -> bool:
    return turn.role == "user" and not turn.speaker


def _recasts(entity: Entity, before: Entity | None, bygones: Bygones) -> bool:
    if before is not None:
        return _is_someone(entity) or _is_someone(before)
    is_colleague = bool(entity.role) and ROLES[entity.role].family == "work"
    return entity.owner_id in bygones.ids or (is_colleague and any(loss.kind == "job" for loss in bygones.losses))


def _bears(edge: Edge, library: Library, bygones: Bygones) -> bool:
    before = library.edges.get(edge.id)
    for each in filter(None, (edge, before)):
        ends = {each.subject_id, each.object_id or USER_ID} - {USER_ID}
        relation = relation_named(each.relation)
        if each.relation in BIRTHDAYS or relation.job or relation.plan or relation.is_wish:
            return True
        if not bygones.ids.isdisjoint(ends) or may_tell_of_loss(f"{each.statement}. {each.quote}"):
            return True
        is_of_known = any(key in library.entities and _is_someone(library.entities[key]) for key in ends)
        if relation.is_tie and is_of_known and not (before and holds(before) and holds(edge)):
            return True
    return False


def _tells(turn: Episode, before: Episode | None) -> bool:
    if before is not None:
        return before.text != turn.text
    return _is_own(turn) and (len(turn.text) > _SEARCHED or _CALLS_OFF.search(turn.text) is not None)
