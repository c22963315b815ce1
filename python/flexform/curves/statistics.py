"""Geodesics, transfer, means and tangent vectors: the part of CurveMetric beyond matching."""

import numbers
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from flexform import _core
from flexform.base.errors import naming_shapes
from flexform.base.execution import execution
from flexform.base.means import warn_not_converged, weight_list
from flexform.base.types import Floats
from flexform.curves.matching import CurveMatching
from flexform.curves.prepared import PreparedCurve

_LARGEST_COUNT = 1_000_000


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


def _count(name: str, value: object) -> int:
    if not isinstance(value, numbers.Integral) or abs(int(value)) > _LARGEST_COUNT:
        raise ValueError(f"{name} must be an integer of at most {_LARGEST_COUNT}, not {value!r}")
    return int(value)


class CurveStatistics(CurveMatching):
    def geodesic(self, a: ArrayLike, b: ArrayLike, steps: int = 7) -> Floats:
        """The shortest deformation from ``a`` to ``b``, as ``(steps, samples, dimension)``.

        Its ends are ``match(a, b).a`` and ``.b``, so all of it is in the pose and units of ``a``.
        """
        first, last = self._pair(a, b)
        return np.array(
            _core.statistics.geodesic(self._native, first, last, _count("steps", steps))
        )

    def transfer(self, source: ArrayLike, deformed: ArrayLike, target: ArrayLike) -> Floats:
        """Deform ``target`` as ``source`` is deformed into ``deformed``.

        The result is a ``(samples, dimension)`` array that lies over ``target``.
        """
        with naming_shapes(("source", "deformed", "target")):
            curves = self._natives((source, deformed, target), 1)
        return _core.statistics.transfer(self._native, *curves)

    def mean(
        self,
        shapes: Iterable[ArrayLike],
        weights: ArrayLike | None = None,
        *,
        start: ArrayLike | None = None,
        max_iter: int = 50,
        tol: float = 1e-3,
        n_jobs: int | None = None,
    ) -> Mean:
        """The Karcher mean, with every curve matched to it again at each step.

        Parameters
        ----------
        weights : array, optional
            One number for each curve, none negative.
        start : curve, optional
            The first estimate. The default is the medoid.
        max_iter, tol
            Stop once two steps running lower the variance by less than the share ``tol``, or else
            after ``max_iter`` steps, with a ConvergenceWarning.

        Examples
        --------
        >>> import flexform as ff
        >>> segments = [[[0, 0], [2, 0]], [[0, 0], [0, 4]]]
        >>> mean = ff.CurveMetric(closed=False, keep_size=True).mean(segments)
        >>> round(float(np.linalg.norm(mean.shape[-1] - mean.shape[0])), 2)
        3.0
        """
        curves = self._natives(shapes, n_jobs)
        first = None if start is None else self._one("start", start)
        limit, factors = _count("max_iter", max_iter), weight_list(weights)
        with naming_shapes(getattr(shapes, "names", None)), execution("Mean", n_jobs) as running:
            found = _core.statistics.mean(self._native, curves, factors, first, limit, tol, running)
        if not found.converged:
            cause = "raise max_iter" if found.iterations == limit else "the curves cancel out"
            warn_not_converged(f"the mean did not converge in {found.iterations} steps: {cause}")
        return Mean(
            PreparedCurve(found.shape),
            found.variance,
            found.converged,
            found.iterations,
            np.array(found.distances),
            np.array(found.aligned),
        )

    def log(
        self, base: ArrayLike, shapes: Iterable[ArrayLike], n_jobs: int | None = None
    ) -> Floats:
        """A flat row for each curve: the tangent vector at ``base`` that leads to it.

        The norm of a row is close to the geodesic length from ``base``.
        """
        origin, curves = self._one("base", base), self._natives(shapes, n_jobs)
        names = getattr(shapes, "names", None)
        with naming_shapes(names), execution("Tangent vectors", n_jobs) as running:
            return _core.statistics.log(self._native, origin, curves, running)

    def exp(self, base: ArrayLike, vectors: ArrayLike) -> Floats:
        """The curve that each row leads to, as ``(rows, samples, dimension)``, lying over ``base``.

        One flat vector gives one ``(samples, dimension)`` curve.
        """
        origin, rows = self._one("base", base), np.asarray(vectors, dtype=np.float64)
        if rows.ndim not in (1, 2):
            raise ValueError(f"expected one tangent vector a row, not an array of {rows.shape}")
        curves = _core.statistics.exp(self._native, origin, np.atleast_2d(rows))
        return np.array(curves).reshape(*rows.shape[:-1], self.samples, origin.dimension)

    def _one(self, name: str, curve: ArrayLike) -> _core.curves.PreparedCurve:
        with naming_shapes((name,)):
            return self._natives((curve,), 1)[0]
