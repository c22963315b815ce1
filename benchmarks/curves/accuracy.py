"""Retrieval on the real curves, beside other distances."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

import flexform as ff
from benchmarks.harness import Results, Table, Target, part
from benchmarks.harness.data import Curves, Floats, class_members, data_dir, load_curves
from benchmarks.harness.scores import recognition_rate
from benchmarks.peers.classical import elliptic_fourier, procrustes
from benchmarks.peers.elastic import fdasrsf_distances
from flexform.io import write_masks

HANDWRITING = "character_trajectories"  # where direction and rotation matter
SETS = (
    "mpeg7",
    "kimia99",
    "kimia216",
    "swedish_leaf",
    "flavia_7of32_species",
    "fighter_jets_161of210",
    "momocs_bot",
    "osteosarcoma_cells",
    "momocs_olea",
    HANDWRITING,
    "fibre_bundles_3d",
)
TARGETS = {
    "mpeg7": ("bull's eye", 89),
    "kimia99": ("hits", 965),
    "kimia216": ("hits", 2260),
    "swedish_leaf": ("25/50", 98.5),
}


def load(name: str) -> tuple[Curves, ff.CurveMetric]:
    free = name != HANDWRITING
    data = load_curves(name, rotate=free)
    return data, ff.CurveMetric(bool(data.closed), mirror=free, rotate=free, reverse=free)


def scores_of(name: str, distances: Floats, data: Curves) -> dict[str, float]:
    """In percent, except for hits. Some sets have a customary score of their own."""
    scores = ff.retrieval_scores(distances, data.labels)
    found = {"nearest neighbour": 100 * scores.nearest_neighbour, "MAP": 100 * scores.map}
    if name == "mpeg7":
        found["bull's eye"] = 100 * scores.bulls_eye
    if name.startswith("kimia"):
        found["hits"] = round(scores.hits_by_rank.sum())
    if name == "swedish_leaf":
        found["25/50"] = 100 * recognition_rate(distances, data.labels, np.arange(len(data)))
    return found


@part
def retrieval() -> Results:
    yield Table(
        ["Set", "Score", "Default", "`detail=0`", "Our SRV", "Procrustes", "Elliptic Fourier"]
    )
    for name in SETS:
        data, metric = load(name)
        metrics = (metric, replace(metric, detail=0), replace(metric, method="srv"))
        matrices = [*(m.pairwise(data) for m in metrics), procrustes(data, free=metric.rotate)]
        if data.closed:
            matrices.append(elliptic_fourier(data))
        columns = [scores_of(name, distances, data) for distances in matrices]
        missing = [] if data.closed else [None]
        usual = (f"{column['nearest neighbour']:.1f} / {column['MAP']:.1f}" for column in columns)
        yield [name, "nearest neighbour / MAP", *usual, *missing]
        if name in TARGETS:
            score, bound = TARGETS[name]
            yield [name, f"{score} (target {bound})", *(column[score] for column in columns)]
            yield Target(f"{name}, {score}", columns[0][score], "at least", bound)


@part
def peer() -> Results:
    """fdasrsf is too slow for whole sets: the first shapes of each class query the next few."""
    yield Table(["Set", "Queries × gallery", "Default", "Our SRV", "fdasrsf"])
    for name, asking, answering in (
        ("kimia99", 1, 2),
        (HANDWRITING, 1, 3),
        ("fibre_bundles_3d", 3, 10),
    ):
        data, metric = load(name)
        members = class_members(data.labels)
        queries = data[np.concatenate([m[:asking] for m in members])]
        gallery = data[np.concatenate([m[asking : asking + answering] for m in members])]
        matrices = [
            replace(metric, mirror=False, method=m).pairwise(queries, gallery)
            for m in ("lattice", "srv")
        ]
        matrices.append(fdasrsf_distances(queries, gallery, free=metric.rotate))
        maps = (
            ff.retrieval_scores(d, queries.labels, other_labels=gallery.labels).map
            for d in matrices
        )
        yield [name, f"{len(queries)} × {len(gallery)}", *(f"{100 * value:.1f}" for value in maps)]


@part
def resolution() -> Results:
    """Each leaf is drawn as a mask of a random size, and traced again."""
    yield Table(["MAP", "As given", "Redrawn at 300 to 1200 pixels", "At 150 to 700 pixels"])
    rng = np.random.default_rng(0)
    for name in ("swedish_leaf", "flavia_7of32_species"):
        data, metric = load(name)
        versions = [data.shapes]
        for limits in ((300, 1200), (150, 700)):
            sizes = np.exp(rng.uniform(*np.log(limits), len(data))).astype(int)
            with tempfile.TemporaryDirectory() as folder:
                paths = [
                    write_masks(folder, data[[i]], int(size))[0] for i, size in enumerate(sizes)
                ]
                versions.append([ff.read_curves(path)[0] for path in paths])
        yield [
            name,
            *(100 * ff.retrieval_scores(metric.pairwise(v), data.labels).map for v in versions),
        ]


@part
def retracing() -> Results:
    """Every fifth MPEG-7 mask, turned by a random angle with nearest-pixel sampling."""
    rng = np.random.default_rng(0)
    folder = data_dir() / "files" / "mpeg7_images"
    data, turned = ff.read_curves(folder), []
    chosen = np.arange(0, len(data), 5)
    with tempfile.TemporaryDirectory() as scratch:
        for index in chosen:
            with Image.open(folder / f"{data.names[index]}.png") as image:
                grey = image.convert("L")
            path = Path(scratch, "turned.png")
            grey.rotate(rng.uniform(0, 360), expand=True).save(path)
            turned.append(ff.read_curves(path)[0])
    yield Table(
        [
            "Median distance",
            "To its own turned image",
            "To its nearest neighbour",
            "Own image is nearer, %",
        ]
    )
    for row, detail in (("Default", 1), ("`detail=0`", 0)):
        metric = ff.CurveMetric(closed=True, mirror=True, detail=detail)
        own = np.array([metric.distance(a, b) for a, b in zip(data[chosen], turned, strict=True)])
        nearest = np.sort(metric.pairwise(data[chosen], data), axis=1)[:, 1]
        yield [
            row,
            f"{np.median(own):.3f}",
            f"{np.median(nearest):.3f}",
            100 * float(np.mean(own < nearest)),
        ]
