"""Seeded damage to small files: each must give usable curves or a ReadError."""

import io
import json
import lzma
import os
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from roifile import ImagejRoi
from scipy.io import savemat

import flexform as ff
from flexform.io import ReadError

TRIALS = int(os.environ.get("FLEXFORM_FUZZ_TRIALS", 100))
RING = [[0, 0], [4.5, 0], [4, 3], [0, 2.5], [0, 0]]
ROWS = "".join(f"{x} {y}\n" for x, y in RING)
TOKENS = [
    '"',
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\n\n",
    "#",
    "=",
    "-1",
    "0",
    "1e999",
    "NaN",
    "x",
    "LM=",
    "null",
    "[]",
    "{}",
    "é",
    "",
]


def mat_bytes():
    file = io.BytesIO()
    savemat(file, {"s": {"curve": np.array(RING), "name": "a"}})
    return file.getvalue()


TEXTS = {
    "long.csv": "id,label,point,x,y\n"
    + "".join(f"{k},oak,{i},{x},{y}\n" for k in "ab" for i, (x, y) in enumerate(RING)),
    "blocks.txt": f"# a\n{ROWS}\n# b\n{ROWS}",
    "european.csv": "x;y\n" + ROWS.replace(" ", ";").replace(".", ","),
    "pandas.csv": "0,1\n" + 2 * ROWS.replace(" ", ","),
    "wide.csv": "id,x1,y1,x2,y2,x3,y3,x4,y4\na,0,0,1,0,1,1,0,1\nb,0,0,2,0,2,2,0,3\n",
    "a.tps": 2 * f"LM=1\n1 1\nCURVES=1\nPOINTS=5\n{ROWS}IMAGE=a.jpg\nID=1\nSCALE=0.5\n",
    "a.svg": '<svg><g transform="rotate(9)"><path d="M0 0C1 2 3 4 5 0A3 4 0 0 1 0 9z"/></g></svg>',
    "a.geojson": json.dumps({"type": "MultiPolygon", "coordinates": [[RING], [RING]]}),
    "coco.json": json.dumps([{"segmentation": {"size": [20, 20], "counts": "Q2::00Lg8"}}]),
    "labelme.json": json.dumps({"version": 5, "shapes": [{"label": "a", "points": RING}]}),
}
DATA = Path(__file__).parent / "data"
TEXTS |= {
    Path(name).name: (DATA / "cases" / name).read_text()
    for name in (
        *("digitised/stereomorph.txt", "digitised/box.chc", "digitised/rim.fcsv"),
        *("digitised/rim.csv", "digitised/rim.mrk.json", "digitised/two-halves.tps"),
        *("tables/morphoj.txt", "tables/napari.csv", "tables/slide_cp_outlines.txt"),
        *("maps/antimeridian-cut.geojson", "drawings/symbol-viewbox.svg"),
        "meshes/concave-faces.obj",
    )
}
BINARIES = {
    "a.roi": ImagejRoi.frompoints(RING).tobytes(),
    "a.mat": mat_bytes(),
    "a.rda": lzma.decompress((DATA / "r/momocs.rda").read_bytes()),
    **{
        Path(name).name: (DATA / "cases" / name).read_bytes()
        for name in ("drawings/roi-or-round.roi", "meshes/sparse.glb", "folders/bones/bone3.vtk")
    },
}


def outcome(path):
    try:
        if path.suffix in (".obj", ".glb", ".vtk"):
            data = ff.read_surfaces(path)
            data = replace(data, shapes=[vertices for vertices, _ in data])
        else:
            data = ff.read_curves(path, closed=True, n_jobs=1)
    except ReadError as error:
        assert error.path == path
        assert error.cause
        return error
    assert len(set(data.names)) == len(data) > 0
    assert all(c.ndim == 2 and min(c.shape) >= 2 and np.isfinite(c).all() for c in data)
    return None


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", TEXTS)
def test_damaged_text(write, name):
    assert outcome(write(name, TEXTS[name])) is None
    chance = random.Random(name)
    for _ in range(TRIALS):
        pieces = re.findall(r"[\w.]+|\W", TEXTS[name])
        for _ in range(chance.randint(1, 4)):
            start = chance.randrange(len(pieces))
            pieces[start : start + chance.choice([0, 1, 1, 9])] = [chance.choice(TOKENS + pieces)]
        error = outcome(write(name, "".join(pieces)))
        if error and name.endswith(
            ("csv", "txt", "tps", "chc")
        ):  # these parsers give their own causes
            assert isinstance(error.__cause__, ValueError | None), "".join(pieces)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", BINARIES)
def test_damaged_bytes(write, name):
    assert outcome(write(name, BINARIES[name])) is None
    chance = random.Random(name)
    for _ in range(TRIALS):
        content = bytearray(BINARIES[name])
        for _ in range(chance.randint(1, 3)):
            content[chance.randrange(len(content))] = chance.choice(
                [0, 1, 14, 255, chance.randrange(256)]
            )
        outcome(write(name, content[: chance.choice([None, None, chance.randrange(len(content))])]))
