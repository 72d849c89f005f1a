"""A stand-in for a long history that is not in memory: all its facts, and the turns that the stores find for a query.

With every fact at hand, what is retired, muted or out of scope is judged as in the whole. Only recall can be less.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from operator import attrgetter

import numpy as np

from experience_memory.wire.recall import Query
from memory.episodes import Episode
from memory.facts.graph import USER_ID, Edge
from memory.ports.graph import Contents, Neighbours
from memory.ports.vectors import NO_ROWS, IndexRows, Vectors, Wanted
from memory.recall.bearing import Aim
from memory.recall.library import Library, index_of
from memory.recall.passages import is_constraint, term_of
from memory.recall.question import Question

LATEST = 100
"""So many of the latest turns are always there: they say what the user has just raised, and may have no entry yet."""
NEIGHBOURS = 4

_NEAREST, _NEEDED, _HOLDING = 64, 48, 12
_KEYWORDS = 6
_SEEDS_OF_NEAREST, _SEEDS_OF_EACH = 12, 3
_FACTS_OF_ENTITY, _FACTS_OF_SCOPE = 60, 200


def can_shortlist(query: Query, question: Question) -> bool:
    """The stores search by meaning and keywords, and not by time, metadata, entity or relation."""
    is_narrowed = query.entity or query.relation or query.filters or query.as_of or query.limit > _NEAREST
    return not (is_narrowed or question.periods or question.ahead is not None or question.asks_all)


def wanted_for(question: Question, vector: Vectors, *, with_needs: bool) -> list[Wanted]:
    """The nearest of all come first. How rare a keyword is cannot be known here, but a long one tends to be."""
    keywords = sorted(question.keywords, key=len, reverse=True)[:_KEYWORDS]
    wanted = [Wanted(vector, _NEAREST), *(Wanted(vector, _HOLDING, term_of(keyword)) for keyword in keywords)]
    if with_needs:
        direction = Aim.of(vector).direction
        wanted.append(Wanted(direction / np.linalg.norm(direction), _NEEDED))
    return wanted


def seeds_among(found: Sequence[Sequence[str]], turns: Iterable[Episode]) -> list[Episode]:
    """The turns that are worth reading with their neighbours."""
    by_id = {turn.id: turn for turn in turns}
    nearest, *others = ([key for key in ids if key in by_id] for ids in found)
    ids = (*nearest[:_SEEDS_OF_NEAREST], *(key for ids in others for key in ids[:_SEEDS_OF_EACH]))
    return [by_id[key] for key in dict.fromkeys(ids)]


class Shortlist(Library):
    """It answers one request, and follows no commit."""

    def __init__(self, contents: Contents) -> None:
        """The contents' episodes are the latest."""
        self._searched: dict[str, Edge] = {}
        self._follows = {
            later.id
            for earlier, later in pairwise(_by_session(contents.episodes))
            if earlier.session_id == later.session_id
        }
        super().__init__(contents._replace(episodes=[]), NO_ROWS)
        self.episodes = {turn.id: turn for turn in contents.episodes}

    def take_turns(self, turns: Iterable[Episode], seeds: Sequence[Episode], around: Sequence[Neighbours]) -> None:
        every = {turn.id: turn for turn in turns} | self.episodes
        for seed, (before, after) in zip(seeds, around, strict=True):
            run = [*before, seed, *after]
            every |= {turn.id: turn for turn in run}
            self._follows.update(turn.id for turn in run[len(before) == NEIGHBOURS :])
        self.episodes = {turn.id: turn for turn in sorted(every.values(), key=attrgetter("seq"))}

    def choose_facts(self, found: Collection[str], mentioned: Iterable[str], scope: str | None) -> list[str]:
        """Those to be searched. Returns the ids of all whose entries are wanted, turns too."""
        own = self.edges_of(USER_ID)
        edges = [
            *(self.edges[key] for key in found if key in self.edges),
            *(edge for key in self.episodes for edge in self.taught_by(key)),
            *(edge for key in mentioned for edge in _latest(self.edges_of(key), _FACTS_OF_ENTITY)),
            *filter(is_constraint, own),
            *_latest((edge for edge in own if scope and edge.scope == scope), _FACTS_OF_SCOPE),
        ]
        self._searched = {edge.id: edge for edge in edges}
        return [*self.episodes, *self._searched]

    def take_rows(self, rows: IndexRows) -> None:
        """The last step: only then can it be searched."""
        self._index_turns(rows)
        self._index_facts(rows)
        self.timeline.cut_before([row for key, row in self.turns.rows.items() if key not in self._follows])

    def _index_facts(self, rows: IndexRows) -> None:
        self.facts = index_of(self._searched, [edge.statement for edge in self._searched.values()], rows)


def _by_session(turns: Iterable[Episode]) -> list[Episode]:
    return sorted(turns, key=lambda turn: (turn.session_id or "", turn.seq))


def _latest(edges: Iterable[Edge], count: int) -> list[Edge]:
    return sorted(edges, key=attrgetter("last_said_at"))[-count:]
