import struct
import zipfile
import zlib

import numpy as np
import pytest
from drawing import mask, save
from scipy.io import savemat

import flexform as ff
from flexform.io import ReadError


def refused(path, cause="limit"):
    with pytest.raises(ReadError, match=cause):
        ff.read_curves(path, closed=True)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [13_000, 100_000])
def test_an_oversized_image_is_refused_from_its_header(tmp_path, write, side):
    png = save(tmp_path / "a.png", mask()).read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    refused(write("a.png", png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]))


@pytest.mark.parametrize("suffix", ["zip", "npz", "xlsx"])
def test_a_zip_bomb_is_refused_from_its_directory(tmp_path, suffix):
    with zipfile.ZipFile(tmp_path / f"a.{suffix}", "w") as archive:
        archive.writestr("a.roi", b"0")
        archive.filelist[0].file_size = 3 * 10**9
    refused(tmp_path / f"a.{suffix}")


def test_a_mat_file_that_unpacks_too_far_or_nests_too_deeply(tmp_path, write):
    value = np.eye(2)
    for _ in range(120):
        cell = np.empty(1, object)
        cell[0], value = value, cell
    savemat(tmp_path / "a.mat", {"c": value})
    refused(tmp_path / "a.mat")
    header, body = (
        (tmp_path / "a.mat").read_bytes()[:128],
        zlib.compress(struct.pack("II", 14, 2**32 - 8)),
    )
    refused(write("a.mat", header + struct.pack("II", 15, len(body)) + body))


def test_deep_json(write):
    refused(write("a.json", "[" * 200 + "]" * 200))
    refused(write("a.json", "[" * 200_000 + "]" * 200_000), "nested too deeply")


def test_a_huge_run_length_mask(write):
    runs = '{"size": [100000, 100000], "counts": [0, 10000000000]}'
    refused(write("a.json", f'[{{"segmentation": {runs}}}]'))


def test_svg_that_nests_or_multiplies(write):
    refused(write("a.svg", "<svg>" + "<g>" * 5000 + "</g>" * 5000 + "</svg>"))
    refused(write("a.svg", '<svg><g id="a"><use href="#a"/></g></svg>'))
    uses = "".join(f'<g id="g{i + 1}">' + f'<use href="#g{i}"/>' * 10 + "</g>" for i in range(12))
    refused(write("a.svg", f'<svg><circle id="g0" r="1"/>{uses}</svg>'))
    entities = "".join(f'<!ENTITY e{i + 1} "' + f"&e{i};" * 10 + '">' for i in range(12))
    refused(write("a.svg", f'<!DOCTYPE svg [<!ENTITY e0 "a">{entities}]><svg>&e12;</svg>'))


@pytest.mark.parametrize(
    ("name", "module", "limit"),
    [
        ("cases/digitised/box.chc", "curves.chain_codes", "MAX_CHAIN_CODE_BYTES"),
        ("cases/digitised/stereomorph.txt", "text", "MAX_TEXT_BYTES"),
        ("cases/digitised/stereomorph.txt", "curves.stereomorph", "MAX_DEPTH"),
        ("cases/tables/morphoj.txt", "curves.tables.rows", "MAX_COLUMNS"),
        ("r/momocs.rda", "curves.r_data", "MAX_TEXT_BYTES"),
        ("cases/meshes/ball.nrrd", "meshes.volumes", "MAX_VOXELS"),
        ("cases/meshes/concave-faces.obj", "meshes.faces", "MAX_CONCAVE_CORNERS"),
    ],
)
def test_each_reader_heeds_its_limit(cases, monkeypatch, name, module, limit):
    monkeypatch.setattr(f"flexform.io.{module}.{limit}", 2)
    with pytest.raises(ReadError, match="the limit is 2"):
        (ff.read_surfaces if "meshes" in module else ff.read_curves)(cases.parent / name)
