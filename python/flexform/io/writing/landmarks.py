"""Landmarks, for R and 3D Slicer."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from flexform.base.errors import ShapeError
from flexform.base.files import PathLike
from flexform.io.writing import slicer, tps
from flexform.io.writing.shared import check_names, chosen_suffix, save_text

_TEXTS = {".tps": tps.landmarks_text, ".mrk.json": slicer.landmarks_text, ".fcsv": slicer.fcsv_text}


def write_landmarks(path: PathLike, landmarks: Mapping[str, ArrayLike] | ArrayLike) -> None:
    """Write landmarks as TPS, or as Slicer markups (.mrk.json, or .fcsv for one specimen).

    Parameters
    ----------
    landmarks : mapping or array
        A ``(landmarks, 2 or 3)`` array for each specimen's name, or one such array, which is named
        after the file. A row of NaN is a missing landmark. Points that correspond, such as those
        of aligned curves, go to geomorph in this way.
    """
    suffix = chosen_suffix(path, *_TEXTS)
    if not isinstance(landmarks, Mapping):
        landmarks = {Path(path).name[: -len(suffix)]: landmarks}
    arrays = {str(name): np.asarray(points, dtype=np.float64) for name, points in landmarks.items()}
    check_names(list(arrays))
    for name, points in arrays.items():
        if points.shape[1:] not in ((2,), (3,)):
            raise ShapeError(name, f"its landmarks have shape {points.shape}, not (n, 2 or 3)")
        if np.isinf(points).any():
            raise ShapeError(name, "a landmark is infinite")
    save_text(path, _TEXTS[suffix](arrays))
