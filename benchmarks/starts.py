"""What starts cost, in the search and in the sampling: python benchmarks/starts.py"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import load_curves, points_along
from scipy.ndimage import gaussian_filter1d
from tables import Row, print_table

import flexform as ff

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from plain_lattice import best_over_all_starts, unit_length

PAIRS = 60
METRIC = ff.CurveMetric(closed=True, detail=0)


def anticlockwise(outline: np.ndarray) -> np.ndarray:
    x, y = outline.T
    return outline if x @ np.roll(y, -1) > y @ np.roll(x, -1) else outline[::-1]


def search() -> Iterator[Row]:
    """The excess of the distance over a plain dynamic program that tries every start."""
    yield [
        "Kimia216 pairs",
        "Search",
        "Over 1% too long, %",
        "Median excess, %",
        "95th percentile",
        "Worst",
    ]
    data = load_curves("kimia216")
    curves = METRIC.prepare(data)
    samples = [anticlockwise(unit_length(np.array(curve), closed=True)) for curve in curves]
    classmates = [
        next(j for j in np.flatnonzero(data.labels == data.labels[i]) if j != i)
        for i in range(PAIRS)
    ]
    for kind, partners in (("Random", range(PAIRS, 2 * PAIRS)), ("Same class", classmates)):
        pairs = list(enumerate(partners))
        best = [best_over_all_starts(samples[i], samples[j], np.arange(-16, 17)) for i, j in pairs]
        for name, metric in (("Default", METRIC), ("Thorough", replace(METRIC, thorough=True))):
            excess = 100 * (
                np.array([metric.distance(curves[i], curves[j]) for i, j in pairs]) / best - 1
            )
            yield [
                kind,
                name,
                100 * float(np.mean(excess > 1)),
                *np.percentile(excess, [50, 95, 100]),
            ]


def sampling() -> Iterator[Row]:
    """One outline sampled from two random starts, which preparing never does to exact copies."""
    yield ["Smoothing, in samples", "Median distance of a Kimia216 outline from itself"]
    rng = np.random.default_rng(0)
    data = load_curves("kimia216")
    for sigma in (0, 0.5):
        distances = []
        for outline in data:
            state = METRIC._pack(METRIC.prepare([outline] * 2))
            for samples in state["samples"]:
                dense = points_along(outline, (rng.random() + np.arange(800) / 800) % 1)
                smooth = (
                    gaussian_filter1d(dense, 8 * sigma, axis=0, mode="wrap") if sigma else dense
                )
                samples[:] = unit_length(smooth[::8] - smooth.mean(axis=0), closed=True)
            distances.append(METRIC.distance(*METRIC._unpack(state)))
        yield [str(sigma), f"{np.median(distances):.3f}"]


if __name__ == "__main__":
    print_table(sampling())
    print_table(search())
