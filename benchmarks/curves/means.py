"""Means, geodesics and PCA modes of real curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import flexform as ff
from benchmarks.harness import Picture, Results, Table, part
from benchmarks.harness.data import Curves, Floats, class_members, load_curves
from benchmarks.harness.timing import Stopwatch, best_seconds
from benchmarks.peers.elastic import fdasrsf_mean_call

OUTLINES = ("kimia99", "kimia216", "swedish_leaf")
METRIC = ff.CurveMetric(closed=True, mirror=True)
PEER_OUTLINES = 4


def classes(data: Curves) -> list[Curves]:
    return [data[members] for members in class_members(data.labels)]


@part
def speed() -> Results:
    metric, camels = ff.CurveMetric(closed=True), load_curves("mpeg7")
    camels = camels[camels.labels == "camel"]
    ours = best_seconds(lambda: metric.mean(camels, n_jobs=1))
    theirs = best_seconds(fdasrsf_mean_call(camels.shapes[:PEER_OUTLINES]), rounds=1)
    yield Table(["Job", "Threads", "Seconds"])
    yield [f"fdasrsf, mean of {PEER_OUTLINES} outlines", 1, theirs]
    yield [f"Mean of {len(camels)} outlines", 1, f"{ours:.4f}"]
    yield ["Ratio, as timed", "", f"{theirs / ours:,.0f}"]
    yield ["Ratio, per outline", "", f"{theirs / PEER_OUTLINES / (ours / len(camels)):,.0f}"]

    cells, rng = load_curves("osteosarcoma_cells"), np.random.default_rng(0)
    many = [cells[i % len(cells)] @ rng.normal(np.eye(2), 0.1) for i in range(10_000)]
    with Stopwatch() as taken:
        pca = ff.PCA(metric, 10, n_jobs=2).fit(many)
    yield [f"Mean ({pca.n_iter_} steps) and PCA of 10,000 sheared cells", 2, taken.wall]


def crosses_itself(outline: Floats) -> bool:
    starts = np.asarray(outline) @ [1, 1j]
    edges = np.roll(starts, -1) - starts
    sides = (edges.conj()[:, None] * (starts - starts[:, None])).imag
    # An edge's own ends count as on its line, whatever the rounding.
    sides[np.arange(len(starts)), np.roll(np.arange(len(starts)), -1)] = 0
    straddles = sides * np.roll(sides, -1, axis=1) < 0
    return bool((straddles & straddles.T).any())


def share(flags: Sequence[bool]) -> str:
    return f"{sum(flags)} of {len(flags)}"


@part
def soundness() -> Results:
    """How often outlines cross themselves."""
    crossing = ["Inputs", "Class means", "Midpoints in a class", "Midpoints of random pairs"]
    yield Table(["", *(f"{name} that cross" for name in crossing)])
    for name in OUTLINES:
        data = load_curves(name)
        groups = [METRIC.prepare(group) for group in classes(data)]
        means, shapes = [METRIC.mean(group) for group in groups], METRIC.prepare(data)
        related = [(group[i], group[i + 1]) for group in groups for i in range(10)]
        rng = np.random.default_rng(0)
        unrelated = [[shapes[i] for i in rng.choice(len(shapes), 2, False)] for _ in range(400)]
        yield [
            name,
            share([crosses_itself(shape) for shape in shapes]),
            share([crosses_itself(mean.shape) for mean in means]),
            share([crosses_itself(METRIC.geodesic(*pair, steps=3)[1]) for pair in related]),
            share([crosses_itself(METRIC.geodesic(*pair, steps=3)[1]) for pair in unrelated]),
        ]


def upright(reference: Floats) -> Floats:
    """The rotation that shows a curve's longest two axes, the longest one vertically."""
    return np.linalg.svd(reference - reference.mean(axis=0))[2][[1, 0]].T


def draw(axes: Any, curve: Floats, view: Floats, closed: bool, **style: Any) -> None:
    flat = (curve - curve.mean(axis=0)) @ view
    axes.plot(*(np.vstack([flat, flat[:1]]) if closed else flat).T, **style)
    axes.set_aspect("equal")
    axes.set_axis_off()


def draw_class(row: Sequence[Any], metric: ff.CurveMetric, group: Curves) -> None:
    """The mean over its members, a geodesic between two of them, and the first mode."""
    mean, closed = metric.mean(group), metric.closed
    view = upright(np.asarray(mean.shape))
    for member in mean.aligned[:25]:
        draw(row[0], member, view, closed, color="0.8", linewidth=0.5)
    draw(row[0], np.asarray(mean.shape), view, closed, color="black", linewidth=1.2)
    for axes, curve in zip(row[1:6], metric.geodesic(group[0], group[1], steps=5), strict=True):
        draw(axes, curve, view, closed, color="tab:blue", linewidth=1.2)
    for axes, curve in zip(row[6:], ff.PCA(metric, 1).fit(group).modes()[0], strict=True):
        draw(axes, curve, view, closed, color="tab:red", linewidth=1.2)


@part
def pictures() -> Results:
    from matplotlib.figure import Figure

    shown = {
        "kimia": ("kimia99", (0, 2, 5, 6, 7)),
        "leaves": ("swedish_leaf", (1, 3, 5, 12)),
        "fibres": ("fibre_bundles_3d", (0, 1, 2)),
    }
    titles = {0: "mean", 3: "geodesic", 6: "−2σ", 8: "first mode", 10: "+2σ"}
    for picture, (name, chosen) in shown.items():
        data = load_curves(name)
        metric = METRIC if data.closed else ff.CurveMetric(closed=False)
        figure = Figure(figsize=(11, 1.3 * len(chosen)), layout="constrained")
        grid = figure.subplots(len(chosen), 11, sharex="row", sharey="row")
        for row, index in zip(grid, chosen, strict=True):
            draw_class(row, metric, classes(data)[index])
        for column, title in titles.items():
            grid[0, column].set_title(title)
        yield Picture(f"statistics-{picture}", figure, colours=32)
