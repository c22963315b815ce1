"""Re-ranking by diffusion on the graph of near neighbours, without labels."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from flexform import _core
from flexform.base.checks import check_count
from flexform.base.execution import Progress
from flexform.base.types import Floats, Ints
from flexform.pairwise.blocks import as_matrix, row_blocks, row_slices, smallest

_MOST_NEIGHBOURS = 20
_PEAK_WIDTH = 0.05  # Neighbourhoods this close to the most mutual count as equally good.
_DENSEST = 0.5  # Without a floor on their spacing, copies would be far from everything else.
_ONE_WAY_WEIGHT = 0.2  # Of a link that only one of its ends chose.
_DAMPING = 0.85
_LINKS_PER_MEMBER = 0.8  # Of a group, in the graph.
_SPACING_PER_MEMBER, _SPACING_EXTRA = 1.2, 4  # Spacing is measured to just beyond a group.
_NEGLIGIBLE = 1e-3  # Walks are dropped below this weight, which keeps them sparse.
_MOST_SHRINKING = 0.999  # Only copies may end at distance zero.

_Blocks = Iterable[tuple[slice, Floats]]


def rerank(distances: ArrayLike, n_neighbors: int | None = None) -> Floats:
    """Shrink the distance between shapes that chains of near neighbours join.

    This uses the whole collection, so the entry for two shapes depends on all the others.

    Parameters
    ----------
    distances : (shapes, shapes) array
        An asymmetric matrix is averaged with its transpose.
    n_neighbors : int, optional
        About how many others are of a shape's own kind. By default it is read from the matrix, as
        the neighbourhood size, up to 20, at which neighbours are most often mutual.

    Returns
    -------
    (shapes, shapes) array
        Symmetric, never negative, and zero just where ``distances`` is zero and on the diagonal.
        It serves to rank and to cluster; the triangle inequality does not hold.

    Examples
    --------
    The ends of a row of points become nearer to each other than to the next row.

    >>> from scipy.spatial.distance import cdist
    >>> points = [(x, y) for y in (0, 4) for x in range(6)]
    >>> before = cdist(points, points)
    >>> after = rerank(before)
    >>> bool(before[0, 5] < before[0, 6]), bool(after[0, 5] < after[0, 6])
    (False, True)
    """
    if n_neighbors is not None:
        check_count("n_neighbors", n_neighbors)
    result = _symmetric_copy(distances)
    if len(result) < 4 or not result.any():
        return result
    with Progress("Re-ranking") as progress:
        k = min(n_neighbors or _group_size(result), len(result) - 2)
        _even_out_density(result, k)
        links = min(round(_LINKS_PER_MEMBER * k + 1), len(result) - 2)
        walks = _diffuse(_graph(row_blocks(result), links))
        progress(1, 3)
        # Half the effect picks better neighbours for a second graph.
        walks = _diffuse(_graph(_shrunk(result, walks, power=0.5), links))
        progress(2, 3)
        for rows, block in _shrunk(result, walks, power=1):
            result[rows] = block
    return result


def _symmetric_copy(distances: ArrayLike) -> Floats:
    matrix = as_matrix(distances)
    count = len(matrix)
    if matrix.shape != (count, count):
        raise ValueError(f"re-ranking needs a square matrix, not one of shape {matrix.shape}")
    _core.require_distance_matrix(count, count)
    result = np.zeros((count, count))
    for rows, block in row_blocks(matrix):
        if block.min() < 0 or block.max() == np.inf:
            row, column = np.argwhere((block < 0) | (block == np.inf))[0]
            raise ValueError(
                f"the distance in row {rows.start + row}, column {column} is "
                f"{block[row, column]}, but distances must be finite and not negative"
            )
        block /= 2
        result[rows] += block
        result[:, rows] += block.T
    np.fill_diagonal(result, 0)
    return result


def _neighbours(blocks: _Blocks, k: int) -> tuple[Floats, Ints]:
    """The distances to each shape's k nearest others, and their positions."""
    found = []
    for rows, block in blocks:
        np.fill_diagonal(block[:, rows], np.inf)
        found.append(smallest(block, k))
    lengths, targets = zip(*found, strict=True)
    return np.concatenate(lengths), np.concatenate(targets)


