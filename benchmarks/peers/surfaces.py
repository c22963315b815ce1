"""HiGHS, ShapeDNA, robust-laplacian and pyFM, called as their users would."""

from itertools import permutations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linprog
from scipy.sparse.linalg import eigsh

from benchmarks.harness.data import Floats, Mesh
from benchmarks.harness.geometry import areas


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


def open3d_alignment(a: Floats, b: Floats) -> Floats:
    """The best motion by Open3D's ICP from the 48 pairings of the axes, as a 4 x 4 matrix.

    To keep it quick, each start gets the first 150 points of a, and at most 10 steps.
    """
    import open3d

    open3d.utility.set_max_threads(1)
    icp = open3d.pipelines.registration
    few, target = (
        open3d.geometry.PointCloud(open3d.utility.Vector3dVector(x)) for x in (a[:150], b)
    )
    steps, fits = icp.ICPConvergenceCriteria(max_iteration=10), []
    for order, signs in product(permutations(range(3)), product((1, -1), repeat=3)):
        start = np.eye(4)
        start[:3, :3] = np.eye(3)[list(order)] * signs
        fits.append(icp.registration_icp(few, target, 10, start, criteria=steps))
    return np.array(min(fits, key=lambda fit: fit.inlier_rmse).transformation)


def pycpd_warp(a: Floats, b: Floats) -> Floats:
    """Coherent point drift of a onto b, with pycpd's defaults."""
    from pycpd import DeformableRegistration

    return np.asarray(DeformableRegistration(X=b, Y=a).register()[0])
