"""Shape comparison for curves and surfaces."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Names load on first use, so that importing the package does not pay for SciPy or scikit-learn.
_SUBMODULES = ("datasets", "io", "lie", "plot")
_NAMES = {
    "base.collection": ("Collection",),
    "base.errors": ("ShapeError",),
    "base.install": ("cmake_dir",),
    "curves.metric": ("CurveMetric", "vector_path"),
    "curves.prepared": ("PreparedCurve",),
    "curves.representation": ("Representation",),
    "io": ("read_curves",),
    "io.surfaces": ("read_surfaces",),
    "search.index": ("Index",),
    "learn.kmeans": ("KMeans",),
    "learn.kmedoids": ("KMedoids",),
    "learn.neighbors": ("KNeighborsClassifier",),
    "learn.pca": ("PCA",),
    "search.reranking": ("rerank",),
    "search.scores": ("retrieval_scores",),
    "surfaces": ("PreparedSurface", "SurfaceMetric", "code_distance", "sparse_codes"),
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}

if TYPE_CHECKING:
    from . import datasets as datasets
    from . import io as io
    from . import lie as lie
    from . import plot as plot
    from .base.collection import Collection as Collection
    from .base.errors import ShapeError as ShapeError
    from .base.install import cmake_dir as cmake_dir
    from .curves.metric import CurveMetric as CurveMetric
    from .curves.metric import vector_path as vector_path
    from .curves.prepared import PreparedCurve as PreparedCurve
    from .curves.representation import Representation as Representation
    from .io import read_curves as read_curves
    from .io.surfaces import read_surfaces as read_surfaces
    from .learn.kmeans import KMeans as KMeans
    from .learn.kmedoids import KMedoids as KMedoids
    from .learn.neighbors import KNeighborsClassifier as KNeighborsClassifier
    from .learn.pca import PCA as PCA
    from .search.index import Index as Index
    from .search.reranking import rerank as rerank
    from .search.scores import retrieval_scores as retrieval_scores
    from .surfaces import PreparedSurface as PreparedSurface
    from .surfaces import SurfaceMetric as SurfaceMetric
    from .surfaces import code_distance as code_distance
    from .surfaces import sparse_codes as sparse_codes
else:
    # `from flexform import *` leaves out the submodules: plot needs an extra, and io is also a
    # standard module.
    __all__ = [*_HOMES]

    def __dir__() -> list[str]:
        return sorted([*_SUBMODULES, *_HOMES, "__version__"])

    def __getattr__(name: str) -> object:
        if name in _SUBMODULES:
            return import_module(f".{name}", __name__)
        if name in _HOMES:
            return getattr(import_module(f".{_HOMES[name]}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
