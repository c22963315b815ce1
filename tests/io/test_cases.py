"""The right value for each file of data/cases, from Python and from the command line."""

import json
import shutil

import numpy as np
import pytest
import tifffile
from click.testing import CliRunner
from drawing import gap, perimeter, signed_area
from pytest import approx

import flexform as ff
from flexform.cli import main
from flexform.io import ReadError


def length(curve):
    return np.linalg.norm(np.diff(curve, axis=0), axis=1).sum()


def extent(curve):
    return np.ptp(curve, axis=0).tolist()


def mesh_area(mesh):
    a, b, c = mesh[0][mesh[1].T]
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def test_photographs(read, cases):
    (pale,) = read.curves(cases / "images/pale-on-black.jpg")
    assert (signed_area(pale), perimeter(pale)) == (approx(39_405, rel=0.01), approx(952, rel=0.02))
    (rimmed,) = read.curves(cases / "images/translucent-rim.jpg")
    assert perimeter(rimmed) == approx(849, rel=0.01)


@pytest.mark.parametrize("name", ["float-be-zlib", "int16-be-zlib"])
def test_big_endian_tiff(read, cases, name):
    (outline,) = read.curves(cases / f"images/{name}.tif")
    assert signed_area(outline) == approx(1897, rel=0.01)


def test_tiff_stacks(read, cases, tmp_path):
    path = cases / "images/3-page-default-u2.tif"
    tifffile.imwrite(
        tmp_path / "a.tif", tifffile.imread(path).astype("i4"), photometric="minisblack"
    )
    data, twin = read.curves(path), ff.read_curves(tmp_path / "a.tif")
    assert (len(data), data.names) == (6, twin.names)
    assert all(map(np.array_equal, data, twin))
    names = read.curves(cases / "images/imagej-truncated.tif").names
    assert {name.split("/")[0] for name in names} == {f"page{i}" for i in range(1, 7)}
    names = read.curves(cases / "images/two-channels.tif").names
    assert names == [f"time{t}/channel{c}" for t in (1, 2, 3) for c in (1, 2)]


def test_tiff_samples_and_tags(read, cases):
    assert extent(read.curves(cases / "images/rgb48-dim.tif")[0]) == approx([80, 50], abs=1.5)
    assert read.curves(cases / "images/bigtiff-be.tif").names == ["1", "300"]
    turned = (read.curves(cases / f"images/orient4-{kind}.tif")[0] for kind in ("i64", "u8"))
    np.testing.assert_array_equal(*turned)
    circle = read.curves(cases / "images/oblong-pixels.tif")
    assert (extent(circle[0]), circle.unit) == (approx([40, 40], abs=1), "µm")


@pytest.mark.parametrize(
    "name",
    ["tables/track.csv", "tables/track-movebank.csv", "tables/track-altitude.csv", "maps/walk.gpx"],
)
def test_tracks_are_in_metres(read, cases, name):
    data = read.curves(cases / name, closed=False)
    assert (data[0].shape, length(data[0]), data.unit) == ((20, 2), approx(3499, abs=1), "m")


def test_napari(read, cases):
    closed = read.curves(cases / "tables/napari.csv", closed=True)
    assert (closed.names, perimeter(closed[1])) == (["0", "1"], approx(145.3, abs=0.1))
    assert read.curves(cases / "tables/napari.csv", closed=False).names == ["2"]


def test_a_curve_in_each_row(read, asks, cases):
    three = asks(cases / "tables/three-rows.txt", "layout", "curves,xy", closed=True)
    five = read.curves(cases / "tables/morphoj.txt", closed=True)
    assert (np.shape(five), five.names[0]) == ((5, 12, 2), "wing0")
    np.testing.assert_array_equal(three, five[:3])
    cells = read.curves(cases / "tables/slide_cp_outlines.txt")
    assert (list(map(len, cells)), cells.closed) == ([30, 24, 36, 28], True)


def test_points_in_raster_order(asks, cases):
    (jumbled,) = asks(cases / "tables/raster-order.csv", "ordered", True, closed=True)
    assert perimeter(jumbled) == approx(2330, abs=50)


