"""ImageJ, SVG and JSON."""

import base64
import json
from itertools import groupby

import numpy as np
import pytest
from drawing import blob, gap, mask, perimeter, save, signed_area
from roifile import ROI_OPTIONS, ROI_TYPE, ImagejRoi, roiwrite

import flexform as ff
from flexform.io import ReadError, ReadWarning

ON_SCREEN = blob(count=800) * [1, -1]
SQUARE = [[0, 0], [10, 0], [10, 10], [0, 10]]


def svg(body, attributes='width="200" height="200"'):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {attributes}>{body}</svg>"


def coco(*segmentations):
    annotations = [
        {"id": i, "image_id": 5, "category_id": 2, "segmentation": segmentation}
        for i, segmentation in enumerate(segmentations)
    ]
    images, categories = [{"id": 5, "file_name": "d/p.png"}], [{"id": 2, "name": "cell"}]
    return json.dumps({"images": images, "annotations": annotations, "categories": categories})


def labelme(*shapes):
    shapes = [
        {"label": "cell", "shape_type": kind, "points": p, **more} for kind, p, more in shapes
    ]
    return json.dumps({"version": "5", "imagePath": "..\\p.png", "shapes": shapes})


def feature(kind, coordinates, **properties):
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "geometry": geometry, "properties": properties}


def test_every_format_keeps_place_and_handedness(write, tmp_path):
    points = ON_SCREEN.tolist()
    runs = [len(list(run)) for _, run in groupby(mask().T.ravel())]
    image = base64.b64encode(save(tmp_path / "m.png", mask()[10:, 20:]).read_bytes()).decode()
    text = " ".join(f"{x},{y}" for x, y in points)
    for path in (
        write("a.roi", ImagejRoi.frompoints(ON_SCREEN).tobytes()),
        write("a.svg", svg(f'<polygon points="{text}"/>')),
        write("coco.json", coco([ON_SCREEN.ravel().tolist()])),
        write("runs.json", coco({"size": [180, 200], "counts": runs})),
        write("labelme.json", labelme(("polygon", points, {}))),
        write("mask.json", labelme(("mask", [[20, 10], [199, 179]], {"mask": image}))),
        write("qupath.geojson", json.dumps([feature("Polygon", [points], objectType="cell")])),
    ):
        data = ff.read_curves(path)
        assert data.closed
        assert gap(data[0], blob()) < 0.7, path.name


def test_rois_of_each_kind(tmp_path):
    def roi(name, kind, **fields):
        return ImagejRoi(name=name, roitype=kind, left=10, top=20, right=50, bottom=40, **fields)

    def through(name, kind, points, options=0):
        result = ImagejRoi.frompoints(points, name=name)
        result.roitype, result.options = kind, ROI_OPTIONS(options)
        return result

    def ring(corners):
        return [0, *corners[0], *(v for corner in corners[1:] for v in (1, *corner)), 4]

    path = np.float32(ring(np.multiply(SQUARE, 3)) + ring(np.add(SQUARE, 5)))
    roiwrite(
        tmp_path / "RoiSet.zip",
        [
            roi("box", ROI_TYPE.RECT),
            roi("oval", ROI_TYPE.OVAL),
            roi("rounded", ROI_TYPE.RECT, rounded_rect_arc_size=10),
            roi("frame", ROI_TYPE.RECT, multi_coordinates=path, shape_roi_size=len(path)),
            through("spline", ROI_TYPE.POLYGON, SQUARE, ROI_OPTIONS.SPLINE_FIT),
            through("line", ROI_TYPE.POLYLINE, SQUARE),
            through("dots", ROI_TYPE.POINT, SQUARE),
        ],
    )
    with pytest.raises(ReadError, match="'line' is open but 'box' is closed"):
        ff.read_curves(tmp_path / "RoiSet.zip")
    with pytest.warns(ReadWarning):
        data = ff.read_curves(tmp_path / "RoiSet.zip", closed=True)
    areas = [800, np.pi * 200, 800 - 25 * (4 - np.pi), 900, 152.5]
    assert [abs(signed_area(c)) for c in data] == pytest.approx(areas, rel=0.005)
    assert data.skipped == {"line": "it is open", "dots": "it is a point ROI, which holds no curve"}


def test_svg_transforms_units_and_uses(write):
    body = """<defs><circle id="c" r="10"/></defs>
    <g transform="translate(50,20) skewX(45)"><use xlink:href="#c" transform="scale(2,1)"/></g>"""
    (curve,) = ff.read_curves(
        write("a.svg", svg(body, 'width="2in" viewBox="0 0 96 96" height="2in"'))
    )
    x, y = (curve / [2, -2] - [50, 20]).T
    np.testing.assert_allclose(np.hypot((x - y) / 2, y), 10, atol=1e-6)
    assert len(curve) > 200


