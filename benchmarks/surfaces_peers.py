"""What the surface benchmarks share: the data, the paper's perturbations, and other libraries."""

from typing import Any

import numpy as np
from common import data_dir
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linprog
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import eigsh
from scipy.stats import special_ortho_group

import flexform as ff

Floats = NDArray[np.float64]
Mesh = tuple[Floats, NDArray[np.int64]]


def load_surfaces(name: str) -> ff.Collection[Any]:
    return ff.read_surfaces(data_dir() / "surfaces" / f"{name}.npz")


def stretched(mesh: Mesh, factor: float = 1.3, axis: Any = (0, 0, 1)) -> Mesh:
    points, faces = mesh
    return points + (factor - 1) * np.outer(points @ axis, axis), faces


def noisy(mesh: Mesh, rng: np.random.Generator, reach: float = 1.5) -> Mesh:
    """The paper's noise: 3400 times, move a random vertex up to 1.5 in a random direction."""
    points, moves = mesh[0].copy(), rng.normal(size=(3400, 3))
    moves *= rng.uniform(0, reach, (3400, 1)) / np.linalg.norm(moves, axis=1, keepdims=True)
    np.add.at(points, rng.integers(len(points), size=3400), moves)
    return points, mesh[1]


def disguised(mesh: Mesh, rng: np.random.Generator) -> Mesh:
    """Shuffled, turned, moved and rescaled."""
    order = rng.permutation(len(mesh[0]))
    points = mesh[0][order] @ special_ortho_group.rvs(3, random_state=rng)
    return points * rng.uniform(0.5, 2) + 100 * rng.normal(size=3), np.argsort(order)[mesh[1]]


def areas(mesh: Mesh) -> Floats:
    a, b, c = mesh[0][mesh[1].T]
    return np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2


def geodesics(mesh: Mesh, sources: Any) -> Floats:
    """Along the edges, from each source to every vertex."""
    points, faces = mesh
    edges = np.unique(np.sort(np.vstack([faces[:, :2], faces[:, 1:], faces[:, ::2]])), axis=0)
    lengths = np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1)
    return dijkstra(sparse.csr_matrix((lengths, edges.T), (len(points),) * 2), False, sources)


def highs_code(points: Floats, distances: Floats, vertex: int) -> tuple[float, Floats]:
    """The objective and the code of eq. 8."""
    others = np.flatnonzero(np.isfinite(distances) & (np.arange(len(points)) != vertex))
    columns = points[others].T
    result = linprog(
        np.tile(distances[others], 2),
        A_eq=np.hstack([columns, -columns]),
        b_eq=points[vertex],
        method="highs",
        options={"presolve": False},  # faster on this problem
    )
    code = np.zeros(len(points))
    code[others] = np.subtract(*np.split(result.x, 2))
    return result.fun, code


def shape_dna(mesh: Mesh, count: int = 30) -> Floats:
    """Reuter's eigenvalues of the largest component at unit area, each divided by its rank."""
    points, faces = mesh
    size, sides = len(points), (faces.ravel(), np.roll(faces, 1, axis=1).ravel())
    labels = sparse.csgraph.connected_components(
        sparse.coo_matrix((np.ones(faces.size), sides), (size, size)), directed=False
    )[1]
    kept = labels == np.bincount(labels).argmax()
    doubled = np.maximum(2 * areas(mesh), 1e-12)
    third = points[np.roll(faces, -1, axis=1)]
    cotangents = ((points[faces] - third) * (points[np.roll(faces, 1, axis=1)] - third)).sum(axis=2)
    weights = sparse.csr_matrix(((cotangents / doubled[:, None] / 2).ravel(), sides), (size, size))
    stiffness = sparse.csgraph.laplacian((weights + weights.T)[kept][:, kept]).tocsc()
    masses = np.bincount(faces.ravel(), np.repeat(doubled, 3), size)[kept]
    return _lowest_values(stiffness, sparse.diags(masses), count) / np.arange(1, count + 1)


def robust_cloud_spectrum(points: Floats, count: int = 30) -> Floats:
    """The logarithms of the eigenvalues of robust-laplacian's operator."""
    from robust_laplacian import point_cloud_laplacian

    return np.log(np.maximum(_lowest_values(*point_cloud_laplacian(points), count), 1e-3))


def _lowest_values(stiffness: Any, masses: Any, count: int) -> Floats:
    values = eigsh(
        stiffness,
        count + 1,
        masses / masses.sum(),
        sigma=-0.01,
        tol=1e-6,
        return_eigenvectors=False,
    )
    return np.sort(values)[1:]


def pyfm_match(a: Mesh, b: Mesh) -> NDArray[np.int64]:
    """The vertex of b for each vertex of a: wave kernel signatures, then ZoomOut from 20 to 60."""
    from pyFM.functional import FunctionalMapping
    from pyFM.mesh import TriMesh

    model = FunctionalMapping(*(TriMesh(*m, area_normalize=True, center=True) for m in (b, a)))
    model.preprocess(n_descr=100, descr_type="WKS", subsample_step=5, k_process=60, k_descr=60)
    model.fit(K=(20, 20), w_orient=1)
    return np.asarray(model.get_p2p(model.zoomout_refine(nit=10, step=4)))
