import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

import flexform as ff

MAKERS = [
    (ff.datasets.make_outlines, 2, True),
    (ff.datasets.make_open_curves, 2, False),
    (ff.datasets.make_space_curves, 3, False),
]


@pytest.mark.parametrize(("make", "dimension", "closed"), MAKERS)
def test_layout_and_seeding(make, dimension, closed):
    data = make(n_classes=15, per_class=3, points=50, seed=1)
    assert np.shape(data) == (45, 50, dimension)
    assert (data.closed, len(set(data.labels)), len(set(data.names))) == (closed, 15, 45)
    np.testing.assert_array_equal(data, make(15, 3, 50, 1))
    assert not np.allclose(data, make(15, 3, 50, 2))


@pytest.mark.parametrize("make", [maker[0] for maker in MAKERS])
def test_classes_are_the_same_for_every_seed_and_differ_from_each_other(make):
    a, b = (make(20, 5, 40, seed, random_pose=False) for seed in (1, 2))
    nearest = cdist(*([pdist(c) / pdist(c).mean() for c in data] for data in (a, b))).argmin(axis=1)
    assert np.mean(a.labels == b.labels[nearest]) > 0.95


@pytest.mark.parametrize("make", [maker[0] for maker in MAKERS])
def test_a_pose_changes_no_shape(make):
    for posed, plain in zip(make(), make(random_pose=False), strict=True):
        ratios = np.sort(pdist(posed)) / np.sort(pdist(plain))
        np.testing.assert_allclose(ratios, ratios[-1], rtol=1e-8)
        assert not np.allclose(posed, plain)


def test_outlines_do_not_cross_themselves():
    for curve in ff.datasets.make_outlines(30, 8, points=100):
        z = curve @ [1, 1j]
        step = np.roll(z, -1) - z
        side = ((z[None] - z[:, None]) * step.conj()[:, None]).imag
        straddles = side * np.roll(side, -1, axis=1) < -1e-18
        assert not (straddles & straddles.T).any()


@pytest.mark.parametrize(
    "bad", [{"n_classes": 0}, {"per_class": 2.5}, {"points": 3}, {"variation": -1}]
)
def test_bad_arguments_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        ff.datasets.make_outlines(**bad)
