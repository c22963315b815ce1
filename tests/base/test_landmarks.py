import copy
import pickle

import numpy as np
import pytest

import flexform as ff
from flexform.base.landmarks import landmarks_of

KITE = np.array([(0.0, 0), (2, 1), (0, 4), (-2, 1)])
MESH = np.eye(3), np.array([[0, 1, 2]])


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_landmarks_survive_pickling(clone):
    curve = clone(ff.with_landmarks(KITE, KITE[2:]))
    assert np.array_equal(curve, KITE) and np.array_equal(landmarks_of(curve), KITE[2:])
    mesh = clone(ff.with_landmarks(MESH, MESH[0][:1]))
    assert np.array_equal(mesh[1], MESH[1]) and np.array_equal(landmarks_of(mesh), MESH[0][:1])


def test_an_array_that_has_moved_has_no_landmarks():
    marked = ff.with_landmarks(KITE, KITE[2:])
    for derived in (marked + 1, marked[::-1], marked @ np.eye(2), marked.copy(), marked.T):
        assert landmarks_of(derived) is None
    assert KITE.flags.writeable and not marked.flags.writeable


@pytest.mark.parametrize(
    ("points", "cause"),
    [([0, 2], "pass points"), ([(1, 2, 3)], "rows of 2"), ([(0, 0), (1, np.nan)], "landmark 1")],
)
def test_bad_landmarks_are_refused(points, cause):
    with pytest.raises(ValueError, match=cause):
        ff.with_landmarks(KITE, points)
