import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from scipy.spatial import KDTree
from surfaces.meshes import (
    area,
    blob,
    creature,
    disguised,
    edges_of,
    geodesics,
    grid,
    joined,
    unwelded,
)

import flexform as ff
from flexform.surfaces import code_distance

MODELS = ["affine", "sparse", "smce", "lp"]
SMOOTH_MODELS = MODELS[:3]


def problem(model, points, distances, i):
    """The other vertices, and their weights, matrix and right side in eq. 1, 3 or 7."""
    others = np.flatnonzero(np.isfinite(distances[i]) & (np.arange(len(points)) != i))
    if model == "smce":
        offsets = points[others] - points[i]
        return (
            others,
            distances[i, others],
            offsets.T / np.linalg.norm(offsets, axis=1),
            np.zeros(3),
        )
    return others, distances[i, others], points[others].T, points[i]


def optimum(model, lam, weights, matrix, target):
    """By HiGHS for the linear program, and otherwise by SLSQP on the split primal."""
    split, costs = np.hstack([matrix, -matrix]), np.tile(weights, 2)
    if model == "lp":
        return linprog(costs, A_eq=split, b_eq=target, method="highs").fun
    scale = lam * weights.min()
    signs = np.repeat([1.0, -1.0], len(weights))

    def objective(z):
        residual = split @ z - target
        value = lam * costs @ z + residual @ residual / 2
        return value / scale, (lam * costs + residual @ split) / scale

    total = {"type": "eq", "fun": lambda z: signs @ z - 1, "jac": lambda z: signs}
    result = minimize(
        objective,
        np.eye(len(costs))[weights.argmin()],
        jac=True,
        method="SLSQP",
        bounds=[(0, None)] * len(costs),
        constraints=[] if model == "sparse" else [total],
        options={"ftol": 1e-14, "maxiter": 500},
    )
    return result.fun * scale


@pytest.mark.parametrize("penalty", [1, 0.05])
@pytest.mark.parametrize("model", MODELS)
def test_exact_codes_reach_the_optimum_of_an_independent_solver(model, penalty):
    points, faces = blob(40, roughness=0.25)
    codes = ff.sparse_codes((points, faces), model, penalty=penalty)
    distances = geodesics(codes.vertices, edges_of(faces))
    assert codes.converged
    for i in range(0, len(points), 2):
        _, weights, matrix, target = problem(model, codes.vertices, distances, i)
        best = optimum(model, codes.lambdas[i], weights, matrix, target)
        assert codes.objectives[i] == pytest.approx(best, rel=1e-6)


def test_the_linear_program_looks_at_every_vertex():
    points, faces = creature()
    codes = ff.sparse_codes((points, faces), "lp")
    distances = geodesics(codes.vertices, edges_of(faces))
    reach = (distances * (codes.matrix.toarray() != 0)).max(axis=0)
    assert reach.max() > 10 * np.median(np.sort(distances)[:, 1])
    for i in np.argsort(reach)[-12:]:
        _, *terms = problem("lp", codes.vertices, distances, i)
        assert codes.objectives[i] == pytest.approx(optimum("lp", 0, *terms), rel=1e-6)
    np.testing.assert_allclose(codes.matrix.T @ codes.vertices, codes.vertices, atol=1e-9)


@pytest.mark.parametrize("cloud", [False, True])
@pytest.mark.parametrize("model", SMOOTH_MODELS)
def test_every_code_of_a_spiky_shape_meets_the_optimality_conditions(model, cloud):
    points, faces = blob(300, roughness=0.3)
    codes = ff.sparse_codes(points if cloud else (points, faces), model)
    neighbours = KDTree(points).query(points, 9)[1]
    links = np.column_stack([np.repeat(neighbours[:, 0], 8), neighbours[:, 1:].ravel()])
    distances = geodesics(codes.vertices, links if cloud else edges_of(faces))
    dense = codes.matrix.toarray()
    for i in range(len(points)):
        others, weights, matrix, target = problem(model, codes.vertices, distances, i)
        code, costs = dense[others, i], codes.lambdas[i] * weights
        residual = matrix @ code - target
        assert costs @ abs(code) + residual @ residual / 2 == pytest.approx(codes.objectives[i])
        pull, used = -residual @ matrix, code != 0
        if model != "sparse":
            assert code.sum() == pytest.approx(1)
            pull += (costs * np.sign(code) - pull)[used][0]
        np.testing.assert_allclose(pull[used], (costs * np.sign(code))[used], rtol=1e-6)
        assert (abs(pull) <= costs * (1 + 1e-6)).all()


def test_the_mesh_is_normalised_and_lambda_follows_its_edges():
    points, faces = blob()
    codes = ff.sparse_codes((points + 5, faces), penalty=2)
    assert area(codes.vertices, faces) == pytest.approx(1)
    edges = edges_of(faces)
    ends = codes.vertices[edges[(edges == 7).any(axis=1)]]
    mean_edge = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).mean()
    assert codes.lambdas[7] == pytest.approx(2 * mean_edge)
    assert ff.sparse_codes((points, faces), "smce").lambdas[7] == pytest.approx(0.1 / mean_edge)


