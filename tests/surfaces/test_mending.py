import numpy as np
import pytest
from surfaces.meshes import CUSPS, area, creature, crown, crown_at, grid, joined, with_holes

import flexform as ff

METRIC = ff.SurfaceMetric()


def prepared(mesh):
    return METRIC.prepare([mesh])[0]


def in_two_patches(mesh, width):
    points, faces = mesh
    left = points[faces, 0].mean(axis=1) < np.median(points[:, 0])
    gap = np.array([width * area(*mesh) ** 0.5, 0, 0])
    return joined((points, faces[left]), (points + gap, faces[~left]))


@pytest.mark.parametrize("width", [1e-5, 5e-4])
@pytest.mark.parametrize("mesh", [crown(), creature(0, 1500)], ids=["open", "closed"])
def test_a_hairline_seam_is_closed(mesh, width):
    split = prepared(in_two_patches(mesh, width))
    assert METRIC.distance(split, mesh) < 20 * width
    assert split.notes[0].startswith("joined hairline seams")


def test_a_seam_is_closed_where_its_vertices_do_not_pair_up():
    coarse, (fine, quads) = grid(16, 21), grid(22, 29)
    patches = prepared(joined(coarse, (fine * [15 / 21, 20 / 28, 1] + [15.0001, 0, 0], quads)))
    assert METRIC.distance(patches, grid(31, 21)) < 0.02
    assert patches.signature.holes == 0


def test_small_holes_are_closed_and_the_rim_is_not():
    holed = prepared(with_holes(crown(), crown_at(np.array([[0, 0], [0.6, -0.1], CUSPS[1]]))))
    assert holed.signature.holes == 3
    assert holed.signature.filled == pytest.approx(0.03, abs=0.008)
    assert holed.notes[0].startswith("closed 3 small holes")
    assert METRIC.distance(holed, crown()) < 0.3 * METRIC.distance(crown(), crown(shift=0.3))
    assert METRIC.unpack(METRIC.pack([holed]))[0].notes == holed.notes


def tube():
    rings, around = np.divmod(np.arange(200 * 12), 12)
    points = np.column_stack([np.cos(around * np.pi / 6), np.sin(around * np.pi / 6), rings / 2])
    quads = grid(200, 13)[1]
    return points, quads // 13 * 12 + quads % 13 % 12


REAL_OPENINGS = {
    "rim": crown(),
    "window": with_holes(crown(), crown_at(np.zeros((1, 2))), 0.08),
    "ends of a tube": tube(),
    "gap": in_two_patches(crown(), 0.01),
    "small sheet": joined(grid(30, 30), (grid(6, 6)[0] + 50, grid(6, 6)[1])),
}


@pytest.mark.parametrize("name", REAL_OPENINGS)
def test_real_openings_stay(name):
    assert prepared(REAL_OPENINGS[name]).notes == []
