"""Whether an item bears on a question at all. Ranking only compares items; this is what keeps noise out of a block."""

from functools import cache

import numpy as np

from memory.recall.columns import Mask, Rows, Scores
from memory.recall.index import Index, Matches
from memory.recall.question import Question
from memory.recall.traits import Trait

RELEVANT = 0.43
"""On the scale of the default embedder's cosines."""

_KEYWORDS, _KEYWORDS_ALONE = 0.42, 0.9
_SAME_AREA, _ADVICE, _CONSTRAINT = 0.12, 0.17, 0.17
_LEAST_COSINE, _WEAK_COSINE = 0.15, 0.3
_MERE_REQUEST, _ASKED_FOR = 0.12, 0.08


def relevance(index: Index, rows: Rows, cosines: Scores, matches: Matches, question: Question) -> Scores:
    """Likeness in meaning and in words, and for a standing preference, being in the area of the request."""
    if question.is_small_talk:
        return np.zeros(len(rows), np.float32)
    traits = index.traits[rows]
    has_area, area_bonus, bonus = _by_traits(question.about_self, question.wants_advice, question.recounts)
    same_area = has_area[traits] & (index.domains[rows] & question.domains > 0)
    scores = _likeness(cosines, matches.shares[rows], same_area, question) + area_bonus[traits] * same_area
    return np.asarray(scores + bonus[traits], np.float32)


@cache
def _by_traits(about_self: bool, wants_advice: bool, recounts: bool) -> tuple[Mask, Scores, Scores]:
    """For each combination of traits: whether its area counts, what being in the area adds, and what it adds anyway."""
    preference, constraint, request = (
        np.arange(1 << len(Trait)) & trait.value > 0 for trait in (Trait.PREFERENCE, Trait.CONSTRAINT, Trait.REQUEST)
    )
    asked_for = ~preference & ~request & about_self
    bonus = _ADVICE * (preference & wants_advice) + _ASKED_FOR * asked_for - _MERE_REQUEST * (request & (not recounts))
    return preference | asked_for, (_SAME_AREA + _CONSTRAINT * constraint).astype(np.float32), bonus.astype(np.float32)


def _likeness(cosines: Scores, shares: Scores, same_area: Mask, question: Question) -> Scores:
    by_words = np.maximum(_KEYWORDS_ALONE * shares, _LEAST_COSINE * same_area)
    if question.vector_is_weak:
        by_both = _WEAK_COSINE * cosines + by_words
    else:
        # The cosine misses what is related only by area, and the part of a long turn that was not embedded.
        by_both = np.maximum(cosines, _LEAST_COSINE * np.maximum(same_area, shares**2)) + _KEYWORDS * shares**2
    # With no vector on either side the cosine is exactly zero, and the words must do its work.
    return np.asarray(np.where(cosines == 0, by_words, by_both), np.float32)


def preferences_in_area(index: Index, question: Question) -> Mask:
    in_area: Mask = (index.domains[: index.size] & question.domains > 0) & (
        index.traits[: index.size] & Trait.PREFERENCE.value > 0
    )
    return in_area
