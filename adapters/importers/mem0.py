"""mem0's memories: notes about the user in the third person, which are stored as they are."""

from collections.abc import Iterator, Sequence

from adapters.importers.json_values import Found
from adapters.importers.rows import Hints, Row, row
from memory.errors import InvalidError
from memory.values import digest

_OWNERS_NAMED = 5


def read(memories: Sequence[Found], hints: Hints) -> Iterator[Row]:
    owners = sorted({str(found.value["user_id"]) for found in memories if found.value.get("user_id")})
    if len(owners) > 1 and hints.me not in owners:
        named = ", ".join(owners[:_OWNERS_NAMED])
        raise InvalidError(f"it holds the memories of several users ({named}); choose one with --me")
    for place, memory, _ in memories:
        if len(owners) < 2 or str(memory.get("user_id")) == hints.me:
            # Each note is a session of its own, so that a pronoun in one is never read from another.
            key = digest(ascii(memory.get("id")), ascii(memory["memory"]))
            when = memory.get("updated_at") or memory.get("created_at")
            turn = {"session_id": f"mem0-{key}", "turn_number": 0, "timestamp": when, "is_note": True}
            yield row(place, text=memory["memory"], **turn)
