"""The search index in one SQLite file."""

from collections.abc import Collection, Sequence
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from sqlite3 import Connection

import msgspec
import numpy as np

from adapters.sqlite import sketches, slots
from adapters.sqlite.database import Layout, SqliteStore
from memory.ports.vectors import NO_ROWS, IndexRows, Wanted
from memory.recall.passages import keyword_hashes
from memory.values import UserKey, digest

_SKETCHING = (
    *sketches.STATEMENTS,
    "ALTER TABLE entries ADD COLUMN sketch INTEGER",
    "CREATE INDEX entries_by_slot ON entries (slot)",
)


def _upgrade(db: Connection, stored_as: int) -> None:
    """Entries of the first format have an earlier index name, so they are made again and need no sketches."""
    for statement in _SKETCHING if stored_as < 2 else ():
        db.execute(statement)


_LAYOUT = Layout(
    (
        "CREATE TABLE indexes (owner TEXT PRIMARY KEY, name TEXT, dimensions INTEGER) STRICT, WITHOUT ROWID",
        "CREATE TABLE entries (owner TEXT, id TEXT, slot INTEGER, PRIMARY KEY (owner, id)) STRICT, WITHOUT ROWID",
        slots.freed_with("entries"),
        *_SKETCHING,
    ),
    # A power cut may lose the last entries, which are made again from the graph.
    synchronous="NORMAL",
    page_size=16384,
    upgrade=_upgrade,
)
_FLOAT = np.dtype("<f4")
_WITH_IDS = "entries WHERE id IN (SELECT value FROM json_each(?)) AND owner = ?"
_IN_SLOTS = "entries INDEXED BY entries_by_slot WHERE slot IN (SELECT value FROM json_each(?)) AND owner = ?"


class SqliteVectors(SqliteStore):
    """All of a user's entries have one index name and one dimension: the first entry of another clears them."""

    def __init__(self, path: Path, index_name: str) -> None:
        super().__init__(path, _LAYOUT)
        self._name = index_name

    async def put(self, user: UserKey, rows: IndexRows) -> None:
        if not rows.ids:
            return
        owner, index = digest(*user), (self._name, rows.vectors.shape[1])

        def work(db: Connection) -> None:
            if db.execute("SELECT name, dimensions FROM indexes WHERE owner = ?", (owner,)).fetchone() != index:
                _clear(db, owner)
                db.execute("INSERT INTO indexes VALUES (?, ?, ?)", (owner, *index))
            places = list({id_: place for place, id_ in enumerate(rows.ids)}.values())
            ids, terms, vectors = rows.at(places)
            _delete(db, owner, ids)
            filled = [
                slots.fill(db, vector.astype(_FLOAT).tobytes() + packed)
                for vector, packed in zip(vectors, terms, strict=True)
            ]
            entries = zip(ids, filled, sketches.add(db, owner, filled, terms, vectors), strict=True)
            db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", [(owner, *entry) for entry in entries])

        await self._write(work)

    async def load(self, user: UserKey) -> IndexRows:
        return await self._read(lambda db: self._rows(db, digest(*user)))

    async def fetch(self, user: UserKey, ids: Collection[str]) -> IndexRows:
        return await self._read(lambda db: self._rows(db, digest(*user), _WITH_IDS, slots.as_list([*ids])))

    async def search(self, user: UserKey, wanted: Sequence[Wanted]) -> list[list[str]]:
        owner = digest(*user)

        def work(db: Connection) -> list[list[str]]:
            index = db.execute("SELECT name, dimensions FROM indexes WHERE owner = ?", (owner,)).fetchone()
            if any(index != (self._name, len(each.vector)) for each in wanted):
                return [[] for _ in wanted]
            found = zip(wanted, map(slots.as_list, sketches.candidates(db, owner, wanted)), strict=True)
            return [_nearest(self._rows(db, owner, _IN_SLOTS, places), each) for each, places in found]

        return await self._read(work)

    async def delete(self, user: UserKey, ids: Collection[str]) -> None:
        await self._write(lambda db: _delete(db, digest(*user), ids))

    async def erase(self, user: UserKey) -> None:
        await self._write(lambda db: _clear(db, digest(*user)))

    def _rows(self, db: Connection, owner: str, rows: str = "entries WHERE owner = ?", *among: str) -> IndexRows:
        index = db.execute("SELECT dimensions FROM indexes WHERE owner = ? AND name = ?", (owner, self._name))
        (dimensions,) = index.fetchone() or (0,)
        if not dimensions:
            return NO_ROWS
        query = f"SELECT json_group_array(id), json_group_array(slot) FROM (SELECT id, slot FROM {rows} ORDER BY slot)"
        ids, places = db.execute(query, (*among, owner)).fetchone()
        places = msgspec.json.decode(places)
        keywords: list[bytes] = []
        vectors = np.empty((len(places), dimensions), _FLOAT)
        for heads, tails in slots.read_split(db, places, dimensions * _FLOAT.itemsize):
            vectors[len(keywords) : len(keywords) + len(tails)] = np.frombuffer(heads, _FLOAT).reshape(-1, dimensions)
            keywords += tails
        return IndexRows(msgspec.json.decode(ids), keywords, vectors)


def _nearest(rows: IndexRows, wanted: Wanted) -> list[str]:
    order = np.argsort(-(rows.vectors @ wanted.vector), kind="stable").tolist()
    holders = (at for at in order if wanted.holding is None or wanted.holding in keyword_hashes(rows.terms[at]))
    return [rows.ids[at] for at in islice(holders, wanted.limit)]


def _delete(db: Connection, owner: str, ids: Collection[str]) -> None:
    deleted = db.execute(f"DELETE FROM {_WITH_IDS} RETURNING sketch, slot", (slots.as_list([*ids]), owner)).fetchall()
    for sketch, entries in groupby(sorted(row for row in deleted if row[0] is not None), itemgetter(0)):
        sketches.remove(db, owner, sketch, [slot for _, slot in entries])


def _clear(db: Connection, owner: str) -> None:
    db.execute("DELETE FROM entries WHERE owner = ?", (owner,))
    db.execute("DELETE FROM sketches WHERE owner = ?", (owner,))
    db.execute("DELETE FROM indexes WHERE owner = ?", (owner,))
