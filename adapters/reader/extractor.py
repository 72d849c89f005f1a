"""The local extractor: a turn is read a segment at a time, each after the end of what came before it."""

import asyncio
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from adapters.reader.calibration import Calibration
from adapters.reader.candidates import Candidate, Candidates
from adapters.reader.decoding import Window
from adapters.reader.known import introduced, with_capitals
from adapters.reader.marks import Marks
from adapters.reader.people import People
from adapters.reader.published import PIECES, TRAINED
from adapters.reader.scores import network_in
from adapters.reader.windows import REACH, Segment, tokenizer_in
from memory.episodes import Episode
from memory.extraction.findings import LOCAL_READER
from memory.extraction.notes import as_said
from memory.extraction.own_words import own_words, own_words_in
from memory.extraction.spans import Span, sentences
from memory.facts.claims import Claim, Mention
from memory.facts.relations import relation_named
from memory.facts.timeline import AFFIRMING
from memory.language import is_english
from memory.ports.extractor import Mark, Reading, Turn

_CONTEXT = 72
"""The most tokens of what came before. Each costs as much as one of the turn's own."""
_CONTEXT_CHARACTERS = 2000
_SHORT, _SHORT_CONTEXT = 300, 6000
"""In characters. About one segment."""
_AS_SURE = 0.1
_STILL_IN_MIND = timedelta(days=7)


class _Part(NamedTuple):
    """What one segment says."""

    candidates: Sequence[Candidate]
    marks: Sequence[Mark] = ()
    roles: Sequence[Mark] = ()


class LocalReader:
    name = LOCAL_READER

    def __init__(self, published: Path, trained: Path = TRAINED) -> None:
        self._tokenizer = tokenizer_in(published / PIECES)
        self._network = network_in(published, trained)
        self._calibration = msgspec.json.decode((trained / "calibration.json").read_bytes(), type=Calibration)
        self._short, self._long = asyncio.Lock(), asyncio.Lock()

    async def read(self, turn: Turn) -> Reading:
        """Long turns take turns a segment at a time, and give way to short ones, which never wait for a segment."""
        if len(turn.episode.text) <= _SHORT and sum(len(each.text) for each in _own_earlier(turn)) <= _SHORT_CONTEXT:
            async with self._short:
                return await asyncio.to_thread(self.reading, turn)
        parts = []
        for step in await asyncio.to_thread(self._steps, turn):
            async with self._long:
                async with self._short:
                    pass
                parts.append(await asyncio.to_thread(step))
        return await asyncio.to_thread(self._reading, parts)

    def reading(self, turn: Turn) -> Reading:
        return self._reading([step() for step in self._steps(turn)])

    def candidates(self, turn: Turn) -> list[Candidate]:
        return [each for step in self._steps(turn) for each in step().candidates]

    def _reading(self, parts: Sequence[_Part]) -> Reading:
        weighed = ((each, self._calibration.probability(each)) for part in parts for each in part.candidates)
        kept = ((each.claim, share) for each, share in weighed if share >= self._calibration.least_for(each))
        claims = [replace(claim, certainty=round(share, 2)) for claim, share in kept]
        return Reading(
            tuple(_without_weaker_rivals(claims)),
            marks=tuple(mark for part in parts for mark in part.marks),
            roles=tuple(dict.fromkeys(mark for part in parts for mark in part.roles)),
        )

    def _steps(self, turn: Turn) -> list[Callable[[], _Part]]:
        """Each reads one segment."""
        episode = turn.episode
        if episode.is_note:
            said = replace(episode, text=as_said(episode.text), is_note=False)
            return [partial(_of_note, step, episode.text) for step in self._steps(replace(turn, episode=said))]
        own = own_words_in(turn)
        texts, before = self._context(turn)
        # The graph's roles say what people are to the user, not to another speaker.
        known = (
            [Mention(name=each.name, type=each.type) for each in turn.known if each.name]
            if episode.speaker
            else turn.known
        )
        own = with_capitals(known, own)
        spans, english, earlier = sentences(own), is_english(own), " ".join(texts)
        segments = [*before, *self._tokenizer.segments(own, len(texts), 0)]

        def part(at: int) -> _Part:
            segment, seen = segments[at], _within_budget(segments[max(at - REACH, 0) : at])
            if introduction := introduced(known, own[segment.places[1][0] : segment.places[-2][1]]):
                seen = [self._tokenizer.tail(introduction, len(texts) + 1, 0), *seen[1 - REACH :]]
            window = Window(self._network.predict([*seen, segment]), [*texts, own, introduction])
            near = _touching(spans, segment)
            people = People(window, known, earlier)
            candidates = list(Candidates(window, people, episode.text, near, english=english))
            named = ((each.mention.role, each.marked.words) for each in people.all)
            roles = [Mark(role, words.start, words.end) for role, words in named if words.turn == len(texts)]
            return _Part(candidates, list(Marks(window.scores).all(own, near)), roles)

        return [partial(part, at) for at in range(len(before), len(segments))]

    def _context(self, turn: Turn) -> tuple[list[str], list[Segment]]:
        texts, segments = [], []
        for number, each in enumerate(turn.earlier):
            is_own = (each.role, each.speaker) == ("user", turn.episode.speaker)
            text = each.text[-_CONTEXT_CHARACTERS:]
            texts.append(own_words(text) if is_own else text)
            is_recent = turn.episode.timestamp - each.timestamp < _STILL_IN_MIND
            if number >= len(turn.earlier) - REACH and is_recent and texts[-1].strip():
                tail = self._tokenizer.tail
                segments.append(tail(texts[-1], number, 0, _CONTEXT - 2) if is_own else tail(text, number, 1))
        return texts, segments


def _own_earlier(turn: Turn) -> Iterator[Episode]:
    """They are searched whole, for a role play that may still go on."""
    return (each for each in turn.earlier if each.role == "user")


def _of_note(step: Callable[[], _Part], note: str) -> _Part:
    return _Part([each._replace(claim=replace(each.claim, quote=note)) for each in step().candidates])


def _without_weaker_rivals(claims: Sequence[Claim]) -> Iterator[Claim]:
    """Of two homes or ages in one sentence, the surer is kept. The later would otherwise retire the earlier."""
    for _, group in groupby(claims, key=lambda claim: claim.quote):
        said = list(group)
        surest: dict[tuple[Mention, str], float] = {}
        for claim in filter(_is_single, said):
            surest[claim.subject, claim.relation] = max(surest.get((claim.subject, claim.relation), 0), claim.certainty)
        for claim in said:
            if not _is_single(claim) or surest[claim.subject, claim.relation] <= claim.certainty + _AS_SURE:
                yield claim


def _is_single(claim: Claim) -> bool:
    return relation_named(claim.relation).cardinality == "one" and claim.stance in AFFIRMING


def _within_budget(before: Sequence[Segment]) -> list[Segment]:
    chosen: list[Segment] = []
    room = _CONTEXT
    for segment in reversed(before[-REACH:]):
        room -= len(segment.ids)
        if room < 0 and chosen:
            break
        chosen.insert(0, segment)
    return chosen


def _touching(spans: Sequence[Span], segment: Segment) -> Sequence[Span]:
    """A sentence that runs on beyond the segment is cut to it, so that no quote is longer than what was read."""
    start, end = segment.places[1][0], segment.places[-2][1]
    first, stop = bisect_right(spans, start, key=lambda s: s.end), bisect_left(spans, end, key=lambda s: s.start)
    return [Span(max(span.start, start), min(span.end, end)) for span in spans[first:stop]]
