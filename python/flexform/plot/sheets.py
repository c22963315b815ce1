"""Shapes in rows and columns, all on one pair of axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from numpy.typing import ArrayLike

from flexform.base.collection import labels_of, names_of
from flexform.base.types import Ints
from flexform.plot.drawing import as_curves, fitted, is_closed, joined, place
from flexform.plot.render import is_mesh
from flexform.plot.style import (
    BLUE,
    FAINT,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PLAIN,
    axes,
    bare,
    class_colours,
    colour,
    require_count,
    short,
)

_FILLED, _FILLED_TOGETHER = 0.82, 0.94  # of a cell's width
_ROW_WITH_CAPTIONS = 1.2
_TITLE_WIDTH = 0.8  # in cells
_LETTERS = 16  # that fit under a cell
_BLUE_TO_ORANGE = LinearSegmentedColormap.from_list("", [BLUE, "#7b6f96", ORANGE])


def sheet_columns(count: int) -> int:
    return min(count, max(6, int(np.ceil(np.sqrt(1.6 * count)))))


def contact_sheet(
    shapes: Sequence[Any],
    names: Sequence[str] | None = None,
    labels: ArrayLike | None = None,
    *,
    closed: bool | None = None,
    columns: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each curve or mesh in a cell, above its name and in its class's colour.

    A Collection supplies its own names and labels, and whether it is closed.
    """
    names = names_of(shapes) if names is None else names
    labels = labels_of(shapes) if labels is None else labels
    require_count("names", names, len(shapes))
    colours, _ = class_colours(labels, len(shapes))
    width = columns or sheet_columns(len(shapes))
    captions = None if names is None else [_in_two_lines(name) for name in names]
    cells = [divmod(i, width) for i in range(len(shapes))]
    return _sheet(ax, shapes, cells, colours, closed, captions=captions)


def geodesic(steps: ArrayLike, *, closed: bool | None = None, ax: Axes | None = None) -> Axes:
    """Draw the result of ``metric.geodesic`` as a strip, at one scale."""
    curves = list(np.asarray(steps))
    colours = list(_BLUE_TO_ORANGE(np.linspace(0, 1, len(curves))))
    return _sheet(ax, curves, [(0, i) for i in range(len(curves))], colours, closed, together=True)


