"""Principal components in the tangent space at the mean shape."""

import numbers
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.extmath import svd_flip
from sklearn.utils.validation import check_array, check_is_fitted

from flexform.base.checks import check_averaging, check_count
from flexform.base.protocols import AveragingMetric
from flexform.base.types import Floats
from flexform.learn.estimator import ShapeEstimator


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ShapeEstimator):  # type: ignore[misc]
    """The main ways in which curves differ from their mean.

    Each curve is matched to the Karcher mean and read as a tangent vector there (``metric.log``).
    Scores are in units of geodesic length.

    Parameters
    ----------
    metric : CurveMetric
    n_components : int, float or None
        How many components to keep, or the fraction of the variance to explain. None keeps all.
    n_jobs : int, optional
        Threads. By default, every core that the process may use.

    Attributes
    ----------
    mean_ : PreparedCurve
        The mean, as a ``(samples, dimension)`` array.
    components_ : (n_components, tangent size) array
        Orthonormal tangent vectors, by falling variance.
    explained_variance_, explained_variance_ratio_ : arrays
    n_components_ : int
    n_iter_ : int
    converged_ : bool
        Of the mean.

    Examples
    --------
    >>> import flexform as ff
    >>> boxes = [[(0, 0), (w, 0), (w, 1), (0, 1)] for w in (1.5, 2, 2.5, 3)]
    >>> pca = ff.PCA(ff.CurveMetric(closed=True), 2)
    >>> pca.fit_transform(boxes).shape, pca.modes().shape
    ((4, 2), (2, 5, 100, 2))
    """

    def __init__(
        self,
        metric: AveragingMetric,
        n_components: int | float | None = None,
        *,
        n_jobs: int | None = None,
    ) -> None:
        self.metric = metric
        self.n_components = n_components
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[Any], y: object = None) -> Self:
        """Find the mean and components of the curves ``X``."""
        self._fit(X)
        return self

    def fit_transform(self, X: Iterable[Any], y: object = None) -> Floats:
        """Fit, and return the scores of the training curves without matching them again."""
        return self._scores(self._fit(X))

    def transform(self, X: Iterable[Any]) -> Floats:
        """The scores of any curves, one row each."""
        check_is_fitted(self)
        return self._scores(self.metric.geodesic_metric().log(self.mean_, X, n_jobs=self.n_jobs))

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """The curve for each row of scores, in the mean's pose: ``(rows, samples, dimension)``."""
        check_is_fitted(self)
        scores = check_array(X, dtype=np.float64, input_name="scores")
        if scores.shape[1] != self.n_components_:
            raise ValueError(f"scores need {self.n_components_} columns, not {scores.shape[1]}")
        vectors = scores @ self.components_ + self._centre
        return np.asarray(self.metric.geodesic_metric().exp(self.mean_, vectors))

    def modes(self, deviations: ArrayLike = (-2, -1, 0, 1, 2)) -> Floats:
        """The curves at these numbers of standard deviations along each component.

        Returns
        -------
        (n_components, len(deviations), samples, dimension) array
        """
        check_is_fitted(self)
        steps = np.ravel(np.asarray(deviations, dtype=np.float64))
        scores = np.diag(np.sqrt(self.explained_variance_))[:, None] * steps[:, None]
        curves = self.inverse_transform(scores.reshape(-1, self.n_components_))
        return curves.reshape(self.n_components_, len(steps), *curves.shape[1:])

    def _fit(self, X: Iterable[Any]) -> Floats:
        """Fit, and return the training curves' tangent vectors."""
        geodesic = check_averaging(self.metric).geodesic_metric()
        shapes = geodesic.prepare(X, self.n_jobs)
        if len(shapes) < 2:
            raise ValueError(f"PCA needs at least 2 shapes, not {len(shapes)}")
        wanted = self.n_components
        is_fraction = isinstance(wanted, numbers.Real) and 0 < float(wanted) < 1
        if wanted is not None and not is_fraction:
            check_count("n_components", wanted, len(shapes))

        mean = geodesic.mean(shapes, n_jobs=self.n_jobs)
        vectors: Floats = geodesic.log(mean.shape, shapes, n_jobs=self.n_jobs)
        # Not quite zero, as the mean stops when the matches stop improving.
        centre = vectors.mean(axis=0)
        _, singular_values, axes = np.linalg.svd(
            np.linalg.qr(vectors - centre, mode="r"), full_matrices=False
        )
        variances = singular_values**2 / (len(shapes) - 1)
        ratios = variances / (variances.sum() or 1)

        count = len(axes) if wanted is None else int(wanted)
        if is_fraction:
            count = 1 + int(np.sum((np.cumsum(ratios) < wanted)[:-1] & (ratios[1:] > 0)))
        if count > len(axes):
            raise ValueError(f"n_components is {count}, but these curves have only {len(axes)}")
        self.mean_, self.n_iter_, self.converged_ = mean.shape, mean.n_iter, mean.converged
        self.components_ = svd_flip(None, axes[:count].copy(), u_based_decision=False)[1]
        self.explained_variance_, self.explained_variance_ratio_ = variances[:count], ratios[:count]
        self.n_components_ = self._n_features_out = count
        self._centre = centre
        return vectors

    def _scores(self, vectors: Floats) -> Floats:
        return np.asarray((vectors - self._centre) @ self.components_.T)
