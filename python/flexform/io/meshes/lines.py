"""What the mesh formats in plain text share."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from flexform.base.types import Floats, Ints
from flexform.io.limits import MAX_TEXT_BYTES, check_limit


def content_lines(text: str) -> list[str]:
    """Without comments, margins and empty lines."""
    lines = re.sub(r"#.*", "", text).replace("\\\n", " ").splitlines()
    return list(filter(None, map(str.strip, lines)))


def read_lines(path: Path) -> list[str]:
    check_limit(path.stat().st_size, MAX_TEXT_BYTES, "bytes")
    # Only comments and names can hold anything but ASCII, and neither is used.
    return content_lines(path.read_text(encoding="utf-8-sig", errors="replace"))


def coordinates(lines: Sequence[str], columns: Sequence[int] = (0, 1, 2)) -> Floats:
    """Three columns of numbers. Others, such as colours and normals, are passed over."""
    if not lines:
        raise ValueError("it has no vertices")
    try:
        return np.loadtxt(lines, usecols=columns, ndmin=2)
    except ValueError as error:
        raise ValueError(f"a vertex does not have three numbers ({error})") from None


def from_one(faces: Ints) -> Ints:
    """MATLAB counts from 1. Faces that hold a 0 cannot, and are left as they are."""
    return faces - 1 if faces.size and faces.min() > 0 else faces
