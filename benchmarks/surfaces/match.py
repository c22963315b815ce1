"""Correspondence on bodies, teeth and skulls. `--step N` takes every Nth pair."""

from collections.abc import Callable, Sequence
from functools import cache
from math import ceil
from typing import Any, NamedTuple

import numpy as np

import flexform as ff
from benchmarks.harness import Results, Table, Target, part, significant
from benchmarks.harness.data import Floats
from benchmarks.harness.geometry import geodesics
from benchmarks.harness.timing import Stopwatch
from benchmarks.peers.surfaces import pyfm_match
from benchmarks.surfaces.specimens import specimens

MOST_TRUE_PAIRS = 500  # of vertices, scored for each pair of meshes
METRIC = ff.SurfaceMetric()


class Trial(NamedTuple):
    """One map. It is right if its mean error is under 0.1 of the root of the area, or 1 mm."""

    errors: Floats
    right: bool
    seconds: float
    doubt: float = 0
    hand_agrees: bool = True


def scores(title: str) -> Table:
    header = [
        "Set",
        "Pairs",
        "Right",
        "Median error",
        "Median of the pairs' means",
        "Seconds a pair",
    ]
    return Table(header, title, significant)


def median_error(trials: Sequence[Trial]) -> float:
    return float(np.median(np.concatenate([trial.errors for trial in trials])))


def median_mean(trials: Sequence[Trial]) -> float:
    return float(np.median([trial.errors.mean() for trial in trials]))


def share_right(trials: Sequence[Trial]) -> float:
    return float(np.mean([trial.right for trial in trials]))


def row(name: str, trials: Sequence[Trial]) -> list[Any]:
    right, seconds = sum(t.right for t in trials), np.mean([t.seconds for t in trials])
    return [name, len(trials), right, median_error(trials), median_mean(trials), float(seconds)]


def our_match(a: Any, b: Any) -> tuple[Any, float]:
    match = METRIC.match(a, b)
    return match.target_of, match.doubt or 0


def vertex_trials(
    name: str,
    truth: dict[tuple[int, int], tuple[Any, Any]],
    match: Callable[[Any, Any], tuple[Any, float]] = our_match,
    prepare: bool = True,
) -> list[Trial]:
    """Geodesic errors as shares of the root of the area. A left-right flip counts as an error."""
    data, trials = specimens(name), []
    shapes = METRIC.prepare(data.meshes) if prepare else data.meshes
    paths: dict[bytes, Floats] = {}
    for (i, j), (sources, targets) in sorted(truth.items(), key=lambda item: item[0][1]):
        if (key := (images := data.places[j][targets]).tobytes()) not in paths:
            paths = {key: geodesics(data.meshes[j], images) / data.root_area(j)}
        with Stopwatch() as taken:
            target_of, doubt = match(shapes[i], shapes[j])
        errors = paths[key][np.arange(len(images)), target_of[data.places[i][sources]]]
        trials.append(Trial(errors, bool(errors.mean() < 0.1), taken.wall, doubt))
    return trials


def thinned(vertices: Any) -> Any:
    return vertices[:: ceil(len(vertices) / MOST_TRUE_PAIRS)]


def tosca_truth(name: str, step: int) -> dict[tuple[int, int], tuple[Any, Any]]:
    arrays = specimens(name).arrays
    truth = [thinned(part) for part in np.split(arrays["gt"], arrays["gt_offsets"][1:-1])]
    return {(i, j): (truth[i], truth[j]) for i, j in arrays["test_pairs"][::step]}


@cache
def tosca_trials(step: int) -> list[Trial]:
    return vertex_trials("tosca_remeshed", tosca_truth("tosca_remeshed", step))


@cache
def kid_trials(step: int) -> list[Trial]:
    arrays = specimens("topkids").arrays
    truth = np.split(arrays["to_reference"], arrays["vertex_offsets"][1:-1])
    scored = {i: thinned(np.arange(len(truth[i]))) for i in range(1, len(truth), step)}
    return vertex_trials("topkids", {(i, 0): (k, truth[i][k]) for i, k in scored.items()})


