"""The numbers behind a report."""

from dataclasses import asdict, dataclass, replace
from itertools import combinations
from typing import Any, TypeGuard

import numpy as np
from sklearn.metrics import adjusted_rand_score, silhouette_score

from flexform.base.checks import check_count
from flexform.base.collection import Collection
from flexform.base.means import convergence_not_expected
from flexform.base.protocols import AveragingMetric, CurveMatchingMetric, ExplainedMetric, Metric
from flexform.base.types import Floats, Ints
from flexform.learn.kmeans import KMeans
from flexform.learn.kmedoids import KMedoids
from flexform.learn.pca import PCA
from flexform.stats import classes as statistics
from flexform.stats.classes import Accuracy, GroupTest

NEIGHBOURS = 3
_MOST_CLUSTERS = 12
_MOST_COMPONENTS = 4
_MOST_CLASSES_IN_PAIRS = 6
_OUTLIERS = 8
_CANDIDATES = 100


@dataclass(frozen=True, eq=False)
class Clusters:
    """Numbered from 0, largest first."""

    assignment: Ints
    centres: list[Any]
    medoids: Ints | None
    """The positions of the centres among the shapes, unless they are means."""
    distances: Floats
    """From each shape to its centre."""
    silhouette: float | None
    agreement: float | None
    """The adjusted Rand index with the labels."""
    chosen: bool
    """Whether the silhouette chose their number."""


@dataclass(frozen=True, eq=False)
class Space:
    """Principal components of curves, or principal coordinates of the sampled meshes."""

    positions: Ints
    scores: Floats
    explained: Floats
    pca: PCA | None


@dataclass(frozen=True)
class Outlier:
    """``ratio`` is its distance to its nearest few shapes, over the median of that distance."""

    position: int
    nearest: int
    ratio: float
    far_out: bool
    """Beyond the upper quartile by three interquartile ranges."""


@dataclass(frozen=True, eq=False)
class Groups:
    classes: list[str]
    sizes: Ints
    spreads: Floats
    """The mean distance within each class; 0 for a class of one."""
    copies: int
    accuracy: Accuracy
    test: GroupTest
    pairs: list[tuple[str, str, GroupTest]]
    """With p-values corrected for the number of pairs."""


@dataclass(frozen=True, eq=False)
class Analysis:
    """What a report shows. ``sample`` has the shapes whose distances were all computed."""

    data: Collection[Any]
    prepared: list[Any]
    metric: Metric
    n_jobs: int | None
    seed: int
    sample: Ints
    clusters: Clusters
    space: Space | None
    outliers: list[Outlier]
    groups: Groups | None

    def summary(self) -> dict[str, Any]:
        """The headline numbers, as plain values."""
        facts: dict[str, Any] = {
            "shapes": len(self.data),
            "sampled": len(self.sample),
            "cluster_sizes": np.bincount(self.clusters.assignment).tolist(),
            "silhouette": self.clusters.silhouette,
            "explained_variance_ratio": self.space.explained.tolist() if self.space else [],
            "outliers": [self.data.names[o.position] for o in self.outliers if o.far_out],
        }
        if self.groups:
            facts["accuracy"] = self.groups.accuracy.overall
            facts["balanced_accuracy"] = self.groups.accuracy.balanced
            facts["permanova"] = asdict(self.groups.test)
        return facts


def analyse(
    data: Collection[Any],
    metric: Metric,
    n_clusters: int | None,
    max_shapes: int,
    seed: int,
    n_jobs: int | None,
) -> Analysis:
    if len(data) < 2:
        raise ValueError(f"a report needs at least 2 shapes, not {len(data)}")
    size = min(len(data), max(check_count("max_shapes", max_shapes), 2))
    if n_clusters is not None and check_count("n_clusters", n_clusters) > size:
        raise ValueError(f"cannot make {n_clusters} clusters of {size} shapes")
    if data.labels is not None:
        data = replace(data, labels=np.asarray(data.labels).astype(str))
    rng = np.random.default_rng(seed)
    prepared = metric.prepare(data, n_jobs)
    sample = np.sort(rng.choice(len(data), size, replace=False))
    matrix = metric.pairwise([prepared[i] for i in sample], n_jobs=n_jobs)
    matrix = (matrix + matrix.T) / 2  # one-sided sampling is not symmetric
    np.fill_diagonal(matrix, 0)
    varied = bool(matrix.max() > (metric.resolution if isinstance(metric, ExplainedMetric) else 0))
    if not varied:
        matrix[:] = 0

    clusters = _cluster(metric, prepared, sample, matrix, n_clusters, seed, n_jobs)
    if data.labels is not None and len(clusters.centres) > 1 and len(set(data.labels)) > 1:
        clusters = replace(
            clusters, agreement=adjusted_rand_score(data.labels, clusters.assignment)
        )
    space = _space(metric, prepared, sample, matrix, n_jobs) if varied else None
    outliers = _outliers(metric, prepared, sample, matrix, clusters.distances, n_jobs)
    groups = None if data.labels is None else _groups(matrix, data.labels[sample], rng)
    return Analysis(data, prepared, metric, n_jobs, seed, sample, clusters, space, outliers, groups)


def _has_drawable_means(metric: Metric) -> TypeGuard[AveragingMetric]:
    """The page shows a mean over its members, and modes of variation, only as curves."""
    return isinstance(metric, AveragingMetric) and isinstance(metric, CurveMatchingMetric)


