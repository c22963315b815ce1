"""Matches between rigid specimens, whose true map is known."""

import pickle
from functools import cache

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from surfaces.meshes import CUSPS, blob, creature, crown, crown_at, unwelded

import flexform as ff

METRIC = ff.SurfaceMetric()
FORM = {"heights": (0.6, 0.35, 0.35, 0.2), "shift": 0.15}
TURN = Rotation.from_rotvec([1, -2, 0.5]).as_matrix()
SCALE = 40


def placed(points, hand=1):
    return SCALE * (points * [1, hand, 1]) @ TURN.T + [5, 6, 7]


@cache
def pair(hand=1):
    points, faces = crown(1, 2000, **FORM)
    b = placed(points, hand), faces
    return b, METRIC.match(crown(), b)


@pytest.mark.parametrize("hand", [1, -1])
def test_cusps_are_carried_to_cusps_of_either_hand(hand):
    _, match = pair(hand)
    errors = match.transfer(crown_at(CUSPS)) - placed(crown_at(CUSPS, **FORM), hand)
    assert np.linalg.norm(errors, axis=1).max() < 0.05 * SCALE
    assert match.reliable
    assert match.mirrored == (hand < 0)
    np.testing.assert_allclose(match.rotation @ TURN, np.diag([1, hand, 1]), atol=0.1)


def test_places_lie_in_the_faces_that_are_named():
    (points, faces), match = pair()
    corners = points[faces[match.face_of]]
    assert match.barycentric.min() >= 0
    np.testing.assert_allclose(np.einsum("nk,nkd->nd", match.barycentric, corners), match.warped[0])
    np.testing.assert_array_equal(match.warped[1], crown()[1])
    nearest = np.linalg.norm(corners - match.warped[0][:, None], axis=2).argmin(axis=1)
    np.testing.assert_array_equal(match.target_of, faces[match.face_of, nearest])
    assert (match.barycentric.max(axis=1) < 0.99).mean() > 0.9


def test_transfer_agrees_with_the_warp_and_survives_pickling():
    match = pickle.loads(pickle.dumps(pair()[1]))
    np.testing.assert_allclose(match.transfer(crown()[0]), match.warped[0], atol=1e-6)
    assert match.transfer(crown()[0][7]).shape == (3,)
    assert match.transfer(np.empty((0, 3))).shape == (0, 3)
    for points, cause in (([[0, 0]], "3 finite"), ([np.nan, 0, 0], "finite"), ([50, 0, 0], "far")):
        with pytest.raises(ValueError, match=cause):
            match.transfer(points)


@pytest.mark.parametrize("form", ["clouds", "unwelded"])
def test_other_forms_are_matched_alike(form):
    a, b = crown(), pair()[0]
    match = METRIC.match(a[0], b[0]) if form == "clouds" else METRIC.match(a, unwelded(b))
    marks = crown_at(CUSPS)
    assert np.abs(match.transfer(marks) - pair()[1].transfer(marks)).max() < 0.03 * SCALE
    assert (match.face_of is None) == (form == "clouds")


def test_landmarks_are_honoured_even_against_the_shape():
    marks = crown_at(CUSPS)
    crossed = placed(crown_at(CUSPS, **FORM))[[2, 3, 0, 1]]
    match = METRIC.match(ff.with_landmarks(crown(), marks), ff.with_landmarks(pair()[0], crossed))
    assert np.linalg.norm(match.transfer(marks) - crossed, axis=1).max() < 0.01 * SCALE


def test_landmarks_choose_between_the_sides_of_a_body():
    points, faces = creature(0, 1500, 0, 0.0, False)
    marks = points[[*points.argmax(axis=0), *points.argmin(axis=0)]]
    other_side = ff.with_landmarks(creature(0, 1800, 1, 0.0, False), marks * [1, -1, 1])
    assert METRIC.match(ff.with_landmarks((points, faces), marks), other_side).mirrored


def test_unusable_landmarks_are_refused():
    marks = crown_at(CUSPS)
    marked = ff.with_landmarks(crown(), marks)
    with pytest.raises(ff.ShapeError, match="1: it has 3 landmarks"):
        METRIC.match(marked, ff.with_landmarks(crown(), marks[:3]))
    with pytest.raises(ff.ShapeError, match=r"1: .*same units"):
        METRIC.match(marked, ff.with_landmarks(crown(), 1000 * marks))
    with pytest.raises(ff.ShapeError, match="cannot honour"):
        ff.SurfaceMetric("paper").match(marked, marked)


def test_a_map_between_unlike_things_is_not_reliable():
    match = METRIC.match(creature(), blob(300))
    assert not match.reliable
    assert match.doubt > 1
