"""Colours, text and axes, as every picture has them."""

import colorsys
import re
from collections.abc import Mapping, Sized
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

INK, GREY, FAINT = "#22303c", "#8a96a0", "#d5dbe0"
# Okabe and Ito's colours come first, as they stay apart for colour-blind readers.
PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#6a3d9a", "#8c6d31", "#b5123b", "#8aac1e", "#555f69", "#1b2a80"),
)
BLUE, ORANGE, GREEN = PALETTE[:3]
# Users' text is never read as a formula.
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}
MOST_IN_LEGEND = 20

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def colour(number: int) -> str:
    if number < len(PALETTE):
        return PALETTE[number]
    return to_hex(colorsys.hls_to_rgb(number * 0.381966 % 1, 0.36 + 0.09 * (number % 3), 0.55))


def tint(shade: Any, strength: float = 0.22) -> tuple[float, ...]:
    return tuple(1 - strength * (1 - part) for part in to_rgb(shade))


def class_colours(labels: ArrayLike | None, count: int) -> tuple[list[str], dict[Any, str]]:
    """A colour for each shape, and the key to them. Classes take colours in sorted order."""
    if labels is None:
        return [BLUE] * count, {}
    values = np.asarray(labels)
    require_count("labels", values, count)
    classes, numbers = np.unique(values, return_inverse=True)
    key = {name: colour(i) for i, name in enumerate(classes.tolist())}
    return [colour(number) for number in numbers], key


def require_count(what: str, values: Sized | None, count: int) -> None:
    if values is not None and len(values) != count:
        raise ValueError(f"there are {count} shapes but {len(values)} {what}")


def short(text: object, most: int = 30) -> str:
    """Names mostly differ at their ends, so the middle goes."""
    line = _CONTROLS.sub(" ", str(text))
    head = (most - 1) // 3
    return line if len(line) <= most else f"{line[:head]}…{line[head + 1 - most :]}"


def axes(ax: Axes | None, width: float = 6, height: float = 4.5, **settings: Any) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    figure = pyplot.figure(figsize=(width, height), layout="constrained")
    made: Axes = figure.add_subplot(**settings)
    return made


def bare(ax: Axes) -> Axes:
    """For drawings of shapes: true proportions, and no frame."""
    ax.set_aspect("equal")
    ax.margins(0.04)
    ax.autoscale_view()
    ax.set_axis_off()
    return ax


def framed(ax: Axes, x_label: str, y_label: str) -> Axes:
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(color=GREY, labelcolor=INK, labelsize=9)
    ax.set_xlabel(x_label, color=INK)
    ax.set_ylabel(y_label, color=INK)
    return ax


def legend(ax: Axes, key: Mapping[Any, Any], **place: Any) -> None:
    if not 0 < len(key) <= MOST_IN_LEGEND:
        return
    dots = [Line2D([], [], marker="o", linestyle="", color=shade) for shade in key.values()]
    place = place or {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    box = ax.legend(dots, ["-"] * len(key), frameon=False, handletextpad=0.2, fontsize=9, **place)
    # Set afterwards, as matplotlib hides a label that starts with an underscore.
    for text, name in zip(box.get_texts(), key, strict=True):
        text.set(text=short(name), color=INK, **PLAIN)
