"""Our SRV distance beside fdasrsf's, on open curves.

Each row removes one difference between the two. Curves are synthetic unless FLEXFORM_DATA is set.
"""

from math import gcd

import numpy as np
from scipy.stats import spearmanr

import flexform as ff
from benchmarks.harness import Results, Table, part
from benchmarks.harness.data import REAL_DATA, Floats, mixed_curves
from benchmarks.peers.elastic import fdasrsf_distance, same_way

OUR_STEPS = [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1)]
MANY_STEPS = [(i, j) for i in range(1, 8) for j in range(1, 8) if gcd(i, j) == 1]

# Ours, fdasrsf's, and what the comparison has that the one before had not.
COMPARISONS = [
    ("default", "default", "As both are called"),
    ("default", "turned", "fdasrsf is given our rotation"),
    ("default", "priced", "and its warp is priced exactly on the polygons"),
    ("no band", "priced", "and our search has no band"),
    ("many steps", "priced", "and has steps of up to 7 segments"),
]


def velocity_products(a: Floats, b: Floats) -> Floats:
    """Between the square-root velocities of each two segments, with both curves at unit length."""
    velocities = []
    for curve in (a, b):
        segments = np.diff(curve, axis=0)
        lengths = np.linalg.norm(segments, axis=1, keepdims=True)
        velocities.append(segments / np.sqrt(lengths * lengths.sum()))
    return velocities[0] @ velocities[1].T


def pieces(on_a: Floats, on_b: Floats) -> tuple[Floats, Floats, Floats]:
    """Cuts a piecewise linear warp at every vertex: each piece's two segments, and its weight."""
    cuts = np.union1d(np.arange(on_a[-1] + 1), np.interp(np.arange(on_b[-1]), on_b, on_a))
    images = np.interp(cuts, on_a, on_b)
    middles = [np.minimum(x[:-1] + np.diff(x) / 2, round(x[-1]) - 1) for x in (cuts, images)]
    weights = np.sqrt(np.diff(cuts) * np.diff(images))
    return middles[0].astype(int), middles[1].astype(int), weights


def best_angle(products: Floats, steps: list[tuple[int, int]]) -> float:
    """A plain dynamic program over the whole lattice."""
    count, gains = len(products), {}
    for di, dj in steps:
        gains[di, dj] = sum(
            weight * products[i : count - di + 1 + i, j : count - dj + 1 + j]
            for i, j, weight in zip(*pieces(np.array([0, di]), np.array([0, dj])), strict=True)
        )
    best = np.full((count + 1, count + 1), -np.inf)
    best[0, 0] = 0
    for i in range(1, count + 1):
        for (di, dj), gain in gains.items():
            if di <= i:
                best[i, dj:] = np.maximum(best[i, dj:], best[i - di, :-dj] + gain[i - di])
    return float(np.arccos(best[-1, -1]))


def variants(a: Floats, b: Floats) -> tuple[dict[str, float], dict[str, float]]:
    """Our distances and fdasrsf's, for two curves that run the same way."""
    from fdasrsf.curve_functions import find_rotation_and_seed_coord

    metric = ff.CurveMetric.srv(closed=False, reverse=False)
    a, b = metric.prepare(same_way(a, b, closed=False))
    match = metric.match(a, b)
    a, b = np.array(a), np.array(b)  # the very samples that were matched
    turned = b @ match.rotation.T
    products = velocity_products(a, turned)
    ours = {
        "default": match.distance,
        "no band": best_angle(products, OUR_STEPS),
        "many steps": best_angle(products, MANY_STEPS),
    }

    warp = find_rotation_and_seed_coord(a.T.copy(), turned.T.copy(), rotation=False)[3]
    i, j, weights = pieces(np.arange(len(a)), warp * (len(b) - 1))
    theirs = {
        "default": fdasrsf_distance(a, b, closed=False),
        "turned": fdasrsf_distance(a, turned, closed=False, rotate=False),
        "priced": float(np.arccos(weights @ products[i, j])),
    }
    return ours, theirs


def compare(shapes: list[Floats], kind: str) -> Results:
    found = [variants(a, b) for a, b in zip(shapes[::2], shapes[1::2], strict=True)]
    yield Table(
        ["", "Ours, mean", "fdasrsf, mean", "Ratio: median", "5% to 95%", "Rank correlation"],
        f"{kind}, {len(found)} random pairs",
    )
    for our_variant, their_variant, title in COMPARISONS:
        ours = np.array([distances[our_variant] for distances, _ in found])
        theirs = np.array([distances[their_variant] for _, distances in found])
        low, middle, high = np.percentile(ours / theirs, [5, 50, 95])
        figures = [f"{x:.3f}" for x in (ours.mean(), theirs.mean(), middle)]
        yield [title, *figures, f"{low:.3f} to {high:.3f}", f"{spearmanr(ours, theirs)[0]:.3f}"]


@part
def agreement(pairs: int = 100) -> Results:
    names = ("Character trajectories", "Fibres") if REAL_DATA else ("Strokes", "Space curves")
    for name, kind in zip(names, ("open", "fibres"), strict=True):
        yield from compare(mixed_curves(kind, 2 * pairs), name)
