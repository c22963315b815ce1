"""The clusters of a report."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import adjusted_rand_score, silhouette_score

from flexform.base.means import convergence_not_expected
from flexform.base.types import Floats, Ints
from flexform.learn.kmeans import KMeans
from flexform.learn.kmedoids import KMedoids
from flexform.report.sample import Sample

_MOST_CLUSTERS = 12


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


def find_clusters(
    sample: Sample, labels: NDArray[Any] | None, wanted: int | None, seed: int
) -> Clusters:
    """Chosen on the sample; then every shape goes to its nearest centre."""
    matrix = sample.matrix
    most = min(_MOST_CLUSTERS, len(matrix) // 2) if matrix.any() else 1
    choices = [wanted] if wanted else range(min(2, most), most + 1)
    with convergence_not_expected():  # Copies can leave a cluster empty, and it is dropped below.
        fits = [
            KMedoids("precomputed", k, n_init=3, random_state=seed).fit(matrix) for k in choices
        ]
    best = max(fits, key=lambda model: _silhouette(matrix, model.labels_) or 0)
    medoids = sample.positions[best.medoid_indices_[np.unique(best.labels_)]]
    centres = [sample.shapes[i] for i in medoids]
    if averaging := sample.clustering_metric:
        means = KMeans(averaging, len(centres), init=centres, n_jobs=sample.n_jobs)
        means.fit(sample.members)
        centres, distances = means.cluster_centers_, means.transform(sample.shapes)
    else:
        distances = sample.metric.pairwise(sample.shapes, centres, sample.n_jobs)

    sizes = np.bincount(distances.argmin(axis=1))
    largest_first = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    assignment = distances[:, largest_first].argmin(axis=1)
    kept = largest_first[: assignment.max() + 1]
    labels = np.full(len(assignment), "") if labels is None else labels
    known = labels != ""
    can_agree = len(kept) > 1 and len(set(labels[known])) > 1
    return Clusters(
        assignment=assignment,
        centres=[centres[i] for i in kept],
        medoids=None if averaging else medoids[kept],
        distances=distances.min(axis=1),
        silhouette=_silhouette(matrix, assignment[sample.positions]),
        agreement=adjusted_rand_score(labels[known], assignment[known]) if can_agree else None,
        chosen=len(choices) > 1,
    )


def _silhouette(matrix: Floats, assignment: Ints) -> float | None:
    if not 1 < len(set(assignment)) < len(assignment):
        return None
    return float(silhouette_score(matrix, assignment, metric="precomputed"))
