"""K-means with Karcher means as centres (section 6.1, eq. 38)."""

from collections.abc import Iterable
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from flexform.base.checks import check_averaging, check_count, check_number
from flexform.base.execution import Progress
from flexform.base.means import convergence_not_expected
from flexform.base.protocols import AveragingMetric
from flexform.base.types import Floats, Ints
from flexform.learn.clustering import CentreClustering
from flexform.learn.medoids import find_medoids
from flexform.learn.sampling import sample_shapes

# Members change between iterations, so a mean is not worth finishing within one.
_MEAN_STEPS = 3
# Iterations in a row that may fail to lower the inertia: matching again can raise it for a while.
_PATIENCE = 2
# The sample that the first centres are chosen from.
_SEEDS_A_CLUSTER, _FEWEST_SEEDS, _MOST_SEEDS = 20, 256, 4000


class KMeans(CentreClustering):
    """Group shapes around mean shapes.

    Each cluster is a shape space of its own: a shape is aligned to a centre as `ShapeSpace` aligns
    it to a mean. Distances are the geodesic lengths that means minimise (eq. 20), without local
    detail. Only the seeding uses the metric's full distance.

    Parameters
    ----------
    metric : AveragingMetric
    n_clusters : int
    init : "k-medoids" or a sequence of shapes
        The first centres. The medoids come from a random sample of 20 shapes a cluster, and at
        least 256.
    max_iter : int
    tol : float
        Stop once iterations lower the inertia by less than this fraction.
    random_state : int, RandomState or None
        The default gives the same clusters every time, in any order of the shapes.
    n_jobs : int, optional
        Threads. By default, every core that the process may use.

    Attributes
    ----------
    cluster_centers_ : list of PreparedCurve
        The means, as ``(samples, dimension)`` arrays, from the iteration with the least inertia.
    labels_ : array of int
    inertia_ : float
        The weighted sum of the squared geodesic lengths from each centre to its members.
    n_iter_ : int
    converged_ : bool

    Examples
    --------
    >>> import flexform as ff
    >>> boxes = [[(0, 0), (w, 0), (w, 1), (0, 1)] for w in (1.0, 1.1, 1.2, 5, 6, 7)]
    >>> model = ff.KMeans(ff.CurveMetric(closed=True), 2).fit(boxes)
    >>> model.labels_, model.cluster_centers_[0].shape
    (array([0, 0, 0, 1, 1, 1]), (100, 2))
    """

    _power = 2

    def __init__(
        self,
        metric: AveragingMetric,
        n_clusters: int = 8,
        *,
        init: Literal["k-medoids"] | Iterable[Any] = "k-medoids",
        max_iter: int = 100,
        tol: float = 1e-3,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.metric = metric
        self.n_clusters = n_clusters
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self, X: Iterable[Any], y: object = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Cluster the shapes ``X``. A weight of 2 counts a shape twice, and 0 only assigns it."""
        geodesic = check_averaging(self.metric).geodesic_metric()
        max_iter = check_count("max_iter", self.max_iter)
        tol = check_number("tol", self.tol, 0, 1)
        shapes = self.metric.prepare(X, self.n_jobs)
        weights = self._check_weights(sample_weight, len(shapes))
        centres, distances = self._seed(shapes, weights)

        settled: list[Ints | None] = [None] * len(centres)  # the members whose mean a centre is
        best, least_inertia = (centres, distances), np.inf
        n_iter = stalled = 0
        with Progress("Clustering") as progress:
            while stalled < _PATIENCE and n_iter < max_iter:
                centres, distances = centres.copy(), distances.copy()
                groups = _groups(distances, weights)
                moved = self._move_centres(geodesic, shapes, weights, groups, centres, settled)
                if not moved:
                    stalled = _PATIENCE
                    break
                rows = geodesic.pairwise([centres[j] for j in moved], shapes, self.n_jobs)
                distances[:, moved] = rows.T
                inertia = self._inertia(distances, weights)
                stalled = 0 if inertia < least_inertia * (1 - tol) else stalled + 1
                if inertia < least_inertia:
                    best, least_inertia = (centres, distances), inertia
                n_iter += 1
                progress(n_iter, max_iter)

        self.cluster_centers_, distances = best
        self._finish(distances, weights, n_iter, converged=stalled == _PATIENCE)
        return self

    def _seed(self, shapes: list[Any], weights: Floats) -> tuple[list[Any], Floats]:
        """The first centres, and their full distances to the shapes."""
        k = self.n_clusters
        if not isinstance(self.init, str):
            centres = self.metric.prepare(self.init, self.n_jobs)
            if len(centres) != k:
                raise ValueError(f"init has {len(centres)} shapes, but n_clusters is {k}")
        elif self.init == "k-medoids":
            centres = [shapes[i] for i in self._medoids(shapes, weights)]
        else:
            raise ValueError(f"init must be 'k-medoids' or a list of shapes, not {self.init!r}")
        return centres, self.metric.pairwise(centres, shapes, self.n_jobs).T

    def _medoids(self, shapes: list[Any], weights: Floats) -> Ints:
        k, rng = self.n_clusters, check_random_state(self.random_state)
        size = int(np.clip(_SEEDS_A_CLUSTER * k, _FEWEST_SEEDS, max(_MOST_SEEDS, 2 * k)))
        sample, weights = sample_shapes(self.metric, shapes, weights, size, rng, self.n_jobs)
        costs = self.metric.pairwise([shapes[i] for i in sample], n_jobs=self.n_jobs) ** 2
        return np.sort(sample[find_medoids(costs, weights, k, rng).positions])

    def _move_centres(
        self,
        geodesic: AveragingMetric,
        shapes: list[Any],
        weights: Floats,
        groups: list[Ints],
        centres: list[Any],
        settled: list[Ints | None],
    ) -> list[int]:
        """Update ``centres`` and ``settled`` in place, and list the centres that moved."""
        moved = []
        for j, (group, known) in enumerate(zip(groups, settled, strict=True)):
            if known is not None and np.array_equal(group, known):
                continue
            members = [shapes[i] for i in group]
            start = centres[j] if len(members) > 1 else None
            with convergence_not_expected():
                mean = geodesic.mean(
                    members, weights[group], start=start, max_iter=_MEAN_STEPS, n_jobs=self.n_jobs
                )
            centres[j], settled[j] = mean.shape, group if mean.converged else None
            moved.append(j)
        return moved

    def _distances(self, X: Iterable[Any]) -> Floats:
        # The centre is the row, as in a mean: a one-sided metric samples it uniformly.
        geodesic = self.metric.geodesic_metric()
        return np.transpose(geodesic.pairwise(self.cluster_centers_, X, self.n_jobs))


def _groups(distances: Floats, weights: Floats) -> list[Ints]:
    """The members of each cluster. An empty one takes the worst served shape that can be spared."""
    k, counted = distances.shape[1], np.flatnonzero(weights)
    labels, misfit = distances[counted].argmin(axis=1), distances[counted].min(axis=1)
    for empty in np.setdiff1d(np.arange(k), labels):
        can_leave = np.bincount(labels, minlength=k)[labels] > 1
        labels[np.where(can_leave, misfit, -1).argmax()] = empty
    return [counted[labels == j] for j in range(k)]