def _cluster(
    metric: Metric,
    shapes: list[Any],
    sample: Ints,
    matrix: Floats,
    wanted: int | None,
    seed: int,
    n_jobs: int | None,
) -> Clusters:
    def medoids(k: int) -> KMedoids:
        # Copies can leave a cluster empty, and those are dropped below.
        with convergence_not_expected():
            return KMedoids("precomputed", k, n_init=3, random_state=seed).fit(matrix)

    def silhouette(assignment: Ints) -> float | None:
        if not 1 < len(set(assignment)) < len(assignment):
            return None
        return float(silhouette_score(matrix, assignment, metric="precomputed"))

    most = min(_MOST_CLUSTERS, len(sample) // 2) if matrix.any() else 1
    choices = [wanted] if wanted else range(2, most + 1) or [1]
    best = max(map(medoids, choices), key=lambda model: silhouette(model.labels_) or 0)
    positions = sample[best.medoid_indices_[np.unique(best.labels_)]]
    centres = [shapes[i] for i in positions]
    if _has_drawable_means(metric):
        means = KMeans(metric, len(centres), init=centres, n_jobs=n_jobs)
        means.fit([shapes[i] for i in sample])
        centres, distances = means.cluster_centers_, means.transform(shapes)
    else:
        distances = metric.pairwise(shapes, centres, n_jobs)
    sizes = np.bincount(distances.argmin(axis=1))
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    assignment = distances[:, order].argmin(axis=1)
    return Clusters(
        assignment=assignment,
        centres=[centres[i] for i in order[: assignment.max() + 1]],
        medoids=None if _has_drawable_means(metric) else positions[order[: assignment.max() + 1]],
        distances=distances.min(axis=1),
        silhouette=silhouette(assignment[sample]),
        agreement=None,
        chosen=len(choices) > 1,
    )


def _space(
    metric: Metric, shapes: list[Any], sample: Ints, matrix: Floats, n_jobs: int | None
) -> Space:
    if not _has_drawable_means(metric):
        return Space(sample, *statistics.principal_coordinates(matrix), None)
    pca = PCA(metric, min(_MOST_COMPONENTS, len(sample) - 1), n_jobs=n_jobs)
    scores = pca.fit_transform([shapes[i] for i in sample])
    if len(sample) < len(shapes):
        scores = pca.transform(shapes)
    return Space(np.arange(len(shapes)), scores, pca.explained_variance_ratio_, pca)


def _outliers(
    metric: Metric,
    shapes: list[Any],
    sample: Ints,
    matrix: Floats,
    from_centre: Floats,
    n_jobs: int | None,
) -> list[Outlier]:
    if len(sample) < 2 * NEIGHBOURS:
        return []
    rows, positions = matrix + np.diag(np.full(len(sample), np.inf)), sample
    # Outside the sample, only the shapes farthest from their centres are worth comparing.
    rest = np.setdiff1d(np.arange(len(shapes)), sample)
    if len(rest):
        rest = rest[np.argsort(-from_centre[rest])[:_CANDIDATES]]
        more = metric.pairwise([shapes[i] for i in rest], [shapes[i] for i in sample], n_jobs)
        rows, positions = np.vstack([rows, more]), np.concatenate([sample, rest])
    apart = np.partition(rows, NEIGHBOURS, axis=1)[:, :NEIGHBOURS].mean(axis=1)
    lower, median, upper = np.quantile(apart[: len(sample)], [0.25, 0.5, 0.75])
    if median <= 1e-5 * matrix.max():  # most shapes are copies
        return []
    return [
        Outlier(
            position=int(positions[i]),
            nearest=int(sample[rows[i].argmin()]),
            ratio=float(apart[i] / median),
            far_out=bool(apart[i] > upper + 3 * (upper - lower)),
        )
        for i in np.argsort(-apart, kind="stable")[: min(_OUTLIERS, len(sample) // 3)]
    ]


def _groups(matrix: Floats, labels: Any, rng: np.random.Generator) -> Groups | None:
    classes, numbers = np.unique(labels, return_inverse=True)
    kept = ~statistics.copies(matrix, numbers)
    matrix, numbers = matrix[np.ix_(kept, kept)], numbers[kept]
    sizes = np.bincount(numbers)
    if np.count_nonzero(sizes > 1) < 2:
        return None
    test = statistics.permanova(matrix, numbers, rng)
    pairs = []
    if 2 < len(repeated := np.flatnonzero(sizes > 1)) <= _MOST_CLASSES_IN_PAIRS:
        for first, second in combinations(repeated, 2):
            both = np.isin(numbers, (first, second))
            found = statistics.permanova(matrix[np.ix_(both, both)], numbers[both], rng)
            pairs.append((str(classes[first]), str(classes[second]), found))
        corrected = statistics.holm(np.array([found.p_value for _, _, found in pairs])).tolist()
        pairs = [
            (a, b, replace(t, p_value=p)) for (a, b, t), p in zip(pairs, corrected, strict=True)
        ]
    within = np.bincount(numbers, (matrix * (numbers[:, None] == numbers)).sum(axis=1))
    return Groups(
        classes=classes.tolist(),
        sizes=sizes,
        spreads=within / np.maximum(sizes * (sizes - 1), 1),
        copies=int((~kept).sum()),
        accuracy=statistics.leave_one_out(matrix, numbers),
        test=test,
        pairs=pairs,
    )
