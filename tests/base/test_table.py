import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import flexform as ff
from flexform.base.sizes import greatest_length, sizes_of

BOX = np.array([(0, 0), (4, 0), (4, 3), (0, 3.0)])


@pytest.fixture
def data():
    return ff.Collection([BOX, 2 * BOX, 3 * BOX], ["a", "b", "c"], np.array([7, 7, 9]), closed=True)


def test_sizes_do_not_depend_on_the_points_or_the_pose(rng):
    steps = np.r_[0, np.sort(rng.uniform(size=500))][:, None]
    dense = np.vstack([a + steps * (b - a) for a, b in zip(BOX, np.roll(BOX, -1, 0), strict=True)])
    in_space = dense[::-1] @ np.linalg.qr(rng.normal(size=(3, 2)))[0].T + 1e6
    expected = {"centroid_size": 7 / 12**0.5, "area": 12, "perimeter": 14, "greatest_length": 5}
    for shape in (BOX, dense, in_space):
        assert sizes_of(shape, True) == pytest.approx(expected)
    assert sizes_of([(0, 0), (6, 0)], False) == pytest.approx(
        {"centroid_size": 3**0.5, "arc_length": 6, "greatest_length": 6}
    )


def test_the_sizes_of_a_mesh_leave_out_loose_vertices():
    mesh = np.c_[[*BOX, (50, 50)], np.zeros(5)], [(0, 1, 2), (0, 2, 3)]
    expected = {"centroid_size": 5 / 12**0.5, "area": 12, "greatest_length": 5}
    assert sizes_of(mesh, None) == pytest.approx(expected)


def test_greatest_length_is_that_of_all_pairs(rng):
    for dimension in (2, 3, 5):
        cloud = rng.normal(size=(400, dimension))
        assert greatest_length(cloud) == pytest.approx(pdist(cloud).max(), rel=1e-12)
    sphere = rng.normal(size=(2500, 3))
    sphere /= np.linalg.norm(sphere, axis=1, keepdims=True)
    assert greatest_length(sphere) == pytest.approx(pdist(sphere).max(), rel=1e-4)


def test_a_table_is_joined_by_name_and_follows_slicing(data):
    user = pd.DataFrame({"sex": ["m", None, "f", "f"], "id": list("cbaz"), "area": [3, 2, 1, 0]})
    table = data.with_table(user)[[2, 1]].table
    assert table.index.tolist() == ["c", "b"]
    assert table.columns.tolist()[:4] == ["label", "sex", "area", "centroid_size"]
    assert (table.area.tolist(), table.perimeter.tolist()) == ([3, 2], [42, 28])
    assert table.sex.isna().tolist() == [False, True]
    assert table.label.dtype == "category"


def test_columns_that_are_set_follow_too(data):
    data.table["mass"] = [1.5, 2.5, 3.5]
    data.table.loc["c", "area"] = 0
    part = pickle.loads(pickle.dumps(data))[data.table.mass > 2]
    assert list(part.covariates) == ["area", "mass"]
    assert part.table.area.tolist() == pytest.approx([48, 0])
    data.table.index = data.table.index[::-1]
    with pytest.raises(ValueError, match="changed in place"):
        data[:2]


@pytest.mark.parametrize(
    ("names", "message"),
    [("ab", "no row for 'c'"), ("abcc", "two rows for 'c'"), ("xyz", "no column")],
)
def test_a_table_that_does_not_fit_is_refused(data, names, message):
    with pytest.raises(ValueError, match=message):
        data.with_table({"name": list(names), "mass": range(len(names))})


def test_the_built_in_study_has_the_answer_that_it_states():
    data, metric = ff.datasets.make_study(), ff.CurveMetric(closed=True, samples=50)
    careless = ff.stats.linear_model("site", data, metric=metric, strata="plant")
    assert careless.contrasts("site").p.max() < 0.01
    model = ff.stats.linear_model("log(length_mm) + site", data, metric=metric, strata="plant")
    assert model.anova.p.iloc[:2].max() < 0.01
    assert (model.contrasts("site").p < 0.05).tolist() == [True, False, True]
