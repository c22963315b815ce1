"""Telling a curve from its points in another order, as ``argwhere`` or sorting gives them."""

import numpy as np

from flexform.base.types import Floats

OUT_OF_ORDER = "its points are not in order along the curve; if they are, pass ordered=True"

_LEAST_POINTS = 12
_DETOUR = 3.0  # times as long as a path through near neighbours
_RASTER_DETOUR = 1.5  # the same, where the points come row by row
_TIES = 0.25  # of the steps, which then stay in their row
_SHUFFLED = 0.27  # of the diagonal: the mean step between random points is longer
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
    lengths = np.linalg.norm(steps, axis=1)
    detour = lengths.sum() / gaps.mean(axis=1).sum()
    sorted_axes = (steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)
    sorted_axes &= steps.any(axis=0)
    if (sorted_axes & (np.mean(steps == 0, axis=0) > _TIES)).any():
        return bool(detour > _RASTER_DETOUR)
    # Noise and spiky outlines dart about too, but the one lies in no row and the other keeps near.
    shuffled = lengths.mean() > _SHUFFLED * np.linalg.norm(np.ptp(points, axis=0))
    sides = distinct[neighbours] - distinct[:, None]
    in_a_row = _mean_cosine(sides[:, 0], sides[:, 1]) < _BACKWARDS
    return bool(detour > _DETOUR and in_a_row and (shuffled or sorted_axes.any()))


def _mean_cosine(a: Floats, b: Floats, by_size: bool = False) -> float:
    squares = np.einsum("ij,ij->i", a, a), np.einsum("ij,ij->i", b, b)
    with np.errstate(all="ignore"):
        cosines = np.einsum("ij,ij->i", a, b) / np.sqrt(squares[0] * squares[1])
        weights = np.maximum(*squares) if by_size else np.ones(len(a))
        return float(np.nan_to_num(cosines @ weights / weights.sum()))
