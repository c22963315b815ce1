"""A correspondence between two surfaces."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from flexform._core import surfaces as core
from flexform.base.execution import execution
from flexform.base.meshes import Mesh
from flexform.base.types import Floats, Ints
from flexform.surfaces.prepared import PreparedSurface, to_core


@dataclass(frozen=True, eq=False)
class SurfaceMatch:
    """A dense correspondence from a surface ``a`` to a surface ``b``.

    Vertices and faces are numbered as they were given, with polygons cut into fans of triangles.
    The paper's method pairs vertices only, and gives None for all but the first two attributes.

    Attributes
    ----------
    target_of : (n,) array of int
        For each vertex of ``a``, the vertex of ``b`` that is nearest to its place.
    warped : (vertices, faces) pair
        The mesh of ``a``, with each vertex at its place on ``b``.
    face_of, barycentric : (n,) and (n, 3) arrays
        The triangle of ``b`` that holds each place, and the weights of its corners. They are None
        if ``b`` is a point cloud.
    rotation : (3, 3) array
        ``b_vertices @ rotation.T`` faces ``a``. It is a reflection if the map is mirrored.
    mirrored : bool
        Whether the map turns the surface over, as between a left and a right hand.
    reliable : bool
        False if the map fits badly, or one that is quite different fits nearly as well. Look at
        such a map before you use it, or guide it by `with_landmarks`.
    doubt : float
        For ranking maps to look at. It is reliable up to 1.
    distortion : float
        How much the map changes geodesic distances, on average, as a share of their mean.
    """

    target_of: Ints
    warped: Mesh
    _a: PreparedSurface = field(repr=False)
    _b: PreparedSurface = field(repr=False)
    _distance: float | Callable[[], float] = field(repr=False)
    face_of: Ints | None = None
    barycentric: Floats | None = None
    rotation: Floats | None = None
    mirrored: bool | None = None
    reliable: bool | None = None
    doubt: float | None = None
    distortion: float | None = None

    @cached_property
    def distance(self) -> float:
        """The same as ``SurfaceMetric.distance``. It is computed when first read."""
        return self._distance() if callable(self._distance) else self._distance

    def transfer(self, points: ArrayLike) -> Floats:
        """Carry points on or near ``a``, such as its landmarks, to their places on ``b``.

        Parameters
        ----------
        points : (k, 3) array, or one point
        """
        return carry(self._a, self._b, self.warped[0], points)


def carry(a: Any, b: Any, warped: Floats, points: ArrayLike) -> Floats:
    """``warped`` has a place on ``b`` for each vertex of ``a``."""
    rows = np.asarray(points, dtype=np.float64)
    if rows.ndim not in (1, 2):
        raise ValueError(f"expected a point a row, not an array of shape {rows.shape}")
    with execution("Carrying", None) as run:
        carried = core.transfer(to_core(a), to_core(b), warped, np.atleast_2d(rows), run)
    return carried.reshape(rows.shape)
