"""The speed of the methods for surfaces, beside HiGHS, ShapeDNA and pyFM."""

from functools import partial

import numpy as np

import flexform as ff
from benchmarks.harness import Results, Table, Target, part, significant
from benchmarks.harness.data import Mesh, load_surfaces
from benchmarks.harness.geometry import disguised, geodesics
from benchmarks.harness.timing import Effort, Stopwatch, best_seconds, one_blas_thread
from benchmarks.peers.surfaces import highs_code, pyfm_match, shape_dna


def synthetic_pair(vertices: int) -> list[Mesh]:
    """Two poses of a horse, shuffled so that the vertex order helps nobody."""
    rng = np.random.default_rng(0)
    return [disguised(mesh, rng) for mesh in ff.datasets.make_surfaces(1, 2, vertices)]


def microseconds_a_vertex(mesh: Mesh, model: str, solver: str = "exact") -> float:
    call = partial(ff.sparse_codes, mesh, model, solver, n_jobs=1)
    return 1e6 * best_seconds(call, wall=True) / len(mesh[0])


def beside_highs(mesh: Mesh, tried: int) -> tuple[float, float]:
    """Its microseconds a vertex, given the geodesics, and our worst relative error from it."""
    codes = ff.sparse_codes(mesh, "lp")
    chosen = np.random.default_rng(0).choice(len(mesh[0]), tried, replace=False)
    problems = list(zip(geodesics((codes.vertices, mesh[1]), chosen), chosen, strict=True))
    with Stopwatch() as taken:
        optima = [highs_code(codes.vertices, *problem)[0] for problem in problems]
    return 1e6 * taken.wall / tried, float(np.abs(codes.objectives[chosen] / optima - 1).max())


@part
def solvers() -> Results:
    cat = load_surfaces("tosca_nonrigid")[0]
    header = ["Solver", "µs a vertex", "Worst relative error in the objective"]
    yield Table(header, "Sparse codes of TOSCA's cat0, on one thread", significant)
    affine, program = (microseconds_a_vertex(cat, model) for model in ("affine", "lp"))
    highs, error = beside_highs(cat, tried=100)
    yield ['`"affine"`, exact', affine, None]
    yield ['`"lp"`, exact', program, error]
    yield ["HiGHS on the same program", highs, None]
    yield Target("Affine codes, µs a vertex", affine, "at most", 20)
    yield Target("Linear program, times the speed of HiGHS", highs / program, "at least", 30)
    yield Target("Linear program, error", error, "at most", 1e-6)
    for model in ("affine", "sparse", "smce"):
        iterated, exact = (ff.sparse_codes(cat, model, s).objectives for s in ("lbfgs", "exact"))
        error = float(np.abs(iterated / exact - 1).max())
        yield [f'`"{model}"`, L-BFGS', microseconds_a_vertex(cat, model, "lbfgs"), error]
        yield Target(f"L-BFGS on {model}, error", error, "at most", 1e-3)


@part
def peers(effort: Effort = "full") -> Results:
    """Larger meshes would take the peers minutes; speed/growth times ours on them."""
    yield Table(
        ["Job", "Vertices", "flexform", "Peer", "Its time", "Times its speed"],
        "Surfaces beside other libraries: synthetic meshes, by the wall clock",
        significant,
    )
    metric, seconds = ff.SurfaceMetric(), partial(best_seconds, wall=True)
    for size in (1000,) if effort == "quick" else (1000, 5000):
        a, b = synthetic_pair(size)
        with one_blas_thread():
            program = microseconds_a_vertex(a, "lp"), beside_highs(a, tried=10)[0]
            spectrum = (
                seconds(partial(metric.prepare, [a], n_jobs=1)),
                seconds(partial(shape_dna, a)),
            )
            match = seconds(partial(metric.match, a, b)), seconds(partial(pyfm_match, a, b), 1)
        for job, peer, (ours, theirs) in (
            ("Linear program, µs a vertex", "HiGHS", program),
            ("Spectrum, s", "ShapeDNA", spectrum),
            ("Match on every core, s", "pyFM", match),
        ):
            yield [job, len(a[0]), ours, peer, theirs, theirs / ours]
