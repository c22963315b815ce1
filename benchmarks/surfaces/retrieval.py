"""Retrieval on TOSCA."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import uniform_direction

import flexform as ff
from benchmarks.harness import Results, Table, Target, part, significant
from benchmarks.harness.data import Floats, class_members, load_surfaces
from benchmarks.harness.geometry import disguised, noisy, stretched
from benchmarks.harness.timing import Stopwatch
from benchmarks.peers.surfaces import robust_cloud_spectrum, shape_dna

# The least mean average precision of the default, by the change made to the queries.
TARGET_MAP = {"clean": 0.95, "noise": 0.93, "z x 1.3": 0.85}


def score_table(title: str) -> Table:
    return Table(["Method", "Nearest neighbour", "MAP"], title, significant)


def scores(distances: Floats, labels: Any) -> tuple[float, float]:
    """Row i was made from column i, which is left out of its results."""
    result = ff.retrieval_scores(distances, labels, other_labels=labels, exclude=range(len(labels)))
    return result.nearest_neighbour, result.map


def perturbed_retrieval(name: str, *, with_targets: bool) -> Results:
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
    yield score_table(name)
    for change_name, change in changes.items():
        queries = [disguised(change(mesh), rng) for mesh in data]
        prepared = metrics["default"].prepare(queries)
        matrices = {name: metric.pairwise(prepared, gallery) for name, metric in metrics.items()}
        matrices["ShapeDNA"] = cdist([shape_dna(mesh) for mesh in queries], gallery_dna)
        for method, matrix in matrices.items():
            yield [f"{change_name}: {method}", *scores(matrix, data.labels)]
        nearest, precision = scores(matrices["default"], data.labels)
        if with_targets and change_name in TARGET_MAP:
            yield Target(f"MAP, {change_name}", precision, "at least", TARGET_MAP[change_name])
        if change_name == "clean":
            worst_copy = np.diag(matrices["default"]).max() / np.median(matrices["default"])
            if with_targets:
                yield Target("Nearest neighbour, clean", nearest, "at least", 0.98)
    yield Table(["Farthest copy from its source, over the median distance"], numbers=significant)
    yield [worst_copy]


@part
def meshes() -> Results:
    return perturbed_retrieval("tosca_nonrigid", with_targets=True)


@part
def remeshed() -> Results:
    return perturbed_retrieval("tosca_remeshed", with_targets=False)


@part
def clouds() -> Results:
    """The vertices alone. They are too sparse on thin limbs to show where the surface is."""
    data = load_surfaces("tosca_nonrigid")
    vertices = [points for points, _ in data]
    spectra = [robust_cloud_spectrum(points) for points in vertices]
    yield score_table("Point clouds")
    yield ["default", *scores(ff.SurfaceMetric().pairwise(vertices), data.labels)]
    yield ["robust-laplacian", *scores(cdist(spectra, spectra), data.labels)]


@part
def codes() -> Results:
    """Three shuffled meshes of each class that has as many."""
    data, rng = load_surfaces("tosca_nonrigid"), np.random.default_rng(1)
    classes = [members[:3] for members in class_members(data.labels)]
    data = data[np.concatenate([members for members in classes if len(members) == 3])]
    shuffled = [disguised(mesh, rng) for mesh in data]
    metrics = [
        ff.SurfaceMetric(),
        ff.SurfaceMetric("codes"),
        ff.SurfaceMetric("paper", samples=1000),
    ]
    yield score_table("Three meshes a class")
    for metric in metrics:
        yield [metric.method, *scores(metric.pairwise(shuffled), data.labels)]


@part
def speed() -> Results:
    data = load_surfaces("tosca_nonrigid")
    with Stopwatch() as taken:
        ff.SurfaceMetric().pairwise(data)
    yield Target("From arrays to the matrix, seconds", taken.wall, "at most", 8)
