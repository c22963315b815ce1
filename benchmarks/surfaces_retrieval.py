"""Retrieval on TOSCA: python benchmarks/surfaces_retrieval.py [PART ...]

The parts are speed, meshes, remeshed, clouds and codes.
"""

import sys
from typing import Any

import numpy as np
from common import best_time
from scipy.spatial.distance import cdist
from scipy.stats import uniform_direction
from surfaces_peers import (
    disguised,
    load_surfaces,
    noisy,
    robust_cloud_spectrum,
    shape_dna,
    stretched,
)

import flexform as ff


def scores(distances: Any, labels: Any) -> dict[str, float]:
    """Row i was made from column i, which is left out of its results."""
    result = ff.retrieval_scores(distances, labels, other_labels=labels, exclude=range(len(labels)))
    return {"nearest": result.nearest_neighbour, "map": result.map}


def perturbed_retrieval(name: str = "tosca_nonrigid") -> dict[str, dict[str, float]]:
    """Perturbed queries against the clean set. Every query is also shuffled, moved and rescaled."""
    data, rng = load_surfaces(name), np.random.default_rng(1)
    changes = {
        "clean": lambda mesh: mesh,
        "noise": lambda mesh: noisy(mesh, rng),
        "z x 1.3": stretched,
        "any axis, noise": lambda mesh: noisy(
            stretched(mesh, axis=uniform_direction.rvs(3, random_state=rng)), rng
        ),
    }
    metrics = {"default": ff.SurfaceMetric(), "strain=False": ff.SurfaceMetric(strain=False)}
    gallery, gallery_dna = metrics["default"].prepare(data), [shape_dna(mesh) for mesh in data]
    results = {}
    for change_name, change in changes.items():
        queries = [disguised(change(mesh), rng) for mesh in data]
        prepared = metrics["default"].prepare(queries)
        matrices = {name: metric.pairwise(prepared, gallery) for name, metric in metrics.items()}
        matrices["ShapeDNA"] = cdist([shape_dna(mesh) for mesh in queries], gallery_dna)
        for method, matrix in matrices.items():
            results[f"{change_name}: {method}"] = scores(matrix, data.labels)
        if change_name == "clean":
            matrix = matrices["default"]
            results["copies"] = {"worst / typical": np.diag(matrix).max() / np.median(matrix)}
    return results


def cloud_retrieval() -> dict[str, dict[str, float]]:
    """The vertices alone. They are too sparse on thin limbs to show where the surface is."""
    data = load_surfaces("tosca_nonrigid")
    clouds = [points for points, _ in data]
    spectra = [robust_cloud_spectrum(points) for points in clouds]
    return {
        "default": scores(ff.SurfaceMetric().pairwise(clouds), data.labels),
        "robust-laplacian": scores(cdist(spectra, spectra), data.labels),
    }


def code_retrieval() -> dict[str, dict[str, float]]:
    """Three shuffled meshes of each class that has as many."""
    data, rng = load_surfaces("tosca_nonrigid"), np.random.default_rng(1)
    classes = [np.flatnonzero(data.labels == label)[:3] for label in sorted(set(data.labels))]
    data = data[np.concatenate([members for members in classes if len(members) == 3])]
    meshes = [disguised(mesh, rng) for mesh in data]
    metrics = [
        ff.SurfaceMetric(),
        ff.SurfaceMetric("codes"),
        ff.SurfaceMetric("paper", samples=1000),
    ]
    return {metric.method: scores(metric.pairwise(meshes), data.labels) for metric in metrics}


def matrix_time() -> dict[str, dict[str, float]]:
    data = load_surfaces("tosca_nonrigid")
    return {
        "arrays to matrix": {"seconds": best_time(lambda: ff.SurfaceMetric().pairwise(data), 1)}
    }


if __name__ == "__main__":
    parts = {
        "speed": matrix_time,
        "meshes": perturbed_retrieval,
        "remeshed": lambda: perturbed_retrieval("tosca_remeshed"),
        "clouds": cloud_retrieval,
        "codes": code_retrieval,
    }
    print("Targets: 8 s; nearest 0.98 and MAP 0.95 clean, MAP 0.93 with noise, 0.85 stretched")
    for part in sys.argv[1:] or parts:
        for row, figures in parts[part]().items():
            print(f"{part:9}{row:32}", *(f"{name} {value:.3g}" for name, value in figures.items()))
