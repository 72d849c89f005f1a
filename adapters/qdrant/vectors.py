"""The search index in one Qdrant collection, shared by all tenants and filtered by payload."""

import asyncio
import sqlite3
from base64 import b64decode, b64encode
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar
from uuid import UUID

import numpy as np
from qdrant_client import QdrantClient, models
from qdrant_client.common.client_exceptions import QdrantException
from qdrant_client.http.exceptions import ApiException, UnexpectedResponse

from adapters.qdrant.clients import KEYWORDS, LocalFolder, Server
from memory.errors import ServiceError, SetupError, StorageFullError, UnavailableError
from memory.ports.vectors import NO_ROWS, IndexRows, Wanted
from memory.recall.passages import keyword_hashes
from memory.values import UserKey, digest

T = TypeVar("T")

VECTOR = "experience-memory-1"
"""The vectors' name marks the collection as ours, and its number is the format version."""

_POINTS_PER_PUT = 256
_POINTS_PER_PAGE = 2000
_READ = ["id", "terms", "index"]


class QdrantVectors:
    """The first put makes the collection. A put of another dimension makes it anew, since nothing in it is of use."""

    def __init__(self, place: Server | LocalFolder, collection: str, index_name: str) -> None:
        self._place = place
        self._collection = collection
        self._index = index_name
        self._threads = ThreadPoolExecutor(place.threads, thread_name_prefix="qdrant")
        self._client: QdrantClient | None = None

    async def open(self) -> None:
        self._client = self._client or await asyncio.wrap_future(self._threads.submit(self._place.connect))
        try:
            await self._run(self._resume)
        except BaseException:
            await self.close()
            raise

    async def upgrade(self) -> None:
        """The collection has had one format only."""

    async def ping(self) -> None:
        await self._run(lambda client: client.collection_exists(self._collection))

    async def scrub(self) -> None:
        await self._run(lambda _: self._place.scrub())

    async def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            await asyncio.wrap_future(self._threads.submit(client.close))

    async def put(self, user: UserKey, rows: IndexRows) -> None:
        def upsert(client: QdrantClient, part: slice) -> None:
            self._fit(client, rows.vectors.shape[1])
            points = [
                models.PointStruct(
                    id=_point_id(user, id_),
                    vector={VECTOR: vector.tolist()},
                    payload={
                        **self._scope(user),
                        "id": id_,
                        "terms": b64encode(terms).decode(),
                        KEYWORDS: keyword_hashes(terms).tolist(),
                    },
                )
                for id_, terms, vector in zip(rows.ids[part], rows.terms[part], rows.vectors[part], strict=True)
            ]
            client.upsert(self._collection, points)

        for first in range(0, len(rows.ids), _POINTS_PER_PUT):
            await self._run(upsert, slice(first, first + _POINTS_PER_PUT))

    async def load(self, user: UserKey) -> IndexRows:
        def points(client: QdrantClient) -> Iterator[Any]:
            more, offset = self._dimensions(client) is not None, None
            while more:
                page, offset = client.scroll(
                    self._collection,
                    _matching(self._scope(user)),
                    _POINTS_PER_PAGE,
                    offset=offset,
                    with_payload=_READ,
                    with_vectors=True,
                )
                yield from page
                more = offset is not None

        return await self._run(lambda client: _rows_of(points(client)))

    async def fetch(self, user: UserKey, ids: Collection[str]) -> IndexRows:
        def work(client: QdrantClient) -> IndexRows:
            if not ids or self._dimensions(client) is None:
                return NO_ROWS
            named = [_point_id(user, id_) for id_ in set(ids)]
            points: list[Any] = client.retrieve(self._collection, named, with_payload=_READ, with_vectors=True)
            return _rows_of(point for point in points if point.payload["index"] == self._index)

        return await self._run(work)

    async def search(self, user: UserKey, wanted: Sequence[Wanted]) -> list[list[str]]:
        def request(each: Wanted) -> models.QueryRequest:
            holding = {} if each.holding is None else {KEYWORDS: each.holding}
            return models.QueryRequest(
                query=each.vector.tolist(),
                using=VECTOR,
                filter=_matching({**holding, **self._scope(user)}),
                limit=each.limit,
                with_payload=["id"],
            )

        def work(client: QdrantClient) -> list[list[str]]:
            if {len(each.vector) for each in wanted} != {self._dimensions(client)}:
                return [[] for _ in wanted]
            answers: list[Any] = client.query_batch_points(self._collection, list(map(request, wanted)))
            return [[point.payload["id"] for point in answer.points] for answer in answers]

        return await self._run(work)

    async def delete(self, user: UserKey, ids: Collection[str]) -> None:
        if ids:
            await self._run(self._delete, models.PointIdsList(points=[_point_id(user, id_) for id_ in ids]))

    async def erase(self, user: UserKey) -> None:
        await self._run(self._delete, _matching({"owner": digest(*user)}))

    def _delete(self, client: QdrantClient, points: models.PointIdsList | models.Filter) -> None:
        if self._dimensions(client) is not None:
            client.delete(self._collection, points)

    def _scope(self, user: UserKey) -> dict[str, str]:
        return {"tenant": digest(user.tenant), "owner": digest(*user), "index": self._index}

    def _resume(self, client: QdrantClient) -> None:
        # Whoever made the collection may have been killed before it had its indexes.
        if self._dimensions(client) is not None:
            self._place.index_payload(client, self._collection)

    def _dimensions(self, client: QdrantClient) -> int | None:
        """Asked each time, because another process may have made the collection anew."""
        if not client.collection_exists(self._collection):
            return None
        vectors = client.get_collection(self._collection).config.params.vectors
        if not isinstance(vectors, dict) or VECTOR not in vectors:
            raise SetupError(
                f"the collection {self._collection} in {self._place} was made by another program or a newer release;"
                " upgrade, or set storage.vector_store.collection"
            )
        return vectors[VECTOR].size

    def _fit(self, client: QdrantClient, dimensions: int) -> None:
        stored = self._dimensions(client)
        if stored == dimensions:
            return
        if stored is not None:
            client.delete_collection(self._collection)
        client.create_collection(
            self._collection,
            # Of unit vectors, the dot product is the cosine.
            {VECTOR: models.VectorParams(size=dimensions, distance=models.Distance.DOT)},
            # No search spans users, so the server builds a graph for each payload value and none for the whole.
            hnsw_config=models.HnswConfigDiff(m=0, payload_m=16),
        )
        self._place.index_payload(client, self._collection)

    async def _run(self, work: Callable[..., T], *arguments: object) -> T:
        if self._client is None:
            raise UnavailableError(f"{self._place} is not open")
        try:
            return await asyncio.wrap_future(self._threads.submit(work, self._client, *arguments))
        except (ApiException, QdrantException, OSError, sqlite3.OperationalError) as error:
            # The server's own message can quote a point, so it must not reach a log.
            raise self._explain(error) from None

    def _explain(self, error: Exception) -> ServiceError:
        status = error.status_code if isinstance(error, UnexpectedResponse) else None
        if status in (401, 403):
            return SetupError(f"{self._place} refused the key; check storage.vector_store.api_key_env")
        if status == 507 or any(sign in str(error) for sign in ("No space left on device", "disk is full")):
            return StorageFullError(f"{self._place} has no space left")
        return UnavailableError(f"{self._place} cannot be used ({status or type(error).__name__})")


def _rows_of(points: Iterable[Any]) -> IndexRows:
    rows = [
        (point.payload["id"], b64decode(point.payload["terms"]), np.array(point.vector[VECTOR], np.float32))
        for point in points
    ]
    return IndexRows.of(rows)


def _point_id(user: UserKey, id_: str) -> str:
    return str(UUID(int=int(digest(*user, id_), 16)))


def _matching(payload: Mapping[str, str | int]) -> models.Filter:
    return models.Filter(
        must=[models.FieldCondition(key=key, match=models.MatchValue(value=value)) for key, value in payload.items()]
    )
