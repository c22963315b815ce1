import numpy as np
import pytest
import tifffile
from drawing import blob, gap, mask, save
from PIL import Image

import flexform as ff
from flexform.io import ReadError


def imagej(path, size, unit):
    pixels = 255 * mask().astype("u1")
    tifffile.imwrite(path, pixels, imagej=True, resolution=(1 / size,) * 2, metadata={"unit": unit})
    return path


def test_calibrations_are_brought_to_one_unit(tmp_path):
    imagej(tmp_path / "a.tif", 2, "micron")
    imagej(tmp_path / "b.tif", 0.002, "mm")
    sizes = {"PhysicalSizeX": 2, "PhysicalSizeY": 2}
    tifffile.imwrite(tmp_path / "c.ome.tif", mask().astype("u1"), metadata=sizes)
    data = ff.read_curves(tmp_path)
    assert data.unit == "µm"
    assert max(gap(curve, 2 * blob()) for curve in data) < 1.4


def test_an_image_without_a_scale_among_others_is_noted(tmp_path):
    imagej(tmp_path / "a.tif", 2, "um")
    save(tmp_path / "b.png", mask())
    data = ff.read_curves(tmp_path)
    assert (data.unit, list(data.notes)) == (None, ["b"])


def test_a_given_scale_replaces_the_files(read, tmp_path):
    data = read.curves(imagej(tmp_path / "a.tif", 2, "um"), scale=0.5)
    assert (gap(data[0], blob() / 2) < 0.35, data.unit) == (True, None)


def test_scales_from_a_column(read, write, tmp_path):
    save(tmp_path / "f/a.png", mask())
    save(tmp_path / "f/b.png", mask())
    table = write("t.csv", "file;tree;mm\na.png;oak;0,5\nb.png;elm;2\n")
    data = read.curves(tmp_path / "f", labels=table, scale="mm")
    np.testing.assert_allclose(4 * data[0], data[1])
    assert data.labels.tolist() == ["oak", "elm"]
    own = write("own.csv", "x,y,mm\n0,0,2\n1,0,2\n1,1,2\n")
    assert read.curves(own, closed=True, scale="mm")[0].max() == 2
    with pytest.raises(ReadError, match="the scale of 'b' is ''"):
        read.curves(tmp_path / "f", labels=write("t.csv", "file,mm\na,1\nb,NA\n"), scale="mm")


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif"])
def test_resolution_gives_the_pixels_shape_but_their_size_only_if_asked(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    Image.fromarray(255 * mask().astype("u1")).resize((200, 360), 0).save(path, dpi=(254, 508))
    assert gap(ff.read_curves(path)[0], blob()) < 1
    data = ff.read_curves(path, scale="dpi")
    assert (gap(data[0], blob() / 10) < 0.1, data.unit) == (True, "mm")
