"""Comparing meshes and point clouds."""

from flexform.surfaces.codes import CodeDistance, SparseCodes, code_distance, sparse_codes
from flexform.surfaces.metric import SurfaceMatch, SurfaceMetric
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
