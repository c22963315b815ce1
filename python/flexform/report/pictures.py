"""Pictures as data that a page can hold. Users' text is left to the page."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import image, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from flexform.base.types import Floats
from flexform.plot.drawing import as_curves, fitted
from flexform.plot.render import is_mesh, render
from flexform.plot.style import tint

_GRID = 400  # the page's thumbnails have coordinates from -200 to 200
_MOST_POINTS = 300
_MESH_PIXELS = 160


@dataclass(frozen=True)
class Thumbnail:
    """An SVG path for a curve, or an image for a mesh."""

    colour: str
    path: str = ""
    image: str = ""


@dataclass(frozen=True)
class Chart:
    """``spots`` are the places of some data points, in percent from the top left."""

    image: str
    spots: list[list[float]] = field(default_factory=list)


def data_uri(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def thumbnail(shape: Any, colour: str, closed: bool) -> Thumbnail:
    if is_mesh(shape):
        pixels = render(shape, np.array(tint(colour, 0.55)), _MESH_PIXELS)
        image.imsave(
            file := BytesIO(), pixels.copy(), format="png", metadata={"Software": "flexform"}
        )
        return Thumbnail(colour, image=data_uri("image/png", file.getvalue()))
    curve = fitted(as_curves([shape]), together=True)[0]
    points = np.rint(_simplified(curve) * [_GRID, -_GRID]).astype(int)
    steps = " ".join(map(str, np.diff(points, axis=0, prepend=0).ravel().tolist()))
    path = "m" + steps.replace(" -", "-")
    return Thumbnail(colour, path=f"{path}z" if closed else path)


def chart(
    draw: Callable[[Axes], object],
    width: float,
    height: float,
    spots: Floats | None = None,
    kind: str = "svg",
) -> Chart:
    """The same drawing gives the same bytes, whatever the user's matplotlib settings."""
    with style.context(["default", {"svg.hashsalt": "flexform"}]):
        figure = Figure(figsize=(width, height), dpi=200, layout="constrained")
        draw(axes := figure.subplots())
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        to_page = axes.transData + figure.transFigure.inverted()
        places = [] if spots is None else (to_page.transform(spots) * [100, -100] + [0, 100])
        blank = dict.fromkeys(
            ["Date", "Creator", "Format", "Type"] if kind == "svg" else ["Software"]
        )
        figure.savefig(file := BytesIO(), format=kind, metadata=blank)
    uri = data_uri("image/svg+xml" if kind == "svg" else "image/png", file.getvalue())
    return Chart(uri, np.round(places, 2).tolist())


def _simplified(curve: Floats) -> Floats:
    """Fewer points, at equal steps of length, so that corners of sparse stretches stay."""
    if len(curve) <= _MOST_POINTS:
        return curve
    along = np.cumsum(np.linalg.norm(np.diff(curve, axis=0, prepend=curve[:1]), axis=1))
    marks = np.searchsorted(along, np.linspace(0, along[-1], _MOST_POINTS))
    before_gaps = np.flatnonzero(np.diff(along) > 2 * along[-1] / _MOST_POINTS)
    return np.asarray(curve[np.union1d(marks, before_gaps)])