@pytest.mark.parametrize("name", ["two-row-header", "case"])
def test_tables_of_labels(read, cases, name):
    folder = cases / "tables/labels"
    data = read.curves(folder / "shapes.csv", closed=True, labels=folder / f"{name}.csv")
    assert data.labels.tolist() == ["oak", "oak", "elm", "elm"]


def test_a_matrix_of_cells(read, cases):
    assert read.curves(cases / "arrays/class-a-row.mat", closed=True).labels is None
    data = read.curves(cases / "arrays/class-a-row.mat", closed=True, labels="rows")
    assert np.unique(data.labels, return_counts=True)[1].tolist() == [3, 3, 3, 3]


def test_arrays_of_pixels(read, asks, cases):
    path = cases / "arrays/pages-last.npy"
    masks = asks(path, "layout", "rows,columns,pages")
    assert list(map(signed_area, masks)) == approx(np.load(path).sum(axis=(0, 1)), rel=0.02)
    assert len(asks(cases / "arrays/rgb-photo.npy", "layout", "rows,columns,rgb")) == 1
    assert asks(cases / "arrays/angles.npz", "layout", "points,axes", closed=False)[0].shape == (
        20,
        12,
    )


@pytest.mark.parametrize("name", ["lonlat-objecttype", "crs-6668", "crs-4326-url"])
def test_degrees_however_they_are_declared(read, cases, name):
    (plain,), (other,) = (read.curves(cases / f"maps/{n}.geojson") for n in ("lonlat", name))
    assert extent(plain) == approx([115_000, 111_500], rel=0.01)
    np.testing.assert_allclose(other, plain, atol=0.01)


def test_qupath(read, cases):
    old, new = (read.curves(cases / f"maps/qupath-{v}.geojson") for v in ("0.2", "0.5"))
    np.testing.assert_array_equal(old, new)
    assert old[0][0].tolist() == [1000, -1000]
    labels = read.curves(cases / "maps/qupath-derived-class.geojson").labels
    assert labels.tolist() == ["Stroma", "Tumor: Positive"]


def test_numbers_that_may_be_degrees(read, cases):
    small, large = (cases / f"maps/pixel-{size}.geojson" for size in ("small", "large"))
    assert read.spelt("crs", "plain") in read.curves(small).notes["pixel-small"]
    assert "too large for degrees" in read.curves(large).notes["pixel-large"]
    assert extent(read.curves(small, crs="plain")[0]) == extent(read.curves(large)[0]) == [40, 40]


@pytest.mark.parametrize(
    "twins",
    [
        ("long-edge-parallel", "long-edge-parallel-dense"),
        ("antimeridian-cut", "antimeridian-uncut"),
    ],
)
def test_one_region_written_in_two_ways(read, cases, twins):
    (a,), (b,) = (read.curves(cases / f"maps/{name}.geojson") for name in twins)
    assert abs(signed_area(a)) == approx(abs(signed_area(b)), rel=1e-4)
    assert ff.CurveMetric(closed=True).distance(a, b) < 0.01


def test_other_maps(read, cases):
    assert read.curves(cases / "maps/collection.json").names == ["1", "2", "3", "4"]
    (plot,) = read.curves(cases / "maps/plot.shp")
    assert (len(plot), extent(plot)) == (4, [80, 40])


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("percent-rect-no-viewbox", [100, 10]),
        ("background-no-viewbox", [10, 5]),
        ("opacity0", [40, 20]),
        ("unpainted", [40, 20]),
        ("symbol-viewbox", [100, 50]),
        ("size-1em", [10 * 16 / 24, 5 * 16 / 24]),
    ],
)
def test_svg(read, cases, name, size):
    (outline,) = read.curves(cases / f"drawings/{name}.svg")
    assert extent(outline) == approx(size)


def test_other_drawings(read, cases):
    data = read.curves(cases / "drawings/roi-or-round.roi")
    assert extent(np.vstack(data)) == approx([150, 60])
    assert abs(signed_area(data[0])) == approx(60 * 60 - 100 * (4 - np.pi), rel=1e-3)
    leaf = read.curves(cases / "drawings/labelme-group.json")
    assert (leaf.labels.tolist(), leaf.notes) == (
        ["leaf"],
        {"leaf-1": "it is the largest of 2 parts"},
    )


