"""What the index holds of an episode or a fact: the text to embed, and its packed keywords."""

import struct
from collections import Counter
from collections.abc import Iterable, Iterator
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from memory.episodes import Episode
from memory.facts.graph import USER_ID, Edge
from memory.facts.relations import RULES, relation_named
from memory.facts.roles import ROLES
from memory.recall.traits import Trait, traits_of
from memory.recall.words import keywords_of, words_of

INDEX_RECIPE = "6"
"""Changes whenever `passage_of` or `terms_of` would give something else, so that stored entries are made again."""

HEADER_WORDS = 3
"""Packed terms are 32-bit words: a fingerprint, the length, traits, then each keyword's hash and count."""
COUNT_BITS = 4
MAX_COUNT = (1 << COUNT_BITS) - 1

_WORD = struct.Struct("<I")
_HEAD, _TAIL = 550, 250
_BLOCK_START, _BLOCK_END = "<experience_context", "</experience_context>"


def passage_of(item: Episode | Edge) -> str:
    if isinstance(item, Edge) and item.relation in RULES:
        return clipped(item.object)
    if isinstance(item, Edge):
        return clipped(item.predicate if item.subject_id == USER_ID else item.statement)
    text = clipped(own_words(item.text))
    heading = item.speaker or (item.document and (item.conversation_topic or item.document))
    return f"{heading}: {text}" if heading else text


def terms_of(item: Episode | Edge) -> bytes:
    keywords, traits = (
        (keywords_of_fact(item), _traits_of_fact(item)) if isinstance(item, Edge) else _read_episode(item)
    )
    counts = Counter(map(term_of, keywords))
    terms = np.array([term << COUNT_BITS | min(count, MAX_COUNT) for term, count in counts.items()], "<u4")
    terms.sort()
    return fingerprint_of(item) + struct.pack("<2I", len(keywords), traits) + terms.tobytes()


def term_of(keyword: str) -> int:
    return crc32(keyword.encode()) >> COUNT_BITS


def keyword_hashes(terms: bytes) -> NDArray[np.uint32]:
    """The `term_of` each keyword among an item's packed terms."""
    words = np.frombuffer(terms, "<u4", len(terms) // _WORD.size)
    hashes: NDArray[np.uint32] = words[HEADER_WORDS:] >> COUNT_BITS
    return hashes


def fingerprint_of(item: Episode | Edge) -> bytes:
    """What an item's terms begin with. It tells an entry made for an earlier text from a current one."""
    return next(fingerprints([item.statement if isinstance(item, Edge) else item.text]))


def fingerprints(texts: Iterable[str]) -> Iterator[bytes]:
    return map(_WORD.pack, map(crc32, map(str.encode, texts)))


def clipped(text: str) -> str:
    """As much as is worth embedding. A long request usually says what it wants at its start or its end."""
    return text if len(text) <= _HEAD + _TAIL else f"{text[:_HEAD]} {text[-_TAIL:]}"


def own_words(text: str) -> str:
    """A turn without the context blocks echoed in it, which would bring back facts that have since been retired."""
    first, *echoes = text.split(_BLOCK_START)
    rest = (echo.partition(_BLOCK_END)[2] if _BLOCK_END in echo else echo for echo in echoes)
    return " ".join([first, *rest]).strip() or "…"


def _read_episode(episode: Episode) -> tuple[list[str], Trait]:
    text = own_words(episode.text)
    heading = "" if episode.document is None else f"{episode.document} {episode.conversation_topic or ''} "
    return keywords_of(words_of(heading + text)), traits_of(text)


def _kin_asked_as(name: str) -> str:
    role = ROLES[name]
    family = "family" if role.family in ("partner", "parent", "child", "sibling", "grandparent") else ""
    is_together = role.family == "partner" and name != "ex_partner"
    tie = "married spouse partner" if name in ("wife", "husband", "spouse") else "dating seeing partner relationship"
    return " ".join([*role.synonyms, family, tie if is_together else ""])


def keywords_of_fact(edge: Edge) -> list[str]:
    """With those that a question would use for it."""
    role = relation_named(edge.relation).role
    stated = keywords_of(word for word in words_of(edge.statement) if word not in ("user", "user's"))
    asked_as = _kin_asked_as(role) if role else relation_named(edge.relation).asked_as
    return list(dict.fromkeys(stated + keywords_of(words_of(asked_as))))


def is_constraint(edge: Edge) -> bool:
    return edge.subject_id == USER_ID and (relation_named(edge.relation).health or edge.is_diet)


def _traits_of_fact(edge: Edge) -> Trait:
    return Trait(Trait.PERSONAL * (edge.subject_id == USER_ID) | Trait.CONSTRAINT * is_constraint(edge))
