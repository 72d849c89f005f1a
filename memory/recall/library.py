"""One user's memory in RAM, kept level with the store by applying each commit."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat

import numpy as np
from cachetools import FIFOCache

from memory.changes import Commit
from memory.episodes import Episode
from memory.facts.graph import USER_ID, Edge, Entity
from memory.facts.kindred import are_kindred
from memory.ports.graph import Contents
from memory.ports.vectors import IndexRows, Vectors
from memory.recall.directory import Directory
from memory.recall.echoes import Echoes
from memory.recall.index import Index
from memory.recall.passages import fingerprint_of, fingerprints, terms_of
from memory.recall.timeline import Timeline

_MOST_EARLY_ENTRIES = 4096
_SPARE_ROWS = 1000

_Links = defaultdict[str, dict[str, None]]


class Library:
    def __init__(self, contents: Contents, rows: IndexRows) -> None:
        self.head = contents.head
        self.entities: dict[str, Entity] = {}
        self.edges: dict[str, Edge] = {}
        self.episodes = {episode.id: episode for episode in contents.episodes}
        """In order of `seq`."""
        self.directory = Directory()
        self._echoes = Echoes()
        self._edges_by_entity: _Links = defaultdict(dict)
        self._edges_by_episode: _Links = defaultdict(dict)
        self._early: FIFOCache[str, tuple[bytes, Vectors]] = FIFOCache(_MOST_EARLY_ENTRIES)
        """Index entries whose item, or its new text, has not arrived."""
        for entity in contents.entities:
            self._put_entity(entity)
        self._add_edges(contents.edges)
        self._index_turns(rows)
        self._index_facts(rows)
        unclaimed = set(rows.ids).difference(self.episodes, self.edges)
        orphans = [at for at, item_id in enumerate(rows.ids) if item_id in unclaimed] if unclaimed else []
        self.add_rows(rows.at(orphans))

    def __len__(self) -> int:
        """The number of episodes and facts, which its memory use follows."""
        return len(self.episodes) + len(self.edges)

    def apply(self, commit: Commit) -> None:
        self.head = commit.head
        for entity_id in commit.removed_entities:
            self._remove_entity(entity_id)
        for edge_id in commit.removed_edges:
            self._remove_edge(edge_id)
            self.facts.remove(edge_id)
        for episode_id in commit.removed_episodes:
            self.episodes.pop(episode_id, None)
            self.turns.remove(episode_id)

        for entity in commit.entities:
            self._put_entity(entity)
        for edge in commit.edges:
            if former := self.edges.get(edge.id):
                self._unlink(former)
            self._add_edges([edge])
        episodes = {episode.id: episode for episode in commit.episodes}
        self.timeline.extend([episode for episode in episodes.values() if episode.id not in self.episodes])
        self.episodes.update(episodes)
        self._index_changed(self.turns, list(episodes.values()))
        self._index_changed(self.facts, list({edge.id: edge for edge in commit.edges}.values()))

        if self.turns.size > 2 * len(self.episodes) + _SPARE_ROWS:
            self._index_turns(self.turns.entries())
        if self.facts.size > 2 * len(self.edges) + _SPARE_ROWS:
            self._index_facts(self.facts.entries())

    def add_rows(self, rows: IndexRows) -> None:
        """An entry counts once its item is here with the text that it was made from, whichever comes first."""
        for item_id, terms, vector in zip(*rows, strict=True):
            index = self.turns if item_id in self.episodes else self.facts
            if index.holds(item_id, terms[:4]):
                index.put_vectors([item_id], vector[None])
            else:
                self._early[item_id] = (terms, vector.copy())

    def unindexed(self) -> list[str]:
        """The episodes and facts that have no vector for their present text. Keywords find them meanwhile."""
        return [*self.turns.without_vector, *self.facts.without_vector]

    def edges_of(self, entity_id: str) -> list[Edge]:
        """Every fact, retired ones too, with this entity as its subject or object."""
        return [self.edges[edge_id] for edge_id in self._edges_by_entity.get(entity_id, ())]

    def taught_by(self, episode_id: str) -> list[Edge]:
        return [self.edges[edge_id] for edge_id in self._edges_by_episode.get(episode_id, ())]

    def outdated(self, episode_id: str) -> bool:
        return bool(self.retired_in(episode_id))

    def retired_in(self, episode_id: str) -> list[Edge]:
        """The retired facts that the episode taught, or repeats."""
        taught = self.taught_by(episode_id)
        repeated = self._echoes.repeated_in(self.episodes[episode_id]) if episode_id in self.episodes else ()
        return [
            *(edge for edge in taught if edge.status != "active" and not _told_as_past(edge, episode_id)),
            *(edge for edge in repeated if not self._holds_again(edge)),
        ]

    def _holds_again(self, retired: Edge) -> bool:
        rarer = retired.object_id if retired.subject_id == USER_ID else retired.subject_id
        return any(
            (edge.status, edge.negated, edge.subject_id, edge.object)
            == ("active", False, retired.subject_id, retired.object)
            and are_kindred(edge.relation, retired.relation)
            for edge in self.edges_of(rarer or USER_ID)
        )

    def _index_turns(self, rows: IndexRows) -> None:
        episodes = list(self.episodes.values())
        self.turns = index_of(self.episodes, [episode.text for episode in episodes], rows)
        self.timeline = Timeline()
        self.timeline.extend(episodes)

    def _index_facts(self, rows: IndexRows) -> None:
        self.facts = index_of(self.edges, [edge.statement for edge in self.edges.values()], rows)

    def _index_changed(self, index: Index, items: Sequence[Episode | Edge]) -> None:
        changed = [item for item in items if not index.holds(item.id, fingerprint_of(item))]
        index.put([item.id for item in changed], [terms_of(item) for item in changed])
        for item in changed:
            if early := self._early.pop(item.id, None):
                self.add_rows(IndexRows([item.id], [early[0]], early[1][None]))

    def _put_entity(self, entity: Entity) -> None:
        self._remove_entity(entity.id)
        self.entities[entity.id] = entity
        self.directory.add(entity)

    def _remove_entity(self, entity_id: str) -> None:
        if entity := self.entities.pop(entity_id, None):
            self.directory.remove(entity)

    def _add_edges(self, edges: Iterable[Edge]) -> None:
        """With no call for each active one: a first query waits for this."""
        by_entity, by_episode = self._edges_by_entity, self._edges_by_episode
        for edge in edges:
            self.edges[edge.id] = edge
            by_entity[edge.subject_id][edge.id] = None
            if edge.object_id:
                by_entity[edge.object_id][edge.id] = None
            for episode_id in edge.episode_ids:
                by_episode[episode_id][edge.id] = None
            if edge.status != "active":
                self._echoes.add(edge)

    def _remove_edge(self, edge_id: str) -> None:
        if edge := self.edges.pop(edge_id, None):
            self._unlink(edge)

    def _unlink(self, edge: Edge) -> None:
        self._echoes.remove(edge)
        for links, key in self._links(edge):
            del links[key][edge.id]
            if not links[key]:
                del links[key]

    def _links(self, edge: Edge) -> list[tuple[_Links, str]]:
        ends = [(self._edges_by_entity, end) for end in {edge.subject_id, edge.object_id} if end]
        return ends + [(self._edges_by_episode, episode_id) for episode_id in set(edge.episode_ids)]


def _told_as_past(edge: Edge, episode_id: str) -> bool:
    """'I used to live in Leeds' teaches a fact and closes it at once, and stays true."""
    return edge.status == "ended" and edge.closed_by in edge.evidence_ids[-1:] and edge.episode_ids[-1] == episode_id


def index_of(items: Mapping[str, Episode | Edge], texts: list[str], rows: IndexRows) -> Index:
    """An entry counts if it was made from the item's present text. Each step is a loop in C, as a user is waiting."""
    ids, stored = list(items), dict(zip(rows.ids, range(len(rows.ids)), strict=True))
    places = np.fromiter(map(stored.get, ids, repeat(-1)), np.intp, len(ids))
    terms = list(map([*rows.terms, b""].__getitem__, places.tolist()))
    places[~np.fromiter(map(bytes.startswith, terms, fingerprints(texts)), np.bool_, len(ids))] = -1
    for at in np.flatnonzero(places < 0):
        terms[at] = terms_of(items[ids[at]])
    return Index.of(ids, terms, rows.vectors, places)
