"""Cutting a file's polygons into triangles that cover just those polygons."""

import numpy as np
from numpy.typing import ArrayLike

from flexform.base.meshes import as_indices, fan_triangles
from flexform.base.types import Floats, Ints
from flexform.io.limits import MAX_CONCAVE_CORNERS, check_limit


def triangles_of(points: Floats, sizes: ArrayLike, corners: ArrayLike) -> Ints:
    """Fans, except for a concave polygon whose fan would reach outside it."""
    triangles = fan_triangles(sizes, corners)
    if np.max(sizes, initial=3) == 3:
        return triangles
    counts, flat = as_indices(sizes), as_indices(corners)
    starts, counts = (np.cumsum(counts) - counts)[counts > 2], counts[counts > 2]
    if flat.min() < 0 or flat.max() >= len(points):
        return triangles
    firsts = np.cumsum(counts - 2) - (counts - 2)
    a, b, c = points[triangles.T]
    with np.errstate(all="ignore"):
        areas = np.cross(b - a, c - a)
        normals = np.add.reduceat(areas, firsts)
        along = np.einsum("ij,ij->i", areas, np.repeat(normals, counts - 2, axis=0))
        overlaps = np.minimum.reduceat(along, firsts) < -1e-9 * np.square(normals).sum(axis=1)
    for k in np.flatnonzero(overlaps):
        ring = flat[starts[k] : starts[k] + counts[k]]
        triangles[firsts[k] : firsts[k] + counts[k] - 2] = ring[_ears(points[ring], normals[k])]
    return triangles


def _ears(polygon: Floats, normal: Floats) -> Ints:
    """Cut off one convex corner after another, each with no other corner inside it."""
    check_limit(len(polygon), MAX_CONCAVE_CORNERS, "corners in a concave face")
    axis = int(np.abs(normal).argmax())
    plane = polygon[:, (axis + 1) % 3] + 1j * np.sign(normal[axis]) * polygon[:, (axis + 2) % 3]
    left, triangles = list(range(len(polygon))), []
    position = tried = 0
    while len(left) > 3:
        ear = [left[(position + step) % len(left)] for step in (-1, 0, 1)]
        corners = plane[ear]
        sides = (np.conj(np.roll(corners, -1) - corners) * (plane[left, None] - corners)).imag
        inside = (sides >= 0).all(axis=1) & (plane[left, None] != corners).all(axis=1)
        convex = (np.conj(corners[1] - corners[0]) * (corners[2] - corners[1])).imag > 0
        # A polygon that crosses itself may have no ear. From then on, any corner is cut.
        if (convex and not inside.any()) or tried > len(left):
            triangles.append(ear)
            del left[position]
            tried = tried if tried > len(left) + 1 else 0
        else:
            position, tried = position + 1, tried + 1
        position %= len(left)
    return np.array([*triangles, left])
