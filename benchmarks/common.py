"""What the benchmarks share: the real data, random poses and timing."""

import os
import time
import timeit
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import special_ortho_group
from threadpoolctl import threadpool_limits

import flexform as ff

Floats = NDArray[np.float64]
Curves = ff.Collection[Floats]


def data_dir() -> Path:
    if "FLEXFORM_DATA" not in os.environ:
        raise SystemExit("Set FLEXFORM_DATA to the folder of data sets; see docs/methods/data.md.")
    return Path(os.environ["FLEXFORM_DATA"])


def load_curves(name: str, *, rotate: bool = True, seed: int = 0) -> Curves:
    """A real set, shuffled and with random poses and starts, as classes often share all three."""
    rng = np.random.default_rng(seed)
    data = ff.read_curves(data_dir() / "curves" / f"{name}.npz")
    data = data[rng.permutation(len(data))]
    shapes = []
    for points in data:
        if data.closed:
            points = np.roll(points, rng.integers(len(points)), axis=0)
        if rotate:
            points = points @ special_ortho_group.rvs(points.shape[1], random_state=rng)
        shapes.append(np.asarray(points, dtype=np.float64))
    return replace(data, shapes=shapes)


def best_time(call: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return min(times)


def cpu_seconds(call: Callable[[], object], repeats: int = 3) -> float:
    """The least processor time of several runs on one thread. Other programs barely affect it."""
    with threadpool_limits(1):
        return min(timeit.repeat(call, timer=time.process_time, repeat=repeats, number=1))


def points_along(curve: Floats, positions: Floats, closed: bool = True) -> Floats:
    """The points of a polygon at these fractions of its length."""
    vertices = np.vstack([curve, curve[:1]]) if closed else curve
    arc = np.append(0, np.cumsum(np.linalg.norm(np.diff(vertices, axis=0), axis=1)))
    return np.column_stack([np.interp(positions * arc[-1], arc, column) for column in vertices.T])


def recognition_rate(distances: Floats, labels: NDArray[Any], queries: NDArray[np.int64]) -> float:
    """The Swedish leaf protocol: the nearest of 25 random shapes of each class, over 100 draws.

    Row k of the distances belongs to shape ``queries[k]``.
    """
    rng = np.random.default_rng(0)
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    right = []
    for _ in range(100):
        training = np.concatenate([rng.permutation(indices)[:25] for indices in members])
        guesses = labels[training][distances[:, training].argmin(axis=1)]
        right.extend((guesses == labels[queries])[~np.isin(queries, training)])
    return float(np.mean(right))
