"""Whether a commit can change whose birthdays are kept, or what is bygone. Most cannot, and need no new look."""

import re

from memory.changes import Commit
from memory.episodes import Episode
from memory.facts.graph import Edge
from memory.facts.relations import relation_named
from memory.proactive.bygones import Bygones
from memory.proactive.tact import may_tell_of_loss
from memory.recall.library import Library

_BEARING = frozenset(("birthday", "works_at", "planning", "wants"))
_CALLS_OFF = re.compile(r"cancel|called (?:\w+ )?off|(?:pulled|dropped) out|fell through|postponed|scrapped", re.I)
_SEARCHED = 2000
"""Searching a longer turn would take longer than it saves."""


def stirs(commit: Commit, library: Library, bygones: Bygones) -> bool:
    """The library and its bygones are as they were just before."""
    removes = commit.removed_episodes or commit.removed_evidence or commit.removed_entities or commit.removed_edges
    if removes or commit.forgotten or commit.head.mutes != library.head.mutes:
        return True
    entities = (*commit.entities, *filter(None, (library.entities.get(each.id) for each in commit.entities)))
    edges = (*commit.edges, *filter(None, (library.edges.get(each.id) for each in commit.edges)))
    with_roles = {each.object_id for each in edges if (it := library.entities.get(each.object_id or "")) and it.role}
    return (
        any(entity.role or entity.type in ("person", "pet") for entity in entities)
        or any(_bears(edge, bygones) or edge.object_id in with_roles for edge in edges)
        or any(_tells(turn, library.episodes.get(turn.id)) for turn in commit.episodes)
    )


def _bears(edge: Edge, bygones: Bygones) -> bool:
    return (
        edge.relation in _BEARING
        or bool(relation_named(edge.relation).role)
        or not bygones.ids.isdisjoint((edge.subject_id, edge.object_id))
        or may_tell_of_loss(f"{edge.statement}. {edge.quote}")
    )


def _tells(turn: Episode, before: Episode | None) -> bool:
    if before is not None:
        return before.text != turn.text
    if turn.role != "user" or turn.speaker:
        return False
    return len(turn.text) > _SEARCHED or may_tell_of_loss(turn.text) or _CALLS_OFF.search(turn.text) is not None
