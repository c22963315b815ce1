"""How well a distance matrix ranks the shapes of a query's own class."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flexform.base.collection import is_missing_label
from flexform.base.types import Floats, Ints
from flexform.pairwise.blocks import as_matrix, row_blocks

_RECALL_LEVELS = np.linspace(0, 1, 21)


@dataclass(frozen=True, eq=False)
class RetrievalScores:
    """Scores as fractions, averaged over the queries.

    Attributes
    ----------
    nearest_neighbour : float
        How often the first result has the query's class.
    map : float
        Mean average precision.
    bulls_eye : float
        The share of a class found in a list twice its size. As is usual for this score, the query
        is part of both the class and the list.
    hits_by_rank : array of float
        How many queries have their own class at rank 1, 2, ..., up to the most matches that any
        query has. The counts are whole unless distances tie.
    recall, precision : arrays
        The precision-recall curve: the best precision at each recall or above, in steps of 5%.
    queries : int
        How many queries were scored. One with no other shape in its class is left out.
    """

    nearest_neighbour: float
    map: float
    bulls_eye: float
    hits_by_rank: Floats = field(repr=False)
    recall: Floats = field(repr=False)
    precision: Floats = field(repr=False)
    queries: int


def retrieval_scores(
    distances: ArrayLike,
    labels: ArrayLike,
    *,
    other_labels: ArrayLike | None = None,
    exclude: ArrayLike | None = None,
) -> RetrievalScores:
    """Score each row of a matrix as a query, whose results are the columns, nearest first.

    Where distances tie, a score is its exact average over every order of the tied shapes, so the
    order of the shapes never matters.

    Parameters
    ----------
    distances : (queries, others) array
    labels : (queries,) array
        The class of each row.
    other_labels : (others,) array, optional
        The class of each column, for a matrix from ``pairwise(shapes, others)``. Without it, rows
        and columns are the same shapes, and a query is left out of its own results.
    exclude : (queries,) array of int, optional
        With ``other_labels``: the column that each query was made from, which is left out of its
        results, or -1 for none.

    Examples
    --------
    >>> distances = [[0, 1, 4, 5], [1, 0, 3, 4], [4, 3, 0, 9], [5, 4, 9, 0]]
    >>> retrieval_scores(distances, ["oak", "oak", "elm", "elm"]).nearest_neighbour
    0.5
    """
    matrix = as_matrix(distances)
    row_classes, column_classes, sources = _classes(matrix.shape, labels, other_labels, exclude)
    hits = np.zeros(matrix.shape[1])
    precision = np.zeros(len(_RECALL_LEVELS))
    average_precision = bulls_eye = 0.0
    queries = most_matches = 0
    for rows, block in row_blocks(matrix):
        relevant = row_classes[rows, None] == column_classes
        source = sources[rows, None] == np.arange(matrix.shape[1])
        own_source = (relevant & source).sum(axis=1)
        relevant &= ~source
        block[source] = np.nan  # Sorts last and ties with nothing, even infinity.
        scored = relevant.any(axis=1)
        if not scored.any():
            continue
        matches, own_source = relevant.sum(axis=1)[scored], own_source[scored]
        chance, precision_at_hit = _expected_ranking(block[scored], relevant[scored])
        found = np.cumsum(chance, axis=1)

        queries += len(matches)
        most_matches = max(most_matches, matches.max())
        hits += chance.sum(axis=0)
        average_precision += ((chance * precision_at_hit).sum(axis=1) / matches).sum()
        last_rank = np.minimum(2 * matches + own_source, matrix.shape[1]) - 1
        in_list = found[np.arange(len(found)), last_rank]
        bulls_eye += ((in_list + own_source) / (matches + own_source)).sum()
        precision += _interpolated_precision(found, matches).sum(axis=0)
    if queries == 0:
        raise ValueError("nothing can be scored: no query has another shape of its class to find")
    return RetrievalScores(
        nearest_neighbour=float(hits[0] / queries),
        map=float(average_precision / queries),
        bulls_eye=float(bulls_eye / queries),
        hits_by_rank=hits[:most_matches],
        recall=_RECALL_LEVELS.copy(),
        precision=precision / queries,
        queries=queries,
    )


def _classes(
    shape: tuple[int, ...],
    labels: ArrayLike,
    other_labels: ArrayLike | None,
    exclude: ArrayLike | None,
) -> tuple[Ints, Ints, Ints]:
    """Class numbers for the rows and the columns, and the column that each row leaves out."""
    rows, columns = shape
    if other_labels is None:
        if rows != columns:
            raise ValueError(f"a {rows} x {columns} matrix needs other_labels for its columns")
        if exclude is not None:
            raise ValueError("exclude needs other_labels: a square matrix excludes its diagonal")
        other_labels, exclude = labels, np.arange(rows)
    sources = np.full(rows, -1) if exclude is None else np.asarray(exclude)
    is_index = sources.shape == (rows,) and sources.dtype.kind in "iu"
    if not is_index or ((sources < -1) | (sources >= columns)).any():
        raise ValueError(f"exclude must give each of the {rows} rows a column number, or -1")
    numbers: dict[Any, int] = {}
    return (
        _number_classes(labels, rows, "row", numbers),
        _number_classes(other_labels, columns, "column", numbers),
        sources,
    )


def _number_classes(labels: ArrayLike, count: int, axis: str, numbers: dict[Any, int]) -> Ints:
    values = np.asarray(labels, dtype=object)
    if values.shape != (count,):
        given = "there are none" if labels is None else f"their shape is {values.shape}"
        raise ValueError(f"the {count} {axis}s need one label each, but {given}")
    for position, value in enumerate(values):
        if is_missing_label(value):
            raise ValueError(f"the label of {axis} {position} is missing")
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=np.int64)


def _expected_ranking(distances: Floats, relevant: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """For each rank, the chance of a match and the precision given one, with ties shuffled."""
    order = np.argsort(distances, axis=1)
    ranked = np.take_along_axis(distances, order, axis=1)
    is_match = np.take_along_axis(relevant, order, axis=1)
    found = np.cumsum(is_match, axis=1)
    rank = np.arange(ranked.shape[1])
    starts_tie = np.ones(ranked.shape, dtype=bool)
    starts_tie[:, 1:] = ranked[:, 1:] != ranked[:, :-1]
    if starts_tie.all():
        return is_match.astype(np.float64), found / (rank + 1)

    first = np.flatnonzero(starts_tie)
    sizes = np.diff(first, append=ranked.size)

    def spread(per_tie: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(per_tie, sizes).reshape(ranked.shape)

    before: Ints = found.ravel()[first] - is_match.ravel()[first]
    within: Ints = found.ravel()[first + sizes - 1] - before
    tied_ahead = rank - spread(first % len(rank))
    matches_ahead = spread(before) + tied_ahead * spread((within - 1) / np.maximum(sizes - 1, 1))
    return spread(within / sizes), (matches_ahead + 1) / (rank + 1)


def _interpolated_precision(found: Floats, matches: Ints) -> Floats:
    precision = found / np.arange(1, found.shape[1] + 1)
    best_from_here = np.maximum.accumulate(precision[:, ::-1], axis=1)[:, ::-1]
    needed = (matches[:, None] * _RECALL_LEVELS) * (1 - 1e-9)
    ranks = np.array([np.searchsorted(row, need) for row, need in zip(found, needed, strict=True)])
    return np.take_along_axis(best_from_here, ranks, axis=1)
