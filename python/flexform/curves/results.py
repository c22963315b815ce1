"""What matching and averaging curves give."""

from dataclasses import dataclass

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
        Eq. 20 under this correspondence, without local detail.
    a, b : (samples, dimension) arrays
        Corresponding points, both in the pose and units of the first curve.
    a_position, b_position : (samples,) arrays
        Where those points lie on the inputs, as fractions of arc length from the first point.
    rotation : (dimension, dimension) array
        ``b @ rotation.T`` turns the second input to face the first. It reflects if ``mirrored``.
    mirrored, reversed : bool
        Whether the second input was mirrored, and whether the inputs run in opposite directions.
    path : (nodes, 2) array
        The matching as sample numbers on each prepared curve; on closed curves, not wrapped.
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
    """

    shape: PreparedCurve
    variance: float
    converged: bool
    n_iter: int
    distances: Floats
    aligned: Floats
