"""What a request must take into account though it does not ask for it: the user's needs, and their project's rules."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from memory.facts.graph import Edge
from memory.facts.relations import RULES, relation_named
from memory.ports.vectors import Vectors
from memory.recall.bearing import Aim
from memory.recall.columns import Mask, Scores, best
from memory.recall.index import Index, Matches
from memory.recall.passages import is_constraint
from memory.recall.timeline import USER_VOICE
from memory.recall.traits import Trait
from memory.recall.visibility import Visibility

MOST_PERSONAL, MOST_OF_WORK = 5, 24
_BEST_PERSONAL, _BEST_OF_WORK = 3.0, 2.0
"""Where the likeliest is below this, the request needs nothing of that kind."""
_LEAST_PERSONAL, _LEAST_OF_WORK = -1.0, -5.0
"""A rule that is left out breaks the work, and one too many costs a line."""
_IS_WORK, _SURELY_LIFE = 1.5, 4.0
"""How much the kind of request counts in that."""
_SURELY_NO_WORK = -3.0
_BRIDGED = 1.2
"""A vector that was bridged from another language is vaguer, and all things bear on it a little."""
_LEAST_IN_AREA = -0.7
_VITAL = 1.5
"""From here up, a matter of health is given however many others come before it."""
_MARGIN = 3.0
_KEYWORDS, _CONSTRAINT, _RECENCY, _RECENT_DAYS = 3.0, 1.5, 0.5, 180
_OF_THE_STACK = 1.0
_CANDIDATES = 40


@dataclass(eq=False)
class Need:
    """A turn and the facts that it taught count as one."""

    bearing: float
    turn_id: str | None = None
    edges: list[Edge] = field(default_factory=list)
    is_of_work: bool = False

    @property
    def is_vital(self) -> bool:
        return any(relation_named(edge.relation).health for edge in self.edges)


class NeedSearch:
    def __init__(self, visibility: Visibility, allowed: Mask, turns: Matches, facts: Matches) -> None:
        library = visibility.library
        self._visibility, self._turn_shares, self._fact_shares = visibility, turns.shares, facts.shares
        self._turns = (
            allowed & (library.timeline.voice[: len(allowed)] == USER_VOICE) & (visibility.audience == "private")
        )
        self._facts = library.facts.alive & (library.facts.traits[: library.facts.size] & Trait.PERSONAL.value > 0)

    def ranked(self, vector: Vectors, *, is_bridged: bool) -> list[Need]:
        """The likeliest first."""
        aim = Aim.of(vector)
        ranked = self._candidates(aim)
        personal = [each for each in ranked if not each.is_of_work and each.bearing >= _LEAST_PERSONAL]
        of_work = [each for each in ranked if each.is_of_work and each.bearing >= _LEAST_OF_WORK]
        chosen = (
            of_work[:MOST_OF_WORK] if of_work and of_work[0].bearing + _IS_WORK * aim.of_work >= _BEST_OF_WORK else []
        )
        matters = max(aim.of_life, aim.of_work) if personal and personal[0].is_vital else aim.of_life
        least = _BEST_PERSONAL + _BRIDGED * is_bridged - min(matters, _SURELY_LIFE)
        if personal and (most := personal[0].bearing) >= least:
            chosen += [each for each in personal[:MOST_PERSONAL] if each.bearing >= most - _MARGIN]
            chosen += [each for each in personal if each.is_vital and each.bearing >= _VITAL]
        return sorted(dict.fromkeys(chosen), key=ranked.index)

    def tastes(self, vector: Vectors) -> list[Need]:
        """All the preferences and constraints in an area of life; where none is likely to be in it, the likeliest."""
        found = [
            need
            for need in self._candidates(Aim.of(vector))
            if need.bearing >= _LEAST_IN_AREA
            if any(relation_named(e.relation).preference or is_constraint(e) for e in need.edges)
        ]
        return [need for need in found if need.bearing >= 0] or found[:1]

    def _candidates(self, aim: Aim) -> list[Need]:
        visibility, library = self._visibility, self._visibility.library
        needs: dict[str, Need] = {}
        for key, bearing in _weighed(library.turns, self._turns, self._turn_shares, aim):
            if not visibility.is_stale(key) and visibility.may_quote(key):
                needs[key] = Need(bearing, key, is_of_work=library.episodes[key].scope is not None)
        for key, bearing in _weighed(library.facts, self._facts, self._fact_shares, aim):
            edge = library.edges[key]
            if visibility.confidence(edge) is not None:
                need = needs.setdefault(edge.episode_ids[-1] if edge.episode_ids else key, Need(bearing))
                need.bearing = max(need.bearing, bearing)
                need.edges += [edge] if bearing > need.bearing - _MARGIN else []
        for need in needs.values():
            self._complete(need, aim)
        return sorted(needs.values(), key=lambda need: -need.bearing)

    def _complete(self, need: Need, aim: Aim) -> None:
        visibility, library = self._visibility, self._visibility.library
        taught = library.taught_by(need.turn_id) if need.turn_id else []
        need.edges = need.edges or [edge for edge in taught if visibility.confidence(edge) is not None][:2]
        if need.edges:
            need.is_of_work = any(edge.scope or edge.relation in RULES for edge in need.edges)
            is_a_tool = not need.is_of_work and any(edge.relation == "uses" for edge in need.edges)
            need.bearing += _OF_THE_STACK * (is_a_tool and aim.of_work > 0)
        said_at = need.edges[0].last_said_at if need.edges else library.episodes[need.turn_id or ""].timestamp
        need.bearing += _RECENCY * math.exp(-abs((visibility.at - said_at).days) / _RECENT_DAYS)
        need.bearing += _CONSTRAINT * any(map(is_constraint, need.edges))


def constraints(visibility: Visibility) -> list[Need]:
    """Where nothing is known of meaning, a request for advice gets all that it would be harmful to overlook."""
    index = visibility.library.facts
    rows = np.flatnonzero(index.alive & (index.traits[: index.size] & Trait.CONSTRAINT.value > 0))
    edges = (visibility.library.edges[index.ids[row]] for row in rows)
    return [Need(0, edges=[edge]) for edge in edges if visibility.confidence(edge) is not None]


def sources_of(needs: Iterable[Need]) -> set[str]:
    return {key for need in needs for key in (need.turn_id, *(edge.id for edge in need.edges)) if key}


def _weighed(index: Index, eligible: Mask, shares: Scores, aim: Aim) -> Iterator[tuple[str, float]]:
    (rows,) = eligible.nonzero()
    if not len(rows) or not index.vectors.is_filled:
        return
    if len(rows) > 4 * _CANDIDATES:
        rough = index.vectors.estimates(aim.direction / np.linalg.norm(aim.direction) * 20) + 3 * shares
        rows = rows[best(rough[rows], 2 * _CANDIDATES)]
    bearings = aim.bearings(index.vectors.get(rows)) + _KEYWORDS * shares[rows]
    least = (_LEAST_OF_WORK if aim.of_work > _SURELY_NO_WORK else _LEAST_PERSONAL) - _CONSTRAINT - _RECENCY
    likely: Sequence[int] = [at for at in best(bearings, _CANDIDATES).tolist() if bearings[at] > least]
    yield from (
        (index.ids[rows[at]], float(bearings[at])) for at in likely if index.ids[rows[at]] not in index.without_vector
    )
