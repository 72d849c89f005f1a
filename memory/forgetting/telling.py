"""How likely a clause is to give away what was forgotten: a small trained network over what the two have in common."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from memory.extraction.spans import Span
from memory.facts.graph import USER_ID
from memory.facts.ledger import Ledger
from memory.facts.relations import relation_named
from memory.facts.roles import role_named
from memory.facts.sensitivity import is_health
from memory.forgetting.passages import Clause, Passage, Passages
from memory.forgetting.pronouns import ANOTHER, LISTENER, ONESELF
from memory.forgetting.traces import Trace
from memory.forgetting.words import Token, has_words, stem_of
from memory.ports.senses import Senses
from memory.ports.vectors import Vectors
from memory.recall.passages import clipped
from memory.recall.words import words_of

WEIGHTS = Path(__file__).parent / "telling.npz"

_MOST_DOUBTFUL = 300
"""How many clauses are weighed beside those that have all of a thing's words."""
_MOST_ECHOES, _MOST_TRACES = 40, 6
"""These keep it linear when a long conversation goes, each of whose sentences is searched for."""
_NEARBY = 4
_UNRELATED = 0.1
_NEAR_WORDS = 6
_IS_THEIRS = re.compile(r"['’]s | (?!sa(?:ys|id)|t(?:ells|old)|th(?:inks|ought)|kn[oe]ws?|ask|diagnos|confirm)\w+s ")
_AFRESH = re.compile(r"(?:also|and|btw|anyway|by the way|plus|oh)\b", re.IGNORECASE)
_A_UNIT = re.compile(r"\s?(?!(?:y|años|jahr|ans|ann|jaar|лет|год|now|and|but|so|in|this|next|last)\w*)[a-z%$€£:/]")

Nearest = Callable[[Sequence[str]], list[str]]
"""The ids of the turns and facts that the index finds nearest to some texts, best first."""


class Suspect(NamedTuple):
    trace: Trace
    passage: Passage
    clause: Clause
    hits: list[Token]
    """The words in it that are the thing's."""
    features: list[float]
    is_plain: bool
    """It has all of the thing's words, in reply to its telling or, for a private one, of its subject."""


def shares_of(suspects: Sequence[Suspect]) -> list[float]:
    return (
        predicted(_weights(), np.array([each.features for each in suspects], np.float32)).tolist() if suspects else []
    )


def predicted(weights: dict[str, Vectors], features: Vectors) -> Vectors:
    """The mean of several networks, each with one hidden layer."""
    hidden = np.tanh((features - weights["mean"]) / weights["scale"] @ weights["inner"] + weights["inner_bias"])
    shares: Vectors = (1 / (1 + np.exp(-(hidden @ weights["outer"] + weights["outer_bias"])))).mean(0)[:, 0]
    return shares


@cache
def _weights() -> dict[str, Vectors]:
    with np.load(WEIGHTS) as stored:
        return dict(stored)


