"""Coordinates from a symmetric matrix of distances."""

import numpy as np

from flexform.base.types import Floats
from flexform.stats.variation import of_distances


def principal_coordinates(distances: Floats, count: int = 2) -> tuple[Floats, Floats]:
    """Classical scaling: the scores, and each axis's share of the positive spectrum."""
    values, vectors = np.linalg.eigh(of_distances(distances).matrix)
    values, axes = np.maximum(values[::-1], 0), vectors[:, ::-1][:, :count]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return axes * np.sqrt(values[:count]), values[:count] / (values.sum() or 1)
