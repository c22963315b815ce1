"""What the means of matrices and of curves share."""

import warnings

import numpy as np
from numpy.typing import ArrayLike


def weight_list(weights: ArrayLike | None) -> list[float]:
    """The core reads an empty list as equal weights."""
    if weights is None:
        return []
    values = np.asarray(weights, dtype=np.float64)
    if values.ndim != 1 or not len(values):
        raise ValueError(f"weights must hold one number for each member, not shape {values.shape}")
    return [*values.tolist()]


def warn_not_converged(message: str) -> None:
    """Warn the caller of the function that calls this."""
    from sklearn.exceptions import ConvergenceWarning

    warnings.warn(message, ConvergenceWarning, stacklevel=3)
