"""Geodesics, transfer, tangent vectors and means, for every kind of curve metric."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import special_ortho_group
from sklearn.exceptions import ConvergenceWarning

import flexform as ff

METHODS = {
    "default": {},
    "sized": {"keep_size": True},
    "mirror": {"mirror": True},
    "upright": {"rotate": False, "reverse": False},
    "srv": {"method": "srv"},
    "sized srv": {"method": "srv", "keep_size": True},
    "uniform": {"method": "paper", "sampling": "uniform", "mirror": True},
    "optimal": {"method": "paper"},
    "sized both": {"method": "paper", "sampling": "both", "window": 3, "keep_size": True},
}


def family(kind, count=6):
    make = ff.datasets.make_outlines if kind == "outline" else ff.datasets.make_space_curves
    return list(make(1, count, seed=1, random_pose=False))


def disguised(points, metric, rng):
    n = points.shape[1]
    if metric.closed:
        points = np.roll(points, rng.integers(len(points)), axis=0)
    if metric.reverse and rng.random() < 0.5:
        points = points[::-1]
    if metric.mirror and rng.random() < 0.5:
        points = points * ([-1] + [1] * (n - 1))
    if metric.rotate:
        points = points @ special_ortho_group.rvs(n, random_state=rng)
    return points * (1 if metric.keep_size else rng.uniform(0.1, 10)) + rng.normal(size=n)


def edges(curves, closed):
    steps = np.roll(curves, -1, axis=-2) - curves
    return np.linalg.norm(steps if closed else steps[..., :-1, :], axis=-1)


def centred(points):
    return points - np.mean(points, axis=-2, keepdims=True)


@pytest.fixture(params=["outline", "space curve"])
def kind(request):
    return request.param


@pytest.fixture(params=METHODS)
def metric(request, kind):
    return ff.CurveMetric(closed=kind == "outline", samples=60, **METHODS[request.param])


@pytest.fixture
def shapes(metric, kind, rng):
    return [disguised(points, metric, rng) for points in family(kind)]


def test_a_geodesic_runs_evenly_between_the_matched_curves(metric, shapes):
    match, path = metric.match(*shapes[:2]), metric.geodesic(*shapes[:2], steps=5)
    assert_array_equal(path[[0, -1]], [match.a, match.b])
    moves = np.linalg.norm(np.diff(path, axis=0), axis=(1, 2))
    assert moves.max() < 1.2 * moves.min()
    assert moves.sum() < 1.1 * np.linalg.norm(match.a - match.b)
    assert edges(path, metric.closed).max() < 1.05 * edges(path[[0, -1]], metric.closed).max()


@pytest.mark.parametrize(("method", "frame"), [("lattice", "distant"), ("paper", "authors")])
def test_geodesics_are_those_of_the_representation(kind, method, frame):
    closed = kind == "outline"
    metric = ff.CurveMetric(closed, rotate=False, method=method)
    a, middle, b = metric.geodesic(*family(kind, 2), steps=3)
    a, middle, b = (ff.Representation.from_points(x, closed, frame) for x in (a, middle, b))
    expected = ff.Representation.from_points(a.interpolate(b, 0.5).points(), closed, frame)
    assert middle.distance(expected) < 0.01 * a.distance(b)


def test_transfer_of_nothing_and_onto_the_source(metric, shapes, rng):
    a, b, c = metric.prepare(shapes[:3])
    assert_allclose(metric.transfer(a, disguised(shapes[0], metric, rng), c), c, atol=1e-6)
    assert_allclose(metric.transfer(a, b, a), metric.exp(a, metric.log(a, [b]))[0], atol=1e-6)


def test_exp_undoes_log(metric, shapes):
    mean = metric.mean(shapes)
    vectors = metric.log(mean.shape, shapes)
    assert_allclose(metric.exp(mean.shape, vectors), mean.aligned, atol=1e-7)
    assert_allclose(metric.exp(mean.shape, 0 * vectors[0]), mean.shape, atol=1e-7)
    assert np.median(np.linalg.norm(vectors, axis=1) / mean.distances) == pytest.approx(1, abs=0.25)


def test_the_mean_of_copies_is_the_curve(metric, shapes, rng):
    copies = [shapes[0]] + [disguised(shapes[0], metric, rng) for _ in range(4)]
    mean = metric.mean(copies)
    assert mean.converged
    assert metric.distance(mean.shape, shapes[0]) < 1e-6
    assert_allclose(mean.shape, metric.prepare(copies)[0], atol=1e-6)


def test_the_mean_ignores_order_and_threads(metric, shapes):
    weights = np.arange(1.0, 7)
    mean = metric.mean(shapes, weights, n_jobs=1)
    other = metric.mean(shapes[::-1], weights[::-1], n_jobs=3)
    assert other.variance == mean.variance
    assert metric.distance(mean.shape, other.shape) < 1e-6


def test_the_mean_is_nearer_than_any_member(metric, shapes):
    mean, plain = metric.mean(shapes), metric.geodesic_metric()
    lengths = plain.pairwise([pickle.loads(pickle.dumps(mean.shape))], shapes)[0]
    assert mean.converged
    assert_allclose(mean.distances, lengths)
    assert mean.variance == pytest.approx(np.mean(lengths**2))
    assert mean.variance < np.mean(plain.pairwise(shapes) ** 2, axis=1).min()


def test_the_mean_lies_over_the_first_curve(metric, shapes):
    mean = metric.mean(shapes)
    first = metric.prepare(shapes)[0]
    gaps = np.linalg.norm(mean.aligned[0][:, None] - first, axis=2).min(axis=1)
    assert gaps.max() < 0.03 * edges(first, metric.closed).sum()


@pytest.mark.parametrize("method", ["lattice", "paper", "srv"])
def test_weights_move_the_mean_along_the_geodesic(method):
    metric = ff.CurveMetric(closed=True, detail=0, method=method)
    t = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    a, b = (np.column_stack([width * np.cos(t), np.sin(t)]) for width in (1.5, 4))
    to_a, to_b = metric.mean([a, b], [3, 1]).distances
    assert to_b / (to_a + to_b) == pytest.approx(0.75, abs=0.07)
    assert metric.distance(metric.mean([a, b], [0, 1]).shape, b) < 1e-6


@pytest.mark.parametrize("size", [3, 1e5])
def test_with_keep_size_the_mean_has_the_mean_size(size):
    metric, outline = ff.CurveMetric(closed=True, keep_size=True), family("outline")[0]
    t = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    circle = np.column_stack([np.cos(t), np.sin(t)])
    radii = np.linalg.norm(centred(metric.mean([circle, size * circle]).shape), axis=1)
    assert_allclose(radii, (1 + size) / 2, rtol=0.05)
    vector = metric.log(outline, [size * outline])
    assert np.linalg.norm(vector) == pytest.approx(
        metric.match(outline, size * outline).geodesic_length, rel=0.4
    )
    path = metric.geodesic(outline, size * outline, steps=3)
    assert_allclose(centred(path[1]), centred(path[0] + path[2]) / 2, atol=1e-3 * size)


@pytest.mark.parametrize("method", ["lattice", "paper", "srv"])
def test_transfer_carries_a_bump_to_another_curve(rng, method):
    metric = ff.CurveMetric(closed=True, method=method)
    t = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    radius, bump = 1 + 0.2 * np.cos(3 * t) + 0.2 * np.sin(2 * t), 0.4 * np.exp(-10 * (t - 2) ** 2)

    def outline(radii, width):
        return np.column_stack([width * radii * np.cos(t), radii * np.sin(t)])

    curves = [outline(radius, 1), outline(radius + bump, 1), outline(radius, 1.2)]
    result = metric.transfer(*(disguised(points, metric, rng) for points in curves))
    expected = outline(radius + bump, 1.2)
    assert metric.distance(expected, result) < 0.6 * metric.distance(expected, curves[2])


@pytest.mark.parametrize("method", ["lattice", "paper", "srv"])
def test_exp_closes_for_any_vector(rng, method):
    metric, (a, b) = ff.CurveMetric(closed=True, method=method), family("outline", 2)
    size = metric.log(a, [b]).shape[1]
    # A vector that is the same at every motion is the one that opens a curve most.
    drift = np.tile(rng.normal(size=size // 100), 100) / 50
    lengths = edges(metric.exp(a, [drift, rng.normal(size=size) / 30]), True)
    assert (lengths[:, -1] < 1.2 * lengths[:, :-1].max(axis=1)).all()
    assert np.isfinite(metric.exp(a, 1e6 * drift)).all()


@pytest.mark.parametrize("method", ["lattice", "paper", "srv"])
def test_higher_dimensions_agree_with_the_space_that_holds_the_curves(method):
    metric, curves = ff.CurveMetric(closed=False, samples=20, method=method), family("space", 3)
    metric = replace(metric, rotate=False)
    padded = metric.mean([np.pad(points, [(0, 0), (0, 2)]) for points in curves]).shape
    assert_allclose(padded[:, :3], metric.mean(curves).shape, atol=1e-6)
    assert_allclose(padded[:, 3:], 0, atol=1e-9)


def test_the_mean_of_deeply_lobed_outlines_is_no_single_member(rng):
    t = np.linspace(0, 2 * np.pi, 1000, endpoint=False)
    radii = [
        1 + 0.7 * np.cos(rng.integers(11, 15) * t + np.sin(t + rng.random())) for _ in range(12)
    ]
    metric = ff.CurveMetric(closed=True, detail=0)
    outlines = [np.column_stack([r * np.cos(t), r * np.sin(t)]) for r in radii]
    mean = metric.mean(outlines)
    assert mean.variance < 0.99 * np.mean(metric.pairwise(outlines) ** 2, axis=1).min()


def test_many_curves_and_a_warm_start():
    metric, curves = ff.CurveMetric(closed=True, samples=40), family("outline", 600)
    mean = metric.mean(curves, n_jobs=1)
    assert metric.mean(curves[::-1], n_jobs=2).variance == mean.variance
    again = metric.mean(curves, start=mean.shape)
    assert again.n_iter < mean.n_iter
    assert again.variance == pytest.approx(mean.variance, rel=1e-3)  # the tolerance of both


def test_non_convergence_is_reported():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        mean = ff.CurveMetric(closed=True).mean(family("outline"), max_iter=1)
    assert (mean.converged, mean.n_iter) == (False, 1)
    strokes = [[[0, 0], [1, 0]], [[1, 0], [0, 0]]]
    with pytest.warns(ConvergenceWarning, match="cancel"):
        mean = ff.CurveMetric(closed=False, rotate=False, reverse=False).mean(strokes)
    assert np.isfinite(mean.shape).all()


def test_bad_input_is_named():
    metric, (a, b) = ff.CurveMetric(closed=True), family("outline", 2)
    foreign = replace(metric, samples=50).prepare([a])[0]
    for call, message in [
        (lambda: metric.mean([]), "at least one"),
        (lambda: metric.mean([a, b], [1]), "2 members but 1 weights"),
        (lambda: metric.mean([a, b], [0, 0]), "all zero"),
        (lambda: metric.mean([a, b], [1, np.nan]), "finite"),
        (lambda: metric.mean([a, b], tol=np.nan), "tol"),
        (lambda: metric.mean([a, b * np.nan]), "shape 1.*NaN"),
        (lambda: metric.mean([a], start=foreign), "'start'.*other settings"),
        (lambda: metric.log(a, family("space", 1)), "mixed dimensions"),
        (lambda: metric.exp(a, np.zeros((1, 7))), "200 entries"),
        (lambda: metric.exp(a, np.full(200, np.inf)), "infinity"),
        (lambda: metric.geodesic(a, b, steps=1), "at least 2"),
        (lambda: metric.geodesic(a, b, steps=2.5), "integer"),
        (lambda: metric.transfer(a, b.T, a), "'deformed'.*transposed"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
