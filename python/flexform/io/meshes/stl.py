"""STL, as text or binary."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from flexform.base.meshes import Mesh
from flexform.io.limits import MAX_UNPACKED_BYTES, check_limit
from flexform.io.meshes.lines import coordinates
from flexform.io.options import Options
from flexform.io.records import Found

_STL_HEADER = 84
_PADDING = b"\0 \r\n\x1a\xff"
_STL_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])


def read(path: Path, options: Options) -> Iterator[Found[Mesh]]:
    """Each triangle has three vertices of its own, as in the file. The methods weld them."""
    check_limit(path.stat().st_size, MAX_UNPACKED_BYTES, "bytes")
    data = path.read_bytes()
    # A binary file may start with "solid" too, but text has no zero byte in the count's place.
    if b"\0" in data[80:_STL_HEADER]:
        count = int.from_bytes(data[80:_STL_HEADER], "little")
        end = _STL_HEADER + count * _STL_FACET.itemsize
        # Some programs pad the file to whole blocks. Anything else there would be more triangles.
        if end > len(data) or len(data[end:].strip(_PADDING)) >= _STL_FACET.itemsize:
            raise ValueError(
                f"it is cut short or damaged: its size does not suit {count} triangles"
            )
        corners = np.frombuffer(data, _STL_FACET, count, _STL_HEADER)["corners"]
        points = corners.reshape(-1, 3).astype(np.float64)
    else:
        text = data.decode("ascii", "replace").lower()
        points = coordinates(re.findall(r"[\r\n][ \t]*vertex[ \t]([^\r\n]*)", text))
        if len(points) % 3 or "end" not in text[text.rfind("endfacet") + 1 :]:
            raise ValueError("it is cut short: it does not finish with endsolid")
    yield Found((points, np.arange(len(points)).reshape(-1, 3)))
