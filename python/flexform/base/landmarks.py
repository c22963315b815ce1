"""Shapes that carry landmarks, and are otherwise the arrays or pairs that they were."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from flexform.base.arrays import AnnotatedArray, as_points
from flexform.base.types import Floats


class LandmarkedPoints(AnnotatedArray):
    """A curve or point cloud with ``landmarks``. It is read-only, or they could fall off it."""

    __slots__ = ("landmarks",)
    landmarks: Floats

    def __new__(cls, points: Floats, landmarks: Floats) -> Self:
        marked = points.copy().view(cls)
        marked.landmarks = landmarks
        marked.flags.writeable = False
        return marked

    def __reduce_ex__(self, protocol: Any) -> Any:
        points, landmarks = self.view(np.ndarray), landmarks_of(self)
        if landmarks is None:
            return points.__reduce_ex__(protocol)
        return with_landmarks, (points, landmarks)

    def __deepcopy__(self, memo: Any) -> Self:
        return self.copy() if landmarks_of(self) is None else self


class LandmarkedMesh(tuple[Any, Any]):
    """A ``(vertices, faces)`` pair with ``landmarks``."""

    landmarks: Floats


def with_landmarks(shape: Any, points: ArrayLike) -> Any:
    """The shape, with landmarks that every match honours.

    When two shapes both have landmarks, they must have equally many, and each is matched to the one
    in the same row. A shape without any is matched freely.

    Parameters
    ----------
    shape : curve, point cloud or mesh
    points : (landmarks, dimension) array
        Coordinates on the shape, in its own units.

    Returns
    -------
    A read-only array or a ``(vertices, faces)`` pair, with the attribute ``landmarks``. An array
    that is computed from it, such as a slice or a turned copy, has none.

    Examples
    --------
    >>> import flexform as ff
    >>> kite = ff.with_landmarks([(0, 0), (2, 1), (0, 4), (-2, 1)], [(0, 4)])
    >>> kite.shape, kite.landmarks.tolist()
    ((4, 2), [[0.0, 4.0]])
    """
    if hasattr(shape, "vertices"):  # such as a trimesh.Trimesh
        shape = shape.vertices, getattr(shape, "faces", None)
    if isinstance(shape, tuple | list) and len(shape) == 2 and np.ndim(shape[0]) == 2:
        mesh = LandmarkedMesh(shape)
        mesh.landmarks = _checked(points, np.shape(shape[0])[1])
        return mesh
    array = as_points(shape)
    return LandmarkedPoints(array, _checked(points, array.shape[1]))


def landmarks_of(shape: object) -> Floats | None:
    """What `with_landmarks` gave the shape, or None."""
    if isinstance(shape, LandmarkedPoints | LandmarkedMesh):
        return getattr(shape, "landmarks", None)  # a copy of the array has lost them
    return None


def _checked(points: ArrayLike, dimension: int) -> Floats:
    landmarks: Floats = np.ma.array(points, dtype=np.float64, copy=True).filled(np.nan)
    if landmarks.ndim != 2 or landmarks.shape[1] != dimension:
        raise ValueError(
            f"landmarks are rows of {dimension} coordinates, not an array of shape "
            f"{landmarks.shape}; for numbers of points, pass points[numbers]"
        )
    missing = ~np.isfinite(landmarks).all(axis=1)
    if missing.any():
        raise ValueError(f"landmark {missing.argmax()} is missing, or not finite")
    landmarks.flags.writeable = False
    return landmarks
