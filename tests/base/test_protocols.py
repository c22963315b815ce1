"""Metrics written as a user would write them work with the rest of the package."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV

import flexform as ff


@dataclass(frozen=True)
class Extents(ff.BaseMetric):
    """The least that a metric can be."""

    order: int = 2

    def distance(self, a, b):
        return np.linalg.norm(np.ptp(a, axis=0) - np.ptp(b, axis=0), self.order)


class Pointwise:
    """An averaging metric that inherits nothing."""

    symmetric = True

    def prepare(self, shapes, n_jobs=None):
        return [np.asarray(shape, dtype=float) for shape in shapes]

    def distance(self, a, b):
        return np.linalg.norm(a - b)

    def pairwise(self, shapes, others=None, n_jobs=None):
        return cdist(self.log(0, shapes), self.log(0, shapes if others is None else others))

    pairwise_prepared = pairwise

    def geodesic_metric(self):
        return self

    def mean(self, shapes, weights=None, *, start=None, max_iter=1, n_jobs=None):
        return SimpleNamespace(shape=np.average(shapes, 0, weights), converged=True, n_iter=1)

    def log(self, base, shapes, n_jobs=None):
        return np.array([np.ravel(shape - base) for shape in shapes])

    def exp(self, base, vectors):
        return base + np.reshape(vectors, (-1, *base.shape))

    def aligned_points(self, base, shapes, n_jobs=None):
        return np.array(list(shapes))

    def shapes_from_points(self, base, points):
        return points


@pytest.fixture
def boxes(rng):
    widths = np.repeat([1, 5], 6) + rng.uniform(0, 0.5, 12)
    shapes = [np.array([(0, 0), (w, 0), (w, 1 + rng.uniform(0, 0.2)), (0, 1)]) for w in widths]
    labels = np.repeat(["short", "long"], 6)
    return ff.Collection(shapes, [f"box-{i}" for i in range(12)], labels, closed=True)


def extent_distances(shapes):
    extents = [np.ptp(shape, axis=0) for shape in shapes]
    return cdist(extents, extents)


def test_what_each_metric_can_do():
    assert isinstance(ff.CurveMetric(closed=True), ff.AveragingMetric)
    assert isinstance(Pointwise(), ff.AveragingMetric)
    assert isinstance(ff.SurfaceMetric(), ff.Metric)
    assert isinstance(Extents(), ff.Metric)
    assert not isinstance(Extents(), ff.AveragingMetric)


def test_matrices_in_memory_and_in_a_store(boxes, tmp_path):
    expected = extent_distances(boxes)
    assert Extents().pairwise(boxes) == pytest.approx(expected)
    assert Extents().pairwise(boxes[:5], boxes) == pytest.approx(expected[:5])
    assert Extents().pairwise(boxes, store=tmp_path) == pytest.approx(expected)
    with pytest.raises(ValueError, match="order=2, not 1"):
        Extents(order=1).pairwise(boxes, store=tmp_path)
    with pytest.raises(ValueError, match="other shapes"):
        Extents().pairwise(boxes[::-1], store=tmp_path)


@pytest.mark.parametrize("declared", [False, True])
def test_symmetry_is_used_only_if_declared(declared):
    class Climb(ff.BaseMetric):
        def distance(self, a, b):
            return max(b - a, 0)

    if declared:
        Climb.symmetric = True
    assert repr(Climb()) == "Climb()"
    assert Climb().pairwise([0, 3]).tolist() == [[0, 3], [3 * declared, 0]]


def test_a_distance_that_is_not_a_number_is_refused(boxes):
    with pytest.raises(ValueError, match=r"Extents\.distance gave nan"):
        Extents().pairwise([boxes[0], np.full((4, 2), np.nan)])


@pytest.mark.parametrize("metric", [Extents(), Pointwise()])
def test_estimators_that_need_only_distances(metric, boxes):
    assert ff.KMedoids(metric, 2).fit_predict(boxes).tolist() == [0] * 6 + [1] * 6
    assert list(ff.KNeighborsClassifier(metric).fit(boxes).predict(None)) == list(boxes.labels)


def test_a_grid_search_over_its_fields(boxes):
    search = GridSearchCV(ff.KNeighborsClassifier(Extents()), {"metric__order": [1]}, cv=2)
    assert search.fit(boxes, boxes.labels).best_estimator_.metric == Extents(order=1)


def test_estimators_that_need_means(boxes):
    centres = ff.KMeans(Pointwise(), 2).fit(boxes).cluster_centers_
    assert np.array(centres) == pytest.approx(np.reshape(boxes.shapes, (2, 6, 4, 2)).mean(axis=1))
    expected = PCA(2).fit(np.reshape(boxes.shapes, (12, -1))).explained_variance_ratio_
    assert ff.PCA(Pointwise(), 2).fit(boxes).explained_variance_ratio_[0] > 0.9 * expected[0]
    with pytest.raises(TypeError, match="KMedoids"):
        ff.KMeans(Extents(), 2).fit(boxes)


def test_an_index_without_descriptors_is_exact(rng):
    shapes = rng.normal(size=(1100, 3, 2))
    positions = ff.Index(Extents()).add(shapes).query(shapes[:2], k=3, shortlist=3)[1]
    assert np.array_equal(positions, extent_distances(shapes)[:2].argsort(axis=1)[:, :3])


def test_an_index_file_needs_the_same_metric_again(boxes, tmp_path):
    ff.Index(Extents()).add(boxes).save(path := tmp_path / "boxes.index")
    assert ff.Index.load(path, Extents()).query(boxes[7:8], k=1)[1].tolist() == [[7]]
    with pytest.raises(ValueError, match=r"your own .*Extents"):
        ff.Index.load(path)
    with pytest.raises(ValueError, match="another metric"):
        ff.Index.load(path, Extents(order=1))
    with pytest.raises(TypeError, match="cannot be stored"):
        ff.Index(Pointwise()).add(boxes).save(path)


@pytest.mark.parametrize("metric", [Extents(), Pointwise()])
def test_the_report(metric, boxes, tmp_path):
    pytest.importorskip("matplotlib")
    from flexform.report import write_report

    summary = write_report(tmp_path / "page.html", boxes, metric).summary()
    assert (summary["cluster_sizes"], summary["accuracy"]) == ([6, 6], 1)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "12 outlines" in page
    assert "Clusters are by k-medoids" in page