class Suspects:
    def __init__(self, passages: Passages, ledger: Ledger, senses: Senses, nearest: Nearest) -> None:
        self._passages, self._senses, self._nearest = passages, senses, nearest
        self._names = {word for each in ledger.cast.people for name in each.aliases for word in words_of(name)}

    def of(self, traces: Sequence[Trace]) -> list[Suspect]:
        if not traces:
            return []
        hits = {
            (trace, passage): found
            for trace in traces
            for passage in self._passages.holding(trace.phrase.roots, _MOST_ECHOES if trace.only_echoes else None)
            if (found := _hits(trace, passage))
        }
        chosen = self._chosen(traces, hits)
        said = [text for trace in traces for text in (trace.statement, trace.thing, trace.quote)]
        said += [clause.span.of(passage.text) for passage, clauses in chosen.items() for clause in clauses]
        texts = list(dict.fromkeys(said)) if chosen else []
        vectors = dict(zip(texts, self._senses.vectors(list(map(clipped, texts))) if texts else (), strict=True))
        if not vectors:
            return []
        sought = np.array([[vectors[text] for text in (each.statement, each.thing, each.quote)] for each in traces])
        near: defaultdict[Trace, dict[Passage, Vectors]] = defaultdict(dict)
        for passage, clauses in chosen.items():
            cosines = sought @ np.array([vectors[each.span.of(passage.text)] for each in clauses]).T
            least = max(_UNRELATED, np.sort(cosines.max((1, 2)))[-_MOST_TRACES:][0])
            for trace, own in zip(traces, cosines, strict=True):
                if ((trace, passage) in hits or own.max() >= least) and not (trace.only_echoes and passage.is_users):
                    near[trace][passage] = own.T
        suspects: list[Suspect] = []
        for trace, turns in near.items():
            nearness = {passage: float(own[:, 0].max()) for passage, own in turns.items()}
            for passage, own in turns.items():
                suspects += self._described(trace, passage, chosen[passage], own, hits, nearness)
        return suspects

    def _chosen(
        self, traces: Sequence[Trace], hits: dict[tuple[Trace, Passage], list[Token]]
    ) -> dict[Passage, list[Clause]]:
        """The cost of a long history is in finding words, which is linear and quick; meaning is asked of few."""
        shares = {(trace, passage): trace.phrase.share(found) for (trace, passage), found in hits.items()}
        sure = (
            (passage, clause)
            for (trace, passage), found in hits.items()
            if shares[trace, passage] == 1 and not (trace.only_echoes and passage.is_users)
            for clause in passage.clauses
            if any(clause.sentence.start <= token.span.start < clause.sentence.end for token in found)
        )
        sources = [self._passages[key] for trace in traces for key in sorted(trace.sources) if key in self._passages]
        partly = [passage for _, passage in sorted(shares, key=shares.__getitem__, reverse=True)]
        nearest = [self._passages.get(key) for key in self._nearest([trace.statement for trace in traces])]
        nearby = [each for source in sources for each in (source, source.before, *islice(source.following(), _NEARBY))]
        rivals: tuple[Sequence[Passage | None], ...] = (nearby, partly, nearest)
        in_turns = (each[place] for place in range(max(map(len, rivals))) for each in rivals if place < len(each))
        only_echoes = all(trace.only_echoes for trace in traces)
        doubtful = (
            (passage, clause)
            for passage in dict.fromkeys(filter(None, in_turns))
            if not (only_echoes and passage.is_users)
            for clause in _likeliest(passage)
        )
        chosen: defaultdict[Passage, dict[Clause, None]] = defaultdict(dict)
        for passage, clause in chain(sure, islice(doubtful, _MOST_DOUBTFUL)):
            if has_words(clause.span.of(passage.text)):
                chosen[passage][clause] = None
        return {passage: sorted(clauses) for passage, clauses in chosen.items()}

    def _described(
        self,
        trace: Trace,
        passage: Passage,
        clauses: Sequence[Clause],
        cosines: Vectors,
        hits: dict[tuple[Trace, Passage], list[Token]],
        nearness: Mapping[Passage, float],
    ) -> Iterator[Suspect]:
        text, in_turn, before = passage.text, hits.get((trace, passage), []), passage.before
        is_reply = not passage.is_users and before is not None and before.episode.id in trace.sources
        of_turn = [
            not passage.is_users,
            passage.episode.id in trace.sources,
            before is not None and before.episode.id in trace.sources,
            trace.phrase.share(in_turn),
            trace.phrase.share(hits.get((trace, before), [])) if before else 0,
            self._is_of_another(trace, before, Span(0, len(before.text))) if before else 0,
            float(cosines[:, 0].max()),
            nearness.get(before, 0) if before else 0,
            nearness.get(passage.after, 0) if passage.after else 0,
            trace.kind == "turn",
            trace.is_sensitive,
            trace.subject_id == USER_ID,
            relation_named(trace.relation).form in ("years", "birth date"),
            trace.thing[:1].isupper() and trace.kind == "fact",
            math.log(len(trace.phrase.words) or 1),
        ]
        for clause, own in zip(clauses, cosines.tolist(), strict=True):
            found, around = ([hit for hit in in_turn if span.start <= hit.span.start < span.end] for span in clause)
            if self._is_a_look_alike(trace, passage, clause.span, found):
                continue
            words, said = [each for each in passage.within(clause.span) if stem_of(each.word)], clause.span.of(text)
            features = [
                *own,
                own[0] - float(cosines[:, 0].max()),
                _AFRESH.match(text, clause.sentence.start) is not None,
                *of_turn,
                trace.phrase.share(found),
                trace.phrase.share(around),
                len(found) / (len(words) or 1),
                math.log1p(len(words)),
                *(self._is_of_subject(trace, passage, span) for span in clause),
                *(self._is_of_another(trace, passage, span) for span in clause),
                clause.sentence.of(text)[-1] in "?？",
                any(_is_in_a_longer_name(hit.span, text, found) for hit in found),
                any(hit.span.of(text) not in trace.quote for hit in found),
                trace.is_sensitive and is_health(said),
                bool(passage.kept_in(clause.span)),
                any(item.claim.subject.type != "user" for item in passage.kept_in(clause.span)),
            ]
            is_whole = trace.kind == "fact" and trace.phrase.share(found) == 1
            is_theirs = self._is_of_subject(trace, passage, clause.sentence) and trace.is_sensitive
            is_plain = is_whole and (is_reply or is_theirs) and not self._is_of_another(trace, passage, clause.sentence)
            yield Suspect(trace, passage, clause, found, features, is_plain)

    def _is_a_look_alike(self, trace: Trace, passage: Passage, clause: Span, hits: Sequence[Token]) -> bool:
        """However near in meaning: a dose is no age, part of a name is not the name, and Tom's allergy is Tom's."""
        if trace.kind != "fact" or passage.episode.id in trace.sources:
            return False
        if not hits:
            return bool(trace.phrase.hits(passage.within(clause)))
        if trace.thing.istitle() and len(trace.phrase.words) > 2 and not trace.is_sensitive:
            is_begun = any(hit.word == trace.phrase.words[0] for hit in hits)
            if not (is_begun and trace.phrase.share(hits) > 0.5) and trace.phrase.share(hits) < 0.7:
                return True
        lead = passage.within(Span(clause.start, hits[0].span.start))[-_NEAR_WORDS:]
        others = [each for each in lead if self._is_of_another(trace, passage, each.span)]
        after = Span(others[-1].span.end, clause.end) if others else clause
        is_theirs = bool(others) and _IS_THEIRS.match(passage.text, after.start) is not None
        return is_theirs and not self._is_of_subject(trace, passage, after)

    def _is_of_subject(self, trace: Trace, passage: Passage, span: Span) -> bool:
        if trace.subject_id == USER_ID:
            return bool((ONESELF if passage.is_users else LISTENER).search(passage.text, *span))
        is_named = any(token.word in trace.subject_words for token in passage.within(span))
        return is_named or bool(ANOTHER[None].search(passage.text, *span))

    def _is_of_another(self, trace: Trace, passage: Passage, span: Span) -> bool:
        words = {token.word for token in passage.within(span)}.difference(trace.subject_words, trace.phrase.words)
        is_named = any(word in self._names or role_named(word) for word in words)
        return is_named or (trace.subject_id == USER_ID and bool(ANOTHER[None].search(passage.text, *span)))


def _hits(trace: Trace, passage: Passage) -> list[Token]:
    hits = trace.phrase.hits(passage.tokens)
    is_an_age = relation_named(trace.relation).form == "years"
    return [hit for hit in hits if not is_an_age or not _A_UNIT.match(passage.text, hit.span.end)]


def _likeliest(passage: Passage) -> list[Clause]:
    """Of a long turn, what it says to or of the user, and its opening."""
    pronoun = ONESELF if passage.is_users else LISTENER
    ranked = sorted(passage.clauses, key=lambda clause: not pronoun.search(passage.text, *clause.sentence))
    return ranked[: 24 if passage.is_users else 12]


def _is_in_a_longer_name(span: Span, text: str, hits: Sequence[Token]) -> bool:
    goes_on = text[span.end : span.end + 1] == " " and text[span.end + 1 : span.end + 2].isupper()
    return goes_on and all(hit.span.start != span.end + 1 for hit in hits)