def test_tps(read, asks, cases):
    seeds = read.curves(cases / "digitised/two-halves.tps")
    assert (seeds.names, seeds.closed, len(seeds[0])) == (["seed0", "seed1", "seed2"], True, 24)
    assert seeds.landmarks["seed0"].tolist() == [[300, 200], [100, 200]]
    assert read.curves(cases / "digitised/running-ids.tps").names == [
        "oak_1",
        "oak_2",
        "elm_1",
        "elm_2",
    ]
    with pytest.raises(ReadError, match=r"point 3 .* missing"):
        read.curves(cases / "digitised/missing-point.tps", closed=True)
    assert len(asks(cases / "digitised/cp1252.tps", "encoding", "cp1252")) == 2


def test_stereomorph(read, cases):
    data = read.curves(cases / "digitised/stereomorph.txt")
    assert (data.names, data.closed, data[0].shape) == (["margin"], False, (13, 2))
    np.testing.assert_array_equal(data.landmarks["margin"], data[0][[0, -1]])


def test_slicer(read, cases):
    rim = read.curves(cases / "digitised/rim.mrk.json")
    assert (rim.closed, rim[0].shape, rim[0][1].tolist()) == (True, (12, 3), [8.66, 3, 0.182])
    for name in ("rim.fcsv", "rim.csv"):
        np.testing.assert_array_equal(read.curves(cases / "digitised" / name, closed=True), rim)


def test_chain_codes_and_fibres(read, cases):
    (box,) = read.curves(cases / "digitised/box.chc")
    assert (extent(box), signed_area(box)) == ([8, 4], 32)
    fibres = read.curves(cases / "digitised/fibres.tck")
    assert (np.shape(fibres), fibres.closed) == ((2, 20, 3), False)


def test_meshes(read, cases):
    assert mesh_area(read.surfaces(cases / "meshes/concave-faces.obj")[0]) == approx(30)
    assert max(extent(read.surfaces(cases / "meshes/sparse.glb")[0][0])) == 5
    assert len(read.surfaces(cases / "meshes/padded.stl")[0][1]) == 4
    ((points, _),) = read.surfaces(cases / "meshes/ball.nrrd")
    radii = np.linalg.norm(points - points.mean(axis=0), axis=1)
    assert radii.std() < 0.03 * radii.mean()
    assert read.surfaces(cases / "folders/bones").names == ["bone1", "bone2", "bone3"]


@pytest.mark.parametrize("name", ["imagej", "cellprofiler"])
def test_measurements_beside_masks(read, cases, name):
    data = read.curves(cases / "folders" / name)
    assert (len(data), list(data.skipped)) == (8, ["Results.csv"])


def test_a_cellpose_folder(read, cases):
    data = read.curves(cases / "folders/cellpose")
    assert (len(data), set(data.skipped)) == (4, {"field.tif", "field_seg.npy"})


def test_lists_of_pixels_match_their_masks(read, cases):
    data = read.curves(cases / "folders/pixel-stairs", closed=True)
    matrix = ff.CurveMetric(closed=True).pairwise(data)
    assert ff.retrieval_scores(matrix, data.labels).nearest_neighbour == 1
    assert gap(data[0] + [0.5, -0.5], data[1]) < 1.2


def test_lists_of_pixels_are_scored_with_their_masks(cases):
    line = ["evaluate", str(cases / "folders/pixel-stairs"), "--closed", "--json"]
    scores = json.loads(CliRunner().invoke(main, line).stdout)
    assert (scores["shapes"], scores["nearest_neighbour"]) == (8, 1)


def test_outlines_are_not_written_among_their_images(cases, tmp_path):
    folder = shutil.copytree(cases / "folders/imagej", tmp_path / "F")
    for source in (folder, folder / "*"):
        result = CliRunner().invoke(main, ["outlines", str(source), "-o", str(folder / "out.csv")])
        assert "the next run would read" in result.stderr
    assert not (folder / "out.csv").exists()
