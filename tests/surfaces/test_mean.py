from functools import cache

import numpy as np
import pytest
from scipy.spatial import cKDTree
from scipy.stats import ortho_group
from sklearn.exceptions import ConvergenceWarning
from surfaces.meshes import CUSPS, creature, crown, crown_at, sphere_points

import flexform as ff

ALIGNED = ff.SurfaceMetric("aligned")
# The first cusp grows, and nothing else changes.
HEIGHTS = np.array([0.45, 0.5, 0.55, 0.75, 0.8, 0.85])
TALL = HEIGHTS > 0.6
TURNS = [np.eye(3), *ortho_group.rvs(3, size=5, random_state=3)]


def form(height):
    return {"heights": (height, 0.4, 0.3, 0.2)}


@cache
def specimens():
    meshes = (crown(seed, 1200, **form(height)) for seed, height in enumerate(HEIGHTS))
    return ALIGNED.prepare([(v @ turn, f) for (v, f), turn in zip(meshes, TURNS, strict=True)])


@cache
def mean():
    return ALIGNED.mean(specimens())


def test_the_mean_is_the_middle_form_in_the_pose_of_the_first():
    assert mean().converged
    assert mean().reliable.all()
    assert mean().mirrored.tolist() == [np.linalg.det(turn) < 0 for turn in TURNS]
    assert mean().mirrored.any()
    np.testing.assert_allclose(mean().aligned.mean(axis=0), mean().shape[0], atol=1e-12)
    gaps, _ = cKDTree(crown(9, 40_000, **form(HEIGHTS.mean()))[0]).query(mean().shape[0])
    assert gaps.mean() < 0.025
    assert ALIGNED.distance(mean().shape, crown(**form(0.65))) < ALIGNED.distance(
        mean().shape, specimens()[0]
    )


def test_each_specimen_lies_under_its_aligned_points():
    for position, points in enumerate(mean().aligned):
        assert cKDTree(mean().laid_over(position)[0]).query(points)[0].mean() < 0.05


def test_landmarks_are_carried_from_one_specimen_to_all():
    truth = [crown_at(CUSPS, **form(h)) @ turn for h, turn in zip(HEIGHTS, TURNS, strict=True)]
    assert np.linalg.norm(mean().transfer(truth[1], source=1) - truth, axis=2).max() < 0.06


def test_the_difference_is_where_it_was_planted_and_outward():
    values = mean().difference(~TALL, TALL)
    peak = mean().shape[0][values.argmax()]
    assert np.linalg.norm(peak[:2] - crown_at(CUSPS)[0, :2]) < 0.15
    assert 0.2 < values.max() < 0.3  # fitting position, tilt and size takes up some of the 0.3
    np.testing.assert_array_equal(mean().difference(TALL, ~TALL), -values)
    with pytest.raises(ValueError, match="at least one"):
        mean().difference(0, TALL & False)


def test_pca_finds_the_one_factor():
    pca = ff.PCA(ALIGNED, 2)
    scores = pca.fit_transform(specimens())
    assert abs(np.corrcoef(scores[:, 0], HEIGHTS)[0, 1]) > 0.99
    assert pca.explained_variance_ratio_[0] > 0.7
    rebuilt = pca.inverse_transform(scores[[0, -1]])
    assert TALL[ALIGNED.pairwise(rebuilt, specimens()).argmin(axis=1)].tolist() == [False, True]


def test_kmeans_finds_the_two_forms():
    model = ff.KMeans(ALIGNED, 2).fit(specimens())
    assert (model.labels_ == model.labels_[-1]).tolist() == TALL.tolist()


def test_coordinates_have_unit_size_and_exp_undoes_log():
    base = mean().shape
    points = ALIGNED.aligned_points(base, specimens()[:2])
    np.testing.assert_allclose(points.mean(axis=1), 0, atol=1e-12)
    np.testing.assert_allclose(np.linalg.norm(points, axis=(1, 2)), 1)
    vectors = ALIGNED.log(base, [base, specimens()[1]])
    assert np.abs(vectors[0]).max() < 1e-9
    vertices, faces = ALIGNED.exp(base, vectors[1])
    np.testing.assert_allclose(vertices, ALIGNED.shapes_from_points(base, points)[1][0])
    np.testing.assert_array_equal(faces, base[1])


def test_doubtful_coordinates_come_with_a_warning():
    shapes = ff.Collection([specimens()[0], creature()], ["tooth", "horse"])
    with pytest.warns(UserWarning, match="1 of 2 surfaces are doubtful.*: horse"):
        ALIGNED.aligned_points(mean().shape, shapes)


def test_weighted_sizes_are_averaged_with_keep_size():
    egg = sphere_points(1500) * [1.5, 1, 0.7]
    found = ff.SurfaceMetric("aligned", keep_size=True).mean([egg, 2 * egg], [3, 1])
    assert found.shape[1] is None
    np.testing.assert_allclose(np.ptp(found.shape[0], axis=0), 1.25 * np.ptp(egg, axis=0), 0.02)


def test_threads_do_not_change_a_mean_and_an_early_stop_warns():
    with pytest.warns(ConvergenceWarning):
        one, three = (ALIGNED.mean(specimens()[2:5], max_iter=1, tol=0, n_jobs=n) for n in (1, 3))
    np.testing.assert_array_equal(one.aligned, three.aligned)


def test_a_mean_keeps_the_landmarks_of_its_members():
    shapes = [ff.with_landmarks(crown(**form(h)), crown_at(CUSPS, **form(h))) for h in (0.5, 0.7)]
    found = ALIGNED.mean(shapes).shape.landmarks
    np.testing.assert_allclose(found, crown_at(CUSPS, **form(0.6)), atol=0.05)


def test_a_large_specimen_gives_a_thinner_mean():
    found = ALIGNED.mean([crown(0, 26_000)])
    assert len(found.shape[0]) == 20_000
    assert ALIGNED.distance(found.shape, crown(1, 5000)) < 0.03


def test_what_cannot_be_averaged_is_refused():
    with pytest.raises(ValueError, match="at least one"):
        ALIGNED.mean([])
    with pytest.raises(ValueError, match="6 members but 2 weights"):
        ALIGNED.mean(specimens(), [1, 2])
    with pytest.raises(ff.ShapeError, match="'start'"):
        ALIGNED.mean(specimens(), start=np.zeros((9, 3)))
