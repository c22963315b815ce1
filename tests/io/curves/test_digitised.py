"""StereoMorph, Slicer, MorphoJ, Cellpose, napari, chain codes and streamlines."""

import json

import nibabel
import numpy as np
import pytest
from drawing import blob, signed_area

import flexform as ff
from flexform.io import ReadError, ReadWarning

RING = np.round(blob(count=40) * [1, -1])


def rows(points, separator="\t"):
    return "".join(separator.join(map(str, point)) + "\n" for point in points)


def stereomorph(curves, extra=""):
    blocks = "".join(
        f"<{name} type=matrix rownames=FALSE nrow={len(points)} >\n{rows(points)}</{name}>\n"
        for name, points in curves.items()
    )
    return (
        f"<shapes type=list>\n{extra}<curves.pixel type=list>\n{blocks}</curves.pixel>\n</shapes>"
    )


def test_stereomorph_halves_are_joined_and_scaled(write):
    halves = {"upper edge": RING[:21], "lower": RING[[0, *range(39, 19, -1)]]}
    extra = (
        "<scaling type=numeric>0.5</scaling>\n<scaling.units type=character>mm</scaling.units>\n"
        "<landmarks.pixel type=matrix rownames=TRUE>\n\ttip 1\t4\t2\n\tbase\tNA\tNA\n"
        "</landmarks.pixel>"
    )
    path = write("a.txt", stereomorph(halves, extra))
    data = ff.read_curves(path)
    assert (data.closed, data.unit) == (True, "mm")
    np.testing.assert_array_equal(data, [RING * [0.5, -0.5]])
    np.testing.assert_array_equal(data.landmarks[data.names[0]], [[2, -1], [np.nan, np.nan]])
    assert ff.read_curves(path, closed=False).names == list(halves)
    assert ff.read_curves(path, curve=2).names == ["lower"]
    with pytest.raises(ReadError, match="landmark 1 is missing"):
        ff.read_curves(path, match_landmarks=True)


def test_tps_curves_that_nearly_meet_or_form_a_chain(write):
    def tps(*curves):
        blocks = "".join(f"POINTS={len(curve)}\n{rows(curve, ' ')}" for curve in curves)
        return write("a.tps", f"LM=0\nCURVES={len(curves)}\n{blocks}ID=a\n")

    thirds = RING[:14], RING[26:12:-1] + 1, RING[26:]
    (ring,) = ff.read_curves(tps(*thirds))
    assert signed_area(ring) == pytest.approx(signed_area(RING), rel=0.02)
    (chain,) = ff.read_curves(tps(RING[:10], RING[9:20]), closed=False)
    np.testing.assert_array_equal(chain, RING[:20])
    apart = ff.read_curves(tps(RING[:12], RING[20:32]), closed=True)
    assert (
        list(apart.notes.values()) == ["its ends are far apart, and a straight line closes it"] * 2
    )


def test_slicer_in_ras(write):
    points = np.c_[RING, np.arange(40)]
    ras = points * [-1, -1, 1]
    controls = [{"position": point} for point in ras.tolist()]
    markup = {"type": "Curve", "coordinateSystem": "RAS", "controlPoints": controls}
    for path in (
        write("a.mrk.json", json.dumps({"markups": [markup]})),
        write("a.fcsv", "# CoordinateSystem = 0\n" + rows([["n", *p, "a"] for p in ras], ",")),
        write("a.tsv", "label\tr\ta\ts\n" + rows([["n", *p] for p in ras])),
    ):
        data = ff.read_curves(path, closed=False)
        assert (data.names, data[0].tolist()) == (["a"], points.tolist())


@pytest.mark.parametrize("dimension", [2, 3])
def test_morphoj_with_classifiers(write, dimension):
    curve = np.c_[RING, 500 + RING[::-1, 0]][:36, :dimension]
    header = ["Id", "Species", "Centroid Size", *(f"RawCoord{i + 1}" for i in range(curve.size))]
    table = [header, *([f"w{k}", "ab"[k % 2], 9.5, *(k * curve).ravel()] for k in (1, 2, 4))]
    data = ff.read_curves(write("a.txt", rows(table)), closed=False)
    assert (data.names, data.labels.tolist()) == (["w1", "w2", "w4"], ["b", "a", "a"])
    np.testing.assert_array_equal(data[0], curve)


def test_scattered_landmarks_in_a_row_do_not_settle_their_dimension(asks, write, rng):
    path = write("a.txt", rows([[f"w{k}", *rng.random(24)] for k in range(5)]))
    assert np.shape(asks(path, "layout", "curves,xyz", closed=False)) == (5, 8, 3)


def test_rows_of_different_lengths(asks, write):
    path = write(
        "outlines.txt", rows([RING[:20].ravel(), RING.ravel(), RING[:20].ravel() + 90], ",")
    )
    assert list(map(len, asks(path, "layout", "curves,xy", closed=True))) == [20, 40, 20]


def test_cellpose_outlines_stand_for_their_image(write, tmp_path):
    write("a_cp_outlines.txt", rows([RING.ravel().astype(int), [3, 4]], ","))
    write("a.png", "not read")
    with pytest.warns(ReadWarning):
        data = ff.read_curves(tmp_path)
    assert (data[0].tolist(), set(data.skipped)) == ((RING * [1, -1]).tolist(), {"a.png", "2"})


def test_a_turned_napari_ellipse_on_a_slice(write):
    box = [[0, 0], [30, 40], [38, 34], [8, -6]]
    table = [[0, "ellipse", i, 7, *corner] for i, corner in enumerate(box)]
    path = write("a.csv", "index,shape-type,vertex-index,axis-0,axis-1,axis-2\n" + rows(table, ","))
    assert abs(signed_area(ff.read_curves(path)[0])) == pytest.approx(np.pi * 25 * 5, rel=1e-3)


def test_chain_codes(write):
    path = write("a.chc", "leaf one 5 7 0.04 2 1 7\n5 3 -1\r\nb 0 0 1 1 0 2 4 -1\n")
    data = ff.read_curves(path, scale="pixel_size")
    assert data.names == ["leaf one", "b"]
    np.testing.assert_allclose(5 * data[0], [[5, -7], [6, -6], [7, -7], [6, -8]])
    with pytest.raises(ReadError, match="cut short"):
        ff.read_curves(write("a.chc", "b 0 0 1 1 0 2"))


@pytest.mark.parametrize("suffix", ["trk", "tck"])
def test_streamlines(tmp_path, suffix):
    fibres = ff.datasets.make_space_curves(2, 2).shapes
    tracts = nibabel.streamlines.Tractogram(fibres, affine_to_rasmm=np.eye(4))
    nibabel.streamlines.save(tracts, str(tmp_path / f"a.{suffix}"))
    np.testing.assert_allclose(ff.read_curves(tmp_path / f"a.{suffix}"), fibres, atol=1e-4)
