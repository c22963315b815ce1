"""Fits the weights of the search descriptor, for cpp/src/curves/detail/weights.hpp.

The metric's ten nearest neighbours should be nearer by descriptor than the other shapes are. Sets
with other settings fit the groups that only those have.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import flexform as ff
from benchmarks.harness import Results, Table, part, significant
from benchmarks.harness.data import Floats, load_curves
from flexform._core import detail as core
from flexform.base.execution import QUIET

NEIGHBOURS, QUERIES = 10, 100
SHORTLIST = 30
RIDGE = 0.004  # towards weights that give each group the same say
MARGIN = 0.15  # in the logarithm of the squared distance
GROUPS = len(core.DESCRIPTOR_WEIGHTS)
OUTLINES, STROKES = ff.CurveMetric(closed=True), ff.CurveMetric(closed=False)


@dataclass
class Shortlists:
    """Squared gaps between descriptors by group, at weight 1: (queries, shapes, groups)."""

    neighbours: Floats
    others: Floats

    def loss(self, squares: Floats) -> tuple[float, Floats]:
        """The mean logarithm of a neighbour's soft rank, and its gradient."""
        near, far = self.neighbours @ squares + 1e-12, self.others @ squares + 1e-12
        ahead = expit((np.log(near)[:, :, None] - np.log(far)[:, None]) / MARGIN)
        rank = NEIGHBOURS + ahead.sum(axis=2)
        pull = ahead * (1 - ahead) / (MARGIN * rank[:, :, None] * rank.size)
        gradient = np.einsum("qn,qng->g", pull.sum(axis=2) / near, self.neighbours)
        gradient -= np.einsum("qn,qng->g", pull.sum(axis=1) / far, self.others)
        return float(np.log(rank).mean()), gradient

    def recall(self, weights: Floats) -> float:
        limits = np.sort(self.others @ weights**2, axis=1)[:, SHORTLIST, None]
        return float(100 * np.mean(self.neighbours @ weights**2 < limits))


def shortlists(metric: ff.CurveMetric, shapes: Any) -> Shortlists:
    curves = metric.prepare(shapes)
    natives = [curve.native for curve in curves]
    order = np.argsort(metric.pairwise(curves[:QUERIES], curves), axis=1)[:, 1:]
    gaps = []
    for only in np.eye(GROUPS):
        rows = core.describe(metric._native, natives, only, QUIET).astype(np.float64)
        rows = rows[:, rows.any(axis=0)]
        gaps.append(((rows[:QUERIES, None] - rows[order]) ** 2).sum(axis=2))
    by_group = np.stack(gaps, axis=2)
    return Shortlists(by_group[:, :NEIGHBOURS], by_group[:, NEIGHBOURS:])


def training_sets() -> Iterator[Shortlists]:
    mpeg7, cells = load_curves("mpeg7", rotate=False), load_curves("osteosarcoma_cells")
    strokes = load_curves("character_trajectories", rotate=False)
    yield shortlists(replace(OUTLINES, mirror=True), mpeg7)
    yield shortlists(replace(OUTLINES, rotate=False), mpeg7)
    yield shortlists(OUTLINES, load_curves("swedish_leaf"))
    yield shortlists(replace(OUTLINES, keep_size=True), cells)
    yield shortlists(OUTLINES, load_curves("hearts"))
    yield shortlists(STROKES, [points[: len(points) // 2] for points in cells])
    yield shortlists(STROKES, strokes)
    yield shortlists(STROKES, load_curves("fibre_bundles_3d"))
    yield shortlists(replace(STROKES, rotate=False, reverse=False), strokes)


@part
def weights() -> Results:
    sets = list(training_sets())
    spreads = np.array([lists.others.mean(axis=(0, 1)) for lists in sets])
    start = -np.log(spreads.sum(axis=0) / (spreads > 0).sum(axis=0))

    def objective(logs: Floats) -> tuple[float, Floats]:
        losses, gradients = zip(*(lists.loss(np.exp(logs)) for lists in sets), strict=True)
        gradient = np.sum(gradients, axis=0) * np.exp(logs) + 2 * RIDGE * (logs - start)
        return sum(losses) + RIDGE * np.sum((logs - start) ** 2), gradient

    found = minimize(objective, start, jac=True, method="L-BFGS-B")
    fitted, in_use = np.exp((found.x - np.median(found.x)) / 2), np.array(core.DESCRIPTOR_WEIGHTS)
    yield Table(["Group", "Weight", "Weight in use"], numbers=significant)
    yield from ([group, fitted[group], in_use[group]] for group in range(GROUPS))

    yield Table(["Set left out", "Fitted", "In use"], "Neighbours ahead of all but 30 others, %")
    for name in (
        "flavia_7of32_species",
        "kimia216",
        "human_molars",
        "herring_otoliths",
        "momocs_olea",
    ):
        data = load_curves(name)
        lists = shortlists(ff.CurveMetric(bool(data.closed)), data)
        yield [name, lists.recall(fitted), lists.recall(in_use)]
