"""Landmarks, a shared start and a limit on turning."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from figures import blob, circle
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation
from scipy.stats import special_ortho_group

import flexform as ff


def turned(points, degrees):
    if points.shape[1] == 3:
        return Rotation.from_rotvec(np.array([1, 2, 2]) / 3 * degrees, degrees=True).apply(points)
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ [[cosine, sine], [-sine, cosine]]


def degrees_of(rotation):
    cosine = (np.trace(rotation) - len(rotation) + 2) / 2
    return np.degrees(np.arccos(np.clip(cosine, -1, 1)))


def marked(points, rows):
    return ff.with_landmarks(points, points[rows])


def disguised(curve, closed, rng):
    dimension = curve.shape[1]
    pose = 3 * special_ortho_group.rvs(dimension, random_state=rng)
    points = np.roll(curve, rng.integers(len(curve)) * closed, axis=0)[::-1]
    return ff.with_landmarks(points @ pose + 5, curve.landmarks @ pose + 5)


@pytest.mark.parametrize("method", ["lattice", "srv"])
@pytest.mark.parametrize("dimension", [2, 3, 4])
@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("count", [1, 2, 5])
def test_landmarks_are_matched_exactly_however_they_are_spaced(
    count, closed, dimension, method, rng
):
    metric = ff.CurveMetric(closed, method=method, mirror=True)
    for _ in range(4):
        order = rng.permutation(count)
        a, b = (
            marked(
                blob(rng, dimension, closed), np.sort(rng.choice(157, count, replace=False))[order]
            )
            for _ in range(2)
        )
        b = disguised(b, closed, rng)
        match = metric.match(a, b)
        assert_allclose(match.transfer(a.landmarks), b.landmarks, atol=1e-7)
        assert match.distance == metric.distance(b, a) == metric.pairwise([a, b])[0, 1]
        assert metric.distance(disguised(a, closed, rng), b) == pytest.approx(
            match.distance, abs=1e-5
        )
        assert metric.distance(a, disguised(a, closed, rng)) < 1e-6


def test_landmarks_on_the_ends_of_an_open_curve(rng):
    a = marked(blob(rng, closed=False), [0, 50, 156])
    for rows in ([0, 90, 156], [156, 90, 0], [2, 90, 150]):
        b = marked(blob(rng, closed=False), rows)
        match = ff.CurveMetric(False).match(a, b)
        assert match.reversed == (rows[0] == 156)
        assert_allclose(match.transfer(a.landmarks[1]), b.landmarks[1], atol=1e-7)


def test_landmarks_are_shape():
    """Two circles differ only in where their landmarks are. A curve with none is matched freely."""
    ring, metric = circle(360), ff.CurveMetric(True, detail=0)
    near, nearer, far = (marked(ring, [0, 120, last]) for last in (240, 250, 320))
    assert 0.01 < metric.distance(near, nearer) < metric.distance(near, far) / 3
    assert metric.distance(far, ring) == 0


def test_landmarks_where_the_match_puts_them_change_little(rng):
    a = blob(rng)
    b, metric = a + 0.1 * blob(rng), ff.CurveMetric(True)
    points = a[[10, 60, 110]]
    pinned = ff.with_landmarks(a, points), ff.with_landmarks(b, metric.match(a, b).transfer(points))
    assert metric.distance(*pinned) == pytest.approx(metric.distance(a, b), rel=0.2)


@pytest.mark.parametrize("closed", [True, False])
def test_every_aligned_curve_has_its_landmarks_at_the_mean_s(closed, rng):
    base, metric = (
        circle(157 if closed else 200)[:157] * [2, 1],
        ff.CurveMetric(closed, keep_size=True),
    )
    curves = [
        disguised(
            marked(
                base + 0.05 * blob(rng, closed=closed),
                rng.integers(20, size=3) + np.array([10, 60, 110]),
            ),
            closed,
            rng,
        )
        for _ in range(8)
    ]
    mean = metric.mean(curves)
    rows = np.linalg.norm(mean.shape[:, None] - mean.shape.landmarks, axis=2).argmin(axis=0)
    assert_allclose(mean.shape[rows], mean.shape.landmarks, atol=1e-7)
    coordinates = ff.ShapeSpace(metric).fit_transform(curves).reshape(8, 100, 2)
    for curve, aligned, points in zip(curves, mean.aligned, coordinates, strict=True):
        sides = [
            np.linalg.norm(p - np.roll(p, 1, axis=0), axis=1)
            for p in (curve.landmarks, aligned[rows], points[rows])
        ]
        # Smoothing moves a curve by less than this.
        assert_allclose(sides[1:], [sides[0]] * 2, atol=0.002 * np.ptp(curve, axis=0).max())


@pytest.mark.parametrize("closed", [True, False])
def test_a_start_without_landmarks_does_not_lose_the_members(closed, rng):
    base, metric = blob(rng, closed=closed), ff.CurveMetric(closed)
    curves = [
        marked(base + 0.02 * blob(rng, closed=closed), [10 + i, 60, 110 - i])
        for i in range(0, 20, 5)
    ]
    usual, started = metric.mean(curves), metric.mean(curves, start=base[::-1])
    assert_allclose(started.shape.landmarks, usual.shape.landmarks, atol=0.02 * np.ptp(base))
    assert started.variance == pytest.approx(usual.variance, rel=0.1)


def test_landmarks_survive_pickles_indexes_and_stores(rng, tmp_path):
    metric = ff.CurveMetric(True, samples=40)
    curves = [blob(rng), marked(blob(rng), [5, 50, 60]), marked(blob(rng), [5, 90, 140])]
    expected, prepared = metric.pairwise(curves), metric.prepare(curves)
    assert np.array_equal(metric.pairwise(pickle.loads(pickle.dumps(prepared))), expected)
    assert np.array_equal(metric.pairwise(curves, store=tmp_path / "store"), expected)
    ff.Index(metric).add(curves).save(tmp_path / "index")
    assert np.array_equal(ff.Index.load(tmp_path / "index").query(curves, 3)[0], np.sort(expected))
    with pytest.raises(ValueError, match="other shapes"):
        metric.pairwise([np.array(curve) for curve in curves], store=tmp_path / "store")


def test_landmarks_that_cannot_be_matched_are_named(rng):
    ring, metric = circle(100), ff.CurveMetric(True)
    good = marked(ring, [0, 20, 40, 60])
    for bad, cause in [
        (marked(ring, [0, 20, 40]), "3 landmarks"),
        (marked(ring, [0, 40, 20, 60]), "different orders"),
        (marked(ring, [0, 20, 20, 60]), "landmarks 1 and 2 are at one place"),
        (ff.with_landmarks(ring, [(1, 0), (0, 0)]), "landmark 1 is off the curve"),
        (marked(ring, np.arange(60)), "twice as many samples"),
    ]:
        with pytest.raises(ff.ShapeError, match=f"shape 1: .*{cause}"):
            metric.pairwise([good, bad])
    with pytest.raises(ValueError, match="different orders"):
        replace(metric, reverse=False).distance(good, marked(ring, [60, 40, 20, 0]))
    with pytest.raises(ff.ShapeError, match="paper's method cannot"):
        ff.CurveMetric.paper(True).distance(good, good)


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("dimension", [2, 3])
def test_transfer_follows_a_copy_exactly(closed, dimension, rng):
    a = marked(blob(rng, dimension, closed), [3, 40, 41, 150])
    b = disguised(a, closed, rng)
    match = ff.CurveMetric(closed).match(np.array(a), np.array(b))
    assert_allclose(match.transfer(a.landmarks), b.landmarks, atol=1e-6)
    with pytest.raises(ValueError, match="coordinates"):
        match.transfer(np.zeros((2, dimension + 1)))
    with pytest.raises(ValueError, match="finite"):
        match.transfer(np.full(dimension, np.nan))


@pytest.mark.parametrize("method", ["lattice", "srv", "paper"])
def test_first_points_correspond(method, rng):
    metric, a = ff.CurveMetric(True, same_start=True, method=method), blob(rng)
    backwards = np.roll(a[::-1], 1, axis=0)
    assert metric.distance(a, turned(backwards, 100)) < 1e-6
    assert metric.distance(a, np.roll(a, 50, axis=0)) > 0.05
    curves = [np.roll(a + 0.1 * blob(rng), shift, axis=0) for shift in (0, 10, 30)]
    match = metric.match(curves[0], curves[2])
    assert (match.a_position[0], match.b_position[0]) == (0, 0)
    mean = metric.mean(curves)
    for curve, aligned in zip(curves, mean.aligned, strict=True):
        first = ff.CurveMetric(True).match(aligned, curve).transfer(aligned[0])
        assert np.linalg.norm(first - curve[0]) < 0.08 * np.ptp(curve)  # the shifts move it by more
    stroke, open_metric = blob(rng, closed=False), replace(metric, closed=False)
    assert not open_metric.match(stroke, stroke[::-1]).reversed


@pytest.mark.parametrize("method", ["lattice", "srv", "paper"])
@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("closed", [True, False])
def test_no_match_turns_further_than_allowed(closed, dimension, method, rng):
    metric, a = ff.CurveMetric(closed, max_rotation=30, method=method), blob(rng, dimension, closed)
    within = metric.match(a, turned(a, 20))
    assert within.distance < 1e-5
    assert degrees_of(within.rotation) == pytest.approx(20, abs=1e-3)
    for degrees in (45, -100, 180):
        beyond = metric.match(a, turned(a, degrees))
        assert beyond.distance > 0.01
        assert degrees_of(beyond.rotation) < 30 + 1e-6


def test_the_ends_of_the_range_of_max_rotation(rng):
    a, b = blob(rng), blob(rng)
    assert ff.CurveMetric(True, max_rotation=0).distance(a, b) == ff.CurveMetric(
        True, rotate=False
    ).distance(a, b)
    assert ff.CurveMetric(True, max_rotation=180).distance(a, b) == ff.CurveMetric(True).distance(
        a, b
    )
    for settings in (
        {"max_rotation": -1},
        {"max_rotation": 181},
        {"max_rotation": 9, "rotate": False},
    ):
        with pytest.raises(ValueError, match="max_rotation"):
            ff.CurveMetric(True, **settings)


def test_a_shared_pose_tells_wide_from_tall(rng):
    """Free to turn, both are just ellipses. The mean keeps the pose that they share."""
    widths = np.linspace(0.8, 1.25, 12)
    curves = [turned(circle(200) * [width, 1], rng.uniform(-5, 5)) for width in widths]
    scores = ff.PCA(ff.CurveMetric(True, max_rotation=20), 1).fit_transform(curves)[:, 0]
    assert abs(np.corrcoef(scores, widths)[0, 1]) > 0.99
    tilted = [
        turned(circle(200) * [width, 1], degrees) for width in (2, 2.2) for degrees in (8, -8)
    ]
    mean = ff.CurveMetric(True, max_rotation=20).mean(tilted).shape
    assert abs(np.corrcoef(mean.T)[0, 1]) < 0.02
