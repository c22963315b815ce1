"""The text of 3D Slicer's markups files. Coordinates are LPS, as Slicer takes a mesh's to be."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from flexform.base.collection import Collection
from flexform.base.types import Floats
from flexform.io.text import REMARKS_MARK

_SCHEMA = (
    "https://raw.githubusercontent.com/slicer/slicer/master/Modules/Loadable/Markups/Resources/"
    "Schema/markups-schema-v1.0.3.json#"
)
_FCSV_HEADER = (
    "# Markups fiducial file version = 5.0",
    "# CoordinateSystem = LPS",
    "# columns = id,x,y,z,ow,ox,oy,oz,vis,sel,lock,label,desc,associatedNodeID",
)


def curves_text(
    shapes: Sequence[Floats], curves: Collection[Floats], remarks: Sequence[Mapping[str, Any]]
) -> str:
    markups = []
    for name, points, remark in zip(curves.names, shapes, remarks, strict=True):
        markups.append(_markup("ClosedCurve" if curves.closed else "Curve", name, points))
        markups[-1]["controlPoints"][0]["description"] = REMARKS_MARK + json.dumps(remark)
        if name in curves.landmarks:
            markups.append(_markup("Fiducial", f"{name} landmarks", curves.landmarks[name]))
    return json.dumps({"@schema": _SCHEMA, "markups": markups})


def landmarks_text(landmarks: Mapping[str, Floats]) -> str:
    markups = [_markup("Fiducial", name, points) for name, points in landmarks.items()]
    return json.dumps({"@schema": _SCHEMA, "markups": markups}, indent=1)


def fcsv_text(landmarks: Mapping[str, Floats]) -> str:
    points = _in_space(next(iter(landmarks.values())))
    if len(landmarks) > 1 or np.isnan(points).any():
        raise ValueError("an .fcsv file holds one specimen's landmarks, with none missing")
    rows = [
        f"{number},{x!r},{y!r},{z!r},0,0,0,1,1,1,0,F-{number},,"
        for number, (x, y, z) in enumerate(points.tolist(), 1)
    ]
    return "\n".join([*_FCSV_HEADER, *rows, ""])


def _in_space(points: Floats) -> Floats:
    points = np.asarray(points, dtype=np.float64)
    if points.shape[1] > 3:
        raise ValueError(f"Slicer's markups hold points in 3D, not {points.shape[1]}D")
    return np.pad(points, [(0, 0), (0, 3 - points.shape[1])])


def _markup(kind: str, name: str, points: Floats) -> dict[str, Any]:
    controls = []
    for number, point in enumerate(_in_space(points), 1):
        defined = not np.isnan(point).any()
        controls.append(
            {
                "id": str(number),
                "label": f"F-{number}",
                "position": point.tolist() if defined else [0.0, 0.0, 0.0],
                "positionStatus": "defined" if defined else "missing",
            }
        )
    return {"type": kind, "name": str(name), "coordinateSystem": "LPS", "controlPoints": controls}
