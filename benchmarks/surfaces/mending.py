"""Whether a damaged tooth still finds its source first, by the spectral distance."""

from functools import partial
from typing import Any

import numpy as np

import flexform as ff
from benchmarks.harness import Results, Table, Target, part
from benchmarks.harness.data import Mesh
from benchmarks.harness.geometry import areas, disguised, geodesics
from benchmarks.surfaces.specimens import specimens


def with_holes(mesh: Mesh, rng: np.random.Generator, across_rim: bool = False) -> Mesh:
    """Three geodesic discs of 1% of the area each. One across the rim is a bite, and no hole."""
    points, faces = mesh
    sides = np.sort(np.vstack([faces[:, :2], faces[:, 1:], faces[:, ::2]])) @ [len(points), 1]
    edges, uses = np.unique(sides, return_counts=True)
    rim = np.divmod(edges[uses == 1], len(points))
    sizes, discs = areas(mesh), list[Any]()
    while len(discs) < 3:
        order = np.argsort(geodesics(mesh, rng.integers(len(points)))[faces].mean(axis=1))
        disc = order[np.cumsum(sizes[order]) <= 0.01 * sizes.sum()]
        if across_rim or not np.isin(faces[disc], rim).any():
            discs.append(disc)
    return points, np.delete(faces, np.concatenate(discs), axis=0)


def with_seam(mesh: Mesh, rng: np.random.Generator) -> Mesh:
    """Two patches, 1e-5 of the root of the area apart."""
    points, faces = mesh
    across = rng.normal(size=3)
    heights = points[faces].mean(axis=1) @ across
    gap = 1e-5 * np.sqrt(areas(mesh).sum()) * across / np.linalg.norm(across)
    beyond = heights > np.median(heights)
    return np.vstack([points, points + gap]), faces + len(points) * beyond[:, None]


@part
def damage() -> Results:
    metric, rng = ff.SurfaceMetric(), np.random.default_rng(0)
    teeth = specimens("primate_teeth").meshes
    sound = metric.prepare(teeth)

    def share_found(harm: Any) -> float:
        matrix = metric.pairwise([disguised(harm(mesh, rng), rng) for mesh in teeth], sound)
        return float(np.mean(matrix.argmin(axis=1) == np.arange(len(teeth))))

    yield Target("Share found first, with three holes", share_found(with_holes), "at least", 0.95)
    yield Target("Share found first, with a seam", share_found(with_seam), "at least", 1)
    yield Table(["Damage that is not all mended", "Share found first"])
    yield ["Three discs that may cross the rim", share_found(partial(with_holes, across_rim=True))]
