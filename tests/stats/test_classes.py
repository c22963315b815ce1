from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.metrics import balanced_accuracy_score, confusion_matrix
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from flexform.stats import classes as statistics


def anova(values, classes):
    return stats.f_oneway(*(values[classes == c] for c in np.unique(classes)))


def test_on_a_line_permanova_is_anova(rng):
    classes = rng.permutation(np.repeat([0, 1, 4], [8, 15, 21]))
    values = rng.normal(size=len(classes)) + 0.2 * classes
    found = statistics.permanova(np.abs(values - values[:, None]), classes, rng, 4999)
    expected = anova(values, classes)
    assert found.pseudo_f == pytest.approx(expected.statistic)
    fitted = np.array([values[classes == c].mean() for c in classes])
    assert found.r_squared == pytest.approx(fitted.var() / values.var())
    assert found.p_value == pytest.approx(expected.pvalue, abs=0.02)


def test_p_value_is_that_of_all_permutations(rng):
    points, classes = rng.normal(size=(7, 3)), np.array([0, 0, 0, 1, 1, 2, 2])
    points[:3] += 1

    def scatter(order):
        groups = (points[np.array(order) == c] for c in range(3))
        return sum(((group - group.mean(axis=0)) ** 2).sum() for group in groups)

    exact = np.mean([scatter(o) <= scatter(classes) + 1e-9 for o in set(permutations(classes))])
    found = statistics.permanova(cdist(points, points), classes, rng, 4999)
    assert found.p_value == pytest.approx(exact, abs=4 * np.sqrt(exact / 4999))


def test_relabellings_that_tie_count_against_the_result(rng):
    points = np.array([[0], [0.1], [7], [7.3]])
    found = statistics.permanova(cdist(points, points), np.array([0, 0, 1, 1]), rng)
    assert found.p_value == pytest.approx(1 / 3, abs=0.05)


def test_p_is_uniform_without_an_effect(rng):
    classes = np.repeat([0, 1], [5, 11])
    samples = rng.normal(size=(150, 16, 4))
    p = [statistics.permanova(cdist(x, x), classes, rng, 39).p_value for x in samples]
    assert min(p) > 0
    assert stats.kstest(np.array(p) - rng.uniform(0, 1 / 40, 150), "uniform").pvalue > 0.01


def test_holm():
    assert_allclose(statistics.holm(np.array([0.04, 0.01, 0.03, 0.6])), [0.09, 0.04, 0.09, 0.6])


def test_leave_one_out_is_that_of_scikit_learn(rng):
    classes = np.repeat([0, 1, 2], [20, 9, 6])
    points = rng.normal(size=(35, 2)) + classes[:, None]
    predicted = cross_val_predict(KNeighborsClassifier(1), points, classes, cv=LeaveOneOut())
    found = statistics.leave_one_out(cdist(points, points), classes)
    assert_allclose(found.confusion, confusion_matrix(classes, predicted))
    assert found.overall == pytest.approx(np.mean(predicted == classes))
    assert found.balanced == pytest.approx(balanced_accuracy_score(classes, predicted))
    assert found.majority == pytest.approx(20 / 35)


def test_ties_share_a_vote_and_singletons_are_not_scored():
    found = statistics.leave_one_out(1 - np.eye(5), np.array([0, 0, 1, 1, 2]))
    assert (found.scored, found.overall) == (4, 0.25)


def test_principal_coordinates_of_points_are_their_components(rng):
    points = rng.normal(size=(20, 4)) * [4, 3, 2, 1]
    scores, explained = statistics.principal_coordinates(cdist(points, points))
    pca = PCA(2)
    assert_allclose(np.abs(scores), np.abs(pca.fit_transform(points)), atol=1e-9)
    assert_allclose(explained, pca.explained_variance_ratio_)
