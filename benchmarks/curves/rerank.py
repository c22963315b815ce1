"""Retrieval before and after re-ranking."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

import flexform as ff
from benchmarks.harness import Results, Table, Target, part
from benchmarks.harness.data import Floats, class_members, load_curves
from benchmarks.harness.timing import best_seconds
from flexform.search.scores import RetrievalScores

SETS = (
    "mpeg7",
    "kimia99",
    "kimia216",
    "swedish_leaf",
    "flavia_7of32_species",
    "osteosarcoma_cells",
    "momocs_bot",
    "momocs_olea",
    "fibre_bundles_3d",
)


def cells(before: RetrievalScores, after: RetrievalScores) -> list[str]:
    shares = ("nearest_neighbour", "map", "bulls_eye")
    return [
        *(f"{100 * getattr(before, s):.2f} → {100 * getattr(after, s):.2f}" for s in shares),
        f"{before.hits_by_rank.sum():.0f} → {after.hits_by_rank.sum():.0f}",
    ]


def before_and_after(distances: Floats, labels: NDArray[np.str_]) -> list[RetrievalScores]:
    return [ff.retrieval_scores(matrix, labels) for matrix in (distances, ff.rerank(distances))]


@part
def scores() -> Results:
    yield Table(["Set", "Nearest neighbour", "MAP", "Bull's eye", "Hits", "Seconds"])
    for name in SETS:
        data = load_curves(name)
        distances = ff.CurveMetric(closed=bool(data.closed), mirror=True).pairwise(data)
        before, after = before_and_after(distances, data.labels)
        yield [name, *cells(before, after), best_seconds(partial(ff.rerank, distances), wall=True)]
        if name == "mpeg7":
            yield Target("mpeg7, re-ranked bull's eye", 100 * after.bulls_eye, "at least", 95.5)
        if name in ("mpeg7", "swedish_leaf"):
            for size in (2, 4):
                few = np.concatenate([members[:size] for members in class_members(data.labels)])
                found = before_and_after(distances[np.ix_(few, few)], data.labels[few])
                yield [f"{name}, {size} a class", *cells(*found), None]
