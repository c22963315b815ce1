"""Correspondence on TOSCA. `--step N` takes every Nth test pair."""

from collections.abc import Callable
from math import ceil
from typing import Any, NamedTuple

import numpy as np

import flexform as ff
from benchmarks.harness import Results, Table, Target, part, significant
from benchmarks.harness.data import data_dir, load_surfaces
from benchmarks.harness.geometry import areas, geodesics
from benchmarks.harness.timing import Stopwatch
from benchmarks.peers.surfaces import pyfm_match

MOST_TRUE_PAIRS = 500  # of vertices, scored for each pair of meshes


class Score(NamedTuple):
    pairs: int
    median_error: float
    share_right: float  # of pairs, with a mean error under 0.1
    seconds: float  # a pair


def score_table(title: str) -> Table:
    return Table(
        ["Method", "Pairs", "Median error", "Share under 0.1", "Seconds a pair"], title, significant
    )


def evaluate(name: str, match: Callable[[Any, Any], Any], shapes: Any, step: int) -> Score:
    """Geodesic errors as shares of the root of the area. A left-right flip counts as an error."""
    data = load_surfaces(name)
    with np.load(data_dir() / "surfaces" / f"{name}.npz") as file:
        truth, pairs = np.split(file["gt"], file["gt_offsets"][1:-1]), file["test_pairs"][::step]
    truth = [vertices[:: ceil(len(vertices) / MOST_TRUE_PAIRS)] for vertices in truth]
    errors, seconds = [], 0.0
    for j in np.unique(pairs[:, 1]):
        distances = geodesics(data[j], truth[j]) / np.sqrt(areas(data[j]).sum())
        for i in pairs[pairs[:, 1] == j, 0]:
            with Stopwatch() as taken:
                target_of = match(shapes[i], shapes[j])
            seconds += taken.wall
            errors.append(distances[np.arange(len(distances)), target_of[truth[i]]])
    right = np.mean(errors, axis=1) < 0.1
    return Score(len(pairs), float(np.median(errors)), float(right.mean()), seconds / len(pairs))


def our_match(a: Any, b: Any) -> Any:
    return ff.SurfaceMetric().match(a, b).target_of


def evaluate_prepared(name: str, step: int) -> Score:
    return evaluate(name, our_match, ff.SurfaceMetric().prepare(load_surfaces(name)), step)


@part
def accuracy(step: int = 1) -> Results:
    score = evaluate_prepared("tosca_remeshed", step)
    yield score_table("Within a class, with each mesh prepared once")
    yield ["flexform", *score]
    yield Target("Median error", score.median_error, "at most", 0.035)
    yield Target("Share of pairs under 0.1", score.share_right, "at least", 0.8)


@part
def pyfm(step: int = 24) -> Results:
    data = load_surfaces("tosca_remeshed")
    ours, theirs = (evaluate("tosca_remeshed", m, data, step) for m in (our_match, pyfm_match))
    yield score_table("From arrays to the map")
    yield ["flexform", *ours]
    yield ["pyFM", *theirs]
    yield Target("Times the speed of pyFM", theirs.seconds / ours.seconds, "at least", 5)


@part
def species(step: int = 1) -> Results:
    yield score_table("Across gorilla, man and woman")
    yield ["flexform", *evaluate_prepared("tosca_remeshed_noniso", step)]
