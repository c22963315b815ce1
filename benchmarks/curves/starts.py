"""What the choice of a start costs, in the search and in the sampling."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

import flexform as ff
from benchmarks.harness import Results, Table, part
from benchmarks.harness.data import load_curves
from benchmarks.harness.geometry import anticlockwise, points_along
from tests.plain_lattice import best_over_all_starts, unit_length

METRIC = ff.CurveMetric(closed=True, detail=0)


@part
def search(pairs: int = 60) -> Results:
    """The excess of the distance over a plain dynamic program that tries every start."""
    yield Table(
        [
            "Kimia216 pairs",
            "Search",
            "Over 1% too long, %",
            "Median excess, %",
            "95th percentile",
            "Worst",
        ]
    )
    data = load_curves("kimia216")
    curves = METRIC.prepare(data)
    samples = [anticlockwise(unit_length(np.array(curve), closed=True)) for curve in curves]
    classmates = [
        next(j for j in np.flatnonzero(data.labels == data.labels[i]) if j != i)
        for i in range(pairs)
    ]
    for kind, partners in (("Random", range(pairs, 2 * pairs)), ("Same class", classmates)):
        chosen = list(enumerate(partners))
        best = [best_over_all_starts(samples[i], samples[j], np.arange(-16, 17)) for i, j in chosen]
        for name, metric in (("Default", METRIC), ("Thorough", replace(METRIC, thorough=True))):
            excess = 100 * (
                np.array([metric.distance(curves[i], curves[j]) for i, j in chosen]) / best - 1
            )
            yield [
                kind,
                name,
                100 * float(np.mean(excess > 1)),
                *np.percentile(excess, [50, 95, 100]),
            ]


@part
def sampling() -> Results:
    """One outline sampled from two random starts, which preparing never does to exact copies."""
    yield Table(["Smoothing, in samples", "Median distance of a Kimia216 outline from itself"])
    rng = np.random.default_rng(0)
    data = load_curves("kimia216")
    for sigma in (0, 0.5):
        distances = []
        for outline in data:
            state = METRIC.pack(METRIC.prepare([outline] * 2))
            for samples in state["samples"]:
                dense = points_along(outline, (rng.random() + np.arange(800) / 800) % 1)
                smooth = (
                    gaussian_filter1d(dense, 8 * sigma, axis=0, mode="wrap") if sigma else dense
                )
                samples[:] = unit_length(smooth[::8] - smooth.mean(axis=0), closed=True)
            distances.append(METRIC.distance(*METRIC.unpack(state)))
        yield [str(sigma), f"{np.median(distances):.3f}"]
