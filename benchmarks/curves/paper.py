"""The experiments of Demisse, Aouada and Ottersten (2018).

--only keeps the rows of one method. --per-class queries with only so many shapes of each class.
"""

from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

import flexform as ff
from benchmarks.harness import Results, Table, part
from benchmarks.harness.data import Curves, Floats, class_members, data_dir, load_curves
from benchmarks.harness.geometry import points_along
from benchmarks.harness.scores import recognition_rate
from benchmarks.harness.timing import best_seconds
from flexform.search.scores import RetrievalScores

# The authors' code tries mirror images, so every row does.
DEFAULT = ff.CurveMetric(closed=True, mirror=True)
UNIFORM = ff.CurveMetric.paper(closed=True, sampling="uniform", mirror=True)
OPTIMAL = ff.CurveMetric.paper(closed=True, sampling="optimal", mirror=True)
UNIFORM_200 = replace(UNIFORM, samples=200)

KIMIA_HITS = {
    "kimia99": {
        "uniform": [91, 81, 73, 75, 63, 57, 51, 44, 35, 30],
        "optimal": [99, 99, 97, 97, 97, 98, 93, 90, 79, 53],
    },
    "kimia216": {
        "uniform": [212, 210, 188, 181, 174, 165, 159, 151, 141, 132, 120],
        "optimal": [216, 216, 208, 205, 203, 193, 192, 178, 169, 162, 123],
    },
}


Only = Literal["paper", "default"] | None


def contenders(only: Only, **paper: ff.CurveMetric) -> dict[str, ff.CurveMetric]:
    """The rows to measure: these variants of the paper's method, and the default."""
    rows = {
        f"Paper's method, {name}": metric for name, metric in paper.items() if only != "default"
    }
    return rows if only == "paper" else {**rows, "Default": DEFAULT}


def first_of_each_class(data: Curves, count: int | None) -> NDArray[np.int64]:
    return np.sort(np.concatenate([members[:count] for members in class_members(data.labels)]))


def query_distances(metric: ff.CurveMetric, data: Curves, queries: NDArray[np.int64]) -> Floats:
    return (
        metric.pairwise(data) if len(queries) == len(data) else metric.pairwise(data[queries], data)
    )


def query_scores(distances: Floats, data: Curves, queries: NDArray[np.int64]) -> RetrievalScores:
    labels = np.asarray(data.labels)
    return ff.retrieval_scores(distances, labels[queries], other_labels=labels, exclude=queries)


def hits(metric: ff.CurveMetric, data: Curves) -> list[int]:
    return [
        round(count)
        for count in ff.retrieval_scores(metric.pairwise(data), data.labels).hits_by_rank
    ]


def kimia(name: str, only: Only) -> Results:
    """Tables 1 and 2: how many queries find their own class at each rank."""
    published, data = KIMIA_HITS[name], load_curves(name)
    yield Table(["Hits at rank", *range(1, len(published["uniform"]) + 1), "Total"])
    for sampling, counts in published.items():
        yield [f"Published, {sampling}", *counts, sum(counts)]
    for row, metric in contenders(only, uniform=UNIFORM, optimal=OPTIMAL).items():
        counts = hits(metric, data)
        yield [row, *counts, sum(counts)]


@part
def kimia99(only: Only = None) -> Results:
    return kimia("kimia99", only)


@part
def kimia216(only: Only = None) -> Results:
    return kimia("kimia216", only)


@part
def gaps() -> Results:
    """What the Kimia totals owe to the pose in the files, and to the start."""
    yield Table(["Total hits", "Published", "Random poses", "Stored poses, not turned"])
    for name, published in KIMIA_HITS.items():
        posed, stored = load_curves(name), ff.read_curves(data_dir() / "curves" / f"{name}.npz")
        for metric in (UNIFORM, OPTIMAL):
            totals = sum(hits(metric, posed)), sum(hits(replace(metric, rotate=False), stored))
            yield [f"{name}, {metric.sampling}", sum(published[metric.sampling]), *totals]


@part
def starts() -> Results:
    """Optimal sampling from the uniform alignment's start, and from every start (section 5.1)."""
    yield Table(["Kimia99 at 50 samples, window 10", "Total hits"])
    for row, thorough in (("One start", False), ("Every start", True)):
        metric = replace(OPTIMAL, samples=50, window=10, thorough=thorough)
        yield [row, sum(hits(metric, load_curves("kimia99")))]


@part
def mpeg7(only: Only = None, per_class: int | None = None) -> Results:
    data = load_curves("mpeg7")
    queries = first_of_each_class(data, per_class)
    yield Table(["MPEG-7", "Queries", "Bull's eye, %"])
    yield ["Published, uniform", 1400, 68.02]
    yield ["Published, optimal", 1400, 84.17]
    for row, metric in contenders(only, uniform=UNIFORM, optimal=OPTIMAL).items():
        scores = query_scores(query_distances(metric, data, queries), data, queries)
        yield [row, len(queries), 100 * scores.bulls_eye]


@part
def swedish(only: Only = None, per_class: int | None = None) -> Results:
    """Table 4: nearest neighbour among 25 random leaves of each species, over 100 draws."""
    data = load_curves("swedish_leaf")
    queries, labels = first_of_each_class(data, per_class), np.asarray(data.labels)
    yield Table(["Swedish leaves", "Queries", "Recognised, %"])
    yield ["Published, uniform", 1125, 99.5]
    for row, metric in contenders(only, uniform=UNIFORM_200).items():
        rate = recognition_rate(query_distances(metric, data, queries), labels, queries)
        yield [row, len(queries), 100 * rate]


