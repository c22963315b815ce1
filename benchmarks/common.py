"""What the benchmarks share: the real data, random poses and timing."""

import os
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import flexform as ff
import numpy as np
from numpy.typing import NDArray
from scipy.stats import special_ortho_group

Curves = ff.Collection[NDArray[np.float64]]


def data_dir() -> Path:
    if "FLEXFORM_DATA" not in os.environ:
        raise SystemExit("Set FLEXFORM_DATA to the folder of data sets; see docs/data.md.")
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
