"""TOSCA's pairs of .vert and .tri files."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from flexform.base.meshes import Mesh, as_indices
from flexform.io.meshes.lines import coordinates, from_one, read_lines
from flexform.io.options import Options
from flexform.io.records import Found


def read(path: Path, options: Options) -> Iterator[Found[Mesh]]:
    """The triangles are in the .tri file of the same name, and count from 1."""
    partner = path.with_suffix(".TRI" if path.suffix.isupper() else ".tri")
    if not partner.is_file():
        raise ValueError(f"its triangles should be beside it, in {partner.name}")
    if not (lines := read_lines(partner)):
        raise ValueError(f"{partner.name} is empty")
    triangles = as_indices(np.loadtxt(lines, ndmin=2))
    yield Found((coordinates(read_lines(path)), from_one(triangles)))
