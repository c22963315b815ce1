"""Comparing meshes and point clouds."""

from flexform.surfaces.codes import CodeDistance, SparseCodes, code_distance, sparse_codes
from flexform.surfaces.match import SurfaceMatch
from flexform.surfaces.mean import SurfaceMean
from flexform.surfaces.metric import SurfaceMetric
from flexform.surfaces.prepared import PreparedSurface
from flexform.surfaces.rigidity import fit_rigidly

__all__ = [
    "CodeDistance",
    "PreparedSurface",
    "SparseCodes",
    "SurfaceMatch",
    "SurfaceMean",
    "SurfaceMetric",
    "code_distance",
    "fit_rigidly",
    "sparse_codes",
]
