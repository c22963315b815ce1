"""Pictures with scales: the morphospace, the cost table and precision against recall."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from flexform.base.collection import closure_of, labels_of
from flexform.base.types import Floats
from flexform.plot.drawing import as_curves, is_closed, joined, place
from flexform.plot.style import (
    FAINT,
    ORANGE,
    PLAIN,
    axes,
    class_colours,
    colour,
    framed,
    legend,
    require_count,
    short,
)

_TABLE_SAMPLES = 150


def morphospace(
    scores: ArrayLike,
    shapes: Sequence[Any] | None = None,
    labels: ArrayLike | None = None,
    *,
    explained: ArrayLike | None = None,
    components: tuple[int, int] = (0, 1),
    size: float = 0.07,
    colours: Sequence[Any] | None = None,
    closed: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a dot for each shape at its scores, and the shape itself wherever there is room.

    Both axes have one scale, so that distances on the page can be compared.

    Parameters
    ----------
    scores : (shapes, components) array
        From ``PCA.fit_transform``, or any other embedding.
    shapes : sequence of curves or meshes, optional
        Drawn in the pose given. A Collection supplies its own labels.
    explained : array, optional
        ``explained_variance_ratio_``, for the axis labels.
    components : pair of int
        The columns to draw, counting from 0.
    size : float
        Of each shape, as a share of the scores' range.
    colours : sequence, optional
        One for each shape, instead of those of the labels.
    """
    table = np.asarray(scores, dtype=np.float64)
    if table.ndim != 2 or not table.size or not np.isfinite(table).all():
        raise ValueError("scores must be a (shapes, components) array of finite numbers")
    if table.shape[1] == 1:  # as two shapes give
        table = np.column_stack([table, np.zeros(len(table))])
    if not all(0 <= component < table.shape[1] for component in components):
        raise ValueError(f"components must be below {table.shape[1]}, not {components}")
    require_count("rows of scores", table, len(table if shapes is None else shapes))
    points = table[:, list(components)]
    labels = labels_of(shapes) if labels is None else labels
    require_count("colours", colours, len(points))
    colours, key = class_colours(labels, len(points)) if colours is None else (colours, {})
    reach = np.ptp(points, axis=0).max() or 1

    ax = axes(ax, 7.5, 5.5)
    ax.axhline(0, color=FAINT, linewidth=0.7, zorder=0)
    ax.axvline(0, color=FAINT, linewidth=0.7, zorder=0)
    # In a fixed random order, so that the last class does not hide the others.
    order = np.random.default_rng(0).permutation(len(points))
    area = float(np.clip(600 / np.sqrt(len(points)), 4, 24))
    dots = [colours[i] for i in order]
    ax.scatter(
        points[order, 0], points[order, 1], s=area, c=dots, linewidths=0, alpha=0.7, zorder=2
    )
    if shapes is not None:
        shown = _with_room(points, size * reach * (1.05 if len(points) < 150 else 1.6))
        chosen, shades = [shapes[i] for i in shown], [colours[i] for i in shown]
        closed = is_closed(closure_of(shapes) if closed is None else closed, chosen)
        place(ax, chosen, points[shown], size * reach, shades, closed)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    half = np.maximum(np.ptp(points, axis=0), 0.4 * reach) / 2 + max(size, 0.04) * 0.8 * reach
    x_limits, y_limits = np.column_stack([middle - half, middle + half])
    ax.set(xlim=x_limits, ylim=y_limits, aspect="equal")
    shares = np.ravel([] if explained is None else explained)
    x_label, y_label = (
        f"PC{i + 1}" + (f" ({shares[i]:.1%})" if i < len(shares) else "") for i in components
    )
    legend(ax, key)
    return framed(ax, x_label, y_label)


def cost_table(
    a: ArrayLike, b: ArrayLike, match: Any, *, closed: bool | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the cost of pairing each place on ``a`` with each on ``b``, and the path of the match.

    ``match`` is ``metric.match(a, b)``. The cost shown is the squared difference of the curves'
    directions under the match's rotation. Stretching and local detail add to it in the search.
    """
    first, second = as_curves([a, b])
    closed = is_closed(closed, [match.a, match.b])
    rows, columns = _directions(first, closed), _directions(second, closed) @ match.rotation.T
    costs = 2 - 2 * rows @ columns.T * (-1 if match.reversed else 1)
    path = joined(np.column_stack([match.b_position, match.a_position]), closed)
    shifts = [(0, 0)]
    if closed:  # The path leaves at one edge and comes back at the other.
        path[:] = np.unwrap(path, period=1, axis=0)
        shifts = list(product((-1, 0, 1), (-1, 0, 1)))

    ax = axes(ax, 5.5, 4.5)
    image = ax.imshow(costs, "Blues", origin="lower", extent=(0, 1, 0, 1), vmin=0, vmax=4)
    ax.add_collection(LineCollection([path + s for s in shifts], colors=ORANGE, linewidths=2))
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.figure.colorbar(image, ax=ax, shrink=0.7, label="Cost", ticks=range(5))
    return framed(ax, "Position along b", "Position along a")


def precision_recall(
    recall: ArrayLike, precision: ArrayLike, *, label: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the ``.recall`` and ``.precision`` of retrieval scores. Each call adds a line."""
    ax = axes(ax, 5, 4)
    name = "" if label is None else short(label)
    ax.plot(recall, precision, color=colour(len(ax.lines)), linewidth=2, label=f" {name}")
    ax.set(xlim=(0, 1), ylim=(0, 1.02))
    ax.grid(color=FAINT, linewidth=0.5)
    if named := [line for line in ax.lines if str(line.get_label()).strip()]:
        for text in ax.legend(handles=named, loc="lower left", frameon=False).get_texts():
            text.set(**PLAIN)
    return framed(ax, "Recall", "Precision")


def _with_room(points: Floats, gap: float) -> list[int]:
    """Points whose squares do not overlap, from the outside in, so that extremes are shown."""
    waiting = np.argsort(-np.linalg.norm(points - points.mean(axis=0), axis=1), kind="stable")
    chosen = []
    while len(waiting):
        chosen.append(int(waiting[0]))
        waiting = waiting[np.abs(points[waiting] - points[waiting[0]]).max(axis=1) > max(gap, 0)]
    return chosen


def _directions(curve: Floats, closed: bool) -> Floats:
    """Unit chords at equal steps of arc length from the first point."""
    line = joined(curve - curve[0], closed)
    along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))])
    steps = np.linspace(0, along[-1], _TABLE_SAMPLES + 1)
    chords = np.diff([np.interp(steps, along, values) for values in line.T]).T
    return np.asarray(chords / np.maximum(np.linalg.norm(chords, axis=1, keepdims=True), 1e-300))
