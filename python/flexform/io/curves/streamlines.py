"""Tractography's .trk and .tck files, through nibabel. Points are in RAS millimetres."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from nibabel.streamlines import load

from flexform.io.limits import MAX_UNPACKED_BYTES, check_limit
from flexform.io.options import Options
from flexform.io.records import CurveRecord, Found


def read(path: Path, options: Options) -> Iterator[CurveRecord]:
    check_limit(path.stat().st_size, MAX_UNPACKED_BYTES, "bytes")
    for number, points in enumerate(load(str(path)).streamlines, 1):
        yield Found(np.array(points, dtype=np.float64), str(number), closed=False, unit="mm")
