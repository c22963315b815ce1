from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import flexform as ff
from flexform.io import ReadError, write_curves, write_masks, write_surfaces

TABLE = """file;Species;mass;age;tag;day;mm
leaf003.png;elm;1,5;3;007;1.2.2020;2
leaf001.png;oak;NA;4;010;3.2.2020;2
other.png;ash;9;9;9;9;9
leaf002.png;oak;12,25;5;011;;2
"""


@pytest.fixture
def leaves():
    return ff.datasets.make_study(1, 1)


@pytest.fixture
def folder(tmp_path, leaves):
    write_masks(tmp_path, replace(leaves, labels=None), 64)
    (tmp_path / "table.csv").write_text(TABLE)
    return tmp_path


def test_a_table_as_a_spreadsheet_saves_it_is_joined_by_name(folder):
    data = ff.read_curves(folder, table=folder / "table.csv")
    assert (data.labels, data.skipped) == (None, {})
    assert data.table.mass.tolist() == pytest.approx([np.nan, 12.25, 1.5], nan_ok=True)
    assert data.table.age.tolist() == [4, 5, 3]
    assert data.table.tag.tolist() == ["010", "011", "007"]
    assert data.table.day.isna().tolist() == [False, True, False]


def test_labels_and_scales_may_come_from_the_same_table(folder):
    table = folder / "table.csv"
    data = ff.read_curves(folder, table=table, label_column="species", scale="mm")
    plain = ff.read_curves(folder, labels=table)
    assert data.labels.tolist() == plain.labels.tolist() == ["oak", "oak", "elm"]
    assert data.table.area.tolist() == pytest.approx(4 * plain.table.area)
    assert plain.table.age.tolist() == [4, 5, 3]


def test_a_shape_without_a_row_is_named(folder):
    (folder / "table.csv").write_text(TABLE.replace("leaf002", "leaf020"))
    with pytest.raises(ReadError, match=r"table\.csv.*'leaf002'"):
        ff.read_curves(folder, table=folder / "table.csv")


def test_the_columns_of_the_shapes_own_file_are_covariates(tmp_path):
    rows = [f"{n},{x},{y},{m}" for n, m in ("a1", "b2") for x, y in ((0, 0), (m, 0), (0, 1))]
    (tmp_path / "long.csv").write_text("\n".join(["specimen,x,y,mass", *rows]))
    data = ff.read_curves(tmp_path / "long.csv", closed=True)
    assert {key: cells.tolist() for key, cells in data.covariates.items()} == {"mass": [1, 2]}


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".npz", ".tps", ".mrk.json", "meshes.npz"])
def test_covariates_come_back_from_every_saved_format(leaves, tmp_path, suffix):
    is_mesh = suffix.startswith("meshes")
    data = ff.datasets.make_surfaces(1, 3, vertices=300) if is_mesh else leaves
    data.table["x"] = [0.1 + 0.2, np.nan, -1e-30]
    data.table["frame"] = [3, 0, 1]
    data.table["station"] = ["403", "408", "403"]
    data.table["name, or = id"] = ["=1+1", None, "é"]
    (write_surfaces if is_mesh else write_curves)(path := tmp_path / f"a{suffix}", data)
    again = (ff.read_surfaces if is_mesh else ff.read_curves)(path)
    assert again.names == data.names
    pd.testing.assert_frame_equal(again.table, data[:].table)
