"""What k-means and k-medoids share once they have centres."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from flexform.base.means import warn_not_converged
from flexform.base.types import Floats, Ints
from flexform.learn.estimator import ShapeEstimator


class CentreClustering(
    ClassNamePrefixFeaturesOutMixin,  # type: ignore[misc]
    TransformerMixin,  # type: ignore[misc]
    ClusterMixin,  # type: ignore[misc]
    ShapeEstimator,
):
    """Each shape belongs to its nearest centre."""

    _power: int
    """Inertia is the sum of the distances to this power."""

    def transform(self, X: Iterable[Any]) -> Floats:
        """The distance from each centre (columns) to each shape (rows)."""
        return self._checked_distances(X)

    def predict(self, X: Iterable[Any]) -> Ints:
        """The number of the nearest centre, for each shape."""
        return np.asarray(self._checked_distances(X).argmin(axis=1))

    def score(self, X: Iterable[Any], y: object = None) -> float:
        """The negative of the inertia of these shapes: higher is better."""
        return -self._inertia(self._checked_distances(X))

    def _distances(self, X: Iterable[Any]) -> Floats:
        raise NotImplementedError

    def _checked_distances(self, X: Iterable[Any]) -> Floats:
        check_is_fitted(self, "labels_")
        return self._distances(X)

    def _inertia(self, distances: Floats) -> float:
        return float(np.sum(distances.min(axis=1) ** self._power))

    def _finish(self, distances: Floats, n_iter: int, converged: bool) -> None:
        """Record the fit, from the distances of the training shapes to the final centres."""
        self.labels_ = distances.argmin(axis=1)
        self.inertia_ = self._inertia(distances)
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
