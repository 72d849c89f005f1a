"""The vectors of an index, with a quick first pass over their signs when there are many."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.ports.vectors import Vectors
from memory.recall.columns import Rows, Scores, with_room

EXACT_UP_TO = 1500
"""Beyond this many rows, reading every vector would take longer than the rest of a query."""

_SAMPLE, _PIECE = 256, 512
_LEAST_SPREAD = 0.06
_FEW_ROWS = 30


class Backdrop(NamedTuple):
    """What a table's rows share (the speakers' names, their manner), which says nothing about which one answers."""

    sample: Vectors
    common: Vectors
    weight: float

    def contrast(self, vector: Vectors | None) -> Vectors | None:
        """The query without it, scaled so that its products with the rows spread by about 1."""
        if vector is None or not self.sample.size:
            return None
        own = vector - self.common * (float(vector @ self.common) * self.weight)
        return np.asarray(own / max(_mean_and_spread(self.sample @ own)[1], _LEAST_SPREAD), np.float32)


class VectorTable:
    """A row with no vector holds zeros, and so is like nothing."""

    def __init__(self) -> None:
        self._vectors: Vectors = np.zeros((0, 0), np.float32)
        self._signs = np.zeros((0, 0), np.uint64)
        """A line for each 64 dimensions."""
        self._size = 0
        self._backdrop: Backdrop | None = None

    @property
    def is_filled(self) -> bool:
        """Whether any row has had a vector."""
        return bool(self._signs.size)

    def resize(self, size: int) -> None:
        self._size, self._backdrop = size, None
        self._vectors = with_room(self._vectors, size)
        if spare := len(self._vectors) - self._signs.shape[1]:
            self._signs = np.pad(self._signs, ((0, 0), (0, spare)))

    def fill(self, vectors: Vectors, places: Rows) -> None:
        """From row 1 on, with one copy of each: the vector at each place, or none where that is negative."""
        self._widen(vectors.shape[1])
        # In pieces that are still in the processor's cache when their signs are read.
        for first in range(0, len(places), _PIECE):
            chosen = places[first : first + _PIECE]
            rows = slice(first + 1, first + 1 + len(chosen))
            piece = vectors.take(chosen, axis=0, out=self._vectors[rows], mode="clip")
            piece[chosen < 0] = 0
            self._signs[:, rows] = signs_of(piece).T

    def put(self, rows: Rows, vectors: Vectors) -> None:
        self._widen(vectors.shape[1])
        self._vectors[rows] = vectors
        self._signs[:, rows] = signs_of(vectors).T

    def clear(self, row: int) -> None:
        self._vectors[row] = 0
        self._signs[:, row] = 0
        self._backdrop = None

    def get(self, rows: Rows) -> Vectors:
        return self._vectors[rows]

    def cosines(self, rows: Rows, *vectors: Vectors | None) -> list[Scores]:
        """For each of the vectors, its products with the rows."""
        chosen, zeros = self._vectors[rows], np.zeros(len(rows), np.float32)
        return [zeros if vector is None or not self._signs.size else chosen @ vector for vector in vectors]

    def backdrop(self) -> Backdrop:
        self._backdrop = self._backdrop or self._sampled()
        return self._backdrop

    def _sampled(self) -> Backdrop:
        sample = self._vectors[1 : self._size : self._size // _SAMPLE + 1]
        common = np.ones(len(sample), np.float32) @ sample
        common /= max(math.sqrt(common @ common), 1e-6)
        # Among a few rows, what they have in common may be the very thing asked about.
        return Backdrop(sample, common, self._size / (self._size + _FEW_ROWS))

    def estimates(self, contrast: Vectors | None) -> Scores:
        """Every row's product with the contrast, roughly: good for choosing the rows to compare exactly."""
        if contrast is None:
            return np.zeros(self._size, np.float32)
        if self._size <= EXACT_UP_TO:
            return self._vectors[: self._size] @ contrast
        differing = np.zeros(self._size, np.uint16)
        for line, word in zip(self._signs, signs_of(contrast[None])[0], strict=True):
            differing += np.bitwise_count(line[: self._size] ^ word)
        distances = differing.astype(np.float32)
        mean, spread = _mean_and_spread(distances[:: self._size // _SAMPLE])
        estimates: Scores = (mean - distances) / max(spread, 1)
        return estimates

    def _widen(self, dimensions: int) -> None:
        """The first vectors say how wide the table is."""
        self._backdrop = None
        if not self._signs.size:
            self._vectors = np.zeros((len(self._vectors), dimensions), np.float32)
            self._signs = np.zeros((-(-dimensions // 64), len(self._vectors)), np.uint64)


def _mean_and_spread(values: Scores) -> tuple[float, float]:
    """Several times quicker than numpy's own on a few hundred values."""
    mean = float(values.sum()) / len(values)
    deviations = values - mean
    return mean, math.sqrt(deviations @ deviations / len(values))


def signs_of(vectors: Vectors) -> NDArray[np.uint64]:
    packed = np.packbits(vectors > 0, axis=1)
    words = np.zeros((len(vectors), -(-packed.shape[1] // 8) * 8), np.uint8)
    words[:, : packed.shape[1]] = packed
    return words.view(np.uint64)
