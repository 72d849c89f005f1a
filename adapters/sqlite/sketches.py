"""What a search reads in place of the entries: the signs of their vectors and their keywords, many to a slot.

That is a twentieth of their size, and needs no step in Python for each entry.
"""

import struct
from collections.abc import Collection, Iterable, Sequence
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adapters.sqlite import slots
from memory.ports.vectors import Vectors, Wanted
from memory.recall.columns import best
from memory.recall.passages import keyword_hashes
from memory.recall.vectors import signs_of

STATEMENTS = (
    "CREATE TABLE sketches (id INTEGER PRIMARY KEY, owner TEXT, room INTEGER, slot INTEGER) STRICT",
    "CREATE INDEX sketches_by_room ON sketches (owner, room)",
    slots.freed_with("sketches"),
)

_PLACE_BITS = 8
_MOST_ENTRIES = 1 << _PLACE_BITS
_PLACE = np.uint32(_MOST_ENTRIES - 1)
_FULL_BYTES = 32_000
_SHAPE = struct.Struct("<2I")
_SPARE = 6
"""Signs rank roughly, so this many times as many entries as are wanted go on to be compared exactly."""


class Sketch(NamedTuple):
    entries: NDArray[np.int64]
    """Their slots."""
    signs: NDArray[np.uint64]
    postings: NDArray[np.uint32]
    """Part of a keyword's hash, and then the place of an entry that has it."""

    @classmethod
    def of(cls, entries: Sequence[int], terms: Sequence[bytes], vectors: Vectors) -> "Sketch":
        postings = [keyword_hashes(each) << _PLACE_BITS | place for place, each in enumerate(terms)]
        return cls(np.array(entries, np.int64), signs_of(vectors), np.concatenate(postings))

    @classmethod
    def read(cls, body: memoryview) -> "Sketch":
        count, width = _SHAPE.unpack_from(body)
        entries = np.frombuffer(body, "<i8", count, _SHAPE.size)
        signs = np.frombuffer(body, "<u8", count * width, _SHAPE.size + entries.nbytes).reshape(count, width)
        return cls(entries, signs, np.frombuffer(body, "<u4", offset=_SHAPE.size + entries.nbytes + signs.nbytes))

    def packed(self) -> bytes:
        parts = (self.entries.astype("<i8"), self.signs.astype("<u8"), self.postings.astype("<u4"))
        return _SHAPE.pack(*self.signs.shape) + b"".join(part.tobytes() for part in parts)

    def followed_by(self, other: "Sketch") -> "Sketch":
        moved = other._replace(postings=other.postings + len(self.entries))
        return Sketch(*map(np.concatenate, zip(self, moved, strict=True)))

    def without(self, entries: Collection[int]) -> "Sketch":
        kept = ~np.isin(self.entries, list(entries))
        postings = self.postings[kept[self.postings & _PLACE]]
        places = (kept.cumsum() - 1).astype(np.uint32)
        return Sketch(self.entries[kept], self.signs[kept], postings & ~_PLACE | places[postings & _PLACE])


def add(db: Connection, owner: str, entries: Sequence[int], terms: Sequence[bytes], vectors: Vectors) -> list[int]:
    """Returns the id of the sketch that each entry went to."""
    ids: list[int] = []
    while len(ids) < len(entries):
        query = "SELECT id, room FROM sketches WHERE owner = ? AND room > 0 ORDER BY room DESC LIMIT 1"
        id_, room = db.execute(query, (owner,)).fetchone() or (None, _MOST_ENTRIES)
        part = slice(len(ids), len(ids) + room)
        new = Sketch.of(entries[part], terms[part], vectors[part])
        ids += [_put(db, owner, id_, new if id_ is None else _take(db, id_).followed_by(new))] * len(new.entries)
    return ids


def remove(db: Connection, owner: str, id_: int, entries: Collection[int]) -> None:
    if len((rest := _take(db, id_).without(entries)).entries):
        _put(db, owner, id_, rest)


def candidates(db: Connection, owner: str, wanted: Iterable[Wanted]) -> list[list[int]]:
    """For each, the slots of the entries that are worth comparing exactly."""
    sketches = list(map(Sketch.read, slots.select(db, "SELECT slot FROM sketches WHERE owner = ?", owner)))
    if not sketches:
        return [[] for _ in wanted]
    entries, signs, postings = map(np.concatenate, zip(*sketches, strict=True))
    first_entries = np.cumsum([0, *(len(sketch.entries) for sketch in sketches)])
    last_postings = np.cumsum([len(sketch.postings) for sketch in sketches])
    keywords, found = postings & ~_PLACE, []
    for vector, limit, holding in wanted:
        places: NDArray[np.intp] | slice = slice(None)
        if holding is not None:
            held = np.flatnonzero(keywords == (holding << _PLACE_BITS & 0xFFFFFFFF))
            places = first_entries[last_postings.searchsorted(held, "right")] + (postings[held] & _PLACE)
        differing = np.bitwise_count(signs[places] ^ signs_of(vector[None])) @ np.ones(signs.shape[1], np.float32)
        found.append(entries[places][best(-differing, _SPARE * limit)].tolist())
    return found


def _take(db: Connection, id_: int) -> Sketch:
    sketch = Sketch.read(next(slots.select(db, "SELECT slot FROM sketches WHERE id = ?", id_)))
    db.execute("DELETE FROM sketches WHERE id = ?", (id_,))
    return sketch


def _put(db: Connection, owner: str, id_: int | None, sketch: Sketch) -> int:
    body = sketch.packed()
    room = _MOST_ENTRIES - len(sketch.entries) if len(body) < _FULL_BYTES else 0
    row = (id_, owner, room, slots.fill(db, body))
    return db.execute("INSERT INTO sketches VALUES (?, ?, ?, ?)", row).lastrowid or 0
