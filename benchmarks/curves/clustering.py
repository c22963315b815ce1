"""How well and how fast k-means, k-medoids and PCA work."""

import numpy as np
from sklearn.metrics import adjusted_rand_score

import flexform as ff
from benchmarks.harness import Results, Table, Target, part, significant
from benchmarks.harness.data import load_curves
from benchmarks.harness.timing import Stopwatch

SEEDS = range(5)


@part
def accuracy() -> Results:
    """Each seed changes the order, poses and starts of the outlines, and the seeding."""
    metric = ff.CurveMetric(closed=True, mirror=True)
    yield Table(
        ["Set", "Estimator", "Least", "Mean"], "Adjusted Rand index over five seeds", significant
    )
    for name in ("kimia99", "kimia216", "flavia_7of32_species", "fighter_jets_161of210"):
        for estimator in (ff.KMeans, ff.KMedoids):
            scores = []
            for seed in SEEDS:
                data = load_curves(name, seed=seed)
                model = estimator(metric, len(set(data.labels)), random_state=seed)
                scores.append(adjusted_rand_score(data.labels, model.fit_predict(data)))
            yield [name, estimator.__name__, min(scores), np.mean(scores)]
            if estimator is ff.KMeans and name.startswith("kimia"):
                yield Target(f"K-means of {name}, least index", min(scores), "at least", 0.95)


@part
def speed() -> Results:
    metric = ff.CurveMetric(closed=True)
    cells, outlines = load_curves("osteosarcoma_cells"), ff.datasets.make_outlines(10, 1000)
    yield Table(["Job", "Seconds", "Iterations"])
    for job, estimator, shapes, most_seconds in (
        ("K-means of 650 cells, k = 6", ff.KMeans(metric, 6), cells, 10),
        ("Mean and PCA of 10,000 synthetic outlines", ff.PCA(metric, 10), outlines, 30),
        ("K-means of the same, k = 10", ff.KMeans(metric, 10), outlines, None),
    ):
        with Stopwatch() as taken:
            estimator.fit(shapes)
        yield [job, taken.wall, estimator.n_iter_]
        if most_seconds:
            yield Target(f"{job}, seconds", taken.wall, "at most", most_seconds)
