"""fdasrsf, geomstats and dtaidistance. A `_call` does its preparation off the clock."""

import logging
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial

import numpy as np

import flexform as ff
from benchmarks.harness.data import Curves, Floats
from benchmarks.harness.geometry import anticlockwise
from benchmarks.peers.classical import evenly_sampled


def same_way(a: Floats, b: Floats, closed: bool, samples: int = 100) -> tuple[Floats, Floats]:
    """Evenly sampled copies that run in one direction, since the peers search only one."""
    metric = ff.CurveMetric.srv(closed, samples=samples)
    a, b = (np.array(curve) for curve in metric.prepare([a, b]))
    return a, b[::-1].copy() if metric.match(a, b).reversed else b


def fdasrsf_distance(a: Floats, b: Floats, closed: bool, rotate: bool = True) -> float:
    from fdasrsf import elastic_distance_curve

    # It takes (dimension, samples) arrays, and overwrites them.
    return float(elastic_distance_curve(a.T.copy(), b.T.copy(), int(closed), rotate)[0])


def fdasrsf_distances(queries: Curves, gallery: Curves, *, free: bool = True) -> Floats:
    """fdasrsf searches no direction, so outlines are turned anticlockwise, and open curves are
    tried both ways if ``free``. It has no mirror images."""

    def readings(data: Curves, both_ways: bool) -> list[list[Floats]]:
        curves = evenly_sampled(data)
        if not data.closed:
            return [[c, c[::-1]] if both_ways else [c] for c in curves]
        return [[anticlockwise(c)] for c in curves]

    columns = readings(gallery, free)
    return np.array(
        [
            [
                min(fdasrsf_distance(a, b, bool(gallery.closed), free) for b in ways)
                for ways in columns
            ]
            for [a] in readings(queries, False)
        ]
    )


def fdasrsf_mean_call(outlines: Sequence[Floats]) -> Callable[[], None]:
    from fdasrsf import fdacurve

    # It needs outlines that run the same way, so it is given them as matched to their mean.
    aligned = ff.CurveMetric(closed=True).mean(outlines).aligned
    curves = fdacurve(np.ascontiguousarray(aligned.transpose(2, 1, 0)), mode="C", N=100)

    def call() -> None:
        with redirect_stdout(sys.stderr):
            curves.karcher_mean(cores=1)

    return call


def geomstats_call(a: Floats, b: Floats) -> Callable[[], object]:
    """One rotation and one dynamic program, which is faster than its default, iterative aligner."""
    from geomstats.geometry import discrete_curves as theirs

    space = theirs.DiscreteCurvesStartingAtOrigin(ambient_dim=2, k_sampling_points=100)
    turn = theirs.RotationBundle(space)
    warp = theirs.ReparametrizationBundle(space, theirs.DynamicProgrammingAligner(space))
    a, b = (space.normalize(space.projection(curve)) for curve in same_way(a, b, closed=False))
    return lambda: space.metric.dist(a, warp.align(turn.align(b, a), a))


def dtw_call(shapes: Sequence[Floats], closed: bool) -> Callable[[], object]:
    """The matrix of dynamic time warping distances."""
    from dtaidistance.dtw_ndim import distance_matrix_fast

    logging.getLogger("be.kuleuven.dtai.distance").setLevel(logging.WARNING)
    sampled = np.array(ff.CurveMetric(closed).prepare(shapes))
    return partial(distance_matrix_fast, sampled, parallel=False)
