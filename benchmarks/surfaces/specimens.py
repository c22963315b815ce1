"""The real surfaces, each in a random pose and vertex order, with their ground truth."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orthogonal_procrustes
from scipy.stats import special_ortho_group

from benchmarks.harness.data import Floats, Mesh, data_dir, load_surfaces
from benchmarks.harness.geometry import areas


@dataclass(frozen=True)
class Specimens:
    meshes: list[Mesh]
    landmarks: list[Floats]
    places: list[NDArray[np.int64]]
    """For each mesh, where each vertex of the file went."""
    arrays: dict[str, NDArray[Any]]

    def root_area(self, position: int) -> float:
        return float(np.sqrt(areas(self.meshes[position]).sum()))

    def opposite_hands(self, i: int, j: int) -> bool:
        """Whether the observer's landmarks fit best by a reflection."""
        a, b = (self.landmarks[k] - self.landmarks[k].mean(axis=0) for k in (i, j))
        return bool(np.linalg.det(orthogonal_procrustes(a, b)[0]) < 0)

    def random_pairs(self, count: int) -> list[tuple[int, int]]:
        rng = np.random.default_rng(0)
        return [tuple(rng.choice(len(self.meshes), 2, replace=False)) for _ in range(count)]


@cache
def specimens(name: str) -> Specimens:
    rng = np.random.default_rng(1)
    with np.load(data_dir() / "surfaces" / f"{name}.npz") as file:
        found = Specimens([], [], [], dict(file))
    for position, (points, faces) in enumerate(load_surfaces(name)):
        turn, shift = special_ortho_group.rvs(3, random_state=rng), rng.normal(size=3)
        order = rng.permutation(len(points))
        found.places.append(np.argsort(order))
        found.meshes.append((points[order] @ turn + shift, found.places[-1][faces]))
        if "landmarks" in found.arrays:
            found.landmarks.append(found.arrays["landmarks"][position] @ turn + shift)
    return found
