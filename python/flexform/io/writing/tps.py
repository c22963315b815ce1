"""The text of a TPS file, as tpsDig, geomorph and Momocs read it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from flexform.base.collection import Collection
from flexform.base.types import Floats
from flexform.io.text import REMARKS_MARK


def curves_text(
    shapes: Sequence[Floats], curves: Collection[Floats], remarks: Sequence[Mapping[str, Any]]
) -> str:
    lines = []
    for name, points, remark in zip(curves.names, shapes, remarks, strict=True):
        lines += _landmark_lines(curves.landmarks.get(name, points[:0]))
        lines += ["CURVES=1", f"POINTS={len(points)}", *_rows(points), _id_line(name)]
        # R's readers look for keywords anywhere in a line.
        comment = json.dumps(remark).replace("=", "\\u003d")
        lines.append(f"COMMENT={REMARKS_MARK}{comment}")
    return "\n".join([*lines, ""])


def landmarks_text(landmarks: Mapping[str, Floats]) -> str:
    lines = []
    for name, points in landmarks.items():
        lines += [*_landmark_lines(points), _id_line(name)]
    return "\n".join([*lines, ""])


def _landmark_lines(points: Floats) -> list[str]:
    points = np.asarray(points, dtype=np.float64)
    if points.shape[1] > 3:
        raise ValueError(f"a TPS file holds points in 2D or 3D, not {points.shape[1]}D")
    return [f"{'LM3' if points.shape[1] == 3 else 'LM'}={len(points)}", *_rows(points)]


def _rows(points: Floats) -> Iterator[str]:
    return (" ".join(map(repr, point)).replace("nan", "NA") for point in points.tolist())


def _id_line(name: str) -> str:
    return f"ID={' '.join(str(name).replace('=', '_').split())}"
