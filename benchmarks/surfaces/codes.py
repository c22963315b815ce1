"""The paper's sparse codes as the regulariser of a warp, and as the score of a map, on teeth."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score

import flexform as ff
from benchmarks.harness import Results, Table, part, significant
from benchmarks.harness.data import Floats, Mesh
from benchmarks.harness.geometry import farthest_points
from benchmarks.surfaces.specimens import specimens
from flexform.surfaces import code_distance

ALIGNED = ff.SurfaceMetric("aligned")
STIFFNESSES = np.geomspace(100, 1, 4)
STEPS_AT_EACH = 4

Smoother = Callable[[Floats], Floats]
"""From the moves that closest points ask for, to those that the regulariser allows."""


def by_kernel(mesh: Mesh, stiffness: float) -> Smoother:
    points, centres = mesh[0], farthest_points(mesh[0], 120)
    bumps, norm = (np.exp(-cdist(x, centres, "sqeuclidean") / 0.5) for x in (points, centres))
    basis = np.column_stack([bumps, points, np.ones(len(points))])
    penalty = np.eye(len(centres) + 4)
    penalty[:-4, :-4] = norm + 1e-3 * np.eye(len(centres))
    inverse = np.linalg.inv(basis.T @ basis + stiffness * len(points) * penalty)
    return lambda moves: np.asarray(basis @ (inverse @ (basis.T @ moves)))


def by_codes(mesh: Mesh, stiffness: float) -> Smoother:
    """Each vertex should move as its code says. Below this penalty the codes are not local."""
    identity = sparse.eye_array(len(mesh[0]))
    residual = identity - ff.sparse_codes(mesh, penalty=0.1).matrix.T
    solve: Smoother = splu((identity + stiffness * residual.T @ residual).tocsc()).solve
    return solve


def warped(mesh: Mesh, target: Floats, regulariser: Any, softest: float) -> Floats:
    """Two-way closest points, on positions alone."""
    rest, tree = mesh[0], cKDTree(target)
    points = rest
    for stiffness in softest * STIFFNESSES:
        smoother = regulariser(mesh, stiffness)
        for _ in range(STEPS_AT_EACH):
            goals, counts = target[tree.query(points)[1]], np.ones((len(rest), 1))
            drawn = cKDTree(points).query(target)[1]
            np.add.at(goals, drawn, target)
            np.add.at(counts, drawn, 1)
            points = rest + smoother(goals / counts - rest)
    return np.asarray(target[tree.query(points)[1]])


@part
def regulariser(pairs: int = 10) -> Results:
    teeth = specimens("primate_teeth")
    trials = {("Gaussian kernel", s): by_kernel for s in (1e-4, 1e-3)}
    trials |= {("Affine codes", s): by_codes for s in (1e1, 1e3, 1e5)}
    errors: dict[tuple[str, float], list[float]] = {trial: [] for trial in trials}
    for i, j in teeth.random_pairs(pairs):
        (a, faces), b = teeth.meshes[i], teeth.meshes[j][0]
        turn = ALIGNED.match(teeth.meshes[i], teeth.meshes[j]).rotation
        size_a, size_b = np.sqrt(a.var(axis=0).sum()), np.sqrt(b.var(axis=0).sum())
        start = (a - a.mean(axis=0)) @ turn / size_a, faces
        marked = cKDTree(a).query(teeth.landmarks[i])[1]
        for trial, kind in trials.items():
            found = warped(start, (b - b.mean(axis=0)) / size_b, kind, trial[1])[marked]
            misses = size_b * found + b.mean(axis=0) - teeth.landmarks[j]
            errors[trial].append(np.linalg.norm(misses, axis=1).mean() / teeth.root_area(j))
    yield Table(["Regulariser", "Last stiffness", "Median landmark error"], numbers=significant)
    yield from ([*trial, float(np.median(found))] for trial, found in errors.items())


@part
def score(pairs: int = 30) -> Results:
    """Without `mirror`, the map between a left and a right tooth is wrong."""
    teeth, handed = specimens("primate_teeth"), ff.SurfaceMetric("aligned", mirror=False)
    wrong, scores = [], []
    for i, j in teeth.random_pairs(pairs):
        match = handed.match(teeth.meshes[i], teeth.meshes[j])
        wrong.append(teeth.opposite_hands(i, j))
        terms = code_distance(teeth.meshes[i], match.warped).terms
        scores.append([terms.mean(), match.distortion, match.doubt])
    yield Table(["Score", "Chance that a wrong map scores above a right one"])
    for name, column in zip(["Eq. 21", "distortion", "doubt"], np.transpose(scores), strict=True):
        yield [name, float(roc_auc_score(wrong, column))]
