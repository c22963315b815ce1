"""The curve metric and its named variants."""

from typing import Any, Literal, Self

from flexform import _core
from flexform.curves.statistics import CurveStatistics


class CurveMetric(CurveStatistics):
    """An elastic distance between curves, with their correspondences, geodesics and means.

    A frozen, picklable value: use ``dataclasses.replace`` to change a setting.

    Parameters
    ----------
    closed : bool
        Whether curves are outlines or have two ends. It has no default, because a wrong guess
        would be a silently wrong result.
    samples : int
        Points on each curve, from 4 to 5000. Distances at different values are close, not equal.
    mirror : bool
        Whether a mirror image is the same shape.
    rotate : bool
        Whether a rotated curve is the same shape.
    reverse : bool
        Whether a curve that runs the other way is the same shape.
    keep_size : bool
        Whether size counts. Distances are then in the input's units.
    detail : float
        The weight of local detail. At 0, ``distance`` equals ``geodesic_length``.
    thorough : bool
        Search more starts and a wider window, at several times the cost.
    method, sampling, alpha, beta, window
        Set these through `CurveMetric.paper` and `CurveMetric.srv`.

    Examples
    --------
    >>> import flexform as ff
    >>> metric = ff.CurveMetric(closed=True)
    >>> square = [(0, 0), (1, 0), (1, 1), (0, 1)]
    >>> diamond = [(5, 0), (0, 5), (-5, 0), (0, -5)]
    >>> round(metric.distance(square, diamond), 6)
    0.0
    """

    @classmethod
    def paper(
        cls,
        closed: bool,
        sampling: Literal["uniform", "optimal", "both"] = "optimal",
        alpha: float = 1.0,
        beta: float = 0.1,
        window: int = 20,
        **options: Any,
    ) -> Self:
        """The matching of Demisse, Aouada and Ottersten (2018), section 5.

        Parameters
        ----------
        sampling : {"uniform", "optimal", "both"}
            Which curves are sampled optimally: neither, the second (eq. 32), or both (eq. 30).
        alpha, beta : float
            The weights of the deformation cost and of the area or length penalty in eq. 33.
        window : int
            How far a sample may move, in half sample spacings.
        **options
            As for `CurveMetric`. ``thorough=True`` tries every start of a closed curve.
        """
        return cls(
            closed,
            method="paper",
            sampling=sampling,
            alpha=alpha,
            beta=beta,
            window=window,
            **options,
        )

    @classmethod
    def srv(cls, closed: bool, **options: Any) -> Self:
        """The square-root velocity distance of Srivastava et al. (2011), on the same search.

        It is an angle in radians; with ``keep_size``, the L2 distance between the velocities.
        """
        return cls(closed, method="srv", **options)


def vector_path() -> str:
    """The vector instructions in use: "avx512", "avx2", "baseline" or "scalar"."""
    return _core.curves.vector_path()
