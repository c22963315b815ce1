"""NumPy and MATLAB files."""

from collections.abc import Iterator
from pathlib import Path

from flexform.io.curves.nests import curves_in
from flexform.io.matlab import load_mat
from flexform.io.options import Options
from flexform.io.records import CurveRecord
from flexform.io.variables import load_npy, load_npz

_LOADERS = {".npy": load_npy, ".npz": load_npz, ".mat": load_mat}


def read(path: Path, options: Options) -> Iterator[CurveRecord]:
    return curves_in(_LOADERS[path.suffix.lower()](path), options)
