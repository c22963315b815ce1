"""One suite of laws for SO(n) and SE(n), in every dimension and at every kind of angle."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import expm
from scipy.spatial.transform import Rotation
from scipy.stats import special_ortho_group

import flexform as ff

so, se = ff.lie.so, ff.lie.se
DIMENSIONS = [2, 3, 4, 5, 8]
ANGLES = [0, 1e-12, 1e-8, 1e-3, 0.05, 1, 3, np.pi - 1e-8, np.pi]


def skew(rng, n, angle, planes=None):
    """A skew matrix whose largest angle is ``angle``, in random planes."""
    blocks = np.zeros((n, n))
    for plane, share in enumerate(planes or [1, 0.6, 0.3, 0.1][: n // 2]):
        blocks[2 * plane + 1, 2 * plane] = share * angle
    basis = special_ortho_group.rvs(n, random_state=rng)
    lower = basis @ blocks @ basis.T
    return lower - lower.T


def twist(rng, n, angle):
    result = np.zeros((n + 1, n + 1))
    result[:n, :n] = skew(rng, n, angle)
    result[:n, n] = rng.normal(size=n)
    return result


@pytest.mark.parametrize("n", DIMENSIONS)
@pytest.mark.parametrize("angle", ANGLES)
@pytest.mark.parametrize(("group", "generator"), [(so, skew), (se, twist)])
class TestLaws:
    def test_exp_is_the_matrix_exponential(self, rng, group, generator, n, angle):
        vector = generator(rng, n, angle)
        assert_allclose(group.exp(vector), expm(vector), atol=1e-13)

    def test_log_undoes_exp(self, rng, group, generator, n, angle):
        vectors = np.array([generator(rng, n, angle) for _ in range(10)])
        logs = group.log(expm(vectors))
        assert_allclose(expm(logs), expm(vectors), atol=1e-12)
        if angle < np.pi:
            assert_allclose(logs, vectors, atol=1e-12)
            assert_allclose(logs[:, :n, :n], vectors[:, :n, :n], atol=1e-11 * angle)

    def test_distance_is_left_invariant_and_is_eq_18(self, rng, group, generator, n, angle):
        vector, a = generator(rng, n, angle), expm(generator(rng, n, 2))
        step = expm(vector)
        expected = np.hypot(np.linalg.norm(vector[:n, :n]), np.linalg.norm(step[:n, n:]))
        assert group.distance(a, a @ step) == pytest.approx(expected, abs=1e-12)

    def test_geodesic_joins_its_ends_at_constant_speed(self, rng, group, generator, n, angle):
        a = expm(generator(rng, n, 2))
        b = a @ expm(generator(rng, n, angle))
        path = group.geodesic(a, b, np.linspace(0, 1, 5))
        assert_allclose(path[[0, -1]], [a, b], atol=1e-12)
        assert_allclose(group.distance(path[:-1], path[1:]), group.distance(a, b) / 4, atol=1e-12)


@pytest.mark.parametrize("n", [2, 3, 4, 6])
def test_exact_and_repeated_half_turns(rng, n):
    flips = [np.diag(np.where(np.arange(n) < k, -1.0, 1)) for k in range(2, n + 1, 2)]
    isoclinic = [expm(skew(rng, n, angle, [1] * (n // 2))) for angle in (1, np.pi - 1e-9, np.pi)]
    shifts = [np.roll(np.eye(n), 2, axis=0)]
    for rotation in flips + isoclinic + shifts:
        assert_allclose(expm(so.log(rotation)), rotation, atol=1e-12)


def test_the_geodesic_is_not_the_screw(rng):
    motion = expm(twist(rng, 3, 2))
    halfway = se.geodesic(np.eye(4), motion, 0.5)
    screw = se.exp(se.log(motion) / 2)
    assert_allclose(halfway[:3, 3], motion[:3, 3] / 2)
    assert_allclose(halfway[:3, :3], screw[:3, :3], atol=1e-14)
    assert np.linalg.norm(halfway[:3, 3] - screw[:3, 3]) > 0.05


@pytest.mark.parametrize("n", DIMENSIONS)
def test_the_mean_is_where_the_weighted_logs_cancel(rng, n):
    members = expm(twist(rng, n, 3)) @ expm(np.array([twist(rng, n, 0.8) for _ in range(9)]))
    weights = rng.random(9)
    mean = se.mean(members, weights)
    rotation = mean[:n, :n]
    logs = so.log(rotation.T @ members[:, :n, :n])
    assert_allclose(np.average(logs, axis=0, weights=weights), 0, atol=1e-11)
    assert_allclose(mean[:, n], np.average(members[:, :, n], axis=0, weights=weights))
    assert_allclose(so.mean(members[::-1, :n, :n], weights[::-1]), rotation, atol=1e-11)


def test_the_planar_mean_crosses_the_half_turn():
    turns = Rotation.from_euler("z", [[170], [-160]], degrees=True).as_matrix()[:, :2, :2]
    assert np.degrees(so.log(so.mean(turns))[1, 0]) == pytest.approx(-175)


def test_batches_broadcast(rng):
    rotations = Rotation.random(6, random_state=0).as_matrix().reshape(2, 3, 3, 3)
    distances = so.distance(rotations[:, :, None], rotations[0])
    assert distances.shape == (2, 3, 3)
    assert distances[1, 2, 0] == so.distance(rotations[1, 2], rotations[0, 0])
    assert_allclose(so.mean(rotations)[1], so.mean(rotations[1]))
    assert so.log(np.empty((0, 3, 3))).shape == (0, 3, 3)
    assert_allclose(so.log(rotations.astype(np.float32)), so.log(rotations), atol=1e-6)
    assert pickle.loads(pickle.dumps(so)) == so


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: so.log(np.diag([1, -1])), "reflection"),
        (lambda: so.log(np.diag([1, 1, 1, -1])), "reflection"),
        (lambda: so.log([np.eye(2), 2 * np.eye(2)]), "matrix 1 scales"),
        (lambda: so.log(np.full((2, 2), np.nan)), "NaN"),
        (lambda: so.log(np.ones((2, 3))), "square"),
        (lambda: so.exp(np.eye(3)), "skew"),
        (lambda: se.log(np.eye(2)), "at least 3 rows"),
        (lambda: se.log(np.tril(np.ones((3, 3)))), "last row"),
        (lambda: so.distance(np.eye(2), np.eye(3)), "2 and 3 rows"),
        (lambda: so.geodesic(np.eye(2), np.eye(2), np.nan), "finite"),
        (lambda: so.mean(np.empty((0, 2, 2))), "at least one"),
        (lambda: so.mean([np.eye(2)], [1, 2]), "2 weights"),
        (lambda: so.mean([np.eye(2)], [-1]), "negative"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_an_unknown_group_is_refused():
    with pytest.raises(ValueError, match="name must be one of 'so', 'se', not 'SO'"):
        ff.lie.Group("SO")
