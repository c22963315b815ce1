"""Comparing meshes and point clouds."""

from flexform.surfaces.codes import CodeDistance, SparseCodes, code_distance, sparse_codes
from flexform.surfaces.match import SurfaceMatch
from flexform.surfaces.metric import SurfaceMetric
from flexform.surfaces.prepared import PreparedSurface

__all__ = [
    "CodeDistance",
    "PreparedSurface",
    "SparseCodes",
    "SurfaceMatch",
    "SurfaceMetric",
    "code_distance",
    "sparse_codes",
]
