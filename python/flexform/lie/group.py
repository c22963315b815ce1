"""SO(n) and SE(n) on arrays of matrices."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from flexform import _core
from flexform.base.checks import check_fields
from flexform.base.means import warn_not_converged, weight_list
from flexform.base.types import Floats


def _matrices(values: ArrayLike) -> Floats:
    if np.iscomplexobj(values):
        raise ValueError("the matrices must be real")
    array = np.asarray(values, dtype=np.float64)
    if array.ndim < 2 or array.shape[-1] != array.shape[-2] or array.shape[-1] == 0:
        raise ValueError(f"expected square matrices, of shape (..., n, n), not {array.shape}")
    return array


def _stack(matrices: Floats) -> Floats:
    return matrices.reshape(-1, matrices.shape[-1])


def _paired(a: ArrayLike, b: ArrayLike, batch: tuple[int, ...] = ()) -> tuple[Floats, Floats]:
    first, second = _matrices(a), _matrices(b)
    if first.shape[-1] != second.shape[-1]:
        raise ValueError(f"the matrices have {first.shape[-1]} and {second.shape[-1]} rows")
    shape = np.broadcast_shapes(first.shape, second.shape, (*batch, 1, 1))
    _core.require_memory(24 * float(np.prod(shape, dtype=float)), "this batch of matrices")
    return np.broadcast_to(first, shape), np.broadcast_to(second, shape)


@dataclass(frozen=True)
class Group:
    """``ff.lie.so``, on (..., n, n) rotations, or ``ff.lie.se``, on (..., n+1, n+1) motions.

    Leading axes broadcast. A matrix outside the group raises ValueError.
    """

    name: Literal["so", "se"]

    def __post_init__(self) -> None:
        check_fields(self)

    @property
    def _native(self) -> _core.lie.Functions:
        return _core.lie.so if self.name == "so" else _core.lie.se

    def log(self, matrices: ArrayLike) -> Floats:
        """The matrix logarithm, with angles of at most a half turn."""
        array = _matrices(matrices)
        return self._native.log(_stack(array)).reshape(array.shape)

    def exp(self, matrices: ArrayLike) -> Floats:
        """The matrix exponential. In SE(n) it follows a screw, which is not the geodesic."""
        array = _matrices(matrices)
        return self._native.exp(_stack(array)).reshape(array.shape)

    def geodesic(self, a: ArrayLike, b: ArrayLike, t: ArrayLike) -> Floats:
        """The shortest path from ``a`` at t = 0 to ``b`` at t = 1 (eq. 13-15).

        ``t`` broadcasts with the leading axes, so an array of times gives a whole path.
        """
        times = np.asarray(t, dtype=np.float64)
        first, second = _paired(a, b, times.shape)
        times = np.broadcast_to(times, first.shape[:-2]).ravel()
        return self._native.geodesic(_stack(first), _stack(second), times).reshape(first.shape)

    def distance(self, a: ArrayLike, b: ArrayLike) -> Floats:
        """The length of the geodesic (eq. 18). A turn by θ in one plane counts as √2 θ."""
        first, second = _paired(a, b)
        return self._native.distance(_stack(first), _stack(second)).reshape(first.shape[:-2])[()]

    def mean(self, matrices: ArrayLike, weights: ArrayLike | None = None) -> Floats:
        """The Karcher mean (eq. 37) over the last leading axis. It warns if it is not found."""
        array = _matrices(matrices)
        if array.ndim < 3:
            raise ValueError(f"expected matrices of shape (..., members, n, n), not {array.shape}")
        factors = weight_list(weights)
        means = np.empty((*array.shape[:-3], *array.shape[-2:]))
        converged = True
        for index in np.ndindex(array.shape[:-3]):
            mean = self._native.mean(_stack(array[index]), factors)
            means[index] = mean.matrix
            converged &= mean.converged
        if not converged:
            warn_not_converged("the mean did not converge: the rotations are too far apart")
        return means
