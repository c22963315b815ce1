import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from drawing import signed_area

import flexform as ff
from flexform.io import write_curves, write_masks, write_table

AWKWARD = ["=1+1", "'=1", "@a", "-1", "#3", "a,b", 'say "x"', "a;=1", "é", "<script>", "007", "1.0"]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "npz"])
@pytest.mark.parametrize(("dimension", "closed"), [(2, True), (3, False), (5, True)])
@pytest.mark.parametrize("labelled", [False, True])
def test_curves_read_back_the_same(tmp_path, rng, suffix, dimension, closed, labelled):
    shapes = [rng.normal(size=(2 + i, dimension)) * 10.0 ** (2 * i - 11) for i in range(12)]
    labels = np.repeat(["+a", "2", "b c"], 4) if labelled else None
    write_curves(tmp_path / f"a.{suffix}", ff.Collection(shapes, AWKWARD, labels, closed))
    data = ff.read_curves(tmp_path / f"a.{suffix}")
    assert (data.names, data.closed) == (AWKWARD, closed)
    assert all(map(np.array_equal, data, shapes))
    np.testing.assert_array_equal(data.labels, labels)


def test_text_stays_text_and_numbers_stay_numbers():
    file = io.StringIO()
    write_table(
        file, ["=h", "n"], [["=1+1", -1.5], [" @x", np.float64(0.1)], ["a\r=1", np.int64(-2)]]
    )
    rows = list(csv.reader(io.StringIO(file.getvalue())))
    assert rows == [["'=h", "n"], ["'=1+1", "-1.5"], ["' @x", "0.1"], ["a\r=1", "-2"]]


def test_a_failed_write_leaves_the_old_file(write, tmp_path):
    def rows():
        yield [1]
        raise RuntimeError

    path = write("a.csv", "old")
    with pytest.raises(RuntimeError):
        write_table(path, ["n"], rows())
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_masks_read_back_with_their_labels_and_sizes(tmp_path):
    data = ff.datasets.make_outlines(3, 2)
    write_masks(tmp_path, data)
    traced = ff.read_curves(tmp_path)
    data = data[[data.names.index(name) for name in traced.names]]
    np.testing.assert_array_equal(traced.labels, data.labels)
    ratios = [abs(signed_area(a) / signed_area(b)) for a, b in zip(traced, data, strict=True)]
    assert np.ptp(ratios) < 0.02 * np.mean(ratios)


def test_names_cannot_lead_masks_out_of_their_folder(tmp_path):
    data = replace(ff.datasets.make_outlines(1, 1), names=["../a"], labels=np.array([".."]))
    (path,) = write_masks(tmp_path / "out", data)
    assert path.resolve().parent.parent == tmp_path.resolve() / "out"
