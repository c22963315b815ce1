"""The side from which a mesh is drawn. A camera's columns point right, up and at the viewer."""

from typing import Any

import numpy as np

from flexform.base.types import Floats, Ints

# A mesh is a cap, like the crown of a tooth, if its border spans this share of its area.
_LEAST_OPENING = 0.1


def camera(vertices: Floats, faces: Ints, view: Any = None) -> Floats:
    """``view`` is the direction from the shape to the viewer.

    By default a cap is seen from outside, with its longest axis upright. Anything else is seen
    along its thinnest direction, with z up, or else y.
    """
    if view is not None:
        towards = np.asarray(view, dtype=np.float64)
        if towards.shape != (3,) or not 0 < np.linalg.norm(towards) < np.inf:
            raise ValueError("view must be a direction from the shape to the viewer, as (x, y, z)")
        return _upright(towards / np.linalg.norm(towards))
    used = np.unique(faces) if len(faces) else slice(None)
    points = vertices - vertices[used].mean(axis=0)
    points /= np.abs(points[used]).max() or 1
    if (outside := _outside_of_cap(points, faces)) is None:
        thinnest = _principal_axes(points[used])[1][:, 0]
        return _upright(thinnest * np.sign(thinnest @ [0.3, -1, 0.6] or 1))
    flat = points[used] - np.outer(points[used] @ outside, outside)
    longest = _principal_axes(flat)[1][:, 2]
    return looking(outside, longest * np.sign(np.sum((flat @ longest) ** 3) or 1))


def looking(towards: Floats, up: Any) -> Floats:
    right = np.cross(up, towards)
    right /= np.linalg.norm(right)
    return np.column_stack([right, np.cross(towards, right), towards])


def _upright(towards: Floats) -> Floats:
    return looking(towards, [0, 0, 1] if abs(towards[2]) < 0.8 else [0, 1, 0])


def _principal_axes(points: Floats) -> tuple[Floats, Floats]:
    """Variances, ascending, and their directions as columns."""
    centred = points - points.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred / len(points))
    return np.maximum(variances, 0), directions


def _outside_of_cap(points: Floats, faces: Ints) -> Floats | None:
    """The direction from the plane of the border to the rest, which is centred on the origin."""
    if not len(border := _border(points, faces)):
        return None
    variances, directions = _principal_axes(border)
    a, b, c = points[faces.T]
    area = np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
    spanned = 2 * np.pi * np.sqrt(variances[1] * variances[2])  # by an ellipse
    height = -border.mean(axis=0) @ directions[:, 0]
    # Scattered holes and a flat sheet have no rim for the rest to rise above.
    if spanned < _LEAST_OPENING * area or height**2 <= max(variances[0], 1e-12):
        return None
    return np.asarray(directions[:, 0] * np.sign(height))


def _border(points: Floats, faces: Ints) -> Floats:
    """The middle of each edge that only one face has. STL files repeat their vertices."""
    _, welded = np.unique(np.ascontiguousarray(points + 0.0).view("V24"), return_inverse=True)
    ends = np.column_stack([faces.ravel(), np.roll(faces, 1, axis=1).ravel()])
    low, high = np.sort(welded.ravel()[ends]).T
    _, first, uses = np.unique(low * len(points) + high, return_index=True, return_counts=True)
    return np.asarray(points[ends[first[uses == 1]]].mean(axis=1))
