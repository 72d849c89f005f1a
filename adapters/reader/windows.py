"""How turns are laid before the network: in segments of tokens, each of which sees itself and the few before it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

Numbers = NDArray[np.int64]

REACH = 4
"""How many earlier segments a segment sees."""
LINKS = 2 * REACH + 2
UNSEEN = LINKS - 1
LONGEST_SEGMENT = 80
ASSISTANTS_TAIL = 40

_OPENING, _CLOSING, _UNKNOWN = 0, 2, 3
_STRETCH = 2000
_WORD_END = re.compile(r"(?<=\S)[ \n]")
_SENTENCE_ENDS = tuple(".!?。！？")


class Segment(NamedTuple):
    turn: int
    speaker: int
    ids: list[int]
    """With the two that open and close it."""
    places: list[tuple[int, int]]
    """Each token's characters in its turn, without the space before it."""


class Tokenizer:
    def __init__(self, file: Path) -> None:
        self._pieces = SentencePieceProcessor(model_file=str(file))

    def segments(self, text: str, turn: int, speaker: int) -> list[Segment]:
        """A long turn is cut where a sentence ends, or else where a word does."""
        tokens = [token for start, end in _stretches(text) for token in self._tokens(text[start:end], start)]
        found = []
        first = 0
        while first < len(tokens):
            stop = first + LONGEST_SEGMENT
            if stop < len(tokens):
                cuts = range(stop, first + LONGEST_SEGMENT // 4, -1)
                stop = max(cuts, key=lambda at: _break_between(text, tokens[at - 1][1], tokens[at][1]))
            found.append(_segment(tokens[first:stop], turn, speaker))
            first = stop
        return found

    def tail(self, text: str, turn: int, speaker: int, most: int = ASSISTANTS_TAIL) -> Segment:
        start = max(len(text) - 8 * most, 0)
        return _segment(self._tokens(text[start:], start)[-most:], turn, speaker)

    def _tokens(self, text: str, start: int) -> list[tuple[int, tuple[int, int]]]:
        """`start` is where the text stands in its turn."""
        encoded = self._pieces.encode(text, return_type="offset_mapping")
        # The model's table has one more special token at its head than the file of pieces.
        return [
            (
                piece + 1 if piece else _UNKNOWN,
                (start + end - len(text[begin:end].lstrip()), start + end),
            )
            for piece, (begin, end) in zip(encoded["ids"], encoded["offsets"], strict=True)
        ]


@cache
def tokenizer_in(file: Path) -> Tokenizer:
    """One for a process, since it takes 50 MB."""
    return Tokenizer(file)


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """Tokenizing holds the interpreter's lock. No token crosses a space, so cutting after a word changes none."""
    start = 0
    while len(text) - start > 2 * _STRETCH:
        gap = _WORD_END.search(text, start + _STRETCH, start + 2 * _STRETCH)
        end = gap.start() if gap else start + 2 * _STRETCH
        yield start, end
        start = end
    yield start, len(text)


def _break_between(text: str, before: tuple[int, int], after: tuple[int, int]) -> int:
    gap = text[before[1] : after[0]]
    ends = text[before[1] - 1 : before[1]] in _SENTENCE_ENDS and (bool(gap) or not text[before[1] - 1].isascii())
    return 2 if ends or "\n" in gap else int(bool(gap))


def _segment(tokens: Sequence[tuple[int, tuple[int, int]]], turn: int, speaker: int) -> Segment:
    ids, places = [token for token, _ in tokens], [place for _, place in tokens]
    return Segment(turn, speaker, [_OPENING, *ids, _CLOSING], [(0, 0), *places, (0, 0)])


def laid_out(segments: Sequence[Segment]) -> tuple[Numbers, Numbers, Numbers]:
    """The tokens, their positions, and for each pair of them how far back the second's segment is, and whose."""
    sizes = [len(segment.ids) for segment in segments]
    ids = np.array([token for segment in segments for token in segment.ids], np.int64)
    positions = np.concatenate([np.arange(size, dtype=np.int64) for size in sizes])
    order, speakers = np.arange(len(segments)), np.array([segment.speaker for segment in segments])
    back = order[:, None] - order[None, :]
    links = np.where(back == 0, 0, back + REACH * (speakers[:, None] != speakers[None, :]))
    links[(back < 0) | (back > REACH)] = UNSEEN
    return ids, positions, links.repeat(sizes, 0).repeat(sizes, 1).astype(np.int64)
