"""The picture of speed/overview: a panel for each section that has one."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from benchmarks.harness import Picture, Table

OURS, THEIRS = ("#0072b2", "#8ec6e8"), ("#d55e00", "#f0b48a")


def _bars(axes: Any, table: Table) -> None:
    names = table.column(table.header[0])
    for side, kind in enumerate(("Closed", "Open")):
        values = np.array(table.column(f"{kind}, µs"), dtype=float)
        # Among methods, flexform's own are written as code.
        peers = [table.header[0] == "Method" and "`" not in name for name in names]
        colours = [(THEIRS if peer else OURS)[side] for peer in peers]
        bars = axes.barh(
            np.arange(len(names)) + 0.4 * side - 0.2, values, 0.4, color=colours, label=kind.lower()
        )
        axes.bar_label(bars, fmt=lambda x: f"{float(f'{x:.3g}'):,.10g}", padding=2, fontsize=7)
    axes.set_yticks(range(len(names)), [name.replace("`", "") for name in names])
    axes.invert_yaxis()
    axes.set_xlabel("µs a pair")
    axes.legend(frameon=False, loc="best")


def _lines(axes: Any, table: Table, columns: Sequence[str], unit: str) -> None:
    axes.set_prop_cycle(color=[*OURS, "#009e73"])
    for name in columns:
        axes.loglog(
            table.column(table.header[0]),
            table.column(name),
            "o-",
            label=name.split(",")[0].lower(),
        )
    axes.tick_params(which="minor", labelbottom=False, labelleft=False)
    axes.set(xlabel=table.header[0].lower(), ylabel=unit)
    axes.legend(frameon=False)


def _pairs(axes: Any, table: Table) -> None:
    _bars(axes, table)
    axes.set(xscale="log", title="One pair at 100 samples; other libraries in orange")
    axes.set_xlim(1, 8 * axes.get_xlim()[1])


def _paths(axes: Any, table: Table) -> None:
    _bars(axes, table)
    axes.margins(x=0.15)
    axes.set_title("Vector paths")


def _samples(axes: Any, table: Table) -> None:
    sizes = np.array(table.column("Samples"))
    square = table.column("Closed, µs")[1] * (sizes / sizes[1]) ** 2
    axes.loglog(sizes, square, ":", color="0.5", label="samples²")
    _lines(axes, table, ["Closed, µs", "Open, µs"], "µs a pair")
    axes.set_title("Time against samples")


def _shapes(axes: Any, table: Table) -> None:
    _lines(axes, table, ["Working memory, MB"], "MB beside the output")
    axes.set_title("Memory against shapes")


def _vertices(axes: Any, table: Table) -> None:
    _lines(axes, table, ["Codes, s", "Spectrum, s", "Match, s"], "seconds")
    axes.set_title("Surfaces")


PANELS = {
    "pairs": _pairs,
    "paths": _paths,
    "samples": _samples,
    "shapes": _shapes,
    "vertices": _vertices,
}


def draw(tables: Mapping[str, Table]) -> Picture:
    from matplotlib.figure import Figure

    small = [name for name in PANELS if name in tables and name != "pairs"]
    bands = [["pairs"], small]
    heights = [4.2, 2.8]
    figure = Figure(figsize=(11, sum(heights)), layout="constrained")
    subfigures = figure.subfigures(len(bands), squeeze=False, height_ratios=heights)
    for subfigure, band in zip(subfigures.flat, bands, strict=True):
        for axes, name in zip(
            subfigure.subplots(1, len(band), squeeze=False).flat, band, strict=True
        ):
            axes.spines[["top", "right"]].set_visible(False)
            PANELS[name](axes, tables[name])
    return Picture("speed", figure)
