"""What k-means and k-medoids share once they have centres."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from flexform.base.checks import check_count
from flexform.base.means import warn_not_converged
from flexform.base.types import Floats, Ints
from flexform.learn.estimator import ShapeEstimator
from flexform.learn.sampling import check_weights


class CentreClustering(
    ClassNamePrefixFeaturesOutMixin,  # type: ignore[misc]
    TransformerMixin,  # type: ignore[misc]
    ClusterMixin,  # type: ignore[misc]
    ShapeEstimator,
):
    """Each shape belongs to its nearest centre."""

    n_clusters: int
    _power: int
    """Inertia is the sum of the distances to this power."""

    def transform(self, X: Iterable[Any]) -> Floats:
        """The distance from each centre (columns) to each shape (rows)."""
        return self._checked_distances(X)

    def predict(self, X: Iterable[Any]) -> Ints:
        """The number of the nearest centre, for each shape."""
        return np.asarray(self._checked_distances(X).argmin(axis=1))

    def score(
        self, X: Iterable[Any], y: object = None, sample_weight: ArrayLike | None = None
    ) -> float:
        """The negative of the inertia of these shapes: higher is better."""
        distances = self._checked_distances(X)
        return -self._inertia(distances, check_weights(sample_weight, len(distances)))

    def _distances(self, X: Iterable[Any]) -> Floats:
        raise NotImplementedError

    def _checked_distances(self, X: Iterable[Any]) -> Floats:
        check_is_fitted(self, "labels_")
        return self._distances(X)

    def _check_weights(self, sample_weight: ArrayLike | None, count: int) -> Floats:
        """The weights of the training shapes. Those that count must be enough for the clusters."""
        k = check_count("n_clusters", self.n_clusters, count)
        weights = check_weights(sample_weight, count)
        if (weighted := np.count_nonzero(weights)) < k:
            raise ValueError(f"n_clusters is {k}, but only {weighted} shapes have any weight")
        return weights

    def _inertia(self, distances: Floats, weights: Floats) -> float:
        # Summed exactly, so that the order of the shapes cannot decide when to stop.
        return math.fsum((weights * distances.min(axis=1) ** self._power).tolist())

    def _finish(self, distances: Floats, weights: Floats, n_iter: int, converged: bool) -> None:
        """Record the fit, from the distances of the training shapes to the final centres."""
        self.labels_ = distances.argmin(axis=1)
        self.inertia_ = self._inertia(distances, weights)
        self.n_iter_ = n_iter
        self.converged_ = converged
        self._n_features_out = distances.shape[1]
        name, used = type(self).__name__, len(np.unique(self.labels_))
        if not converged:
            message = f"{name} had not converged after {n_iter} iterations; raise max_iter"
            warn_not_converged(message, stacklevel=4)
        if used < distances.shape[1]:
            message = f"{name} found only {used} distinct clusters; some shapes may be copies"
            warn_not_converged(message, stacklevel=4)
