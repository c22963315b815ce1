import numpy as np
import pytest
from figures import CLOSED, OPEN, blob, circle, redrawn

import flexform as ff

FIGURES = [(True, name) for name in CLOSED] + [(False, name) for name in OPEN]
METRICS = [
    {},
    {"mirror": True},
    {"detail": 0},
    {"rotate": False},
    {"reverse": False},
    {"keep_size": True},
    {"mirror": True, "rotate": False, "reverse": False},
    {"method": "srv"},
    {"samples": 37, "thorough": True},
]


def copies(points, metric, rng, count):
    for _ in range(count):
        flip = np.ones(points.shape[1])
        flip[0] = rng.choice([-1, 1]) if metric.mirror else 1
        yield redrawn(
            points * flip,
            rng,
            metric.closed,
            rotate=metric.rotate,
            reverse=metric.reverse,
            scale=not metric.keep_size,
        )


def check_invariance(points, metric, rng):
    other = blob(rng, points.shape[1], metric.closed)
    distance = metric.distance(points, other)
    assert distance > 0.01
    for copy, moved in zip(
        copies(points, metric, rng, 5), copies(other, metric, rng, 5), strict=True
    ):
        assert metric.distance(points, copy) < 1e-6
        assert metric.distance(copy, moved) == pytest.approx(distance, abs=1e-6)
        assert metric.distance(copy, moved) == metric.distance(moved, copy)


@pytest.mark.parametrize("options", METRICS, ids=str)
@pytest.mark.parametrize(("closed", "name"), FIGURES)
def test_regular_figures(closed, name, options, rng):
    check_invariance((CLOSED if closed else OPEN)[name], ff.CurveMetric(closed, **options), rng)


@pytest.mark.parametrize("options", METRICS, ids=str)
@pytest.mark.parametrize("dimension", [2, 3, 5])
@pytest.mark.parametrize("closed", [True, False])
def test_random_curves(closed, dimension, options, rng):
    check_invariance(blob(rng, dimension, closed), ff.CurveMetric(closed, **options), rng)


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("closed", [True, False])
def test_what_an_option_forbids_is_a_difference(closed, dimension, rng):
    curve = blob(rng, dimension, closed)
    flip = np.r_[-1, np.ones(dimension - 1)]
    half_turn = np.r_[-1, -1, np.ones(dimension - 2)]
    assert ff.CurveMetric(closed).distance(curve, curve * flip) > 0.1
    assert ff.CurveMetric(closed, rotate=False).distance(curve, curve * half_turn) > 0.1
    assert ff.CurveMetric(closed, reverse=False).distance(curve, curve[::-1]) > 0.1
    assert ff.CurveMetric(closed, keep_size=True).distance(curve, curve * 1.2) > 0.1


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("closed", [True, False])
def test_detail_reads_the_same_on_a_reversed_or_mirrored_curve(closed, dimension, rng):
    """The sign of each feature is right if a curve that is laid backwards still matches itself."""
    curve = blob(rng, dimension, closed, 400) + 0.004 * rng.normal(size=(400, dimension))
    as_given = ff.CurveMetric(closed, reverse=False)
    free = ff.CurveMetric(closed, mirror=True)
    flip = np.r_[-1, np.ones(dimension - 1)]
    variants = [curve, curve[::-1], curve * flip, curve[::-1] * flip]
    prepared = free.unpack(as_given.pack(as_given.prepare(variants)))
    assert free.pairwise(prepared).max() < 1e-6


def test_keep_size_gives_the_difference_in_length_of_similar_curves():
    metric = ff.CurveMetric(closed=True, keep_size=True)
    assert metric.distance(circle(999), 3 * circle(999)) == pytest.approx(4 * np.pi, rel=1e-3)
    assert ff.CurveMetric(False, keep_size=True).distance(
        [[0, 0], [0, 2]], [[0, 0], [3, 4]]
    ) == pytest.approx(3)


def test_keep_size_scales_with_the_units(rng):
    a, b = blob(rng), blob(rng)
    metric = ff.CurveMetric(closed=True, keep_size=True)
    assert metric.distance(1e3 * a, 1e3 * b) == pytest.approx(1e3 * metric.distance(a, b))


def test_a_finely_drawn_circle_is_a_circle():
    assert ff.CurveMetric(closed=True).distance(circle(200_000), circle(5_000)) < 1e-4
