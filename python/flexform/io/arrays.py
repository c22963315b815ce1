"""NumPy and MATLAB files."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from flexform.io.options import CurveRecord, Options
from flexform.io.records import Found


def read_npz(path: Path, options: Options) -> Iterator[CurveRecord]:
    with np.load(path, allow_pickle=False) as file:
        curves = np.split(file["points"].astype(float), file["offsets"][1:-1])
        closed = bool(file["closed"])
        for curve, name, label in zip(curves, file["names"], file["labels"], strict=True):
            yield Found(curve, str(name), str(label), closed)