@cache
def landmark_trials(name: str, count: int, step: int) -> list[Trial]:
    data, trials = specimens(name), []
    shapes = METRIC.prepare(data.meshes)
    for i, j in data.random_pairs(count)[::step]:
        with Stopwatch() as taken:
            match = METRIC.match(shapes[i], shapes[j])
        unit, limit = (1, 1) if name == "mouse_skulls" else (data.root_area(j), 0.1)
        errors = (
            np.linalg.norm(match.transfer(data.landmarks[i]) - data.landmarks[j], axis=1) / unit
        )
        agrees = match.mirrored == data.opposite_hands(i, j)
        trials.append(
            Trial(errors, bool(errors.mean() < limit), taken.wall, match.doubt or 0, agrees)
        )
    return trials


@part
def accuracy(step: int = 1) -> Results:
    tosca, kids = tosca_trials(step), kid_trials(step)
    teeth = landmark_trials("primate_teeth", 150, step)
    skulls = landmark_trials("mouse_skulls", 30, step)
    yield scores("With each mesh prepared once")
    yield row("Teeth, of mixed sides", teeth)
    yield row("Skulls, in mm", skulls)
    yield row("Remeshed TOSCA", tosca)
    yield row("TOPKIDS, to the first", kids)
    yield Target("Teeth: median of the mean errors", median_mean(teeth), "at most", 0.045)
    yield Target("Teeth: share right", share_right(teeth), "at least", 0.9)
    agreeing = float(np.mean([trial.hand_agrees for trial in teeth]))
    yield Target("Teeth: `mirrored` agrees with the landmarks", agreeing, "at least", 0.95)
    yield Target("Skulls: median of the mean errors", median_mean(skulls), "at most", 0.33)
    yield Target("Skulls: share right", share_right(skulls), "at least", 1)
    yield Target("TOSCA: median error", median_error(tosca), "at most", 0.02)
    yield Target("TOSCA: share right", share_right(tosca), "at least", 0.92)
    yield Target("TOPKIDS: share right", share_right(kids), "at least", 18 / 25)


@part
def reliability(step: int = 1) -> Results:
    """Fits the threshold on `doubt` to every other pair, and reports it on the rest."""
    trials = [*tosca_trials(step), *kid_trials(step), *landmark_trials("primate_teeth", 150, step)]
    trials += landmark_trials("mouse_skulls", 30, step)
    doubt, right = np.array([t.doubt for t in trials]), np.array([t.right for t in trials])

    def flagged(threshold: float, among: slice) -> list[float]:
        over = doubt[among] > threshold
        return [float(over[~right[among]].mean()), float(over[right[among]].mean())]

    fitting, others, every = slice(0, None, 2), slice(1, None, 2), slice(None)
    fitted = max(doubt[fitting], key=lambda threshold: np.subtract(*flagged(threshold, fitting)))
    title = f"The share of maps that are flagged, of {(~right).sum()} wrong and {right.sum()} right"
    yield Table(["Threshold on doubt", "Value", "Wrong", "Right"], title, significant)
    yield ["That of `reliable`", 1.0, *flagged(1, every)]
    yield ["Fitted to half, on the other half", float(fitted), *flagged(fitted, others)]
    yield Target("Share of wrong maps flagged", flagged(1, every)[0], "at least", 0.8)
    yield Target("Share of right maps flagged", flagged(1, every)[1], "at most", 0.1)


@part
def pyfm(step: int = 24) -> Results:
    name, truth = "tosca_remeshed", tosca_truth("tosca_remeshed", step)
    ours = vertex_trials(name, truth, prepare=False)
    theirs = vertex_trials(name, truth, lambda a, b: (pyfm_match(a, b), 0), prepare=False)
    yield scores("Remeshed TOSCA, from arrays to the map")
    yield row("flexform", ours)
    yield row("pyFM", theirs)
    ratio = sum(trial.seconds for trial in theirs) / sum(trial.seconds for trial in ours)
    yield Target("Times the speed of pyFM", ratio, "at least", 5)


@part
def species(step: int = 1) -> Results:
    name = "tosca_remeshed_noniso"
    trials = vertex_trials(name, tosca_truth(name, step))
    yield scores("Across gorilla, man and woman")
    yield row("All", trials)
    if sure := [trial for trial in trials if trial.doubt <= 1]:
        yield row("Reliable", sure)
