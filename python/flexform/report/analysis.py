"""The numbers behind a report."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from flexform.base.checks import check_count
from flexform.base.collection import Collection
from flexform.base.protocols import Metric
from flexform.base.types import Floats, Ints
from flexform.learn.pca import PCA
from flexform.report.clusters import Clusters, find_clusters
from flexform.report.groups import Groups, compare_groups
from flexform.report.model import Model, fit_model
from flexform.report.outliers import Outlier, find_outliers
from flexform.report.sample import Sample, draw_sample
from flexform.stats.ordination import principal_coordinates
from flexform.stats.specimens import optional_grouping, table_for
from flexform.stats.terms import terms_of

_MOST_COMPONENTS = 4


@dataclass(frozen=True, eq=False)
class Space:
    """Principal components, or else principal coordinates of the sample."""

    positions: Ints
    scores: Floats
    explained: Floats
    pca: PCA | None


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
    model: Model | None
    related_by: str | None
    """The column of the groups whose shapes are not independent."""

    def summary(self) -> dict[str, Any]:
        """The headline numbers, as plain values."""
        facts: dict[str, Any] = {
            "shapes": len(self.data),
            "sampled": len(self.sample),
            "cluster_sizes": np.bincount(self.clusters.assignment).tolist(),
            "silhouette": self.clusters.silhouette,
            "distinct_clusters": self.clusters.distinct,
            "explained_variance_ratio": self.space.explained.tolist() if self.space else [],
            "outliers": [self.data.names[o.position] for o in self.outliers if o.far_out],
        }
        if self.groups and self.groups.validation:
            facts["accuracy"] = self.groups.validation.accuracy
            facts["balanced_accuracy"] = self.groups.validation.balanced_accuracy
        if self.groups and self.groups.test:
            facts["permanova"] = asdict(self.groups.test)
        if self.model:
            terms = self.model.anova.iloc[:-2][["df", "r2", "r2_adjusted", "p"]]
            facts["model"] = terms.to_dict("index")
        return facts


def analyse(
    data: Collection[Any],
    metric: Metric,
    *,
    n_clusters: int | None,
    max_shapes: int,
    model: str | None,
    groups: Any,
    seed: int,
    n_jobs: int | None,
) -> Analysis:
    if len(data) < 2:
        raise ValueError(f"a report needs at least 2 shapes, not {len(data)}")
    size = min(len(data), max(check_count("max_shapes", max_shapes), 2))
    if n_clusters is not None and check_count("n_clusters", n_clusters) > size:
        raise ValueError(f"cannot make {n_clusters} clusters of {size} shapes")
    table = table_for(data, None) if model or groups is not None else None
    units = None if table is None else optional_grouping("groups", groups, table)
    if model:
        terms_of(model, table)  # Its mistakes should not wait for the long work.
    if data.labels is not None:
        data = replace(
            data, labels=np.where(data.labelled, np.asarray(data.labels).astype(str), "")
        )
    rng = np.random.default_rng(seed)
    sample = draw_sample(data, metric, size, rng, n_jobs)
    clusters = find_clusters(sample, data.labels, n_clusters, seed)
    compared = None
    if data.labels is not None:
        of_sample = units and units.among(np.isin(np.arange(len(data)), sample.positions))
        compared = compare_groups(data[sample.positions], sample, of_sample, seed)
    return Analysis(
        data=data,
        prepared=sample.shapes,
        metric=metric,
        n_jobs=n_jobs,
        seed=seed,
        sample=sample.positions,
        clusters=clusters,
        space=_space(sample) if sample.matrix.any() else None,
        outliers=find_outliers(sample, clusters.distances),
        groups=compared,
        model=fit_model(model, table, sample, units, seed) if model else None,
        related_by=units.name if units else None,
    )


def _space(sample: Sample) -> Space:
    if (metric := sample.averaging_metric) is None:
        return Space(sample.positions, *principal_coordinates(sample.matrix), None)
    pca = PCA(metric, min(_MOST_COMPONENTS, len(sample.positions) - 1), n_jobs=sample.n_jobs)
    scores = pca.fit_transform(sample.members)
    if len(sample.positions) < len(sample.shapes):
        scores = pca.transform(sample.shapes)
    return Space(np.arange(len(sample.shapes)), scores, pca.explained_variance_ratio_, pca)
