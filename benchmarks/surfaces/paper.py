"""The surface paper's claims, and its Fig. 2."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

import flexform as ff
from benchmarks.harness import Picture, Results, Table, part
from benchmarks.harness.data import Floats, Mesh, load_surfaces
from benchmarks.harness.geometry import disguised, geodesics, noisy, stretched
from benchmarks.peers.surfaces import highs_code, shape_dna

COLOURS = {
    "david": "#000000",
    "michael": "#0072b2",
    "victoria": "#cc79a7",
    "centaur": "#009e73",
    "cat": "#e69f00",
    "dog": "#d55e00",
}
POSES = 3
FACTORS = np.linspace(1, 1.3, 4)
CHANGES: dict[str, tuple[Floats, Callable[[Mesh, float], Mesh]]] = {
    "scale": (FACTORS, lambda mesh, factor: (mesh[0] * factor, mesh[1])),
    "stretch along z": (FACTORS, stretched),
    "greatest move by noise": (
        np.linspace(0, 1.5, 4),
        lambda mesh, reach: noisy(mesh, np.random.default_rng(0), reach),
    ),
}
METHODS: dict[str, Callable[[list[Mesh], list[Mesh]], Any]] = {
    '"spectral"': ff.SurfaceMetric().pairwise,
    '"codes"': ff.SurfaceMetric("codes").pairwise,
    '"paper", 1000 samples': ff.SurfaceMetric("paper", samples=1000).pairwise,
    "ShapeDNA": lambda rows, columns: cdist(*([*map(shape_dna, side)] for side in (rows, columns))),
}


def robustness() -> dict[str, Floats]:
    """Each method's distances from david0, by change, class, pose and amount."""
    data = load_surfaces("tosca_nonrigid")
    reference = data[data.names.index("david0")]
    meshes = [mesh for label in COLOURS for mesh in data[data.labels == label][1 : POSES + 1]]
    changed = [
        change(mesh, amount)
        for amounts, change in CHANGES.values()
        for mesh in meshes
        for amount in amounts
    ]
    layout = len(CHANGES), len(COLOURS), POSES, len(FACTORS)
    return {name: method([reference], changed).reshape(layout) for name, method in METHODS.items()}


@part
def figure() -> Results:
    from matplotlib.figure import Figure

    sheet = Figure(figsize=(9, 9), dpi=90, layout="constrained")
    grid = sheet.subplots(len(METHODS), len(CHANGES), sharex="col", sharey="row")
    for row, (name, distances) in zip(grid, robustness().items(), strict=True):
        row[0].set_ylabel(name)
        for axes, (amounts, _), classes in zip(row, CHANGES.values(), distances, strict=True):
            for (label, colour), poses in zip(COLOURS.items(), classes, strict=True):
                axes.plot(amounts, poses.T, color=colour, linewidth=1.2)[0].set_label(label)
            axes.spines[["top", "right"]].set_visible(False)
        row[0].set_ylim(0, 1.08 * distances.max())
    for axes, name in zip(grid[-1], CHANGES, strict=True):
        axes.set_xlabel(name)
    legend = grid[0, 0].get_legend_handles_labels()
    sheet.legend(*legend, loc="outside lower center", ncols=len(COLOURS), frameon=False)
    sheet.suptitle("Distance from david0 to three other poses of each TOSCA shape")
    yield Picture("surfaces-robustness", sheet)


def plain_lbfgs(points: Floats, costs: Floats, vertex: int) -> float:
    """Up to 200 steps of SciPy's L-BFGS on eq. 3 as it stands, among the 50 nearest vertices."""
    others = np.argsort(costs)[1:51]
    columns, costs, scale = points[others], costs[others], costs[others].min()

    def objective(code: Floats) -> tuple[float, Floats]:
        residual = code @ columns - points[vertex]
        value = costs @ np.abs(code) + residual @ residual / 2
        return value / scale, (costs * np.sign(code) + columns @ residual) / scale

    start = np.zeros(len(costs))
    result = minimize(
        objective, start, jac=True, method="L-BFGS-B", options={"maxcor": 100, "maxiter": 200}
    )
    return float(result.fun * scale)


@part
def claims() -> Results:
    data, rng = load_surfaces("tosca_nonrigid"), np.random.default_rng(0)
    david, other_pose, cat = (data[data.names.index(name)] for name in ("david0", "david1", "cat0"))
    codes = ff.sparse_codes(david, "sparse")
    points, chosen = codes.vertices, rng.choice(len(david[0]), 20, replace=False)
    problems = list(zip(geodesics((points, david[1]), chosen), chosen, strict=True))
    here, moved = (np.array([highs_code(x, *p)[1] for p in problems]) for x in (points, points + 1))
    stalls = [
        plain_lbfgs(points, codes.lambdas[i] * q, i) / codes.objectives[i] for q, i in problems
    ]
    rivals = {
        "a shuffled copy": disguised(david, rng),
        "a stretched copy": stretched(david),
        "another pose": other_pose,
        "a cat": cat,
    }
    distances = ff.SurfaceMetric("paper", samples=1000).pairwise([david], rivals.values())[0]
    change = np.linalg.norm(moved - here, axis=1).sum() / np.linalg.norm(here, axis=1).sum()
    yield Table(["Claim", "Found"], numbers=lambda number: f"{number:.4g}")
    yield ["Change in eq. 7's codes on moving the mesh", change]
    yield ["Plain L-BFGS over the optimum, median", np.median(stalls)]
    for name, distance in zip(rivals, distances, strict=True):
        yield [f"Eq. 27-30, david0 to {name}", distance]
