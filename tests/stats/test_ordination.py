import numpy as np
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

from flexform.stats.ordination import principal_coordinates


def test_principal_coordinates_of_points_are_their_components(rng):
    points = rng.normal(size=(20, 4)) * [4, 3, 2, 1]
    scores, explained = principal_coordinates(cdist(points, points))
    pca = PCA(2)
    assert_allclose(np.abs(scores), np.abs(pca.fit_transform(points)), atol=1e-9)
    assert_allclose(explained, pca.explained_variance_ratio_)
