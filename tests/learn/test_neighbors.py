import numpy as np
import pytest
from sklearn import neighbors

import flexform as ff


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_votes_equal_scikit_learns_on_the_matrix(metric, outlines, rng, weights):
    train, labels = outlines[::2], rng.integers(2, size=12)
    ours = ff.KNeighborsClassifier(metric, 5, weights=weights).fit(train, labels)
    theirs = neighbors.KNeighborsClassifier(5, weights=weights, metric="precomputed")
    theirs.fit(metric.pairwise(train), labels)
    for shapes, distances in ((outlines, metric.pairwise(outlines, train)), (None, None)):
        assert np.array_equal(ours.kneighbors(shapes), theirs.kneighbors(distances))
        assert ours.predict_proba(shapes) == pytest.approx(theirs.predict_proba(distances))
        assert np.array_equal(ours.predict(shapes), theirs.predict(distances))


def test_a_tied_vote_goes_to_the_nearest_shape(metric, outlines):
    pair = outlines[[0, 6]]
    assert list(ff.KNeighborsClassifier(metric, 2).fit(pair).predict(pair)) == list(pair.labels)


def test_surfaces(meshes):
    model = ff.KNeighborsClassifier(ff.SurfaceMetric()).fit(meshes[::2])
    assert model.score(meshes[1::2], meshes.labels[1::2]) == 1


def test_labels_are_checked(metric, outlines):
    with pytest.raises(ValueError, match="no labels"):
        ff.KNeighborsClassifier(metric).fit(outlines.shapes)
    with pytest.raises(ValueError, match="24 shapes but 2 labels"):
        ff.KNeighborsClassifier(metric).fit(outlines, [0, 1])


def test_positions_without_distances(metric, outlines):
    model = ff.KNeighborsClassifier(metric, 3).fit(outlines)
    assert np.array_equal(model.kneighbors(return_distance=False), model.kneighbors()[1])
