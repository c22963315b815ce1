import numpy as np
import pytest
from figures import blob, circle

import flexform as ff

LINE = [[0, 0], [1, 0]]


def bent(first, second, angle):
    return [[-first, 0], [0, 0], [second * np.cos(angle), second * np.sin(angle)]]


def test_a_corner_is_half_its_angle_from_a_line():
    assert ff.CurveMetric.srv(False, samples=101).distance(bent(1, 1, 0.8), LINE) == pytest.approx(
        0.4
    )


def test_corners_at_different_places_are_warped_onto_each_other():
    # Matching leg to leg gives the sum of the geometric means of their lengths.
    a, b = [[0, 0], [1, 0], [1, 2], [-6, 2]], [[0, 0], [2, 0], [2, 1], [-5, 1]]
    expected = np.arccos(2 * np.sqrt(0.1 * 0.2) + 0.7)
    assert ff.CurveMetric.srv(False, samples=101).distance(a, b) == pytest.approx(expected)


def test_an_arc_against_a_line():
    # By Cauchy-Schwarz the best warp gives the root mean square of the cosine of the turn.
    turn = np.linspace(-1, 1, 500)
    expected = np.arccos(np.sqrt(np.mean(np.cos(turn) ** 2)))
    arc = np.c_[np.sin(turn), np.cos(turn)]
    assert ff.CurveMetric.srv(False).distance(arc, LINE) == pytest.approx(expected, rel=0.03)


def test_a_circle_against_a_square():
    expected = np.arccos(np.sqrt(0.5 + 1 / np.pi))
    square = [[0, 0], [1, 0], [1, 1], [0, 1]]
    assert ff.CurveMetric.srv(True).distance(circle(999), square) == pytest.approx(
        expected, rel=0.03
    )


def test_keep_size_gives_the_difference_of_root_lengths():
    metric = ff.CurveMetric.srv(False, keep_size=True)
    assert metric.distance([[0, 0], [9, 0]], [[0, 0], [0, 4]]) == pytest.approx(1)


@pytest.mark.parametrize("dimension", [2, 3])
def test_the_best_inner_product_over_all_paths(dimension, rng):
    metric = ff.CurveMetric.srv(False, samples=9, rotate=False, reverse=False)
    for _ in range(10):
        curves = metric.prepare([blob(rng, dimension, closed=False) for _ in range(2)])
        velocities = []
        for curve in curves:
            segments = np.diff(curve, axis=0)
            lengths = np.linalg.norm(segments, axis=1, keepdims=True)
            velocities.append(segments / np.sqrt(lengths * lengths.sum()))
        products = velocities[0] @ velocities[1].T
        best = np.full((9, 9), -np.inf)
        best[0, 0] = 0
        for i, j in np.ndindex(9, 9):
            for di, dj in [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1)]:
                if di <= i and dj <= j:
                    gain = products[i - di : i, j - dj : j].sum() / np.sqrt(di * dj)
                    best[i, j] = max(best[i, j], best[i - di, j - dj] + gain)
        assert metric.distance(*curves) == pytest.approx(np.arccos(best[-1, -1]), rel=1e-5)
