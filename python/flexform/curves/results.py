"""What matching and averaging curves give."""

from copy import deepcopy
from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from flexform import _core
from flexform.base.arrays import as_points
from flexform.base.types import Floats
from flexform.curves.prepared import PreparedCurve


@dataclass(frozen=True, eq=False)
class Match:
    """How two curves correspond.

    Attributes
    ----------
    distance : float
        The same as ``metric.distance(a, b)``.
    geodesic_length : float
        Eq. 20 along ``path``, without local detail.
    a, b : (samples, dimension) arrays
        Corresponding points, both in the pose and units of the first curve.
    a_position, b_position : (samples,) arrays
        Where those points lie on the inputs, as fractions of arc length from the first point.
    rotation : (dimension, dimension) array
        ``b @ rotation.T`` turns the second input to face the first. It reflects if ``mirrored``.
    mirrored, reversed : bool
        Whether the second input was mirrored, and whether the inputs run in opposite directions.
    path : (nodes, 2) array
        The matching that the distance measures, as sample numbers on each prepared curve; on
        closed curves, not wrapped. The points above have slid from it to where they change
        smoothly with the curves.
    """

    distance: float
    geodesic_length: float
    a: Floats
    b: Floats
    a_position: Floats
    b_position: Floats
    rotation: Floats
    mirrored: bool
    reversed: bool
    path: Floats
    _over_a: Floats = field(repr=False)
    _over_b: Floats = field(repr=False)
    _scale: float = field(repr=False)

    @classmethod
    def from_core(cls, match: _core.curves.Match) -> Self:
        values: dict[str, Any] = {f.name: getattr(match, f.name.lstrip("_")) for f in fields(cls)}
        return cls(**deepcopy(values))  # the core's arrays are read-only

    def transfer(self, points: ArrayLike) -> Floats:
        """Carry points from the first curve to the second, each in its own pose and units.

        A point goes where its nearest point of the curve goes, and keeps its offset from that.
        Landmarks go exactly to landmarks.

        Examples
        --------
        >>> import flexform as ff
        >>> kite = np.array([(0, 0), (2, 1), (0, 4), (-2, 1)])
        >>> match = ff.CurveMetric(closed=True).match(kite, 10 - 2 * kite)
        >>> match.transfer([(0, 4)]).round(6)
        array([[10.,  2.]])
        """
        rows = as_points(np.atleast_2d(points))
        carried = _core.curves.transfer(
            self._over_a, self._over_b, self.rotation, self._scale, rows
        )
        return carried[0] if np.ndim(points) == 1 else carried


@dataclass(frozen=True, eq=False)
class Mean:
    """The mean of some curves.

    Attributes
    ----------
    shape : PreparedCurve
        A ``(samples, dimension)`` array in the first curve's pose and size. With ``keep_size`` it
        has the size of the data.
    variance : float
        The weighted mean of the squared ``distances``.
    converged : bool
        Whether the variance stopped falling within ``max_iter`` steps.
    n_iter : int
        The steps taken.
    distances : (curves,) array
        The geodesic length from the mean to each curve.
    aligned : (curves, samples, dimension) array
        Each curve at the points that match the mean's, in the mean's pose.
    coordinates : (curves, samples, dimension) array
        The same as Procrustes coordinates: ``aligned_points(shape, curves)``.
    """

    shape: PreparedCurve
    variance: float
    converged: bool
    n_iter: int
    distances: Floats
    aligned: Floats
    coordinates: Floats
