"""A known variation, planted in rough outlines, comes out of PCA. How they were stored does not."""

import numpy as np
import pytest
from figures import circle, redrawn
from numpy.testing import assert_allclose

import flexform as ff

METRIC = ff.CurveMetric(closed=True)


def rough(rng, dimension=2, closed=True):
    """With lobes, corners and teeth: a smooth curve would hide the lattice's steps."""
    t = np.linspace(0, 2 * np.pi, 600, endpoint=False)
    orders = np.arange(2, 40)[:, None]
    wiggles = np.cos(orders * t + rng.uniform(0, 7, orders.shape)) / orders**1.3
    radius = 1 + 0.3 * wiggles.sum(axis=0)
    points = np.column_stack(
        [1.5 * radius * np.cos(t), radius * np.sin(t), 0.3 * np.sin(3 * t) * radius]
    )
    return points[: None if closed else 400, :dimension]


def deformed(points, stretch, bend):
    moved = points.copy()
    moved[:, 0] *= 1 + stretch
    moved[:, 1] += bend * points[:, 0] ** 2 / np.abs(points[:, 0]).max()
    return moved


def check_two_factors(points, metric, rng, space="points", least=0.99):
    factors = rng.uniform(-0.15, 0.15, (40, 2))
    family = [redrawn(deformed(points, *row), rng, metric.closed) for row in factors]
    pca = ff.PCA(metric, 2, space=space)
    scores = np.c_[pca.fit_transform(family), np.ones(40)]
    assert pca.explained_variance_ratio_.sum() > least
    unexplained = np.linalg.lstsq(scores, factors, rcond=None)[1]
    assert (unexplained / (40 * factors.var(axis=0)) < 0.03).all()


def check_no_jumps(rows):
    steps = np.linalg.norm(np.diff(np.reshape(rows, (len(rows), -1)), axis=0), axis=1)
    assert steps.max() < 3 * np.median(steps)


@pytest.mark.parametrize("method", ["lattice", "srv"])
@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("closed", [True, False])
def test_two_factors_make_two_components(closed, dimension, method, rng):
    check_two_factors(rough(rng, dimension, closed), ff.CurveMetric(closed, method=method), rng)


def test_so_they_do_in_the_tangent_space(rng):
    check_two_factors(rough(rng), METRIC, rng, "tangent", least=0.95)


@pytest.mark.real_data
@pytest.mark.parametrize("name", ["swedish_leaf", "trilobites", "osteosarcoma_cells", "mpeg7"])
def test_two_factors_planted_in_real_outlines(name, data_dir, rng):
    data = ff.read_curves(data_dir / "curves" / f"{name}.npz")
    # MPEG-7's devices fit themselves in many poses, so a stretch of one has no one direction.
    data = data[[not str(label).startswith("device") for label in data.labels]]
    for points in data[:: len(data) // 3][:3]:
        points = np.asarray(points, dtype=float) - np.mean(points, axis=0)
        points = points @ np.linalg.svd(points, full_matrices=False)[2].T
        check_two_factors(points, METRIC, rng)
        series = [redrawn(deformed(points, s, 0), rng, True) for s in np.linspace(-0.15, 0.15, 80)]
        check_no_jumps(ff.PCA(METRIC, 2).fit_transform(series))


@pytest.mark.parametrize("closed", [True, False])
def test_results_change_smoothly_with_the_input(closed, rng):
    metric, points = ff.CurveMetric(closed), rough(rng, closed=closed)
    series = [deformed(points, stretch, 0.1) for stretch in np.linspace(-0.15, 0.15, 60)]
    check_no_jumps(metric.aligned_points(points, series))
    check_no_jumps([metric.match(points, curve).b for curve in series])
    check_no_jumps([metric.match(points, curve).transfer(points[::50]) for curve in series])
    check_no_jumps([metric.geodesic(points, curve, 3)[1] for curve in series])
    check_no_jumps([metric.transfer(points, curve, series[0]) for curve in series])


def test_a_shape_space_gives_new_shapes_the_coordinates_of_its_own(rng):
    curves = [redrawn(deformed(rough(rng), 0, 0), rng, True) for _ in range(6)]
    space = ff.ShapeSpace(METRIC)
    rows = space.fit_transform(curves)
    assert_allclose(space.transform(curves), rows, atol=1e-12)
    points = rows.reshape(6, 100, 2)
    assert_allclose(np.linalg.norm(rows, axis=1), 1)
    assert_allclose(points.mean(axis=1), 0, atol=1e-12)
    # No further turn brings one nearer to the mean.
    covariances = np.swapaxes(points, 1, 2) @ (space.mean_ - space.mean_.mean(axis=0))
    assert_allclose(covariances, np.swapaxes(covariances, 1, 2), atol=1e-6 * covariances.max())


def test_class_means_can_be_subtracted(rng):
    points, stretches = rough(rng), np.repeat([-0.05, 0.05], 8) + rng.normal(0, 0.002, 16)
    curves = [redrawn(deformed(points, stretch, 0), rng, True) for stretch in stretches]
    space = ff.ShapeSpace(METRIC)
    rows, means = space.fit_transform(curves), space.group_means(curves, ["a"] * 8 + ["b"] * 8)
    expected = np.subtract(*space.inverse_transform([rows[:8].mean(axis=0), rows[8:].mean(axis=0)]))
    assert np.linalg.norm(means["a"] - means["b"] - expected) < 0.05 * np.linalg.norm(expected)


def test_an_ellipse_in_whole_pixels_is_still_that_ellipse():
    ellipse = circle(4000) * [100, 60]
    to_circle = METRIC.distance(ellipse, circle(4000))
    assert METRIC.distance(ellipse, np.round(ellipse + 0.3)) < 0.1 * to_circle
    assert METRIC.distance(ellipse, ellipse[::40]) < 0.05 * to_circle


def test_noise_moves_a_curve_less_than_a_slight_stretch_does(rng):
    points = rough(rng)
    noisy = points + rng.normal(0, np.ptp(points) / 400, points.shape)
    assert METRIC.distance(points, noisy) < METRIC.distance(points, deformed(points, 0.1, 0))
