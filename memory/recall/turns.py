"""Ranking episodes for a question. A turn is read with its neighbours, since an answer rarely repeats the question.

A cheap score over all turns picks a few hundred; those are scored in full. The weights are log-odds, fitted by
softmax regression on labelled conversations and rounded.
"""

import math
from datetime import datetime
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.ports.vectors import Vectors
from memory.recall.columns import Mask, Rows, Scores, best
from memory.recall.index import Matches
from memory.recall.library import Library
from memory.recall.question import Question
from memory.recall.relevance import RELEVANT, preferences_in_area, relevance
from memory.recall.traits import Trait

_BEFORE, _AFTER = 4, 2
_KEYWORD_REACH = np.array([0.4, 0.4, 0.7, 0.8, 1, 0.5, 0.5], np.float32)[:, None]
"""What a keyword counts for when it is in a turn from four before to two after."""
_MEANING_REACH = np.array([0, 0, 0.2, 0.38, 0.55, 0.2, 0], np.float32)
_KEYWORDS, _KEYWORDS_IN_SITTING = 1.65, 1.0
_FIRST_VOICE, _OTHER_VOICE = 2.4, 1.2
_DATE, _DAYS_AFTER, _DAYS_BEFORE = 4.2, 7, 2
_LENGTH, _FULL_LENGTH = 0.7, 40
_OPENING = 1.0
_RECENCY, _RECENT_DAYS = 0.3, 90
_PREFERENCE_THAT_BEARS = 3.0
_DIRECTNESS = 8.0
_ON_THE_DAY = 0.25

_SEEDS, _NEAREST, _PREFERENCES = 48, 64, 32
_LEAST_KEPT = 10
_DAY = 86_400


class FoundTurn(NamedTuple):
    id: str
    relevance: float


class TurnSearch:
    """Making one does all that needs no vector."""

    def __init__(self, library: Library, question: Question, allowed: Mask) -> None:
        self._library = library
        self._question = question
        self._allowed = allowed
        self._matches = matches = library.turns.match(question.keywords)
        self._backdrop = library.turns.vectors.backdrop()
        # A long question has more keywords to match, but its answer holds few more of them.
        self._keyword_scale = 1 / math.sqrt(sum(hit.rarity for hit in matches.hits) or 1)
        self._cues = _cues(library, question)
        self._barred = np.where(allowed, np.float32(0), np.float32(-np.inf))
        self._rough = matches.scores * (_KEYWORDS * self._keyword_scale) + self._cues + self._barred
        self._by_sitting = _sitting_scores(library, matches)
        self._preferences = np.flatnonzero(preferences_in_area(library.turns, question)) if question.domains else None

    def ranked(self, vector: Vectors | None, now: datetime, limit: int) -> list[FoundTurn]:
        """The best of the allowed rows, best first."""
        index, timeline, question = self._library.turns, self._library.timeline, self._question
        contrast = self._backdrop.contrast(vector)
        rows = self._candidates(index.vectors.estimates(contrast), limit)
        around = timeline.around(rows, _BEFORE, _AFTER)
        products, cosines = index.vectors.cosines(rows, contrast, vector)
        meaning = np.zeros(index.size, np.float32)
        meaning[rows] = np.maximum(products, 0)
        keywords = self._keywords_near(around)
        in_sitting = self._by_sitting[timeline.sitting[rows]]
        bearing = relevance(index, rows, cosines, self._matches, question)
        traits = index.traits[rows]
        scores = (
            self._keyword_scale * (_KEYWORDS * keywords + _KEYWORDS_IN_SITTING * in_sitting)
            + _MEANING_REACH @ meaning[around]
            + _MEANING_REACH[_BEFORE] * np.minimum(products, 0)
            + self._cues[rows]
            + _trait_scores(question.wants_time, bool(question.periods), question.wants_name)[traits]
            + _LENGTH * np.log1p(np.minimum(index.lengths[rows], _FULL_LENGTH))
            + _OPENING * (around[_BEFORE - 2] == 0)
            + _RECENCY * np.exp(-np.abs(now.timestamp() - timeline.time[rows]) / (_RECENT_DAYS * _DAY))
        )
        if question.wants_advice:
            scores += _PREFERENCE_THAT_BEARS * ((traits & Trait.PREFERENCE.value > 0) & (bearing >= RELEVANT))
        if question.periods:
            lift = 2 * RELEVANT if question.is_only_a_date else _ON_THE_DAY
            bearing = bearing + lift * (_closeness(timeline.time[rows], question) > 0.5)
        (has_grounds,) = ((keywords > 0) | (bearing > 0) | (products != 0)).nonzero()
        kept = has_grounds[best(scores[has_grounds], max(limit, _LEAST_KEPT))]
        # Neighbours earn a turn its place in the list; within the list, turns that answer by themselves come first.
        kept = kept[(-(scores + _DIRECTNESS * bearing)[kept]).argsort(kind="stable")][:limit]
        found = zip(rows[kept].tolist(), bearing[kept].tolist(), strict=True)
        return [FoundTurn(index.ids[row], score) for row, score in found]

    def _candidates(self, estimates: Scores, limit: int) -> Rows:
        rough = self._rough + estimates
        seeds = best(rough, _SEEDS + limit)
        groups = [self._library.timeline.around(seeds, 1, 2).ravel(), best(estimates + self._barred, _NEAREST)]
        if self._preferences is not None:
            groups.append(self._preferences[best(rough[self._preferences], _PREFERENCES)])
        chosen = np.zeros(len(self._allowed), np.bool_)
        chosen[np.concatenate(groups)] = True
        return (chosen & self._allowed).nonzero()[0]

    def _keywords_near(self, around: Rows) -> Scores:
        """Each keyword counts once, where it is nearest."""
        nearby = np.zeros(around.shape[1], np.float32)
        by_row = np.zeros(len(self._allowed), np.float32)
        for hit in self._matches.hits:
            by_row[hit.rows] = hit.scores
            nearby += (by_row[around] * _KEYWORD_REACH).max(axis=0)
            by_row[hit.rows] = 0
        return nearby


