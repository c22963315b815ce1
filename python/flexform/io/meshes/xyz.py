"""Point clouds as rows of numbers."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path

from flexform.base.meshes import Mesh
from flexform.io.meshes.lines import coordinates, read_lines
from flexform.io.options import Options
from flexform.io.records import Found

_NUMBER_FIRST = re.compile(r"[-+]?(\.?\d|nan\b|inf\b)", re.IGNORECASE)


def read(path: Path, options: Options) -> Iterator[Found[Mesh]]:
    """Rows that start with x, y and z, below any heading or point count."""
    lines = read_lines(path)
    lines = list(dropwhile(lambda line: line.isdigit() or not _NUMBER_FIRST.match(line), lines))
    if not lines:
        raise ValueError("its rows do not start with x, y and z; a molecule is not a surface")
    # Commas part the columns, unless something else does: then they are decimal commas.
    spaced = len(re.split(r"(?<![,\s])[\s;]+(?![,\s])", lines[0])) >= 3
    text = "\n".join(lines).replace(";", " ").replace(",", "." if spaced else " ")
    yield Found((coordinates(text.splitlines()), None))