@pytest.mark.parametrize("memory", [100, 3])
@pytest.mark.parametrize("model", SMOOTH_MODELS)
@pytest.mark.parametrize("mesh", [creature(), grid(12, 9), blob(200, roughness=0.4)])
def test_lbfgs_reaches_the_exact_objective(mesh, model, memory):
    iterated = ff.sparse_codes(mesh, model, "lbfgs", memory=memory)
    assert iterated.converged
    exact = ff.sparse_codes(mesh, model)
    np.testing.assert_allclose(iterated.objectives, exact.objectives, rtol=1e-5, atol=1e-25)


@pytest.mark.parametrize("cloud", [False, True])
@pytest.mark.parametrize("model", MODELS)
def test_codes_ignore_pose_scale_and_order(model, cloud, rng):
    points, faces = blob(300)
    mesh = points, None if cloud else faces
    copy, places = disguised(mesh, rng)
    moved = ff.sparse_codes(copy, model).matrix.toarray()[np.ix_(places, places)]
    np.testing.assert_allclose(moved, ff.sparse_codes(mesh, model).matrix.toarray(), atol=1e-7)


@pytest.mark.parametrize("model", MODELS)
def test_on_a_flat_grid_the_objective_is_invariant(model, rng):
    codes = [ff.sparse_codes(m, model) for m in (grid(10, 8), disguised(grid(10, 8), rng)[0])]
    assert codes[0].converged and codes[1].converged
    assert codes[0].objective == pytest.approx(codes[1].objective, rel=1e-7)


@pytest.mark.parametrize("model", MODELS)
def test_threads_do_not_change_the_codes(model):
    one, three = (ff.sparse_codes(creature(), model, n_jobs=n).matrix for n in (1, 3))
    assert (one != three).nnz == 0


def test_copies_share_a_code_and_unused_vertices_have_none():
    points, faces = blob()
    loose, loose_faces = unwelded((points, faces))
    codes = ff.sparse_codes((np.vstack([loose, [1e6, 0, 0]]), loose_faces))
    clean = ff.sparse_codes((points, faces))
    first = np.unique(faces.ravel(), return_index=True)[1]
    np.testing.assert_array_equal(codes.first_copy, [*first[faces.ravel()], -1])
    dense = codes.matrix.toarray()
    np.testing.assert_allclose(
        dense[first, :-1], clean.matrix.toarray()[:, faces.ravel()], atol=1e-9
    )
    assert not dense[:, -1].any()
    assert codes.objective == pytest.approx(clean.objective)


def test_a_linear_program_without_a_solution_says_so():
    stray = np.eye(3) * 0.1 + [3, 1, 0], np.array([[0, 1, 2]])
    mesh = joined(blob(), stray)
    codes = ff.sparse_codes(mesh, "lp")
    assert not codes.converged
    assert np.flatnonzero(~codes.solved).tolist() == [80, 81, 82]
    assert codes.matrix[:, 80:].nnz == 0
    assert ff.sparse_codes(mesh).converged


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "lp", "solver": "lbfgs"}, "exact solver only"),
        ({"model": "lasso"}, "model must be one of"),
        ({"solver": None}, "solver must be one of"),
        ({"penalty": np.nan}, "penalty"),
        ({"penalty": "1"}, "penalty"),
        ({"memory": 0}, "memory"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        ff.sparse_codes(blob(), **options)


def test_equation_21_is_the_sum_of_column_norms(rng):
    a, b = ff.sparse_codes(blob(seed=1)), ff.sparse_codes(blob(seed=2))
    targets = rng.permutation(80)
    permutation = np.eye(80)[:, targets]
    difference = permutation @ a.matrix.toarray() @ permutation.T - b.matrix.toarray()
    result = code_distance(a, b, targets)
    np.testing.assert_allclose(result.terms, np.linalg.norm(difference, axis=0)[targets])
    assert result.distance == pytest.approx(result.terms.sum())


def test_the_terms_show_where_a_mesh_was_deformed(rng):
    points, faces = creature()
    remoteness = geodesics(points, edges_of(faces))[0]
    dented = points + 0.03 * rng.normal(size=points.shape) * (remoteness < 0.3)[:, None]
    terms = code_distance((points, faces), (dented, faces)).terms
    assert terms[remoteness < 0.3].mean() > 0.1
    assert terms[remoteness > 1].max() < 1e-6


def test_equation_21_sees_through_shuffled_copies_of_vertices(rng):
    mesh = unwelded(blob())
    copy, places = disguised(mesh, rng)
    assert code_distance(mesh, copy, places).distance < 1e-7


def test_equation_21_needs_a_permutation():
    with pytest.raises(ValueError, match="equally many vertices, not 80 and 90"):
        code_distance(blob(80), blob(90))
    with pytest.raises(ValueError, match="exactly once"):
        code_distance(blob(), blob(), np.zeros(80, dtype=int))


def test_codes_are_compared_only_under_their_own_model():
    mesh = blob()
    for codes in (ff.sparse_codes(mesh, "lp"), ff.sparse_codes(mesh, penalty=0.1)):
        assert code_distance(codes, mesh).distance == code_distance(mesh, codes).distance == 0
        with pytest.raises(ValueError, match="same model and penalty"):
            code_distance(codes, ff.sparse_codes(mesh))
