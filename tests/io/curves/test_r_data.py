"""The files in data/r were saved by R, from make.R."""

import numpy as np
import pytest

import flexform as ff


def ring(a, b, count=12):
    angles = np.arange(count) * 2 * np.pi / count
    return np.c_[a * np.cos(angles), b * np.sin(angles)]


@pytest.fixture
def folder(cases):
    return cases.parent / "r"


def test_a_momocs_object_in_a_workspace(read, folder):
    data = read.curves(folder / "momocs.rda")
    assert (data.names, data.closed) == (["oak1", "oak2", "elm1"], True)
    assert data.labels.tolist() == ["oak", "oak", "elm"]
    np.testing.assert_allclose(data[1], ring(4, 2.5, 16), atol=1e-12)
    np.testing.assert_allclose(data.landmarks["oak2"], [[4, 0], [-4, 0]], atol=1e-12)
    other = read.curves(folder / "momocs.rda", label_column="site", scale="mm")
    assert (other.labels.tolist(), other[2].max()) == (["n", "", "s"], 6)


def test_an_older_momocs_object_of_open_curves(folder):
    data = ff.read_curves(folder / "environment.rds")
    assert (len(data), data.closed, data.labels) == (3, False, None)


@pytest.mark.parametrize("name", ["array", "frame", "list"])
def test_plain_objects(folder, name):
    data = ff.read_curves(folder / f"{name}.rds", closed=True)
    assert data.names[:2] == ["a", "b"]
    np.testing.assert_allclose(data[:2], [ring(4, 2), ring(4, 3)], atol=1e-12)
