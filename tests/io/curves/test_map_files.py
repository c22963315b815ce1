import json

import numpy as np
import pyogrio
import pytest
import shapely
from drawing import signed_area
from pyproj import Geod

import flexform as ff
from flexform.io import ReadError

LAKE = shapely.Point(20, 65).buffer(0.1)


def save(path, geometries, crs, **options):
    fields = [np.array(["a", "b"], object), np.array(["deep", "shallow"], object)]
    pyogrio.raw.write(
        path,
        shapely.to_wkb(geometries),
        fields,
        ["NAME", "kind"],
        geometry_type="Polygon",
        crs=crs,
        **options,
    )


@pytest.mark.parametrize("suffix", ["shp", "gpkg"])
def test_degrees_and_metres(tmp_path, suffix):
    path, lakes = tmp_path / f"a.{suffix}", [LAKE, shapely.box(21, 64, 21.2, 64.1)]
    save(path, lakes, "EPSG:4326")
    data = ff.read_curves(tmp_path, label_column="kind")
    assert (data.names, data.labels.tolist(), data.skipped) == (["a", "b"], ["deep", "shallow"], {})
    areas = [abs(Geod(ellps="WGS84").geometry_area_perimeter(lake)[0]) for lake in lakes]
    assert [abs(signed_area(ring)) for ring in data] == pytest.approx(areas, rel=1e-5)
    save(path, lakes, "EPSG:32633")
    assert abs(signed_area(ff.read_curves(path)[0])) == pytest.approx(LAKE.area)


def test_every_layer_is_read(tmp_path):
    for layer in ("north", "south"):
        save(tmp_path / "a.gpkg", [LAKE, LAKE.buffer(1)], "EPSG:4326", layer=layer)
    assert ff.read_curves(tmp_path / "a.gpkg").names == ["north/a", "north/b", "south/a", "south/b"]


def test_a_walk_with_a_pause(write, cases):
    whole = (cases / "maps/walk.gpx").read_text().splitlines()
    paused = write("a.gpx", "\n".join([*whole[:9], "</trkseg><trkseg>", *whole[9:]]))
    np.testing.assert_array_equal(ff.read_curves(paused), ff.read_curves(cases / "maps/walk.gpx"))


def test_a_line_that_is_cut_at_the_date_line(write):
    reaches = [[[179.9, 0], [180, 0]], [[-180, 0], [-179.8, 0]]]
    path = write("a.json", json.dumps({"type": "MultiLineString", "coordinates": reaches}))
    assert np.ptp(ff.read_curves(path)[0][:, 0]) == pytest.approx(0.3 * 111_319.5, rel=1e-5)


@pytest.mark.parametrize("suffix", ["shp", "gpkg", "gpx"])
def test_only_the_format_of_the_suffix_is_opened(write, suffix):
    with pytest.raises(ReadError, match=f"not a .{suffix} file"):
        ff.read_curves(write(f"a.{suffix}", shapely.to_geojson(LAKE)))
