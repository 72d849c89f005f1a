"""Histories of any length and distinct questions, made from a data set's conversations."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import chain, count, cycle, islice, product

from experience_memory.wire.interactions import Interaction
from sim.bench.recall import Conversation, Question

_SCORED = 2
_SYLLABLES = (
    ("Al", "Bel", "Cor", "Dar", "El", "Fen", "Gal", "Han", "Jor", "Kel", "Lor", "Mar", "Ner", "Ros", "Sel", "Tam"),
    "aeio",
    ("na", "ra", "la", "n", "s", "th", "nda", "tte"),
)
"""Made-up given names, for the laps' people."""
_LAP = timedelta(days=10)


def made_up_names() -> Iterator[str]:
    return cycle(map("".join, product(*_SYLLABLES)))


class Workload:
    """A history holds the first two conversations once, so that their questions can be scored, and the others again
    and again as chats with an assistant. Each lap has other people, so facts grow in step with turns."""

    def __init__(self, conversations: Sequence[Conversation]) -> None:
        self._scored, self._filler = conversations[:_SCORED], conversations[_SCORED:] or conversations
        questions = dict.fromkeys(question.text for each in conversations for question in each.questions)
        self._questions = (f"{text}{'?' * lap}" for lap in count() for text in questions)

    def questions(self, many: int) -> list[str]:
        """None of which was asked before."""
        return list(islice(self._questions, many))

    def scored_questions(self) -> list[Question]:
        """Their evidence is named by the turns' idempotency keys."""
        return [
            question._replace(evidence=frozenset(f"{number}-{key}" for key in question.evidence))
            for number, conversation in enumerate(self._scored)
            for question in conversation.questions
        ]

    def history(self, turns: int) -> list[Interaction]:
        """Oldest first."""
        scored = (_renumbered(each, number) for number, each in enumerate(self._scored))
        chosen = islice(chain(*scored, self.chat()), turns)
        return sorted(chosen, key=lambda turn: (turn.timestamp, turn.session_id))

    def chat(self) -> Iterator[Interaction]:
        """Endless. In the first lap it is the user who speaks."""
        taken = {turn.speaker for each in self._scored for turn in each.turns.values()}
        names = (name for name in made_up_names() if name not in taken)
        for number, conversation in enumerate(cycle(self._filler)):
            lap, turns = number // len(self._filler), list(_renumbered(conversation, _SCORED + number))
            first, name = turns[0].speaker or "", next(names)
            for turn in turns:
                is_first = turn.speaker == first
                yield turn.model_copy(
                    update={
                        "text": re.sub(rf"\b{re.escape(first)}\b", name, turn.text),
                        "role": "user" if is_first else "assistant",
                        "speaker": name if is_first and lap else None,
                        "timestamp": turn.timestamp and turn.timestamp - lap * _LAP,
                    }
                )


def _renumbered(conversation: Conversation, number: int) -> Iterator[Interaction]:
    for key, turn in conversation.turns.items():
        yield turn.model_copy(
            update={"idempotency_key": f"{number}-{key}", "session_id": f"{number}-{turn.session_id}"}
        )
