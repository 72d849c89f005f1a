"""The search index in one Chroma collection, shared by all tenants and filtered by metadata."""

from base64 import b64decode, b64encode
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from adapters.chroma.server import NoCollectionError, Server
from memory.errors import SetupError
from memory.ports.vectors import IndexRows, Vectors
from memory.values import UserKey, digest

MARK = "experience-memory-1"
"""This key in its metadata marks the collection as ours. It ends in the format version, and holds the dimension."""

_ENTRIES_PER_CALL = 1000


class Made(NamedTuple):
    path: str
    dimensions: int


class ChromaVectors:
    """The first put makes the collection. A put of another dimension makes it anew, since nothing in it is of use."""

    def __init__(self, server: Server, collection: str, index_name: str) -> None:
        self._server = server
        self._name = collection
        self._index = index_name

    async def open(self) -> None:
        self._server.connect()
        try:
            await self._collection()
        except BaseException:
            await self.close()
            raise

    async def upgrade(self) -> None:
        """The collection has had one format only."""

    async def ping(self) -> None:
        await self._collection()

    async def scrub(self) -> None:
        """Chroma's API has no call for it."""

    async def close(self) -> None:
        await self._server.close()

    async def put(self, user: UserKey, rows: IndexRows) -> None:
        if not rows.ids:
            return
        collection = await self._fitted(rows.vectors.shape[1])
        # Chroma refuses an id that one call has twice.
        for part in _parts(list({id_: row for row, id_ in enumerate(rows.ids)}.values())):
            entries = {
                "ids": [digest(*user, rows.ids[row]) for row in part],
                "embeddings": [b64encode(vector.tobytes()).decode() for vector in rows.vectors[part].astype("<f4")],
                "metadatas": [self._metadata(user, rows.ids[row], rows.terms[row]) for row in part],
            }
            await self._server.call("POST", f"{collection.path}/upsert", entries)

    async def load(self, user: UserKey) -> IndexRows:
        entries, vectors = [], []
        if collection := await self._collection():
            # By id, because pages by offset would shift under a deletion.
            listed = await self._server.call("POST", f"{collection.path}/get", {**self._own(user), "include": []})
            for ids in _parts(listed["ids"]):
                wanted = {"ids": ids, "include": ["metadatas", "embeddings"]}
                page = await self._server.call("POST", f"{collection.path}/get", wanted)
                entries += page["metadatas"]
                vectors.append(np.array(page["embeddings"], np.float32).reshape(-1, collection.dimensions))
        return IndexRows(
            [entry["id"] for entry in entries],
            [b64decode(entry["terms"]) for entry in entries],
            np.concatenate(vectors) if vectors else np.empty((0, 0), np.float32),
        )

    async def search(self, user: UserKey, vector: Vectors, limit: int) -> list[tuple[str, float]]:
        collection = await self._collection()
        if limit < 1 or collection is None or collection.dimensions != len(vector):
            return []
        query = {"query_embeddings": [vector.tolist()], "n_results": limit, "include": ["metadatas", "distances"]}
        found = await self._server.call("POST", f"{collection.path}/query", query | self._own(user))
        nearest = zip(found["metadatas"][0], found["distances"][0], strict=True)
        return [(entry["id"], 1 - distance) for entry, distance in nearest if entry]

    async def delete(self, user: UserKey, ids: Collection[str]) -> None:
        if ids and (collection := await self._collection()):
            for part in _parts([digest(*user, id_) for id_ in set(ids)]):
                await self._server.call("POST", f"{collection.path}/delete", {"ids": part})

    async def erase(self, user: UserKey) -> None:
        if collection := await self._collection():
            whose = {"where": {"owner": digest(*user)}, "include": []}
            for ids in _parts((await self._server.call("POST", f"{collection.path}/get", whose))["ids"]):
                await self._server.call("POST", f"{collection.path}/delete", {"ids": ids})

    def _metadata(self, user: UserKey, id_: str, terms: bytes) -> dict[str, str]:
        scope = digest(*user, self._index)
        return {"owner": digest(*user), "scope": scope, "id": id_, "terms": b64encode(terms).decode()}

    def _own(self, user: UserKey) -> dict[str, Any]:
        """One key for the user and the index name: Chroma would match a key of its own against every user's entries."""
        return {"where": {"scope": digest(*user, self._index)}}

    async def _collection(self) -> Made | None:
        """Asked each time, because another process may have made it anew."""
        try:
            return self._ours(await self._server.call("GET", f"/{self._name}"))
        except NoCollectionError:
            return None

    async def _fitted(self, dimensions: int) -> Made:
        collection = await self._collection()
        if collection is not None:
            if collection.dimensions == dimensions:
                return collection
            await self._server.call("DELETE", f"/{self._name}")
        # Of unit vectors, the inner product is the cosine.
        wanted = {"name": self._name, "metadata": {MARK: dimensions}, "configuration": {"hnsw": {"space": "ip"}}}
        return self._ours(await self._server.call("POST", "", wanted | {"get_or_create": True}))

    def _ours(self, collection: dict[str, Any]) -> Made:
        if MARK not in (collection["metadata"] or {}):
            raise SetupError(
                f"the collection {self._name} in {self._server} was made by another program or a newer release;"
                " upgrade, or set storage.vector_store.collection"
            )
        return Made(f"/{collection['id']}", collection["metadata"][MARK])


def _parts(items: list[Any]) -> list[list[Any]]:
    return [items[first : first + _ENTRIES_PER_CALL] for first in range(0, len(items), _ENTRIES_PER_CALL)]
