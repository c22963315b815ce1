"""Curves as motions: the paper's equations, its propositions and the authors' own values."""

import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import logm
from scipy.stats import special_ortho_group

import flexform as ff

FRAMES = ["authors", "centroid", "distant"]
represent = ff.Representation.from_points


def wavy(rng, n=2, closed=True, count=24):
    t = np.linspace(0, 2 * np.pi if closed else 4, count, endpoint=False)[:, None]
    points = sum(0.3 / k * np.cos(k * t + rng.uniform(0, 7, n)) for k in (1, 2, 3))
    points[:, :2] += 2 * np.hstack([np.cos(t), np.sin(t)])
    return points


def chords(points, closed):
    edges = np.diff(np.vstack([points, points[:1]]) if closed else points, axis=0)
    return edges / np.linalg.norm(edges, axis=1).sum()


def normalised(points):
    centred = points - points.mean(axis=0)
    return centred / np.linalg.norm(centred)


@pytest.mark.real_data
def test_the_authors_values_are_reproduced(data_dir):
    cases = json.loads((data_dir / "reference_values.json").read_text())
    assert len(cases) == 12
    for case in cases:
        a, b, c = (represent(case[name], case["closed"]) for name in "abc")
        assert_allclose(a.motions, case["motions_a"], rtol=0, atol=1e-12)
        assert a.distance(b) == pytest.approx(case["distance"], abs=1e-12)
        for t, name in ((0.25, "geodesic_quarter"), (0.5, "geodesic_half")):
            assert_allclose(a.interpolate(b, t).points(), case[name], rtol=0, atol=1e-12)
        assert_allclose((b @ a.inverse() @ c).points(), case["transferred"], rtol=0, atol=1e-12)


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("n", [2, 3, 5])
class TestEveryFrame:
    def test_points_come_back_normalised(self, rng, frame, closed, n):
        points = wavy(rng, n, closed)
        curve = represent(1e6 + 3 * points, closed, frame)
        expected = normalised(points)
        if frame == "authors":
            expected += np.eye(n)[0] - expected[0]
        if frame == "distant":
            expected *= np.linalg.norm(chords(points, closed)[0]) / np.linalg.norm(
                expected[1] - expected[0]
            )
        assert curve.motions.shape == (24 - (not closed), n + 1, n + 1)
        assert_allclose(curve.points(), expected, atol=1e-9)

    def test_distance_is_eq_20(self, rng, frame, closed, n):
        a, b = (represent(wavy(rng, n, closed, 8), closed, frame) for _ in range(2))
        norm = 2 if frame == "authors" else "fro"
        squared = sum(
            np.linalg.norm(logm(g[:n, :n].T @ h[:n, :n]), norm) ** 2 + np.sum((g - h)[:n, n] ** 2)
            for g, h in zip(a.motions, b.motions, strict=True)
        )
        assert a.distance(b) == pytest.approx(squared**0.5 * (1e3 if frame == "distant" else 1))

    def test_distance_is_left_invariant(self, rng, frame, closed, n):
        a, b, c, d = (represent(wavy(rng, n, closed), closed, frame) for _ in range(4))
        for g in (c, c.left_deformation(d)):
            assert (g @ a).distance(g @ b) == pytest.approx(a.distance(b), rel=1e-9)

    def test_deformations_lead_from_one_curve_to_the_other(self, rng, frame, closed, n):
        a, b = (represent(wavy(rng, n, closed), closed, frame) for _ in range(2))
        assert_allclose((a.left_deformation(b) @ a).points(), b.points(), atol=1e-10)
        assert_allclose((a @ a.right_deformation(b)).points(), b.points(), atol=1e-10)

    def test_the_geodesic_has_constant_speed(self, rng, frame, closed, n):
        a, b = (represent(wavy(rng, n, closed), closed, frame) for _ in range(2))
        between = a.interpolate(b, 0.3)
        assert a.distance(between) == pytest.approx(0.3 * a.distance(b))
        assert between.distance(b) == pytest.approx(0.7 * a.distance(b))
        assert_allclose(a.interpolate(b, 1).points(), b.points(), atol=1e-10)

    @pytest.mark.parametrize("mirror", [False, True])
    def test_alignment_finds_a_disguised_copy(self, rng, frame, closed, n, mirror):
        points = wavy(rng, n, closed)
        pose = special_ortho_group.rvs(n, random_state=rng)
        pose[0] *= -1 if mirror else 1
        copy = np.roll(points[::-1], 7 if closed else 0, axis=0) @ pose
        a, b = represent(points, closed, frame), represent(copy, closed, frame)
        found = a.align(b, mirror=mirror)
        assert found.distance < 1e-8
        assert (found.start, found.reversed, found.mirrored) == (6 if closed else 23, True, mirror)
        assert_allclose(found.rotation, pose, atol=1e-8)
        assert a.align(b, mirror=mirror, reverse=False).distance > 1e-3
        assert a.align(b, mirror=mirror, rotate=False).distance > 1e-3


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("n", [2, 3])
def test_alignment_equals_brute_force(rng, frame, n):
    for _ in range(5):
        x, y = normalised(rng.normal(size=(9, n))), normalised(rng.normal(size=(9, n)))
        a = represent(x, True, frame)
        distances = []
        for order in (y, y[::-1]):
            for trial in (np.roll(order, start, axis=0) for start in range(9)):
                u, _, vt = np.linalg.svd(trial.T @ x)
                for last in (1, -1):
                    turned = trial @ u @ np.diag([1] * (n - 1) + [last]) @ vt
                    distances.append(a.distance(represent(turned, True, frame)))
        found = a.align(represent(y, True, frame), mirror=True)
        assert found.distance == pytest.approx(min(distances))