def test_svg_gives_only_what_is_drawn(write):
    shape = '<rect width="5" height="5"/>'
    body = f"""<rect id="page" width="100%" height="100%" fill="white"/>
    <marker>{shape}</marker><clipPath>{shape}</clipPath><symbol>{shape}</symbol>
    <g style="display:none">{shape}</g><g visibility="hidden">{shape}</g><text>hello</text>
    <path id="ring" d="M0 0h30v30h-30z m5 5v10h10v-10z"/>
    <path id="filled" style="fill:red" d="M0 0h10v10"/>"""
    with pytest.warns(ReadWarning, match="page"):
        data = ff.read_curves(write("a.svg", svg(body)))
    assert data.names == ["ring", "filled"]
    assert [abs(signed_area(curve)) for curve in data] == [900, 50]


def test_an_open_bezier_stroke(write):
    data = ff.read_curves(write("a.svg", svg('<path d="M-1 1Q0-1 1 1" stroke="red" fill="none"/>')))
    assert data.closed is False
    np.testing.assert_allclose(data[0][:, 1], -(data[0][:, 0] ** 2), atol=1e-9)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (svg('<path d="M0 0 L5 5 L9 NaN L0 9z"/>'), "'N' in its data"),
        (svg('<path d="M0 0 L5 5 C1 2"/>'), "malformed"),
        (svg("<text>a</text>"), "no paths"),
        (svg("<g>"), "not well-formed"),
    ],
)
def test_svg_faults_are_named(write, text, cause):
    with pytest.raises(ReadError, match=cause):
        ff.read_curves(write("a.svg", text))


@pytest.mark.parametrize(("lon", "lat"), [(0, 0), (20, 65), (180, -40)])
def test_a_round_lake_is_round_anywhere(write, lon, lat):
    # The lengths of a degree, from the usual series for the WGS 84 ellipsoid.
    phi = np.radians(lat)
    north = 111132.92 - 559.82 * np.cos(2 * phi) + 1.175 * np.cos(4 * phi)
    east = 111412.84 * np.cos(phi) - 93.5 * np.cos(3 * phi)
    angles = np.radians([*range(0, 360, 5), 0])
    metres = 1000 * np.c_[np.cos(angles), np.sin(angles)]
    ring = (metres / [east, north] + [lon + 180, lat]) % 360 - [180, 0]
    ring[:, 1] = metres[:, 1] / north + lat
    (curve,) = ff.read_curves(write("a.geojson", json.dumps(feature("Polygon", [ring.tolist()]))))
    np.testing.assert_allclose(curve, metres[:-1], atol=0.5)


def test_projected_maps_parts_and_holes(write):
    big, small = (np.multiply([*SQUARE, SQUARE[0]], k).tolist() for k in (2, 1))
    document = {
        "type": "FeatureCollection",
        "crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32633"}},
        "features": [
            feature("MultiPolygon", [[small], [big, small]], NAME="Isle", group="a"),
            feature("Point", [1, 2]),
        ],
    }
    path = write("a.json", json.dumps(document))
    with pytest.warns(ReadWarning, match="no line or polygon"):
        data, parts = ff.read_curves(path), ff.read_curves(path, objects="all")
    assert (data[0].tolist(), data.labels.tolist()) == (big[:-1], ["a"])
    assert data.notes["Isle"].startswith("it has a hole")
    assert data.notes["Isle"].endswith("it is the largest of 2 parts")
    assert parts.names == ["Isle/1", "Isle/2"]


def test_the_reaches_of_a_river_are_joined(write):
    river = feature("MultiLineString", [[[0, 0, 9], [0.1, 0, 8]], [[0.1, 0, 8], [0.1, 0.1, 7]]])
    data = ff.read_curves(write("a.geojson", json.dumps(river)))
    assert (data.closed, data[0].shape) == (False, (3, 2))


def test_compressed_run_lengths(write):
    # Runs of 65, 10, 10, 10, 10, 6 and 289: from the fourth, each less the run two before it.
    plain = {"size": [20, 20], "counts": [65, 10, 10, 10, 10, 6, 289]}
    data = ff.read_curves(write("a.json", coco(plain, {**plain, "counts": "Q2::00Lg8"})))
    np.testing.assert_array_equal(*data)
    assert (data.names, data.labels.tolist()) == (["p/0", "p/1"], ["cell", "cell"])


def test_labelme_circles_and_rectangles(write):
    text = labelme(("circle", [[9, 9], [12, 13]], {}), ("rectangle", [[0, 0], [4, 3]], {}))
    data = ff.read_curves(write("a.json", text))
    assert list(map(perimeter, data)) == pytest.approx([10 * np.pi, 14], rel=1e-4)


def test_annotated_images_are_not_traced_as_well(write, tmp_path):
    write("p.json", labelme(("polygon", SQUARE, {})))
    save(tmp_path / "p.png", mask())
    with pytest.warns(ReadWarning, match=r"p\.png: its shapes are read from p\.json"):
        assert [len(curve) for curve in ff.read_curves(tmp_path)] == [4]


@pytest.mark.parametrize(
    "document",
    [
        SQUARE,
        {"points": SQUARE},
        [{"x": x, "y": y} for x, y in SQUARE],
        {"x": [0, 10, 10, 0], "y": [0, 0, 10, 10]},
    ],
)
def test_plain_json(write, document):
    assert ff.read_curves(write("a.json", json.dumps(document)), closed=True)[0].tolist() == SQUARE
