"""Retrieval before and after re-ranking: python benchmarks/rerank.py"""

import numpy as np
from common import best_time, load_curves
from numpy.typing import NDArray

import flexform as ff

SETS = (
    *("mpeg7", "kimia99", "kimia216", "swedish_leaf", "flavia_7of32_species"),
    *("osteosarcoma_cells", "momocs_bot", "momocs_olea", "fibre_bundles_3d"),
)


def report(name: str, distances: NDArray[np.float64], labels: NDArray[np.str_]) -> None:
    before, after = (ff.retrieval_scores(d, labels) for d in (distances, ff.rerank(distances)))
    scores = ("nearest_neighbour", "map", "bulls_eye")
    cells = (f"{100 * getattr(before, s):6.2f} to {100 * getattr(after, s):6.2f}" for s in scores)
    hits = f"{before.hits_by_rank.sum():.0f} to {after.hits_by_rank.sum():.0f}"
    print(f"{name:24}", *cells, hits, sep="   ")


def measure(name: str) -> None:
    data = load_curves(name)
    distances = ff.CurveMetric(closed=bool(data.closed), mirror=True).pairwise(data)
    labels = np.asarray(data.labels)
    report(name, distances, labels)
    if name in ("mpeg7", "swedish_leaf"):
        for size in (2, 4):
            few = np.concatenate([np.flatnonzero(labels == c)[:size] for c in np.unique(labels)])
            report(f"  {size} a class", distances[np.ix_(few, few)], labels[few])
        print(f"  re-ranking all took {best_time(lambda: ff.rerank(distances)):.2f} s")


if __name__ == "__main__":
    print("Nearest neighbour, MAP, bull's eye (target on mpeg7, re-ranked: 95.5) and hits")
    for name in SETS:
        measure(name)
