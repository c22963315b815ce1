"""Telling a curve from its points in another order, as ``argwhere`` or sorting gives them."""

import numpy as np

from flexform.base.types import Floats

_LEAST_POINTS = 12
_DETOUR = 3.0  # times as long as a path through near neighbours
_BACKWARDS = -0.3  # a mean cosine: 1 along a smooth curve, and 0 along a random walk


def is_out_of_order(points: Floats) -> bool:
    """Whether the path darts to and fro among points that have a far shorter order."""
    steps = np.diff(points, axis=0)
    steps = steps[steps.any(axis=1)]
    if len(steps) < _LEAST_POINTS or _mean_cosine(steps[:-1], steps[1:], by_size=True) > _BACKWARDS:
        return False
    from scipy.spatial import KDTree

    distinct = np.unique(points, axis=0)
    if len(distinct) < _LEAST_POINTS:
        return False
    gaps, neighbours = KDTree(distinct).query(distinct, k=[2, 3])
    if np.linalg.norm(steps, axis=1).sum() < _DETOUR * gaps.mean(axis=1).sum():
        return False
    # Noise darts about too. But these points lie in a row, or were sorted by one coordinate.
    sides = distinct[neighbours] - distinct[:, None]
    rising = np.abs(steps.sum(axis=0)) >= np.abs(steps).sum(axis=0) * (1 - 1e-9)
    uneven = np.ptp(steps, axis=0) > np.abs(steps).max(axis=0) / 2  # unlike a signal's times
    return bool((rising & uneven).any() or _mean_cosine(sides[:, 0], sides[:, 1]) < _BACKWARDS)


def _mean_cosine(a: Floats, b: Floats, by_size: bool = False) -> float:
    squares = np.einsum("ij,ij->i", a, a), np.einsum("ij,ij->i", b, b)
    with np.errstate(all="ignore"):
        cosines = np.einsum("ij,ij->i", a, b) / np.sqrt(squares[0] * squares[1])
        weights = np.maximum(*squares) if by_size else np.ones(len(a))
        return float(np.nan_to_num(cosines @ weights / weights.sum()))
