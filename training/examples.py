"""From labelled conversations to what the network should say of each token."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from random import Random

import numpy as np

from adapters.reader.outputs import BEGINS, CHOICES, CONTINUES, FLAGS, LABELS, MARKS, OF_WORDS, POINTERS, SPANS
from adapters.reader.windows import UNSEEN, Segment, Tokenizer, laid_out
from memory.extraction.spans import sentences
from memory.facts.relations import relation_named
from sim.labels import Conversation, Fact, Person, Turn, Words

ROW = 160
"""The most tokens in a window."""

_MOST_SEGMENTS = 3
_CARRIED = 50
_CUTS = 0.06
"""How often a turn is shown with nothing before it, to teach that "she" may be out of sight."""
_CHOICES = list(CHOICES)
_BORDERLINE = 0.15
"""What marking a borderline fact's words counts for, against a plain one's."""


class Example:
    """A window of segments. The first `unscored` are only there to be seen by the others."""

    def __init__(self, conversation: Conversation, segments: Sequence[Segment], unscored: int) -> None:
        self.ids, self.positions, self.links = laid_out(segments)
        size = len(self.ids)
        self.choices = np.zeros((size, len(CHOICES)), np.int64)
        self.choice_weights = np.zeros((size, len(CHOICES)), np.float32)
        self.flags = np.zeros((size, len(FLAGS)), np.float32)
        self.flag_weights = np.zeros((size, 1), np.float32)
        self.marks = np.zeros((size, len(MARKS)), np.float32)
        self.mark_weights = np.zeros((size, len(MARKS)), np.float32)
        self.pointers: list[tuple[int, int, list[int], float]] = []
        """Which pointer, from which token, the tokens that it may lead to, and its weight."""
        self._conversation = conversation
        self._tokens = [(segment.turn, *place) for segment in segments for place in segment.places]
        starts = [0, *accumulate(len(segment.ids) for segment in segments)]
        self._first_scored = starts[unscored]
        for segment, start in list(zip(segments, starts, strict=False))[unscored:]:
            turn, inner = conversation.turns[segment.turn], slice(start + 1, start + len(segment.ids) - 1)
            if conversation.kind in OF_WORDS:
                self.mark_weights[inner, MARKS.index(conversation.kind)] = 1
            elif turn.role == "user":
                self.choice_weights[inner, : len(SPANS)] = 1
                self.mark_weights[inner] = len(segment.ids) ** -0.5
                self.mark_weights[inner, MARKS.index("topic") : MARKS.index("due") + 1] = 1
                self.mark_weights[inner, MARKS.index("named")] = 0
                self.mark_weights[inner, MARKS.index("credential")] *= all(m.kind != "secret" for m in turn.marks)
        for number in dict.fromkeys(segment.turn for segment in segments[unscored:]):
            self._label(number, conversation.turns[number])

    def _label(self, number: int, turn: Turn) -> None:
        # Where two claim the same words, the later stands: so plain facts and short spans come last.
        for fact in sorted(
            turn.facts, key=lambda each: ("ok" not in each.flags, -len(self._at(each.cue or each.object)))
        ):
            self._fact(number, turn, fact)
        for person in turn.people:
            self._person(number, person)
        for mark in turn.marks:
            self.marks[self._at(mark.words), MARKS.index(mark.kind)] = 1

    def _fact(self, number: int, turn: Turn, fact: Fact) -> None:
        tokens = self._scored(fact.cue or fact.object)
        if not tokens:
            return
        self._tag("object", tokens, _BORDERLINE if "ok" in fact.flags else 1)
        reference = "here" if fact.cue is None else "earlier" if fact.object else "any"
        self._choose(tokens, relation=fact.relation, reference=reference)
        self._choose(tokens, stance=_among("stance", fact.flags), hedge=_among("hedge", fact.flags))
        self.flags[tokens] = [flag in fact.flags for flag in FLAGS]
        self.flag_weights[tokens] = 1 / len(tokens)
        self.pointers = [each for each in self.pointers if each[1] not in tokens]
        self._point("subject", tokens, fact.subject and self._mentions(fact.subject))
        self._point("when", tokens, fact.when and self._at(fact.when))
        self._tag("time", self._scored(fact.when))
        if LABELS[fact.relation].verb:
            self._point("verb", tokens, fact.verb and self._at(fact.verb))
            self._tag("verb", self._scored(fact.verb))
        if reference == "earlier":
            self._point("first", tokens, self._at(fact.object)[:1])
            self._point("last", tokens, self._at(fact.object)[-1:])
        if fact.subject and not self._is_role_word(fact.subject):
            self._tag("name", self._scored(fact.subject))
        if relation_named(fact.relation).health or "health" in fact.flags:
            start = self._tokens[tokens[0]][1]
            sentence = next((span for span in sentences(turn.text) if start < span.end), None)
            if sentence and not any(mark.kind == "health" for mark in turn.marks):
                self.marks[self._at(Words(number, *sentence)), MARKS.index("health")] = 1

    def _person(self, number: int, person: Person) -> None:
        anchor = next((at for at in (person.word, person.name, person.cue) if at and at.turn == number), None)
        if not (tokens := self._scored(anchor)):
            return
        self._tag("person", tokens, _BORDERLINE if "ok" in person.flags else 1)
        self._tag("name", self._scored(person.name))
        self._tag("time", self._scored(person.when))
        self._choose(tokens, role=person.role, standing=_among("standing", person.flags))
        self.flags[tokens, FLAGS.index("instead")] = "instead" in person.flags
        self.flag_weights[tokens] = 1 / len(tokens)
        self._point("name", tokens, person.name and self._at(person.name))
        self._point("owner", tokens, person.owner and self._mentions(person.owner))

    def _people(self) -> Iterator[Person]:
        return (person for turn in self._conversation.turns for person in turn.people)

    def _is_role_word(self, at: Words) -> bool:
        words = self._conversation.words
        return any(words(person.word).lower() == words(at).lower() for person in self._people())

    def _mentions(self, at: Words) -> list[int]:
        """Any word for the same person will do."""
        words, speakers = self._conversation.words, [turn.speaker for turn in self._conversation.turns]
        same = [
            each
            for person in self._people()
            if words(at).lower() in (words(person.word).lower(), words(person.name).lower())
            for each in (person.word, person.name)
            if each and speakers[each.turn] == speakers[at.turn] and (each.turn == at.turn or person.name)
        ]
        return sorted({token for each in (at, *same) for token in self._at(each)})

    def _at(self, words: Words | None) -> list[int]:
        if words is None:
            return []
        return [
            token
            for token, (turn, start, end) in enumerate(self._tokens)
            if turn == words.turn and start < words.end and words.start < end and start < end
        ]

    def _scored(self, words: Words | None) -> list[int]:
        return [token for token in self._at(words) if token >= self._first_scored]

    def _tag(self, kind: str, tokens: list[int], weight: float = 1) -> None:
        if tokens:
            column, span = _CHOICES.index(kind), slice(tokens[0], tokens[-1] + 1)
            self.choices[span, column] = CONTINUES
            self.choices[tokens[0], column] = BEGINS
            self.choice_weights[span, column] = weight * self.mark_weights[span].any(1)

    def _choose(self, tokens: list[int], **chosen: str) -> None:
        for name, choice in chosen.items():
            self.choices[tokens, _CHOICES.index(name)] = CHOICES[name].index(choice)
            self.choice_weights[tokens, _CHOICES.index(name)] = 1 / len(tokens)

    def _point(self, pointer: str, tokens: list[int], targets: list[int] | None) -> None:
        for token in tokens:
            own = np.flatnonzero(self.links[token] == 0).tolist()
            seen = [
                target for target in (own[:1] if targets is None else targets) if self.links[token, target] != UNSEEN
            ]
            self.pointers.append((POINTERS.index(pointer), token, seen or own[-1:], 1 / len(tokens)))


def _among(name: str, flags: Sequence[str]) -> str:
    return next((choice for choice in reversed(CHOICES[name]) if choice in flags), CHOICES[name][0])


def examples_of(conversation: Conversation, tokenizer: Tokenizer, chance: Random) -> Iterator[Example]:
    segments: list[Segment] = []
    for number, turn in enumerate(conversation.turns):
        if turn.role == "user" or conversation.kind in OF_WORDS:
            segments += tokenizer.segments(turn.text, number, turn.speaker)[:_MOST_SEGMENTS]
        elif conversation.kind != "longmemeval":  # Its turns do not follow one another.
            segments.append(tokenizer.tail(turn.text, number, 1))
    window: list[Segment] = []
    unscored = 0
    for segment in segments:
        is_cut = bool(window) and window[-1].turn != segment.turn and chance.random() < _CUTS
        if is_cut or sum(len(each.ids) for each in (*window, segment)) > ROW:
            yield Example(conversation, window, unscored)
            window = [] if is_cut or len(window[-1].ids) > _CARRIED else window[-1:]
            unscored = len(window)
        window.append(segment)
    if window:
        yield Example(conversation, window, unscored)
