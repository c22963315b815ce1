"""The cost of one pair of curves: beside other libraries, in 3D, on threads and vector paths."""

import hashlib
import json
import logging
import os
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from baselines import fdasrsf_distance
from speed_harness import (
    REAL_DATA,
    Floats,
    Result,
    Run,
    Table,
    Target,
    cpp_program,
    curves,
    in_fresh_process,
    pair_count,
    race,
)

import flexform as ff
from flexform import _core

# A call, and the number of pairs that it compares.
Job = tuple[Callable[[], object], int]

VECTOR_PATHS = ("scalar", "baseline", "avx2", "avx512")
PAIRWISE, SINGLE, IN_3D = "`pairwise`", "`distance`, from raw points", "`pairwise`, 3D"
FDASRSF, DTW, FIBRES = "fdasrsf", "dtaidistance DTW", "`pairwise`, 3D fibres"


def same_way(a: Floats, b: Floats, closed: bool, samples: int = 100) -> tuple[Floats, Floats]:
    """Evenly sampled copies that run in one direction, since the peers search only one."""
    metric = ff.CurveMetric.srv(closed, samples=samples)
    a, b = (np.array(curve) for curve in metric.prepare([a, b]))
    return a, b[::-1].copy() if metric.match(a, b).reversed else b


def fdasrsf_job(shapes: Sequence[Floats], closed: bool) -> Job:
    import fdasrsf  # noqa: F401  (not on the clock)

    given = [same_way(a, b, closed) for a, b in pairwise(shapes)]
    return lambda: [fdasrsf_distance(a, b, closed) for a, b in given], len(given)


def geomstats_seconds(a: Floats, b: Floats) -> float:
    """One rotation and one dynamic program, which is faster than its default, iterative aligner."""
    from geomstats.geometry import discrete_curves as theirs

    space = theirs.DiscreteCurvesStartingAtOrigin(ambient_dim=2, k_sampling_points=100)
    turn = theirs.RotationBundle(space)
    warp = theirs.ReparametrizationBundle(space, theirs.DynamicProgrammingAligner(space))
    a, b = (space.normalize(space.projection(curve)) for curve in same_way(a, b, closed=False))
    started = time.process_time()
    space.metric.dist(a, warp.align(turn.align(b, a), a))
    return time.process_time() - started


def dtw_job(shapes: Sequence[Floats], closed: bool) -> Job:
    from dtaidistance.dtw_ndim import distance_matrix_fast

    logging.getLogger("be.kuleuven.dtai.distance").setLevel(logging.WARNING)
    sampled = np.array(ff.CurveMetric(closed).prepare(shapes))
    return partial(distance_matrix_fast, sampled, parallel=False), pair_count(shapes)


def matrix_job(metric: ff.CurveMetric, shapes: Sequence[Floats]) -> Job:
    return partial(metric.pairwise, shapes, n_jobs=1), pair_count(shapes)


def lifted(shapes: Sequence[Floats]) -> list[Floats]:
    """The same curves laid on a saddle and turned, so that only the dimension differs."""
    from scipy.stats import special_ortho_group

    rng, result = np.random.default_rng(0), []
    for points in shapes:
        x, y = ((points - points.mean(axis=0)) / points.std(axis=0).max()).T
        result.append(np.c_[x, y, x * y / 2] @ special_ortho_group.rvs(3, random_state=rng))
    return result


def contenders(run: Run, closed: bool) -> tuple[dict[str, Job], int]:
    shapes = curves("closed" if closed else "open", 60 if run.quick else 150)
    metric, few = ff.CurveMetric(closed), shapes[:60]
    singles = list(pairwise(shapes))
    jobs = {
        PAIRWISE: matrix_job(metric, shapes),
        FDASRSF: fdasrsf_job(shapes[: 2 if closed else 6], closed),
        SINGLE: (lambda: [metric.distance(a, b) for a, b in singles], len(singles)),
        DTW: dtw_job(few, closed),
        IN_3D: matrix_job(metric, lifted(shapes)),
    }
    variants = {
        "`pairwise`, `mirror=True`": matrix_job(ff.CurveMetric(closed, mirror=True), shapes),
        "`pairwise`, `thorough=True`": matrix_job(ff.CurveMetric(closed, thorough=True), few[:30]),
        "`pairwise`, `CurveMetric.srv`": matrix_job(ff.CurveMetric.srv(closed), shapes),
        "`pairwise`, `CurveMetric.paper`": matrix_job(ff.CurveMetric.paper(closed), few[:6]),
    }
    if not closed:
        jobs[FIBRES] = matrix_job(metric, curves("fibres", len(shapes)))
    if not run.targets_only:
        jobs |= variants
    return jobs, round(np.mean([len(points) for points in shapes]))


