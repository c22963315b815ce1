"""Correspondence on TOSCA: python benchmarks/surfaces_match.py [accuracy|pyfm|species]"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from common import data_dir
from surfaces_peers import areas, geodesics, load_surfaces, pyfm_match

import flexform as ff

MOST_TRUE_PAIRS = 500  # of vertices, scored for each pair of meshes


def evaluate(
    name: str, match: Callable[[Any, Any], Any], shapes: Any, step: int
) -> dict[str, float]:
    """Geodesic errors as shares of the root of the area. A left-right flip counts as an error."""
    data = load_surfaces(name)
    with np.load(data_dir() / "surfaces" / f"{name}.npz") as file:
        truth, pairs = np.split(file["gt"], file["gt_offsets"][1:-1]), file["test_pairs"][::step]
    truth = [vertices[:: -(-len(vertices) // MOST_TRUE_PAIRS)] for vertices in truth]
    errors, seconds = [], 0.0
    for j in np.unique(pairs[:, 1]):
        distances = geodesics(data[j], truth[j]) / np.sqrt(areas(data[j]).sum())
        for i in pairs[pairs[:, 1] == j, 0]:
            started = time.perf_counter()
            target_of = match(shapes[i], shapes[j])
            seconds += time.perf_counter() - started
            errors.append(distances[np.arange(len(distances)), target_of[truth[i]]])
    return {
        "pairs": len(pairs),
        "median error": float(np.median(errors)),
        "share under 0.1": float((np.mean(errors, axis=1) < 0.1).mean()),
        "seconds a pair": seconds / len(pairs),
    }


def our_match(a: Any, b: Any) -> Any:
    return ff.SurfaceMetric().match(a, b).target_of


def accuracy(name: str = "tosca_remeshed") -> dict[str, dict[str, float]]:
    """Every test pair, with each mesh prepared once."""
    prepared = ff.SurfaceMetric().prepare(load_surfaces(name))
    return {"flexform": evaluate(name, our_match, prepared, step=1)}


def beside_pyfm(step: int = 24) -> dict[str, dict[str, float]]:
    """From arrays to the map."""
    data = load_surfaces("tosca_remeshed")
    methods = {"flexform": our_match, "pyFM": pyfm_match}
    return {name: evaluate("tosca_remeshed", match, data, step) for name, match in methods.items()}


if __name__ == "__main__":
    parts = {
        "accuracy": accuracy,
        "pyfm": beside_pyfm,
        "species": lambda: accuracy("tosca_remeshed_noniso"),
    }
    print("Targets: median error 0.035, 80% of pairs under 0.1, 5 times the speed of pyFM")
    for part in sys.argv[1:] or parts:
        for row, figures in parts[part]().items():
            print(
                f"{part:10}{row:10}", *(f"{name} {value:.3g} " for name, value in figures.items())
            )