def modes(
    shapes: Any,
    explained: ArrayLike | None = None,
    *,
    deviations: Sequence[float] | None = None,
    closed: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the result of ``PCA.modes``, a row for each component, at one scale.

    ``explained`` is ``explained_variance_ratio_``, and ``deviations`` is what ``modes`` was given.
    """
    meshes = isinstance(shapes, list) and len(shapes) > 0 and all(map(is_mesh, shapes[0]))
    if not meshes and np.ndim(shapes) != 4:
        raise ValueError(
            f"expected (components, steps, samples, dimension), not {np.shape(shapes)}"
        )
    rows, steps = len(shapes), len(shapes[0])
    if deviations is None and steps == 5:
        deviations = range(-2, 3)
    cells = [divmod(i, steps) for i in range(rows * steps)]
    colours = list(_BLUE_TO_ORANGE(np.linspace(0, 1, steps))) * rows
    titles = [f"PC{row + 1}" for row in range(rows)]
    if explained is not None:
        titles = [
            f"{t}\n{share:.1%}" for t, share in zip(titles, np.ravel(explained), strict=False)
        ]
    drawn = [shape for row in shapes for shape in row]
    ax = _sheet(ax, drawn, cells, colours, closed, titles=titles, together=True)
    if deviations is None:
        return ax
    for column, deviation in enumerate(deviations):
        heading = f"{deviation:+g} SD".replace("-", "−") if deviation else "mean"
        ax.text(column, 0.5, heading, ha="center", va="bottom", size=9, color=INK)
        if deviation == 0 and not meshes:  # Small changes only show against the mean.
            mean = joined(
                _FILLED_TOGETHER * fitted(as_curves(drawn), True)[column], is_closed(closed, drawn)
            )
            ghosts = [mean + np.array([x, -y]) for y, x in cells]
            ax.add_collection(
                LineCollection(ghosts, colors=[(INK, 0.35)], linewidths=0.5, zorder=4)
            )
    ax.set_ylim(top=0.75)
    return ax


def clusters(
    shapes: Sequence[Any],
    assignment: ArrayLike,
    centres: Sequence[Any] | None = None,
    *,
    most: int = 10,
    closed: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a row for each cluster: its centre, then up to ``most`` of its members, evenly chosen.

    ``assignment`` and ``centres`` are an estimator's ``labels_`` and ``cluster_centers_``.
    """
    numbers = np.asarray(assignment)
    require_count("cluster numbers", numbers, len(shapes))
    closed = is_closed(closed, shapes)
    drawn, cells, colours, titles = [], [], [], []
    for row, number in enumerate(np.unique(numbers)):
        members = np.flatnonzero(numbers == number)
        titles.append(f"cluster {short(number)}\nn = {len(members)}")
        line = [shapes[i] for i in members[evenly(len(members), most)]]
        shades = [colour(row)] * len(line)
        if centres is not None:
            line, shades = [centres[number], *line], [INK, *shades]
        colours += shades
        drawn += line
        cells += [(row, column) for column in range(len(line))]
    ax = _sheet(ax, drawn, cells, colours, closed, titles=titles)
    if centres is not None:
        ax.axvline(0.5, color=FAINT, linewidth=1)
    return ax


def retrieval(
    queries: Sequence[Any],
    results: Sequence[Sequence[Any]],
    distances: ArrayLike | None = None,
    *,
    names: Sequence[Sequence[str]] | None = None,
    correct: ArrayLike | None = None,
    closed: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a row for each query: the query, then the shapes found for it.

    ``distances``, ``names`` and ``correct`` have an entry for each result. Correct results are
    green, and the others orange.
    """
    require_count("rows of results", results, len(queries))
    closed = is_closed(closed, queries)
    own_names = names_of(queries) or ["query"] * len(queries)
    drawn, cells, colours, captions = [], [], [], []
    for row, (query, found) in enumerate(zip(queries, results, strict=True)):
        drawn += [query, *found]
        cells += [(row, column) for column in range(len(found) + 1)]
        if correct is None:
            colours += [INK, *[BLUE] * len(found)]
        else:
            colours += [INK, *np.where(np.asarray(correct)[row], GREEN, ORANGE).tolist()]
        captions += [own_names[row], *([""] * len(found) if names is None else names[row])]
    ax = _sheet(ax, drawn, cells, colours, closed, captions=[short(c, _LETTERS) for c in captions])
    for (row, column), distance in np.ndenumerate(
        np.asarray([] if distances is None else distances)
    ):
        height = -row * _ROW_WITH_CAPTIONS - (0.45 if names is None else 0.57)
        ax.text(column + 1, height, f"{distance:.3g}", ha="center", va="top", size=7, color=GREY)
    ax.axvline(0.5, color=FAINT, linewidth=1)
    return ax


def evenly(count: int, most: int) -> Ints:
    """Up to ``most`` of the positions below ``count``, evenly spaced."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def _in_two_lines(name: str) -> str:
    text = short(name, 2 * _LETTERS)
    if len(text) <= _LETTERS:
        return text
    cuts = range(len(text) - _LETTERS, _LETTERS + 1)
    cut = min(cuts, key=lambda at: (text[at - 1].isalnum(), abs(2 * at - len(text))))
    return f"{text[:cut]}\n{text[cut:]}"


def _sheet(
    ax: Axes | None,
    shapes: Sequence[Any],
    cells: Sequence[tuple[int, int]],
    colours: Sequence[Any],
    closed: bool | None,
    *,
    captions: Sequence[str] | None = None,
    titles: Sequence[str] = (),
    together: bool = False,
) -> Axes:
    if not len(shapes):
        raise ValueError("there are no shapes to draw")
    closed = is_closed(closed, shapes)
    pitch = 1 if captions is None else _ROW_WITH_CAPTIONS
    centres = np.array([(column, -row * pitch) for row, column in cells], dtype=np.float64)
    left, right = -0.5 - (_TITLE_WIDTH if titles else 0), centres[:, 0].max() + 0.5
    bottom = centres[:, 1].min() + 0.5 - pitch
    inches = min(1.0, 40 / max(right - left, 0.5 - bottom))
    ax = axes(ax, inches * (right - left), inches * (0.7 - bottom))
    place(ax, shapes, centres, _FILLED_TOGETHER if together else _FILLED, colours, closed, together)
    style: dict[str, Any] = {"ha": "center", "va": "top", "size": 7, "color": INK}
    for (x, y), caption in zip(centres, [] if captions is None else captions, strict=False):
        ax.text(x, y - 0.45, caption, in_layout=False, **style, **PLAIN)
    for row, title in enumerate(titles):
        ax.text(-0.58, -row * pitch, title, ha="right", va="center", size=9, color=INK, **PLAIN)
    bare(ax).set(xlim=(left, right), ylim=(bottom - 0.05, 0.5))
    return ax