def pairs(run: Run) -> Iterator[Result]:
    cost: dict[bool, dict[str, float]] = {}
    points = {}
    for closed in (True, False):
        jobs, points[closed] = contenders(run, closed)
        seconds = race({name: call for name, (call, _) in jobs.items()}, run.rounds)
        cost[closed] = {name: 1e6 * seconds[name] / count for name, (_, count) in jobs.items()}
    if not (run.quick or run.targets_only):  # geomstats has no search for a closed curve's start
        cost[False]["geomstats"] = 1e6 * geomstats_seconds(*curves("open", 2))

    table = Table(
        f"One pair at 100 samples (raw curves average {points[True]:,} points if closed, "
        f"{points[False]:,} if open)",
        ["Method", "Closed, µs", "Times fdasrsf's speed", "Open, µs", "Times fdasrsf's speed"],
    )
    for name in sorted(cost[False], key=cost[False].__getitem__):
        table.rows.append([name])
        for side in cost.values():
            table.rows[-1] += (
                [side[name], side[FDASRSF] / side[name]] if name in side else [None] * 2
            )
    yield table

    outline, stroke = cost[True], cost[False]
    fibres = "real fibres" if REAL_DATA else "space curves"
    for name, slow, fast, bound in (
        (
            "Closed pair in `pairwise`, times fdasrsf's speed",
            outline[FDASRSF],
            outline[PAIRWISE],
            25_000,
        ),
        ("Closed pair in `pairwise`, times DTW's speed", outline[DTW], outline[PAIRWISE], 1),
        (
            "Open pair in `pairwise`, times fdasrsf's speed",
            stroke[FDASRSF],
            stroke[PAIRWISE],
            3_000,
        ),
        (
            "Closed `distance` from raw points, times fdasrsf's speed",
            outline[FDASRSF],
            outline[SINGLE],
            5_000,
        ),
    ):
        yield Target(name, slow / fast, "at least", bound)
    yield Target("3D over 2D, closed", outline[IN_3D] / outline[PAIRWISE], "at most", 2)
    yield Target("3D over 2D, open", stroke[IN_3D] / stroke[PAIRWISE], "at most", 2)
    yield Target(
        f"3D {fibres} over 2D open curves", stroke[FIBRES] / stroke[PAIRWISE], "at most", 2
    )


def threads(run: Run) -> Iterator[Result]:
    metric, shapes = ff.CurveMetric(closed=True), curves("closed", 100 if run.quick else 200)
    counts = sorted({1, 2, _core.available_cores()})
    calls = {count: partial(metric.pairwise, shapes, n_jobs=count) for count in counts}
    seconds = race(calls, run.rounds, time.perf_counter)
    yield Table(
        f"Threads: a matrix of {len(shapes)} outlines, by the wall clock",
        ["Threads", "µs a pair", "Speed-up"],
        [[n, 1e6 * seconds[n] / pair_count(shapes), seconds[1] / seconds[n]] for n in counts],
    )
    yield Target("Two threads, times one", seconds[1] / seconds[2], "at least", 1.8)


def time_path(
    path: str, sets: dict[bool, list[Floats]], rounds: int
) -> tuple[dict[bool, float], str]:
    """Microseconds a prepared pair, and a digest of the distances. Needs a fresh process."""
    os.environ["FLEXFORM_SIMD"] = path
    calls = {}
    for closed, shapes in sets.items():
        metric = ff.CurveMetric(closed)
        calls[closed] = partial(metric.pairwise, metric.prepare(shapes), n_jobs=1)
    digest = hashlib.sha256(b"".join(call().tobytes() for call in calls.values())).hexdigest()
    seconds = race(calls, 2 * rounds)
    return {closed: 1e6 * seconds[closed] / pair_count(sets[closed]) for closed in sets}, digest


def paths(run: Run) -> Iterator[Result]:
    sets = {True: curves("closed", 40), False: curves("open", 40)}
    names = VECTOR_PATHS[: VECTOR_PATHS.index(ff.vector_path()) + 1]
    found = [in_fresh_process(time_path, name, sets, run.rounds) for name in names]
    scalar, expected = found[0]
    table = Table(
        "Vector paths: a pair of prepared curves",
        ["Path", "Closed, µs", "Times scalar", "Open, µs", "Times scalar", "Same bits"],
    )
    for name, (cost, digest) in zip(names, found, strict=True):
        figures = [x for closed in sets for x in (cost[closed], scalar[closed] / cost[closed])]
        table.rows.append([name, *figures, "yes" if digest == expected else "NO"])
    yield table
    gain = min(scalar[closed] / found[-1][0][closed] for closed in sets)
    yield Target(f"{names[-1]} times scalar, the lesser of closed and open", gain, "at least", 5)


def kernel(run: Run) -> Iterator[Result]:
    if ff.vector_path() not in ("avx2", "avx512"):
        return
    printed = subprocess.check_output([cpp_program("kernel", run.scratch)])
    table = Table(
        "The AVX2 kernel beside the arithmetic limit, for a vector of 8 nodes",
        ["Band", "Vector operations", "Kernel, ns", "Limit, ns", "Share of the limit, %"],
    )
    for case in map(json.loads, printed.splitlines()):
        band = f"{case['dimension']}D, {'with' if case['detail'] else 'no'} detail"
        ours, limit = case["kernel_ns"], case["limit_ns"]
        table.rows.append([band, case["operations"], ours, limit, 100 * limit / ours])
    yield table