@part
def flavia(only: Only = None, per_class: int | None = None) -> Results:
    """Table 3: mean average precision, leaving one out."""
    data = load_curves("flavia_7of32_species")
    queries = first_of_each_class(data, per_class)
    yield Table(["Flavia leaves", "Species", "Queries", "MAP, %"])
    yield ["Published, uniform", 32, 1907, 94.11]
    for row, metric in contenders(only, uniform=UNIFORM_200).items():
        scores = query_scores(query_distances(metric, data, queries), data, queries)
        yield [row, 7, len(queries), 100 * scores.map]


@part
def teeth(per_class: int | None = None) -> Results:
    """Short chords see a leaf's teeth, which uniform sampling cannot line up."""
    data, sizes = load_curves("swedish_leaf"), (25, 50, 100, 200)
    data = data[first_of_each_class(data, per_class)]
    matrices = (replace(UNIFORM, samples=size).pairwise(data) for size in sizes)
    rates = (ff.retrieval_scores(matrix, data.labels).nearest_neighbour for matrix in matrices)
    yield Table([f"{len(data)} Swedish leaves, leaving one out, at z", *sizes])
    yield ["Paper's method, uniform: recognised, %", *(100 * rate for rate in rates)]


@part
def noise(only: Only = None, per_class: int | None = None) -> Results:
    """Table 5: outlines with Gaussian noise on every point query the clean ones."""
    data, sigmas = load_curves("fighter_jets_161of210"), (0, 0.5, 1.5, 2.5)
    queries, rng = first_of_each_class(data, per_class), np.random.default_rng(0)
    noisy = [[rng.normal(points, sigma) for points in data[queries]] for sigma in sigmas]
    yield Table(["MAP, %, at σ in pixels", *map(str, sigmas)])
    yield ["Published, uniform", 97.11, 96.72, 89.95, 83.27]
    rows = contenders(only, uniform=UNIFORM_200)
    if "Default" in rows:
        rows["Default, `detail=0`"] = replace(DEFAULT, detail=0)
    for row, metric in rows.items():
        scores = [query_scores(metric.pairwise(shapes, data), data, queries) for shapes in noisy]
        yield [row, *(100 * score.map for score in scores)]


@part
def samples(only: Only = None) -> Results:
    """Fig. 14: the distance between two open curves, over its value at 100 samples."""
    strokes, sizes = load_curves("character_trajectories")[:100], (25, 50, 100, 200, 400)
    yield Table(["Median of 50 pairs, at z", *sizes])
    for row, metric in contenders(only, uniform=UNIFORM, optimal=replace(OPTIMAL, beta=10)).items():
        at_size = [replace(metric, closed=False, samples=size) for size in sizes]
        distances = np.array([[*map(m.distance, strokes[::2], strokes[1::2])] for m in at_size])
        yield [row, *np.median(distances / distances[sizes.index(100)], axis=1)]


def occlusion_error(metric: ff.CurveMetric, outline: Floats, hidden: float) -> float:
    """How far the visible points are from their matches, when a straight cut hides the rest."""
    occluded = points_along(outline, np.linspace(hidden, 1, 500))
    match = metric.match(outline, occluded)
    misses = points_along(outline, match.a_position) - points_along(occluded, match.b_position)
    length = np.linalg.norm(np.roll(outline, 1, axis=0) - outline, axis=1).sum()
    return float(np.linalg.norm(misses[match.a_position >= hidden], axis=1).mean() / length)


@part
def occlusion(only: Only = None) -> Results:
    """Fig. 13, measured: each Kimia99 outline is matched to itself with a part cut off."""
    data, shares = load_curves("kimia99"), (0.1, 0.2, 0.3)
    optimal = {f"β = {beta}": replace(OPTIMAL, beta=beta) for beta in (0, 0.1, 1, 10)}
    yield Table(["Median error, % of the length", *(f"{share:.0%} hidden" for share in shares)])
    for row, metric in contenders(only, uniform=UNIFORM, **optimal).items():
        errors = [[occlusion_error(metric, outline, share) for outline in data] for share in shares]
        yield [row, *(100 * np.median(errors, axis=1))]


@part
def speed(only: Only = None) -> Results:
    """Section 7.3: one closed pair at 100 samples, from the raw points, on one thread."""
    data = load_curves("kimia99")[:80]
    yield Table(["Milliseconds a pair", "Without mirror images", "With"])
    yield ["Published, uniform (MATLAB)", "11,135", ""]
    yield ["Published, optimal (MATLAB)", "64,583", ""]
    variants = {
        "both": replace(OPTIMAL, sampling="both"),
        "every start": replace(OPTIMAL, thorough=True),
    }
    for row, metric in contenders(only, uniform=UNIFORM, optimal=OPTIMAL, **variants).items():
        pairs = 3 if metric in variants.values() else 40

        def seconds(timed: ff.CurveMetric, pairs: int = pairs) -> float:
            return best_seconds(lambda: [*map(timed.distance, data[:pairs], data[40:])]) / pairs

        yield [row, *(1e3 * seconds(replace(metric, mirror=mirror)) for mirror in (False, True))]
