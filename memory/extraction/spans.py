"""Places in a text: its sentences and lines, and where a loosely copied quote stands in it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memory.scanning import matches


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


_ABBREVIATIONS = ("mr", "mrs", "ms", "dr", "prof", "st", "mt", "vs", "jr", "sr", "e.g", "i.e", "approx")
_NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS)
_NOT_ABBREVIATED += (
    r"(?!(?-i:(?<=\b[A-Z]\.) (?:[A-Z]\.|(?<=[A-Z]\. [A-Z]\. )[A-Z]|(?<=[A-Z]\.[A-Z]\. )[a-z])))"  # J. R. R. Tolkien
)
_NOT_ABBREVIATED += r"(?!(?<=\d\.) (?:jan|feb|mär|apr|mai|jun|jul|aug|sep|okt|nov|dez))"
_SENTENCE_END = re.compile(rf"""[.!?…]{_NOT_ABBREVIATED}["'”’)]{{0,2}}(?=\s)|[。！？\n]|\?(?=[a-z])""", re.IGNORECASE)
_LINE = re.compile(r"[^\n]+")
_PLAIN = str.maketrans("‘’‚ʼ`´“”„–—‑İ", "''''''\"\"\"---i")


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without the white space at its ends."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return Span(start, start + len(piece.strip()))


def sentences(text: str) -> list[Span]:
    ends = [match.end() for match in matches(_SENTENCE_END, text)]
    spans = (trimmed(text, start, end) for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [span for span in spans if span.start < span.end]


def lines(text: str) -> list[Span]:
    """The lines that are not blank."""
    return [trimmed(text, *match.span()) for match in _LINE.finditer(text) if not match[0].isspace()]


def blanked(text: str, spans: Iterable[Span]) -> str:
    """The text with spaces in place of the spans. Line breaks stay, so that what is left keeps its shape."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], _LINE.sub(lambda line: " " * len(line[0]), text[start:end])]
            done = end
    return "".join(pieces) + text[done:]


def plain(text: str) -> str:
    """Lower case with straight quotes and dashes. Every character keeps its place."""
    return text.translate(_PLAIN).lower()


class Searchable:
    """A text in which a quote is found whatever its case, spacing and style of quotation marks."""

    def __init__(self, text: str) -> None:
        self._text = plain(text)
        self._places = [place for place, character in enumerate(self._text) if not character.isspace()]
        self._packed = "".join(self._text.split())

    def find(self, quote: str) -> Iterator[Span]:
        wanted = "".join(plain(quote).split())
        at = self._packed.find(wanted) if wanted else -1
        while at >= 0:
            span = Span(self._places[at], self._places[at + len(wanted) - 1] + 1)
            if not (self._inside_word(span.start) or self._inside_word(span.end)):
                yield span
            at = self._packed.find(wanted, at + len(wanted))

    def _inside_word(self, place: int) -> bool:
        pair = self._text[max(place - 1, 0) : place + 1]
        return len(pair) == 2 and pair.isascii() and pair.isalpha()
