"""The search index in one Chroma collection, shared by all tenants and filtered by metadata."""

import asyncio
from base64 import b64decode, b64encode
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from adapters.chroma.server import NoCollectionError, Server
from memory.errors import SetupError
from memory.ports.vectors import NO_ROWS, IndexRows, Wanted
from memory.recall.passages import keyword_hashes
from memory.values import UserKey, digest

MARK = "experience-memory-1"
"""This key in its metadata marks the collection as ours. It ends in the format version, and holds the dimension."""

_ENTRIES_PER_CALL = 1000
_NO_KEYWORD = -1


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
        if (collection := await self._collection()) is None:
            return NO_ROWS
        # By id, because pages by offset would shift under a deletion.
        return await self._rows(collection, user, await self._ids(collection, {"scope": self._scope(user)}))

    async def fetch(self, user: UserKey, ids: Collection[str]) -> IndexRows:
        if not ids or (collection := await self._collection()) is None:
            return NO_ROWS
        return await self._rows(collection, user, [digest(*user, id_) for id_ in set(ids)])

    async def search(self, user: UserKey, wanted: Sequence[Wanted]) -> list[list[str]]:
        collection, scope = await self._collection(), self._scope(user)
        found: list[list[str]] = [[] for _ in wanted]
        if collection is None or any(len(each.vector) != collection.dimensions for each in wanted):
            return found

        async def nearest(holding: int | None) -> None:
            """Together, since Chroma spends most of a call on listing the entries that pass its filter."""
            places = [place for place, each in enumerate(wanted) if each.holding == holding]
            query = {
                "query_embeddings": [wanted[place].vector.tolist() for place in places],
                "n_results": max(wanted[place].limit for place in places),
                "where": {"scope": scope} if holding is None else {"keywords": {"$contains": _own(scope, holding)}},
                "include": ["metadatas"],
            }
            answer = await self._server.call("POST", f"{collection.path}/query", query)
            for place, entries in zip(places, answer["metadatas"], strict=True):
                found[place] = [each["id"] for each in entries if each and each["scope"] == scope][
                    : wanted[place].limit
                ]

        await asyncio.gather(*map(nearest, {each.holding for each in wanted}))
        return found

    async def delete(self, user: UserKey, ids: Collection[str]) -> None:
        if ids and (collection := await self._collection()):
            await self._delete(collection, [digest(*user, id_) for id_ in set(ids)])

    async def erase(self, user: UserKey) -> None:
        if collection := await self._collection():
            await self._delete(collection, await self._ids(collection, {"owner": digest(*user)}))

    async def _delete(self, collection: Made, ids: list[str]) -> None:
        """Chroma only marks a deleted vector, and keeps it in its file for good. So it is overwritten first."""
        zeros = b64encode(bytes(4 * collection.dimensions)).decode()
        for part in _parts(ids):
            blank = {"ids": part, "embeddings": [zeros] * len(part), "metadatas": [{"scope": ""}] * len(part)}
            await self._server.call("POST", f"{collection.path}/update", blank)
            await self._server.call("POST", f"{collection.path}/delete", {"ids": part})

    async def _ids(self, collection: Made, where: dict[str, str]) -> list[str]:
        listed = await self._server.call("POST", f"{collection.path}/get", {"where": where, "include": []})
        return list(listed["ids"])

    async def _rows(self, collection: Made, user: UserKey, ids: list[str]) -> IndexRows:
        rows, scope = [], self._scope(user)
        for part in _parts(ids):
            wanted = {"ids": part, "include": ["metadatas", "embeddings"]}
            page = await self._server.call("POST", f"{collection.path}/get", wanted)
            rows += [
                (entry["id"], b64decode(entry["terms"]), np.array(vector, np.float32))
                for entry, vector in zip(page["metadatas"], page["embeddings"], strict=True)
                if entry["scope"] == scope
            ]
        return IndexRows.of(rows)

    def _metadata(self, user: UserKey, id_: str, terms: bytes) -> dict[str, Any]:
        scope = self._scope(user)
        return {
            "owner": digest(*user),
            "scope": scope,
            "id": id_,
            "terms": b64encode(terms).decode(),
            # Chroma refuses an empty list, and keeps the earlier one if the key is left out.
            "keywords": [_own(scope, each) for each in keyword_hashes(terms).tolist()] or [_NO_KEYWORD],
        }

    def _scope(self, user: UserKey) -> str:
        """One key for the user and the index name: Chroma would match a key of its own against every user's entries."""
        return digest(*user, self._index)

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
        # In any other space Chroma leaves `length.bin` unset, and writes there stale memory that may hold vectors.
        wanted = {"name": self._name, "metadata": {MARK: dimensions}, "configuration": {"hnsw": {"space": "cosine"}}}
        return self._ours(await self._server.call("POST", "", wanted | {"get_or_create": True}))

    def _ours(self, collection: dict[str, Any]) -> Made:
        if MARK not in (collection["metadata"] or {}):
            raise SetupError(
                f"the collection {self._name} in {self._server} was made by another program or a newer release;"
                " upgrade, or set storage.vector_store.collection"
            )
        return Made(f"/{collection['id']}", collection["metadata"][MARK])


def _own(scope: str, keyword: int) -> int:
    """A keyword that is all but the user's alone, so that a search for it need not list their other entries."""
    return int(scope[:8], 16) << 30 | keyword


def _parts(items: list[Any]) -> list[list[Any]]:
    return [items[first : first + _ENTRIES_PER_CALL] for first in range(0, len(items), _ENTRIES_PER_CALL)]
