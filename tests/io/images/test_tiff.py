import numpy as np
import pytest
import tifffile
from drawing import blob, coverage, gap, mask
from PIL import Image, ImageOps

import flexform as ff
from flexform.io import ReadError


@pytest.mark.parametrize(
    ("mode", "compression"),
    [
        *(("1", name) for name in ("raw", "group3", "group4", "packbits")),
        *((mode, "tiff_lzw") for mode in ("L", "P", "LA", "RGB", "RGBA", "CMYK")),
        *((mode, "jpeg") for mode in ("L", "RGB", "YCbCr")),
    ],
)
def test_what_another_library_writes(tmp_path, mode, compression):
    image = Image.fromarray(np.uint8(255 - mask()[..., None] * [220, 160, 240]))
    image.convert(mode, dither=Image.Dither.NONE).save(tmp_path / "a.tif", compression=compression)
    assert gap(ff.read_curves(tmp_path / "a.tif", foreground="dark")[0], blob()) < 1


@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientations_agree_with_exif(tmp_path, orientation):
    image = Image.fromarray(mask())
    image.getexif()[274] = orientation
    ImageOps.exif_transpose(image).save(tmp_path / "a.png")
    tags = [(274, "H", 1, orientation)]
    tifffile.imwrite(tmp_path / "b.tif", mask().astype(">i8"), extratags=tags)
    np.testing.assert_array_equal(*ff.read_curves(tmp_path))


def test_white_is_zero(tmp_path):
    labels = mask() * np.where(np.arange(200) < 100, 1, 2).astype("u1")
    tifffile.imwrite(tmp_path / "a.tif", labels, photometric="miniswhite")
    assert ff.read_curves(tmp_path / "a.tif").names == ["1", "2"]
    tifffile.imwrite(tmp_path / "a.tif", 255 * mask().astype("u1"), photometric="miniswhite")
    assert gap(ff.read_curves(tmp_path / "a.tif", foreground="dark")[0], blob()) < 0.7


@pytest.mark.parametrize("pages", [3, 4])
def test_a_few_pages_that_were_marked_as_colours(tmp_path, rng, pages):
    marks = {"photometric": "rgb", "planarconfig": "separate"}
    tifffile.imwrite(tmp_path / "a.tif", np.uint8([255 * mask(k) for k in range(pages)]), **marks)
    assert len(ff.read_curves(tmp_path / "a.tif")) == pages
    planes = np.uint8(40 + 150 * coverage() + rng.normal(0, 3, (3, 180, 200)))
    tifffile.imwrite(tmp_path / "a.tif", planes, **marks)
    with pytest.raises(ReadError, match="3 pages or one picture"):
        ff.read_curves(tmp_path / "a.tif")
    for layout, count in ("pages,rows,columns", 3), ("rgb,rows,columns", 1):
        assert len(ff.read_curves(tmp_path / "a.tif", layout=layout)) == count


def test_pages_of_different_sizes_and_a_preview(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as tiff:
        for step, kind in (1, 0), (4, 1), (2, 0):
            tiff.write(np.uint8(mask()[::step, ::step]), subfiletype=kind, metadata=None)
    assert ff.read_curves(tmp_path / "a.tif").names == ["page1", "page2"]


def test_a_stack_that_is_cut_short(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.uint8([mask(k) for k in range(6)]), imagej=True)
    (tmp_path / "a.tif").write_bytes((tmp_path / "a.tif").read_bytes()[:100_000])
    with pytest.raises(ReadError, match="cut short"):
        ff.read_curves(tmp_path / "a.tif")
