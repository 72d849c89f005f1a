"""What a turn asks about reminders, as the writer leaves it for the proactive engine."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from itertools import islice

import msgspec

from memory.episodes import Episode
from memory.ports.extractor import REMINDING, Mark
from memory.records import Record
from memory.values import Value

ASKED = "reminder.asked"

_LONGEST = 300
_MOST = 50


class Ask(Value, frozen=True, kw_only=True):
    id: str
    kind: str
    about: str
    """The words that say of what; empty if there are none."""
    when: str
    """The request without those."""
    whole: str
    turn_id: str
    seq: int
    said_at: datetime
    imported: bool


def asks_in(turn: Episode, marks: Sequence[Mark]) -> list[Ask]:
    """A topic or a time belongs to the request that is nearest. Of very many requests, the first count."""
    asks, found = [mark for mark in marks if mark.kind in REMINDING][: _MOST + 1], []
    reach = asks[-1].end if len(asks) > _MOST else len(turn.text)
    parts_of: defaultdict[Mark, list[Mark]] = defaultdict(list)
    for mark in (each for each in marks if asks and each.kind in ("topic", "due") and each.start <= reach):
        parts_of[min(asks, key=partial(_distance, mark))].append(mark)
    for number, ask in enumerate(asks[:_MOST]):
        parts = parts_of[ask]
        topics = [mark for mark in parts if mark.kind == "topic"]
        timing = [ask, *(mark for mark in parts if mark.kind == "due")]
        start, end = min(mark.start for mark in timing), max(mark.end for mark in timing)
        of_topics = {at for each in topics for at in range(each.start, each.end)}
        kept = islice((at for at in range(start, end) if at not in of_topics), _LONGEST)
        topic = max((turn.text[mark.start : mark.end] for mark in topics), key=len, default="")
        found.append(
            Ask(
                id=f"{turn.id}-{number}",
                kind=ask.kind,
                about=topic[:_LONGEST],
                when="".join(turn.text[at] for at in kept),
                whole=turn.text[start:end][:_LONGEST],
                turn_id=turn.id,
                seq=turn.seq,
                said_at=turn.timestamp,
                imported=turn.imported,
            )
        )
    return found


def records_of(turn: Episode, marks: Sequence[Mark], now: datetime) -> list[Record]:
    return [
        Record(kind=ASKED, key=ask.id, body=msgspec.json.encode(ask), about=(turn.id,), due_at=now)
        for ask in asks_in(turn, marks)
    ]


def _distance(one: Mark, other: Mark) -> int:
    return max(one.start - other.end, other.start - one.end, 0)