def _links(weights: NDArray[Any], targets: Ints) -> sparse.csr_array:
    count, k = targets.shape
    starts = np.arange(count + 1) * k
    return sparse.csr_array((weights.flatten(), targets.flatten(), starts), shape=(count, count))


def _group_size(distances: Floats) -> int:
    """Neighbours are most often mutual when a neighbourhood just covers a group."""
    others = len(distances) - 1
    lengths, targets = _neighbours(row_blocks(distances), min(_MOST_NEIGHBOURS + 1, others))
    above_chance = np.empty(lengths.shape[1] - 1)
    for k in range(1, lengths.shape[1]):
        # Strictly nearer than the next, here and below, so that order never breaks a tie.
        chosen = _links(lengths < lengths[:, k, None], targets)
        above_chance[k - 1] = chosen.multiply(chosen.T).sum() / (k * len(distances)) - k / others
    return int(np.flatnonzero(above_chance >= above_chance.max() - _PEAK_WIDTH)[-1]) + 1


def _even_out_density(distances: Floats, k: int) -> None:
    """Measure distances against their ends' spacing, or plain shapes would be near everything."""
    count = len(distances)
    reach = min(int(_SPACING_PER_MEMBER * k + _SPACING_EXTRA), count - 1)
    lengths, _ = _neighbours(row_blocks(distances), reach)
    spacing = lengths[:, max(min(k // 2, count // 3) - 1, 0) :].mean(axis=1)
    if not spacing.any():
        return
    factors = np.maximum(spacing / np.median(spacing[spacing > 0]), _DENSEST) ** -0.5
    for rows in row_slices(count, count):
        distances[rows] *= np.outer(factors[rows], factors)


def _graph(blocks: _Blocks, k: int) -> sparse.csr_array:
    """The symmetrically normalised weights of the links to each shape's k nearest."""
    lengths, targets = _neighbours(blocks, k + 1)
    typical = lengths.mean(axis=1, keepdims=True)
    relative = np.divide(lengths, typical, out=np.zeros_like(lengths), where=typical > 0)
    chosen = _links((lengths < lengths[:, -1:]) * np.exp(-(relative**2)), targets)
    weights = chosen.multiply(chosen.T).sqrt() + _ONE_WAY_WEIGHT * (chosen + chosen.T)
    degrees = weights.sum(axis=1)
    scaling = sparse.diags_array(np.where(degrees > 0, degrees, 1) ** -0.5)
    return (scaling @ weights @ scaling).tocsr()


def _diffuse(graph: sparse.csr_array) -> sparse.csr_array:
    """Where damped walks from each shape go, as unit rows: the series for (I - damping graph)⁻¹."""
    step = total = sparse.eye_array(graph.shape[0], format="csr")
    damped = _DAMPING * graph
    while step.nnz:
        step = step @ damped
        step.data[step.data < _NEGLIGIBLE] = 0
        step.eliminate_zeros()
        total = total + step
    total = sparse.diags_array(total.power(2).sum(axis=1) ** -0.5) @ total
    # Sorted, so that entries (i, j) and (j, i) of an overlap are summed in the same order.
    return total.tocsr().sorted_indices()


def _shrunk(
    distances: Floats, walks: sparse.csr_array, power: float
) -> Iterator[tuple[slice, Floats]]:
    """Rows of the distances, each the smaller the more that the walks from its ends overlap."""
    visitors = walks.T.tocsr()
    for rows in row_slices(*distances.shape):
        shrinking = walks[rows] @ visitors
        shrinking.data = 1 - (1 - _MOST_SHRINKING * np.sqrt(shrinking.data)) ** power
        yield rows, distances[rows] * (1 - shrinking.toarray())
