"""The extractor's models and the index, for a thread of the writer's. Small calls let other users' turns in between."""

import asyncio
from collections.abc import Coroutine, Sequence
from itertools import zip_longest
from typing import Any, TypeVar

import numpy as np

from actors.peers import Peers
from memory.errors import UnavailableError
from memory.ports.extractor import Mark
from memory.ports.vectors import Vectors, VectorStore, Wanted
from memory.values import UserKey

T = TypeVar("T")

_AT_ONCE = 16
_MOST_SEARCHES = 8
_NEAREST = 80
_PATIENCE = 5


class Sensing:
    def __init__(self, peers: Peers, vectors: VectorStore, user: UserKey) -> None:
        self._extractor, self._vectors, self._user = peers.extractor(0), vectors, user
        self._loop = asyncio.get_running_loop()

    def vectors(self, texts: Sequence[str]) -> Vectors:
        return np.concatenate([self._awaited(self._extractor.vectors(some)) for some in _in_parts(texts)])

    def names(self, places: Sequence[tuple[str, int, int]]) -> list[float]:
        return [share for some in _in_parts(places) for share in self._awaited(self._extractor.names(some))]

    def roles(self, text: str) -> Sequence[Mark]:
        return self._awaited(self._extractor.roles(text))

    def nearest(self, texts: Sequence[str]) -> list[str]:
        return self._awaited(self._search(texts[:_MOST_SEARCHES]))

    async def _search(self, texts: Sequence[str]) -> list[str]:
        """The index's embedder may be another's service. Forgetting does not wait for that, and goes by words."""
        try:
            async with asyncio.timeout(_PATIENCE):
                asked = await self._extractor.index_vectors(texts)
        except (UnavailableError, TimeoutError):
            return []
        found = await self._vectors.search(self._user, [Wanted(vector, _NEAREST) for vector in asked])
        return list(dict.fromkeys(hit for hits in zip_longest(*found) for hit in hits if hit))

    def _awaited(self, call: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(call, self._loop).result()


def _in_parts(items: Sequence[T]) -> list[Sequence[T]]:
    return [items[first : first + _AT_ONCE] for first in range(0, len(items), _AT_ONCE)]
