"""The paper's sparse codes, and its distance under a known correspondence."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flexform._core import surfaces as core
from flexform.base.checks import check_choice, check_integer, check_number
from flexform.base.execution import execution
from flexform.base.meshes import as_indices
from flexform.base.types import Floats, Ints
from flexform.surfaces.prepared import at_position, to_core

if TYPE_CHECKING:
    from scipy.sparse import csc_array

Model = Literal["affine", "sparse", "lp", "smce"]
Solver = Literal["exact", "lbfgs"]


@dataclass(frozen=True, eq=False)
class SparseCodes:
    """Each vertex of a surface as a combination of a few others.

    Attributes
    ----------
    matrix : scipy.sparse.csc_array
        Column i is the code of vertex i.
    objectives, lambdas : (n,) arrays
        The minimum, and the λ, of each vertex's problem.
    solved : (n,) array of bool
        Whether each code is certified optimal among all the vertices.
    first_copy : (n,) array
        Coincident vertices share the code and the row of the first, which is listed here. A vertex
        that no face uses has -1, and an empty code.
    vertices : (n, 3) array
        What was coded: centred, at unit area or, for a point cloud, unit root-mean-square radius.
    model, penalty
        What they were made with.
    """

    matrix: "csc_array"
    objectives: Floats
    lambdas: Floats
    solved: NDArray[np.bool_]
    first_copy: Ints
    vertices: Floats
    model: Model
    penalty: float

    @property
    def objective(self) -> float:
        """The sum of the objectives, counting coincident vertices once."""
        return float(self.objectives[self.first_copy == np.arange(len(self.first_copy))].sum())

    @property
    def converged(self) -> bool:
        """Whether every code is certified optimal."""
        return bool(self.solved.all())


@dataclass(frozen=True, eq=False)
class CodeDistance:
    """Eq. 21.

    Attributes
    ----------
    distance : float
        The sum of the terms, counting coincident vertices once.
    terms : (n,) array
        For each vertex of the first surface, how far its code is from its partner's.
    """

    distance: float
    terms: Floats


def code_options(
    model: Model, solver: Solver = "exact", penalty: float = 1.0, memory: int = 100
) -> core.CodeOptions:
    options = core.CodeOptions(
        getattr(core.CodeModel, check_choice("model", model, get_args(Model))),
        getattr(core.CodeSolver, check_choice("solver", solver, get_args(Solver))),
        check_number("penalty", penalty),
        check_integer("memory", memory),
    )
    options.validate()
    return options


def sparse_codes(
    shape: Any,
    model: Model = "affine",
    solver: Solver = "exact",
    *,
    penalty: float = 1.0,
    memory: int = 100,
    n_jobs: int | None = None,
) -> SparseCodes:
    """Write each vertex as a sparse combination of others, weighted by geodesic distance.

    Parameters
    ----------
    shape : (vertices, faces) pair, or (n, 3) array for a point cloud
    model : "affine", "sparse", "lp" or "smce"
        "sparse" is eq. 3 of Gao and Zhou (2014), "lp" is eq. 7-8 and "smce" is eq. 1. "affine" is
        eq. 3 with coefficients that sum to one, so that the origin plays no part.
    solver : "exact" or "lbfgs"
        An active-set method, or eq. 4-6. The linear program takes only "exact".
    penalty : float
        With h the mean length of a vertex's edges, λ is ``penalty * h``, or for "smce"
        ``penalty / (10 * h)``. From 0.001 to 1000.
    memory : int
        The updates that L-BFGS keeps.
    n_jobs : int, optional
        Threads. By default, every core that the process may use.

    Examples
    --------
    >>> import flexform as ff
    >>> codes = ff.sparse_codes(ff.datasets.make_surfaces(1, 1)[0])
    >>> codes.converged
    True
    >>> print(codes.matrix.sum(axis=0)[:3].round(9))
    [1. 1. 1.]
    """
    from scipy.sparse import csc_array

    options = code_options(model, solver, penalty, memory)
    with execution("Coding", n_jobs) as run, at_position(0):
        result = core.sparse_codes(to_core(shape), options, run)
    values, rows, starts, objectives, lambdas, solved, first_copy, vertices = result
    matrix = csc_array((values, rows, starts), shape=(len(vertices), len(vertices)))
    by_vertex = objectives, lambdas, solved.astype(bool), first_copy.astype(np.int64), vertices
    return SparseCodes(matrix, *by_vertex, model, float(penalty))


def code_distance(
    a: Any, b: Any, target_of: ArrayLike | None = None, *, n_jobs: int | None = None
) -> CodeDistance:
    """Eq. 21: the distance under a known correspondence, with the term of each vertex.

    Parameters
    ----------
    a, b : surfaces, or the results of ``sparse_codes``
        With equally many vertices. A surface is coded with the model and penalty of the other
        argument, or else with the defaults. Two codes must agree in both.
    target_of : (n,) array, optional
        The vertex of ``b`` for each vertex of ``a``: a permutation. By default, the same number.

    Examples
    --------
    >>> import flexform as ff
    >>> from flexform.surfaces import code_distance
    >>> vertices, faces = ff.datasets.make_surfaces(1, 1)[0]
    >>> round(code_distance((vertices, faces), (2 * vertices + 1, faces)).distance, 6)
    0.0
    """
    known = [shape for shape in (a, b) if isinstance(shape, SparseCodes)]
    model, penalty = (known[0].model, known[0].penalty) if known else ("affine", 1.0)
    both = [a, b]
    for position, shape in enumerate(both):
        if not isinstance(shape, SparseCodes):
            with at_position(position):
                both[position] = sparse_codes(shape, model, penalty=penalty, n_jobs=n_jobs)
    count = len(both[0].vertices)
    targets = np.arange(count) if target_of is None else as_indices(target_of, "targets")
    if targets.ndim != 1:
        raise ValueError(f"target_of must have one number a vertex, not the shape {targets.shape}")
    first, second = map(_core_codes, both)
    return CodeDistance(*core.code_distance(first, second, targets.astype(np.int32)))


def _core_codes(codes: SparseCodes) -> core.SparseCodes:
    matrix, options = codes.matrix, code_options(codes.model, penalty=codes.penalty)
    first_copy = codes.first_copy.astype(np.int32)
    return core.SparseCodes(matrix.data, matrix.indices, matrix.indptr, first_copy, options)
