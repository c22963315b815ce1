"""Clustering around members of the data, for any metric."""

from collections.abc import Iterable
from typing import Any, Literal, Self

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_array, check_non_negative

from flexform.base.checks import check_count, check_metric
from flexform.base.protocols import Metric
from flexform.base.types import Floats
from flexform.learn.clustering import CentreClustering
from flexform.learn.medoids import find_medoids, sample_positions


class KMedoids(CentreClustering):
    """Choose the curves or surfaces that leave the least total distance to all the others.

    Parameters
    ----------
    metric : CurveMetric, SurfaceMetric or "precomputed"
        With "precomputed", ``fit`` takes a square distance matrix, and the other methods take one
        with a row for each new shape and a column for each training shape.
    n_clusters : int
    n_init : int
        Random starts, of which the best is kept. They share one distance matrix.
    max_iter : int
        The most passes over the shapes, from each start.
    max_samples : int or None
        With more shapes than this, the medoids are the best for a random sample of this size (at
        least twice ``n_clusters``), and every shape is then assigned. None uses all.
    random_state : int, RandomState or None
        The default gives the same clusters every time.
    n_jobs : int, optional
        Threads. By default, every core that the process may use.

    Attributes
    ----------
    medoid_indices_ : array of int
        The positions of the medoids among the training shapes.
    cluster_centers_ : list or None
        The medoids, as prepared shapes. None with "precomputed".
    labels_ : array of int
    inertia_ : float
        The sum of the distances from each medoid to its members.
    n_iter_ : int
    converged_ : bool

    Examples
    --------
    >>> import flexform as ff
    >>> boxes = [[(0, 0), (w, 0), (w, 1), (0, 1)] for w in (1.0, 1.1, 1.2, 5, 6, 7)]
    >>> ff.KMedoids(ff.CurveMetric(closed=True), 2).fit_predict(boxes)
    array([0, 0, 0, 1, 1, 1])
    """

    _power = 1

    def __init__(
        self,
        metric: Metric | Literal["precomputed"],
        n_clusters: int = 8,
        *,
        n_init: int = 10,
        max_iter: int = 100,
        max_samples: int | None = 2000,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.metric = metric
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.max_iter = max_iter
        self.max_samples = max_samples
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[Any], y: object = None) -> Self:
        """Cluster the shapes ``X``."""
        n_init = check_count("n_init", self.n_init)
        max_iter = check_count("max_iter", self.max_iter)
        rng = check_random_state(self.random_state)
        precomputed = self.metric == "precomputed"
        data = _matrix(X) if precomputed else check_metric(self.metric).prepare(X, self.n_jobs)
        k = check_count("n_clusters", self.n_clusters, len(data))
        limit = len(data) if self.max_samples is None else self.max_samples
        sample = sample_positions(len(data), max(check_count("max_samples", limit), 2 * k), rng)
        if isinstance(data, list):
            costs = self.metric.pairwise([data[i] for i in sample], n_jobs=self.n_jobs)
        else:
            costs = _matrix(data, len(data)).T[np.ix_(sample, sample)]

        medoids = find_medoids(costs, k, rng, n_init, max_iter)
        self.medoid_indices_ = sample[medoids.positions]
        self.cluster_centers_ = None if precomputed else [data[i] for i in self.medoid_indices_]
        self._training_size = len(data)
        whole = len(sample) == len(data)
        distances = costs[medoids.positions].T if whole else self._distances(data)
        self._finish(distances, medoids.passes, medoids.converged)
        return self

    def _distances(self, X: Iterable[Any]) -> Floats:
        if self.cluster_centers_ is None:
            return _matrix(X, self._training_size)[:, self.medoid_indices_]
        return np.transpose(self.metric.pairwise(self.cluster_centers_, X, self.n_jobs))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.two_d_array = self.metric == "precomputed"
        return tags


def _matrix(distances: Any, columns: int | None = None) -> Floats:
    matrix: Floats = check_array(distances, dtype=np.float64, input_name="distances")
    check_non_negative(matrix, "KMedoids")
    if columns not in (None, matrix.shape[1]):
        raise ValueError(
            f"the distances need a column for each of the {columns} training shapes, "
            f"but their shape is {matrix.shape}"
        )
    return matrix
