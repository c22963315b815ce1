import numpy as np
import pytest
from drawing import gap, perimeter, signed_area
from scipy.spatial import ConvexHull

import flexform as ff
from flexform.io import ReadError

pytestmark = [pytest.mark.real_data, pytest.mark.filterwarnings("ignore::flexform.io.ReadWarning")]


@pytest.mark.parametrize(
    ("name", "closed", "count"),
    [
        ("coco/annotations.json", None, 12),
        ("coco/labelme_2011_000003.json", None, 3),
        ("geojson/ne_110m_admin_0_countries.json", None, 177),
        ("geojson/ne_110m_lakes.json", None, 25),
        ("geojson/ne_110m_rivers_lake_centerlines.json", None, 13),
        ("imagej/EduROIs.zip", None, 4),
        ("imagej/read-roi", True, 20),
        ("imagej/read-roi", False, 4),
        ("label_tiff", None, 125),
        ("svg/kanji*", None, 7),
        ("svg/phosphor", None, 9),
        ("tps/momit_JC_data.TPS", True, 3),
        ("tps/trilobite_cephala.tps", False, 1200),
        ("tps/trilobite_cephala.tps", True, 1200),
        ("tps/momit_allo2.tps", False, 4),
        ("xy", True, 146),
    ],
)
def test_counts(data_dir, name, closed, count):
    assert len(ff.read_curves(data_dir / "files" / name, closed=closed)) == count


def test_a_point_roi_says_so(data_dir):
    with pytest.raises(ReadError, match="point ROI"):
        ff.read_curves(data_dir / "files/imagej/read-roi/point.roi")


def test_kimia_cells_match_the_packed_set(data_dir):
    data = ff.read_curves(data_dir / "files/matlab/KIMIA99.mat", closed=True, labels="columns")
    packed = ff.read_curves(data_dir / "curves/kimia99.npz")
    assert (data.names, data.labels.tolist()) == (packed.names, packed.labels.tolist())
    np.testing.assert_allclose(data, packed, atol=1e-4)


def test_masks_agree_with_outlines_traced_by_other_means(data_dir):
    packed = ff.read_curves(data_dir / "curves/mpeg7.npz")
    folder = data_dir / "files/mpeg7_images"
    data = ff.read_curves([folder / f"{name}*" for name in ("rat", "spring", "beetle", "crown")])
    assert len(data) == 80
    for name, curve in zip(data.names, data, strict=True):
        pair = (curve, packed[packed.names.index(name)])
        assert gap(*(c - (c.min(axis=0) + c.max(axis=0)) / 2 for c in pair)) < 2, name


@pytest.mark.parametrize("name", ["C05", "C11", "C13"])
def test_photographs_agree_with_their_published_masks(data_dir, name):
    photograph, mask = ff.read_curves(data_dir / f"files/leaf_photos/uci_iPAD2_{name}*")
    assert signed_area(photograph) == pytest.approx(signed_area(mask), rel=0.08)


def test_a_metadata_table(data_dir):
    folder = data_dir / "files/xy"
    labels = folder / "meta_outline_mosquito_wings.csv"
    data = ff.read_curves(folder / "data_outline_mosquito_wings.csv", closed=True, labels=labels)
    assert data.labels[10:13].tolist() == ["AN", "TO", "WY"]


def test_otoliths_are_whole_and_have_no_slits(data_dir):
    data = ff.read_curves(data_dir / "files/otolith_photos")
    assert (len(data), data.notes) == (6, {})
    for name, outline in zip(data.names, data, strict=True):
        assert 240_000 < signed_area(outline) < 355_000, name
        assert perimeter(outline) < 1.25 * ConvexHull(outline).area, name


@pytest.mark.parametrize(
    "name", ["human_molars", "cereal_grains", "herring_otoliths", "momocs_olea"]
)
def test_similar_specimens_are_not_copies(data_dir, name):
    assert ff.read_curves(data_dir / f"curves/{name}.npz").notes == {}


def test_packed_landmarks(data_dir):
    hearts = ff.read_curves(data_dir / "curves/hearts.npz")
    assert {points.shape for points in hearts.landmarks.values()} == {(4, 2)}
    trilobites = ff.read_curves(data_dir / "files/tps/trilobite_cephala.tps", closed=False)
    assert {points.shape for points in trilobites.landmarks.values()} == {(16, 2)}
