"""Arrays that hold one value for each row of an index."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Scores = NDArray[np.float32]
Mask = NDArray[np.bool_]

_Column = TypeVar("_Column", bound=NDArray[Any])


def with_room(column: _Column, rows: int) -> _Column:
    """The column, or a copy with room to spare, so that the cost of one more row does not grow with their number."""
    if rows <= len(column):
        return column
    larger = np.zeros((rows + rows // 2, *column.shape[1:]), column.dtype)
    larger[: len(column)] = column
    return larger  # type: ignore[return-value]


def best(scores: Scores, count: int) -> Rows:
    """The places of the highest scores, in no order."""
    if count >= len(scores):
        return np.arange(len(scores))
    return scores.argpartition(len(scores) - count)[len(scores) - count :]
