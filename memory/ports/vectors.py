"""The search index: derived data that can always be rebuilt from the graph store."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from memory.ports.store import Store
from memory.values import UserKey

Vectors = NDArray[np.float32]
"""Unit vectors: one, or one in each row."""


class IndexRows(NamedTuple):
    """The index entries of some episodes and edges, column by column."""

    ids: Sequence[str]
    terms: Sequence[bytes]
    """Each item's keywords, packed by `memory.recall`."""
    vectors: Vectors

    @classmethod
    def of(cls, entries: Sequence[tuple[str, bytes, Vectors]]) -> "IndexRows":
        if not entries:
            return NO_ROWS
        ids, terms, vectors = zip(*entries, strict=True)
        return cls(list(ids), list(terms), np.stack(vectors))

    def at(self, places: Sequence[int]) -> "IndexRows":
        return IndexRows([self.ids[at] for at in places], [self.terms[at] for at in places], self.vectors[list(places)])


NO_ROWS = IndexRows([], [], np.zeros((0, 0), np.float32))


class Wanted(NamedTuple):
    """The entries that are nearest a unit vector."""

    vector: Vectors
    limit: int
    holding: int | None = None
    """Only those that have this keyword, as `memory.recall.passages.keyword_hashes` gives it."""


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Vectors are comparable only under the same name."""

    async def embed(self, texts: Sequence[str]) -> Vectors:
        """A text's vector does not depend on the others in the call."""


class VectorStore(Store, Protocol):
    """Opened for one index name (embedder and keyword recipe). Entries made under another name read as absent."""

    async def put(self, user: UserKey, rows: IndexRows) -> None: ...

    async def load(self, user: UserKey) -> IndexRows: ...

    async def fetch(self, user: UserKey, ids: Collection[str]) -> IndexRows:
        """Those of the entries that exist, in any order."""

    async def search(self, user: UserKey, wanted: Sequence[Wanted]) -> list[list[str]]:
        """For each, the ids of the user's entries, nearest first. Among many, a near one may be missed."""

    async def delete(self, user: UserKey, ids: Collection[str]) -> None:
        """Under whichever index name they were made."""

    async def erase(self, user: UserKey) -> None: ...
