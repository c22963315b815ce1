"""Speed beside HiGHS, ShapeDNA and pyFM: python benchmarks/surfaces_speed.py [VERTICES ...]"""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
from common import best_time
from surfaces_peers import (
    Mesh,
    disguised,
    geodesics,
    highs_code,
    load_surfaces,
    pyfm_match,
    shape_dna,
)

import flexform as ff

SIZES = (1_000, 5_000, 50_000, 500_000)
# Beyond these, the linear program and pyFM take minutes.
LARGEST_FOR_LP = 60_000
LARGEST_FOR_PYFM = 20_000


def synthetic_pair(vertices: int) -> list[Mesh]:
    """Two poses of a horse, shuffled so that the vertex order helps nobody."""
    rng = np.random.default_rng(0)
    return [disguised(mesh, rng) for mesh in ff.datasets.make_surfaces(1, 2, vertices)]


def _seconds(call: Callable[[], object], mesh: Mesh) -> float:
    return best_time(call, repeats=3 if len(mesh[0]) < 10_000 else 1)


def time_codes(mesh: Mesh) -> dict[str, float]:
    """Microseconds a vertex, on one thread."""
    seconds = _seconds(partial(ff.sparse_codes, mesh, n_jobs=1), mesh)
    return {"codes_us": 1e6 * seconds / len(mesh[0])}


def time_linear_program(mesh: Mesh, tried: int = 10) -> dict[str, float]:
    """Microseconds a vertex, on one thread. HiGHS solves a few, and is given their geodesics."""
    seconds = _seconds(partial(ff.sparse_codes, mesh, "lp", n_jobs=1), mesh)
    codes = ff.sparse_codes(mesh, "lp")
    chosen = np.random.default_rng(0).choice(len(mesh[0]), tried, replace=False)
    problems = list(zip(geodesics((codes.vertices, mesh[1]), chosen), chosen, strict=True))
    optima: list[float] = []
    highs = best_time(lambda: optima.extend(highs_code(codes.vertices, *p)[0] for p in problems), 1)
    return {
        "lp_us": 1e6 * seconds / len(mesh[0]),
        "highs_us": 1e6 * highs / tried,
        "lp_error": float(np.abs(codes.objectives[chosen] / optima - 1).max()),
    }


def time_spectrum(mesh: Mesh) -> dict[str, float]:
    """Seconds, on one thread."""
    return {
        "spectrum_s": _seconds(partial(ff.SurfaceMetric().prepare, [mesh], n_jobs=1), mesh),
        "shape_dna_s": _seconds(partial(shape_dna, mesh), mesh),
    }


def time_match(a: Mesh, b: Mesh) -> dict[str, float]:
    """Seconds from arrays to the map, with every core."""
    times = {"match_s": _seconds(partial(ff.SurfaceMetric().match, a, b), a)}
    if len(a[0]) <= LARGEST_FOR_PYFM:
        times["pyfm_s"] = best_time(partial(pyfm_match, a, b), repeats=1)
    return times


def time_size(vertices: int) -> dict[str, float]:
    a, b = synthetic_pair(vertices)
    linear_program = time_linear_program(a) if vertices <= LARGEST_FOR_LP else {}
    return {
        "vertices": len(a[0]),
        **time_codes(a),
        **linear_program,
        **time_spectrum(a),
        **time_match(a, b),
    }


def solvers_on_tosca() -> dict[str, float]:
    cat = load_surfaces("tosca_nonrigid")[0]
    figures = {**time_codes(cat), **time_linear_program(cat, tried=100)}
    for model in ("affine", "sparse", "smce"):
        iterate = partial(ff.sparse_codes, cat, model, "lbfgs", n_jobs=1)
        excess = iterate().objectives / ff.sparse_codes(cat, model).objectives - 1
        figures[f"lbfgs_{model}_us"] = 1e6 * _seconds(iterate, cat) / len(cat[0])
        figures[f"lbfgs_{model}_error"] = float(np.abs(excess).max())
    return figures


def show(figures: dict[str, float]) -> None:
    print("  ".join(f"{name} {value:.4g}" for name, value in figures.items()), flush=True)


if __name__ == "__main__":
    if not sys.argv[1:]:
        print("Targets: codes 20 µs, LP 30 times HiGHS and within 1e-6, L-BFGS within 1e-3")
        show(solvers_on_tosca())
    for size in map(int, sys.argv[1:] or SIZES):
        show(time_size(size))
