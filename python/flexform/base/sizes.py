"""Measures of the size of curves and surfaces, none of which depends on the number of points."""

from typing import Any

import numpy as np

from flexform.base.arrays import as_points
from flexform.base.meshes import core_surface
from flexform.base.types import Floats

_MOST_CANDIDATES = 1000  # ends of the greatest length that are tried in all pairs


def sizes_of(shape: Any, closed: bool | None) -> dict[str, float]:
    """``closed`` is that of a Collection: None for surfaces, or for curves where it is unknown."""
    if closed is None and _is_surface(shape):
        surface = core_surface(shape)
        return _of_surface(np.array(surface.vertices), np.array(surface.faces))
    points = np.asarray(as_points(shape))
    points = points - points.mean(axis=0)
    if closed is None:  # Without knowing, only this has one answer.
        return {"greatest_length": greatest_length(points)}
    starts, ends = (points, np.roll(points, -1, axis=0)) if closed else (points[:-1], points[1:])
    lengths = np.linalg.norm(ends - starts, axis=1)
    sizes = {"centroid_size": _radius(np.stack([starts, ends]), lengths)}
    if closed:  # In space, this is the area of the curve's largest shadow.
        sizes["area"] = float(np.linalg.norm(starts.T @ ends - ends.T @ starts) / np.sqrt(8))
    sizes["perimeter" if closed else "arc_length"] = float(lengths.sum())
    return sizes | {"greatest_length": greatest_length(points)}


def greatest_length(points: Floats) -> float:
    """The largest distance between two points.

    It is exact unless over a thousand points could be its ends, as on a circle. Then the best pair
    of a sample is improved until neither end has a farther partner.
    """
    points = points - (points.min(axis=0) + points.max(axis=0)) / 2
    radii = np.linalg.norm(points, axis=1)
    known = _farthest_pair_from(points, points[radii.argmax()])
    ends = points[radii + radii.max() >= known * (1 - 1e-12)]
    sample = ends[:: -(-len(ends) // _MOST_CANDIDATES)]
    squares = (sample**2).sum(axis=1)
    best = (squares[:, None] + squares - 2 * sample @ sample.T).max(axis=1).argmax()
    return max(known, _farthest_pair_from(ends, sample[best]))


def _farthest_pair_from(points: Floats, start: Floats) -> float:
    longest = 0.0
    while (distances := np.linalg.norm(points - start, axis=1)).max() > longest:
        longest, start = float(distances.max()), points[distances.argmax()]
    return longest


def _is_surface(shape: Any) -> bool:
    is_pair = isinstance(shape, tuple | list) and len(shape) == 2 and np.ndim(shape[0]) == 2
    return is_pair or hasattr(shape, "vertices")


def _of_surface(vertices: Floats, faces: Any) -> dict[str, float]:
    vertices = vertices - vertices.mean(axis=0)
    if not len(faces):
        radius = _radius(vertices[None], np.ones(len(vertices)))
        return {"centroid_size": radius, "greatest_length": greatest_length(vertices)}
    a, b, c = corners = vertices[faces.T]
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
    return {
        "centroid_size": _radius(corners, areas),
        "area": float(areas.sum()),
        "greatest_length": greatest_length(vertices[np.unique(faces)]),
    }


def _radius(corners: Floats, weights: Floats) -> float:
    """The root-mean-square distance from the centroid, exactly, over segments or triangles."""
    if not weights.any():
        return 0.0
    count = len(corners)
    corners = corners - np.average(corners.mean(axis=0), axis=0, weights=weights)
    squares = (corners**2).sum(axis=(0, 2)) + (corners.sum(axis=0) ** 2).sum(axis=1)
    return float(np.sqrt(np.average(squares, weights=weights) / (count * (count + 1))))
