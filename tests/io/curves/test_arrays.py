import numpy as np
import pytest
from drawing import blob, gap, mask
from scipy.io import savemat

import flexform as ff
from flexform.io import ReadError

CURVES = np.stack(ff.datasets.make_outlines(5, 1, points=60).shapes)


def cells(curves, shape):
    array = np.empty(len(curves), object)
    array[:] = list(curves)
    return array.reshape(shape, order="F")


@pytest.mark.parametrize(
    "array",
    [CURVES[0], CURVES[0].T, CURVES[0][:, None], CURVES[0] @ [1, 1j], CURVES[0].astype(">f8")],
)
def test_one_curve(tmp_path, array):
    np.save(tmp_path / "a.npy", array)
    np.testing.assert_array_equal(ff.read_curves(tmp_path / "a.npy", closed=True), CURVES[:1])


@pytest.mark.parametrize("axes", [(0, 1, 2), (1, 2, 0), (0, 2, 1), (2, 1, 0)])
def test_a_batch_with_its_axes_in_any_usual_order(tmp_path, axes):
    np.save(tmp_path / "a.npy", CURVES.transpose(axes))
    np.testing.assert_array_equal(ff.read_curves(tmp_path / "a.npy", closed=True), CURVES)


def test_nan_padding_is_dropped(tmp_path):
    padded = CURVES.copy()
    padded[1, 40:] = np.nan
    np.save(tmp_path / "a.npy", padded)
    assert [len(c) for c in ff.read_curves(tmp_path / "a.npy", closed=True)[:2]] == [60, 40]


def test_a_mask_in_an_array(tmp_path):
    savemat(tmp_path / "a.mat", {"BW": mask()})
    assert gap(ff.read_curves(tmp_path / "a.mat")[0], blob()) < 0.7


def test_named_arrays_and_labels(tmp_path):
    np.savez(tmp_path / "a.npz", oak=CURVES[0], elm=CURVES[1, :30], dpi=300)
    assert ff.read_curves(tmp_path / "a.npz", closed=True).names == ["oak", "elm"]
    np.savez(tmp_path / "a.npz", curves=CURVES, labels=list("aabbc"), closed=False)
    data = ff.read_curves(tmp_path / "a.npz")
    assert (data.labels.tolist(), data.closed) == (list("aabbc"), False)


@pytest.mark.parametrize("compress", [False, True])
def test_matlab_cells_and_structures(tmp_path, compress):
    def read(by=None, **variables):
        savemat(tmp_path / "a.mat", variables, do_compression=compress)
        return ff.read_curves(tmp_path / "a.mat", closed=True, labels=by)

    four = [curve[: 50 + i] for i, curve in enumerate(CURVES[:4])]
    assert read(C=cells(four, (2, 2))).labels is None
    data = read("columns", C=cells(four, (2, 2)))
    assert data.names == ["class01-1", "class01-2", "class02-1", "class02-2"]
    assert all(map(np.array_equal, data, four))
    data = read(C=cells(four, (1, 4)), names=np.array(list("wxyz"), object), labels=[1.0, 1, 2, 2])
    assert (data.names, data.labels.tolist()) == (list("wxyz"), list("1122"))
    fields = [("x", object), ("y", object), ("name", object)]
    data = read(S=np.array([(*c.T, f"n{i}") for i, c in enumerate(four)], fields))
    assert data.names == ["n0", "n1", "n2", "n3"]
    assert all(map(np.array_equal, data, four))


def test_pickles_are_never_loaded(tmp_path):
    np.save(tmp_path / "a.npy", cells([CURVES[0], CURVES[1, :9]], 2))
    np.savez(tmp_path / "a.npz", cells([CURVES[0], CURVES[1, :9]], 2))
    for name in ("a.npy", "a.npz"):
        with pytest.raises(ReadError, match="pickled"):
            ff.read_curves(tmp_path / name, closed=True)


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"points": CURVES[0], "offsets": [0, 70]}, "offsets must rise"),
        ({"curves": CURVES, "labels": [1, 2]}, "5 shapes but 2 labels"),
        ({"vertices": np.eye(3), "faces": [[0, 1, 2]]}, "read_surfaces"),
        ({"sizes": np.arange(9)}, "no curves"),
        ({"a": CURVES[0], "b": CURVES[1], "c": np.eye(5, 3)}, "3 coordinates a point"),
        ({"a": [[0, 1], [np.inf, 2], [3, 4]]}, "missing or infinite"),
    ],
)
def test_faults_are_named(tmp_path, arrays, cause):
    np.savez(tmp_path / "a.npz", **arrays)
    with pytest.raises(ReadError, match=cause):
        ff.read_curves(tmp_path / "a.npz", closed=True)
