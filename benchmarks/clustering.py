"""How well and how fast k-means and PCA work: python benchmarks/clustering.py [accuracy|speed]"""

import sys

import numpy as np
from common import best_time, load_curves
from sklearn.metrics import adjusted_rand_score

import flexform as ff

SEEDS = range(5)


def accuracy() -> None:
    """Each seed changes the order, poses and starts of the outlines, and the seeding."""
    metric = ff.CurveMetric(closed=True, mirror=True)
    print("Adjusted Rand index, least and mean of five seeds (k-means target on Kimia: 0.95)")
    for name in ("kimia99", "kimia216", "flavia_7of32_species", "fighter_jets_161of210"):
        for estimator in (ff.KMeans, ff.KMedoids):
            scores = []
            for seed in SEEDS:
                data = load_curves(name, seed=seed)
                model = estimator(metric, len(set(data.labels)), random_state=seed)
                scores.append(adjusted_rand_score(data.labels, model.fit_predict(data)))
            print(f"{name:24}{estimator.__name__:10}{min(scores):.3f}  {np.mean(scores):.3f}")


def speed() -> None:
    metric = ff.CurveMetric(closed=True)
    cells, kmeans = load_curves("osteosarcoma_cells"), ff.KMeans(metric, 6)
    seconds = best_time(lambda: kmeans.fit(cells), repeats=1)
    print(f"k-means, 650 cells, k = 6: {seconds:.1f} s, {kmeans.n_iter_} iterations (target 10 s)")

    outlines, pca = ff.datasets.make_outlines(10, 1000), ff.PCA(metric, 10)
    seconds = best_time(lambda: pca.fit(outlines), repeats=1)
    print(f"mean and PCA, 10,000 outlines: {seconds:.1f} s, {pca.n_iter_} iterations (target 30 s)")

    kmeans = ff.KMeans(metric, 10)
    seconds = best_time(lambda: kmeans.fit(outlines), repeats=1)
    print(f"k-means, 10,000 outlines, k = 10: {seconds:.1f} s, {kmeans.n_iter_} iterations")


if __name__ == "__main__":
    parts = {"accuracy": accuracy, "speed": speed}
    for part in sys.argv[1:] or parts:
        parts[part]()
