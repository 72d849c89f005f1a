"""The search index in one SQLite file, searched exactly."""

from collections.abc import Collection
from pathlib import Path
from sqlite3 import Connection

import msgspec
import numpy as np

from adapters.sqlite import slots
from adapters.sqlite.database import Layout, SqliteStore
from memory.ports.vectors import IndexRows, Vectors
from memory.values import UserKey, digest

_LAYOUT = Layout(
    (
        "CREATE TABLE indexes (owner TEXT PRIMARY KEY, name TEXT, dimensions INTEGER) STRICT, WITHOUT ROWID",
        "CREATE TABLE entries (owner TEXT, id TEXT, slot INTEGER, PRIMARY KEY (owner, id)) STRICT, WITHOUT ROWID",
        slots.freed_with("entries"),
    ),
    # A power cut may lose the last entries, which are made again from the graph.
    synchronous="NORMAL",
    page_size=16384,
)
_FLOAT = np.dtype("<f4")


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
            bodies = {
                id_: vector.tobytes() + terms
                for id_, terms, vector in zip(rows.ids, rows.terms, rows.vectors.astype(_FLOAT), strict=True)
            }
            _delete(db, owner, bodies)
            entries = [(owner, id_, slots.fill(db, body)) for id_, body in bodies.items()]
            db.executemany("INSERT INTO entries VALUES (?, ?, ?)", entries)

        await self._write(work)

    async def load(self, user: UserKey) -> IndexRows:
        return await self._read(lambda db: self._rows(db, user))

    async def search(self, user: UserKey, vector: Vectors, limit: int) -> list[tuple[str, float]]:
        def work(db: Connection) -> list[tuple[str, float]]:
            rows = self._rows(db, user)
            if rows.vectors.shape[1] != len(vector):
                return []
            scores = rows.vectors @ vector
            return [(rows.ids[row], float(scores[row])) for row in np.argsort(-scores, kind="stable")[:limit]]

        return await self._read(work)

    async def delete(self, user: UserKey, ids: Collection[str]) -> None:
        await self._write(lambda db: _delete(db, digest(*user), ids))

    async def erase(self, user: UserKey) -> None:
        await self._write(lambda db: _clear(db, digest(*user)))

    def _rows(self, db: Connection, user: UserKey) -> IndexRows:
        found = "FROM indexes JOIN entries USING (owner) WHERE owner = ? AND name = ?"
        scope = (digest(*user), self._name)
        ids, places, dimensions = db.execute(
            "SELECT json_group_array(id), json_group_array(slot), coalesce(dimensions, 0)"
            f" FROM (SELECT id, slot, dimensions {found} ORDER BY slot)",
            scope,
        ).fetchone()
        places = msgspec.json.decode(places)
        keywords: list[bytes] = []
        vectors = np.empty((len(places), dimensions), _FLOAT)
        for heads, tails in slots.read_split(db, places, dimensions * _FLOAT.itemsize):
            vectors[len(keywords) : len(keywords) + len(tails)] = np.frombuffer(heads, _FLOAT).reshape(-1, dimensions)
            keywords += tails
        return IndexRows(msgspec.json.decode(ids), keywords, vectors)


def _delete(db: Connection, owner: str, ids: Collection[str]) -> None:
    query = "DELETE FROM entries WHERE owner = ? AND id IN (SELECT value FROM json_each(?))"
    db.execute(query, (owner, slots.as_list([*ids])))


def _clear(db: Connection, owner: str) -> None:
    db.execute("DELETE FROM entries WHERE owner = ?", (owner,))
    db.execute("DELETE FROM indexes WHERE owner = ?", (owner,))
