"""Means, geodesics and PCA modes of real curves: their speed, their soundness and their pictures.

python benchmarks/means.py speed soundness
python benchmarks/means.py pictures --folder docs/images
"""

import argparse
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
from common import Curves, Floats, cpu_seconds, load_curves
from tables import Row, print_table

import flexform as ff

OUTLINES = ("kimia99", "kimia216", "swedish_leaf")
METRIC = ff.CurveMetric(closed=True, mirror=True)
PEER_OUTLINES = 4


def classes(data: Curves) -> list[Curves]:
    return [data[data.labels == label] for label in np.unique(data.labels)]


def peer_seconds(outlines: Sequence[Floats]) -> float:
    from fdasrsf import fdacurve

    # It needs outlines that run the same way, so it is given them as matched to their mean.
    aligned = ff.CurveMetric(closed=True).mean(outlines).aligned
    curves = fdacurve(np.ascontiguousarray(aligned.transpose(2, 1, 0)), mode="C", N=100)
    with redirect_stdout(sys.stderr):
        return cpu_seconds(lambda: curves.karcher_mean(cores=1), repeats=1)


def speed() -> Iterator[Row]:
    metric, camels = ff.CurveMetric(closed=True), load_curves("mpeg7")
    camels = camels[camels.labels == "camel"]
    ours = cpu_seconds(lambda: metric.mean(camels, n_jobs=1))
    theirs = peer_seconds(camels.shapes[:PEER_OUTLINES])
    yield ["Job", "Threads", "Seconds"]
    yield [f"fdasrsf, mean of {PEER_OUTLINES} outlines", 1, theirs]
    yield [f"Mean of {len(camels)} outlines", 1, f"{ours:.4f}"]
    yield ["Ratio, as timed", "", f"{theirs / ours:,.0f}"]
    yield ["Ratio, per outline", "", f"{theirs / PEER_OUTLINES / (ours / len(camels)):,.0f}"]

    cells, rng = load_curves("osteosarcoma_cells"), np.random.default_rng(0)
    many = [cells[i % len(cells)] @ rng.normal(np.eye(2), 0.1) for i in range(10_000)]
    started = time.perf_counter()
    pca = ff.PCA(metric, 10, n_jobs=2).fit(many)
    elapsed = time.perf_counter() - started
    yield [f"Mean ({pca.n_iter_} steps) and PCA of 10,000 sheared cells", 2, elapsed]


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


def soundness() -> Iterator[Row]:
    """How often outlines cross themselves, and how nearly the laws of a mean hold."""
    crossing = ["Inputs", "Class means", "Midpoints in a class", "Midpoints of random pairs"]
    yield ["", *(f"{name} that cross" for name in crossing), "Norm of `log` over length"]
    for name in OUTLINES:
        data = load_curves(name)
        groups = [METRIC.prepare(group) for group in classes(data)]
        means, shapes = [METRIC.mean(group) for group in groups], METRIC.prepare(data)
        related = [(group[i], group[i + 1]) for group in groups for i in range(10)]
        rng = np.random.default_rng(0)
        unrelated = [[shapes[i] for i in rng.choice(len(shapes), 2, False)] for _ in range(400)]
        ratios = [
            np.linalg.norm(METRIC.log(mean.shape, group), axis=1) / mean.distances
            for mean, group in zip(means, groups, strict=True)
        ]
        low, middle, high = np.percentile(np.concatenate(ratios), [5, 50, 95])
        yield [
            name,
            share([crosses_itself(shape) for shape in shapes]),
            share([crosses_itself(mean.shape) for mean in means]),
            share([crosses_itself(METRIC.geodesic(*pair, steps=3)[1]) for pair in related]),
            share([crosses_itself(METRIC.geodesic(*pair, steps=3)[1]) for pair in unrelated]),
            f"{middle:.2f} ({low:.2f} to {high:.2f})",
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


def pictures(folder: Path) -> None:
    import matplotlib.pyplot as plt
    from PIL import Image

    shown = {
        "kimia": ("kimia99", (0, 2, 5, 6, 7)),
        "leaves": ("swedish_leaf", (1, 3, 5, 12)),
        "fibres": ("fibre_bundles_3d", (0, 1, 2)),
    }
    titles = {0: "mean", 3: "geodesic", 6: "−2σ", 8: "first mode", 10: "+2σ"}
    for picture, (name, chosen) in shown.items():
        data = load_curves(name)
        metric = METRIC if data.closed else ff.CurveMetric(closed=False)
        figure, grid = plt.subplots(
            len(chosen),
            11,
            figsize=(11, 1.3 * len(chosen)),
            sharex="row",
            sharey="row",
            layout="constrained",
        )
        for row, index in zip(grid, chosen, strict=True):
            draw_class(row, metric, classes(data)[index])
        for column, title in titles.items():
            grid[0, column].set_title(title)
        figure.canvas.draw()
        image = Image.fromarray(np.asarray(figure.canvas.buffer_rgba())).convert("RGB")  # type: ignore[attr-defined]
        image.quantize(32).save(folder / f"statistics-{picture}.png", optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("jobs", nargs="+", choices=["speed", "soundness", "pictures"])
    parser.add_argument("--folder", type=Path, default=Path(), help="where pictures go")
    arguments = parser.parse_args()
    for job in arguments.jobs:
        if job == "pictures":
            pictures(arguments.folder)
        else:
            print_table({"speed": speed, "soundness": soundness}[job]())


if __name__ == "__main__":
    main()
