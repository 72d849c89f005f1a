"""Multiplies labelled turns: other names and places, and the case and punctuation of hasty typing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from typing import TypeVar

from msgspec.structs import asdict, replace

from adapters.reader.outputs import LABELS
from sim.labels import Conversation, Label, Words

L = TypeVar("L", bound=Label)
Edit = tuple[int, int, str]

_SWAPPED: dict[str, str] = {name: label.names for name, label in LABELS.items() if label.names}
_SCRIPTS = {"ru": "ru", "zh": "zh", "ja": "ja"}
_DROPPED = re.compile(r"(?<=[^\W\d])[.,!]+(?=\s|$)|(?<=\w)['’](?=(?:m|t|ve|re)\b)")
_SWAPS, _LOWERS, _DROPS = 0.35, 0.25, 0.2


class Variation:
    def __init__(self, conversations: Iterable[Conversation], chance: Random) -> None:
        self._chance = chance
        pools = defaultdict(set)
        for conversation in conversations:
            for pool, words in _proper_names(conversation):
                pools[pool].add(words)
        self._pools = {pool: sorted(words) for pool, words in pools.items()}

    def of(self, conversation: Conversation) -> Conversation:
        chance = self._chance
        names = sorted(set(_proper_names(conversation)))
        swaps = {words: chance.choice(self._pools[pool]) for pool, words in names if chance.random() < _SWAPS}
        if swaps:
            named = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(map(re.escape, swaps))})(?![a-z])")
            edits = [
                [(*each.span(), swaps[each[0]]) for each in named.finditer(turn.text)] for turn in conversation.turns
            ]
            conversation = _edited(conversation, edits)
        if chance.random() < _DROPS:
            edits = [[(*each.span(), "") for each in _DROPPED.finditer(turn.text)] for turn in conversation.turns]
            conversation = _edited(conversation, edits)
        if chance.random() < _LOWERS:
            turns = (replace(turn, text=turn.text.replace("İ", "I").lower()) for turn in conversation.turns)
            conversation = replace(conversation, turns=tuple(turns))
        return conversation


def _proper_names(conversation: Conversation) -> Iterator[tuple[tuple[str, str], str]]:
    script = _SCRIPTS.get(conversation.language, "latin")
    for turn in conversation.turns:
        found = [("name", person.name) for person in turn.people]
        found += [
            (_SWAPPED[f.relation], f.object) for f in turn.facts if f.relation in _SWAPPED and "region" not in f.flags
        ]
        for kind, at in found:
            words = conversation.words(at)
            if words[:1].isupper() or (words and script in ("zh", "ja") and kind == "name"):
                yield (script, kind), words


def _edited(conversation: Conversation, edits: list[list[Edit]]) -> Conversation:
    def moved(turn: int, place: int) -> int:
        return place + sum(len(new) - (end - start) for start, end, new in edits[turn] if end <= place)

    def follow(label: L) -> L:
        spans = {name: value for name, value in asdict(label).items() if isinstance(value, Words)}
        changes = {name: Words(at.turn, moved(at.turn, at.start), moved(at.turn, at.end)) for name, at in spans.items()}
        return replace(label, **changes)

    turns = []
    for turn, its_edits in zip(conversation.turns, edits, strict=True):
        text = turn.text
        for start, end, new in reversed(its_edits):
            text = text[:start] + new + text[end:]
        facts, people, marks = (
            tuple(map(follow, turn.facts)),
            tuple(map(follow, turn.people)),
            tuple(map(follow, turn.marks)),
        )
        turns.append(replace(turn, text=text, facts=facts, people=people, marks=marks))
    return replace(conversation, turns=tuple(turns))