def _sitting_scores(library: Library, matches: Matches) -> Scores:
    """Each sitting's score, read as one document."""
    timeline = library.timeline
    scores = np.zeros(timeline.sittings + 1, np.float32)
    for hit in matches.hits:
        counts = np.bincount(timeline.sitting[hit.rows], minlength=len(scores))
        scores += math.log(len(scores) / (np.count_nonzero(counts) + 0.5)) * counts / (counts + 1.2)
    return scores


def _cues(library: Library, question: Question) -> Scores:
    """What every turn gets for its speaker and its date."""
    timeline, size = library.timeline, library.turns.size
    by_voice = np.zeros(len(timeline.turns_by_voice) + 2, np.float32)
    for voices in question.voices[1:]:
        by_voice[voices] = _OTHER_VOICE
    by_voice[question.voices[0]] = _FIRST_VOICE
    cues: Scores = by_voice[timeline.voice[:size]]
    if question.periods:
        cues += _DATE * _closeness(timeline.time[:size], question)
    return cues


def _closeness(times: NDArray[np.float64], question: Question) -> Scores:
    """1 within a period that the question names. It falls off slowly afterwards, when things are told."""
    distance = np.full(len(times), np.inf)
    for period in question.periods:
        late = (times - period.end.timestamp()) / (_DAYS_AFTER * _DAY)
        early = (period.start.timestamp() - times) / (_DAYS_BEFORE * _DAY)
        np.minimum(distance, np.maximum(late, early), out=distance)
    closeness: Scores = np.exp(-distance.clip(0, 20).astype(np.float32))
    return closeness


@cache
def _trait_scores(wants_time: bool, names_a_time: bool, wants_name: bool) -> Scores:
    """What each combination of traits says about a turn's chance of being the answer."""
    weights = {
        Trait.PERSONAL: 0.6,
        Trait.ASKS: -0.5,
        Trait.DATED: 0.4 + 1.75 * wants_time + 0.7 * names_a_time,
        Trait.NAMES: 0.4 + 1.2 * wants_name,
    }
    combinations = np.arange(1 << len(Trait))
    scores: Scores = np.sum([weight * (combinations & trait.value > 0) for trait, weight in weights.items()], axis=0)
    return scores