@pytest.mark.parametrize("n", [2, 3, 5])
def test_each_motion_is_the_smallest_turn_and_then_a_shift(rng, n):
    points = normalised(rng.normal(size=(12, n)))
    motions = represent(points, True, "centroid").motions
    for p, q, g in zip(points, np.roll(points, -1, axis=0), motions, strict=True):
        assert_allclose(g[:n, :n] @ p + g[:n, n], q, atol=1e-14)
        angle = np.arccos(p @ q / np.linalg.norm(p) / np.linalg.norm(q))
        assert np.linalg.norm(logm(g[:n, :n])) == pytest.approx(2**0.5 * angle)


@pytest.mark.parametrize("n", [2, 3, 5])
@pytest.mark.parametrize("frame", FRAMES)
def test_proposition_1_holds_in_the_centroid_frame_only(rng, n, frame):
    points, turn = wavy(rng, n), np.eye(n + 1)
    turn[:n, :n] = special_ortho_group.rvs(n, random_state=rng)
    conjugates = turn @ represent(points, True, frame).motions @ turn.T
    turned = represent(points @ turn[:n, :n].T, True, frame).motions
    assert (np.abs(turned - conjugates).max() < 1e-12) == (frame == "centroid")


@pytest.mark.parametrize("n", [2, 3, 5])
def test_the_distant_frame_compares_chords_and_its_geodesics_close(rng, n):
    x, y = wavy(rng, n, count=100), wavy(rng, n, count=100)[::-1]
    a, b = represent(x, True, "distant"), represent(y, True, "distant")
    gaps = chords(x, True) - chords(y, True)
    assert a.distance(b) == pytest.approx(np.linalg.norm(gaps), rel=2e-4)
    start = np.append(a.interpolate(b, 0.5).points()[0] * 1e-3 + np.eye(n)[0] * 2**0.5, 1)
    end = np.linalg.multi_dot([*a.interpolate(b, 0.5).motions[::-1], start])
    assert np.linalg.norm(end - start) * 1e3 < 1e-4


@pytest.mark.parametrize("n", [2, 3, 5])
def test_points_on_or_across_the_origin(n):
    for along in ([-2.0, -1, 0, 1, 2], [-3.0, -1, 1, 3]):
        points = normalised(np.outer(along, np.arange(1, n + 1)))
        assert_allclose(represent(points, False, "centroid").points(), points, atol=1e-14)


def test_absolute_distance_is_eq_23(rng):
    a, b = (represent(wavy(rng), True, "centroid") for _ in range(2))
    p, q = a.points() @ [1, 1j], b.points() @ [1, 1j]
    squared = 2 * np.angle(q / p) ** 2 + (np.abs(q) - np.abs(p)) ** 2
    assert a.absolute_distance(b) == pytest.approx(squared.sum() ** 0.5)


def test_a_repeated_closing_point_is_dropped_and_pickles_survive(rng):
    points = wavy(rng)
    curve = pickle.loads(pickle.dumps(represent(np.vstack([points, points[:1]]), True, "centroid")))
    assert_allclose(curve.points(), normalised(points), atol=1e-14)
    assert not curve.motions.flags.writeable


def test_bad_input_is_named(rng):
    points = wavy(rng)
    curve = represent(points, True)
    for other in (
        represent(points, False),
        represent(points[1:], True),
        represent(points, True, "distant"),
    ):
        with pytest.raises(ValueError, match="point by point"):
            curve.distance(other)
    for bad, message in ((points.T, "transposed"), (points * np.nan, "NaN"), (points * 0, "few")):
        with pytest.raises(ValueError, match=message):
            represent(bad, True)
    with pytest.raises(ValueError, match="frame must be"):
        represent(points, True, "nearby")
    with pytest.raises(TypeError, match="Representation"):
        curve.distance(points)
