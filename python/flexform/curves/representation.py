"""A curve as a sequence of rigid motions, point by point, with no resampling."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from flexform import _core
from flexform.base.arrays import as_points
from flexform.base.checks import check_choice, check_flag
from flexform.base.types import Floats

_Native = _core.representation.Representation
_FRAMES = _core.representation.Frame.__members__


@dataclass(frozen=True, eq=False)
class Alignment:
    """The start, direction and pose of one curve that are nearest to another.

    Attributes
    ----------
    aligned : Representation
        The curve, restarted and turned.
    distance : float
        From the other curve to ``aligned``.
    start : int
        The point that now comes first.
    reversed, mirrored : bool
    rotation : (dimension, dimension) array
        Applied as ``points @ rotation.T``. It reflects if ``mirrored``.
    """

    aligned: Representation
    distance: float
    start: int
    reversed: bool
    mirrored: bool
    rotation: Floats


class Representation:
    """An element of SE(n)^z: a curve, or a deformation of curves. Make one with ``from_points``.

    Two that are combined must agree in frame, closure, dimension and number of points.

    Examples
    --------
    >>> import flexform as ff
    >>> square = ff.Representation.from_points([[0, 0], [1, 0], [1, 1], [0, 1]], closed=True)
    >>> kite = ff.Representation.from_points([[0, 0], [1, 0], [2, 2], [0, 1]], closed=True)
    >>> square.motions.shape
    (4, 3, 3)
    >>> deformation = kite @ square.inverse()
    >>> (deformation @ square).distance(kite) < 1e-12
    True
    """

    def __init__(self, native: _Native) -> None:
        if not isinstance(native, _Native):
            raise TypeError("use Representation.from_points(points, closed=...)")
        self._native = native

    @classmethod
    def from_points(
        cls,
        points: ArrayLike,
        closed: bool,
        frame: Literal["authors", "centroid", "distant"] = "authors",
    ) -> Representation:
        """Represent a ``(points, dimension)`` array (eq. 1, 3, 4).

        Motions turn about the origin, and ``frame`` says where the curve stands: with its first
        point at (1, 0, ...), as in the authors' code; at its centroid, as in the paper's text; or
        far away, as in ``CurveMetric``.
        """
        closed = check_flag("closed", closed)
        native_frame = _FRAMES[check_choice("frame", frame, _FRAMES)]
        return cls(_Native.from_points(as_points(points), closed, native_frame))

    @property
    def motions(self) -> Floats:
        """Read-only homogeneous matrices: one for each point, less one if the curve is open."""
        stack = self._native.motions
        return stack.reshape(-1, stack.shape[1], stack.shape[1])

    @property
    def closed(self) -> bool:
        return self._native.closed

    @property
    def frame(self) -> str:
        return self._native.frame.name

    def points(self) -> Floats:
        """The normalised points that the motions trace (eq. 5)."""
        return self._native.points()

    def distance(self, other: Representation) -> float:
        """The length of the geodesic (eq. 20), with point i matched to point i."""
        return self._native.distance(_native_of(other))

    def absolute_distance(self, other: Representation) -> float:
        """The cost of moving each point to its match (eq. 23)."""
        return self._native.absolute_distance(_native_of(other))

    def interpolate(self, other: Representation, t: float) -> Representation:
        """The geodesic (eq. 19), from this curve at t = 0 to ``other`` at t = 1."""
        return Representation(self._native.interpolate(_native_of(other), t))

    def inverse(self) -> Representation:
        """The inverse of each motion."""
        return Representation(self._native.inverse())

    def __matmul__(self, other: Representation) -> Representation:
        if not isinstance(other, Representation):
            return NotImplemented
        return Representation(self._native.product(other._native))

    def left_deformation(self, other: Representation) -> Representation:
        """The ``g`` for which ``g @ self`` is ``other`` (eq. 6)."""
        return Representation(self._native.left_deformation(_native_of(other)))

    def right_deformation(self, other: Representation) -> Representation:
        """The ``g`` for which ``self @ g`` is ``other`` (eq. 7)."""
        return Representation(self._native.right_deformation(_native_of(other)))

    def align(
        self,
        other: Representation,
        *,
        mirror: bool = False,
        rotate: bool = True,
        reverse: bool = True,
    ) -> Alignment:
        """Try every start of ``other``, each with its best rotation (eq. 2, 34, 35)."""
        found = _core.representation.align(self._native, _native_of(other), mirror, rotate, reverse)
        return Alignment(
            Representation(found.aligned),
            found.distance,
            found.start,
            found.reversed,
            found.mirrored,
            np.array(found.rotation),
        )

    def __repr__(self) -> str:
        count, side, _ = self.motions.shape
        kind = "closed" if self.closed else "open"
        return f"<Representation of {count} motions in {side - 1}D, {kind}, {self.frame} frame>"

    def __getstate__(self) -> dict[str, Any]:
        arrays = {"motions": self._native.motions, "offset": self._native.offset}
        return {**arrays, "closed": self.closed, "frame": self.frame}

    def __setstate__(self, state: dict[str, Any]) -> None:
        frame = _FRAMES[state["frame"]]
        self._native = _Native(state["motions"], state["offset"], state["closed"], frame)


def _native_of(other: object) -> _Native:
    if not isinstance(other, Representation):
        raise TypeError(f"expected a Representation, not {type(other).__name__}")
    return other._native
