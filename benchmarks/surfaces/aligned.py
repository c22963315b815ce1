"""Rigid specimens: the aligned distance, the mean and PCA, and their speed."""

from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

import flexform as ff
from benchmarks.harness import Picture, Results, Table, Target, part, significant
from benchmarks.harness.data import Floats
from benchmarks.harness.geometry import farthest_points
from benchmarks.harness.timing import CORES, Stopwatch, race
from benchmarks.peers.surfaces import open3d_alignment, pycpd_warp
from benchmarks.surfaces.specimens import specimens
from flexform.surfaces.rigidity import rigid_misfit

ALIGNED = ff.SurfaceMetric("aligned")


def genus(name: str, matrix: Floats) -> Results:
    labels = specimens("primate_teeth").arrays["labels"]
    known = np.flatnonzero(labels != "NA")
    found = ff.retrieval_scores(matrix[np.ix_(known, known)], labels[known])
    yield Target(f"Genus by {name}: nearest neighbour", found.nearest_neighbour, "at least", 0.95)
    yield Target(f"Genus by {name}: MAP", found.map, "at least", 0.9)


def timed(what: str, taken: Stopwatch, limit: float) -> Results:
    yield Target(f"{what}, seconds on {CORES} cores", taken.wall, "at most", limit)
    yield Target(f"{what}, processor seconds", taken.processor, "at most", 2 * limit)


@part
def distance() -> Results:
    teeth = specimens("primate_teeth").meshes
    with Stopwatch() as taken:
        matrix = ALIGNED.pairwise(teeth)
    yield from genus("the aligned distance", matrix)
    yield from timed("Teeth from arrays to the matrix", taken, 10)


@part
def pca() -> Results:
    from matplotlib.figure import Figure

    from flexform import plot

    teeth, model = specimens("primate_teeth"), ff.PCA(ALIGNED, 20)
    with Stopwatch() as taken:
        scores = model.fit_transform(teeth.meshes)
    yield from genus("20 PCA scores", cdist(scores, scores))
    yield from timed("Teeth from arrays to a mean and PCA", taken, 30)
    sheet = Figure(figsize=(8, 4.8), dpi=110, layout="constrained")
    plot.modes(model.modes()[:3], model.explained_variance_ratio_, ax=sheet.subplots())
    yield Picture("surfaces-modes", sheet, colours=128)


@part
def template() -> Results:
    """The landmarks of the first specimen go to all the others, through the mean."""
    header = ["Set", "Others", "Median error", "Worst", "Flagged", "Steps"]
    yield Table(header, "The mean landmark error of each specimen", significant)
    worst = {}
    for name, title in (("primate_teeth", "Teeth"), ("mouse_skulls", "Skulls, in mm")):
        data = specimens(name)
        mean = ALIGNED.mean(data.meshes)
        carried = mean.transfer(data.landmarks[0], source=0)
        errors = np.linalg.norm(carried - data.landmarks, axis=2).mean(axis=1)[1:]
        if name == "primate_teeth":
            errors /= [data.root_area(position) for position in range(1, len(data.meshes))]
        worst[name], flagged = float(errors.max()), int((~mean.reliable).sum())
        yield [title, len(errors), float(np.median(errors)), worst[name], flagged, mean.n_iter]
    yield Target("Teeth from one template: worst error", worst["primate_teeth"], "at most", 0.1)


@part
def rigidity() -> Results:
    """The threshold of `fit_rigidly` must lie between the rigid sets and the others."""
    yield Table(["Set", "Median distance to the nearer half"], numbers=significant)
    for name in ("mouse_skulls", "primate_teeth", "topkids", "tosca_remeshed", "tosca_nonrigid"):
        yield [name, rigid_misfit(specimens(name).meshes)]


def sampled(position: int) -> tuple[Floats, Floats]:
    """A thousand points of a tooth and its landmarks, at unit radius along its principal axes."""
    teeth = specimens("primate_teeth")
    points = farthest_points(teeth.meshes[position][0], 1000)
    centre = points.mean(axis=0)
    _, spreads, axes = np.linalg.svd(points - centre, full_matrices=False)
    to_frame = axes.T * np.sqrt(len(points)) / np.linalg.norm(spreads)
    return (points - centre) @ to_frame, (teeth.landmarks[position] - centre) @ to_frame


@part
def peers(pairs: int = 6) -> Results:
    """Each side gets the same samples and one thread. flexform's match includes its rigid step."""
    seconds: list[Any] = []
    errors: list[Any] = []
    for i, j in specimens("primate_teeth").random_pairs(pairs):
        (a, marks_a), (b, marks_b) = sampled(i), sampled(j)
        prepared = ALIGNED.prepare([a, b])
        match, motion = ALIGNED.match(*prepared), open3d_alignment(a, b)
        laid, marks = (points @ motion[:3, :3].T + motion[:3, 3] for points in (a, marks_a))
        warped = pycpd_warp(laid, b)
        nearest = cdist(marks, laid).argmin(axis=1)
        found = match.transfer(marks_a), marks + (warped - laid)[nearest]
        errors.append([np.linalg.norm(points - marks_b, axis=1).mean() for points in found])
        calls = [
            partial(ALIGNED.pairwise, prepared, n_jobs=1),
            partial(open3d_alignment, a, b),
            partial(ALIGNED.match, *prepared, n_jobs=1),
            partial(pycpd_warp, laid, b),
        ]
        seconds.append(list(race(dict(enumerate(calls)), rounds=1).values()))
    took, missed = np.mean(seconds, axis=0).tolist(), [None, None, *np.median(errors, axis=0)]
    yield Table(["Step", "Milliseconds", "Median landmark error, in radii"], numbers=significant)
    names = "Rigid: flexform", "Rigid: Open3D", "Deformation: flexform", "Deformation: pycpd"
    yield from ([n, 1000 * t, e] for n, t, e in zip(names, took, missed, strict=True))
    yield Target("Times the speed of Open3D", took[1] / took[0], "at least", 2)
    yield Target("Times the speed of pycpd", took[3] / took[2], "at least", 10)
