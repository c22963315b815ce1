"""Shape comparison for curves and surfaces."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Names load on first use, so that importing the package does not pay for SciPy or scikit-learn.
_SUBMODULES = ("datasets", "lie", "plot")
_NAMES = {
    "_collection": ("Collection",),
    "_errors": ("ShapeError",),
    "_install": ("cmake_dir",),
    "curves.metric": ("CurveMetric", "vector_path"),
    "curves.prepared": ("PreparedCurve",),
    "curves.representation": ("Representation",),
    "io": ("read_curves",),
    "io.surfaces": ("read_surfaces",),
    "learn.index": ("Index",),
    "learn.kmeans": ("KMeans",),
    "learn.kmedoids": ("KMedoids",),
    "learn.neighbors": ("KNeighborsClassifier",),
    "learn.pca": ("PCA",),
    "learn.rerank": ("rerank",),
    "learn.retrieval": ("retrieval_scores",),
    "surfaces": ("SurfaceMetric", "sparse_codes"),
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}
__all__ = [*_SUBMODULES, *_HOMES]


def __dir__() -> list[str]:
    return sorted(__all__)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _SUBMODULES:
            return import_module(f".{name}", __name__)
        if name in _HOMES:
            return getattr(import_module(f".{_HOMES[name]}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
