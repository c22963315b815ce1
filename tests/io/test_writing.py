import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
import trimesh
from drawing import signed_area

import flexform as ff
from flexform.io import write_curves, write_landmarks, write_masks, write_mesh, write_table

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


def test_a_ply_file_as_another_library_reads_it(tmp_path, meshes, rng):
    vertices, faces = meshes[0]
    colours, values = rng.random(vertices.shape), rng.normal(size=len(vertices))
    write_mesh(tmp_path / "a.ply", meshes[0], values={"quality": values}, colours=colours)
    theirs = trimesh.load(tmp_path / "a.ply", process=False)
    for shape in ff.read_surfaces(tmp_path / "a.ply")[0], (theirs.vertices, theirs.faces):
        np.testing.assert_array_equal(shape[0], vertices)
        np.testing.assert_array_equal(shape[1], faces)
    np.testing.assert_allclose(theirs.visual.vertex_colors[:, :3] / 255, colours, atol=0.002)
    stored = theirs.metadata["_ply_raw"]["vertex"]["data"]["quality"]
    np.testing.assert_allclose(stored, values, rtol=1e-6)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"values": {"a\nb": [1, 2, 3]}}, "not a name"),
        ({"values": {"x": [1, 2, 3]}}, "taken"),
        ({"values": {"a": [1, 2]}}, "each of the 3 vertices"),
        ({"colours": 9.0 * np.eye(3)}, "floats from 0 to 1"),
    ],
)
def test_faulty_values_for_a_mesh(tmp_path, settings, cause):
    with pytest.raises(ValueError, match=cause):
        write_mesh(tmp_path / "a.ply", (np.eye(3), [[0, 1, 2]]), **settings)
    assert not list(tmp_path.iterdir())


def test_the_text_of_landmark_files(tmp_path):
    points = [[1.5, 2, 3], [np.nan] * 3]
    write_landmarks(tmp_path / "a.tps", {"one\nLM=2": points})
    assert (tmp_path / "a.tps").read_text() == "LM3=2\n1.5 2.0 3.0\nNA NA NA\nID=one LM_2\n"
    write_landmarks(tmp_path / "a.mrk.json", points)
    (markup,) = json.loads((tmp_path / "a.mrk.json").read_text())["markups"]
    assert (markup["type"], markup["name"], markup["coordinateSystem"]) == ("Fiducial", "a", "LPS")
    assert [point["positionStatus"] for point in markup["controlPoints"]] == ["defined", "missing"]
    write_landmarks(tmp_path / "a.fcsv", points[:1])
    assert (tmp_path / "a.fcsv").read_text().splitlines()[3].startswith("1,1.5,2.0,3.0,")


@pytest.mark.parametrize("suffix", ["csv", "npz", "tps", "mrk.json"])
def test_notes_landmarks_and_units_read_back(tmp_path, suffix):
    data = ff.datasets.make_space_curves(2, 2)
    marks = {"=a": data[0][::30].copy(), "c": data[2][:1]}
    marks["=a"][1] = np.nan
    notes = {"b LM=1": 'it is odd; =1+1, "é"'}
    data = replace(data, names=["=a", "b LM=1", "c", "7"], landmarks=marks, notes=notes, unit="µm")
    write_curves(tmp_path / f"a.{suffix}", data[:4])
    back = ff.read_curves(tmp_path / f"a.{suffix}")
    assert (back.names, back.closed, back.notes, back.unit) == (data.names, False, notes, "µm")
    np.testing.assert_equal(
        [back.shapes, back.labels, back.landmarks], [data.shapes, data.labels, marks]
    )
    assert not hasattr(back[2], "landmarks")


@pytest.mark.parametrize("suffix", ["csv", "npz", "tps"])
def test_landmarks_that_bind_still_do_when_read_back(tmp_path, outlines, suffix):
    bound = replace(outlines[:3], shapes=[ff.with_landmarks(c, c[[3, 40]]) for c in outlines[:3]])
    write_curves(tmp_path / f"a.{suffix}", bound)
    back = ff.read_curves(tmp_path / f"a.{suffix}")[1:]
    np.testing.assert_equal([c.landmarks for c in back], [c.landmarks for c in bound[1:]])
