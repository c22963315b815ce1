"""Reading a distance matrix a few rows at a time, so that one on disk need not fit in memory."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flexform.base.types import Floats, Ints

_BLOCK_ENTRIES = 1 << 18


def as_matrix(distances: ArrayLike) -> NDArray[Any]:
    """The input as a 2D array of real numbers, not copied if it is one already."""
    matrix = np.asarray(distances)
    if matrix.ndim != 2:
        raise ValueError(f"distances must be a matrix, not an array of shape {matrix.shape}")
    if matrix.dtype.kind not in "fiub":
        raise ValueError(f"distances must be real numbers, not {matrix.dtype}")
    return matrix


def row_slices(rows: int, columns: int) -> Iterator[slice]:
    """Runs of rows that hold a few megabytes each."""
    step = max(1, _BLOCK_ENTRIES // max(1, columns))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def row_blocks(matrix: NDArray[Any]) -> Iterator[tuple[slice, Floats]]:
    """Writable copies of runs of rows, checked for NaN."""
    for rows in row_slices(*matrix.shape):
        block = np.array(matrix[rows], dtype=np.float64, order="C")
        if np.isnan(block).any():
            row, column = np.argwhere(np.isnan(block))[0]
            raise ValueError(f"the distance in row {rows.start + row}, column {column} is NaN")
        yield rows, block


def smallest(block: Floats, k: int) -> tuple[Floats, Ints]:
    """The k least values of each row, in rising order, and their columns. Ties keep their order."""
    bounds = np.partition(block, k - 1, axis=1)[:, k - 1, None]
    rows, columns = np.nonzero(block <= bounds)
    order = np.lexsort((block[rows, columns], rows))
    firsts = np.searchsorted(rows, np.arange(len(block)))
    chosen = columns[order[firsts[:, None] + np.arange(k)]]
    return np.take_along_axis(block, chosen, axis=1), chosen
