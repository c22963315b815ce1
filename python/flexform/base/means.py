"""What the means of matrices, curves and surfaces share."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np
from numpy.typing import ArrayLike

_convergence_expected = ContextVar("convergence_expected", default=True)


def weight_list(weights: ArrayLike | None) -> list[float]:
    """The core reads an empty list as equal weights."""
    if weights is None:
        return []
    values = np.asarray(weights, dtype=np.float64)
    if values.ndim != 1 or not len(values):
        raise ValueError(f"weights must hold one number for each member, not shape {values.shape}")
    return [*values.tolist()]


def warn_not_converged(message: str, stacklevel: int = 3) -> None:
    """Warn the caller of the function that calls this."""
    if _convergence_expected.get():
        from sklearn.exceptions import ConvergenceWarning

        warnings.warn(message, ConvergenceWarning, stacklevel=stacklevel)


@contextmanager
def convergence_not_expected() -> Iterator[None]:
    """Silence `warn_not_converged` in this thread. A warnings filter would reach all the others."""
    token = _convergence_expected.set(False)
    try:
        yield
    finally:
        _convergence_expected.reset(token)
