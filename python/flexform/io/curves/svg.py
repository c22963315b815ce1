"""The paths and basic shapes that an SVG file draws."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import svgelements as svg

from flexform.base.types import Floats
from flexform.io.limits import MAX_DEPTH, MAX_SVG_ELEMENTS, MAX_TEXT_BYTES, check_limit
from flexform.io.options import Options
from flexform.io.polygons import from_screen, length, outer_rings
from flexform.io.records import OWN_PICTURE, CurveRecord, Found, LeftOut, NoShapesError, hole_notes

_POINTS = 400  # on a path that is curved throughout
_NOT_DRAWN = {"marker", "mask", "pattern", "clipPath", "metadata", "foreignObject", "flowRoot"}
_INKSCAPE_LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"
_PIXELS_PER_INCH = 96.0
_FONT_LENGTH = re.compile(r"\s*(\d*\.?\d+)(r?em|ex)\s*")
_FONT_PIXELS = {"em": 16, "rem": 16, "ex": 8}  # as browsers have them by default
_NOTHING = re.compile(r"\s*(0+\.?0*|\.0+)%?\s*")
_NOT_PATH_DATA = re.compile(r"[^-+.,\s0-9eEMmZzLlHhVvCcSsQqTtAa]")


def read(path: Path, options: Options) -> Iterator[CurveRecord]:
    check_limit(path.stat().st_size, MAX_TEXT_BYTES, "bytes")
    try:
        root = ElementTree.fromstring(path.read_bytes().lstrip())
    except ElementTree.ParseError as error:
        raise ValueError(f"it is not well-formed XML: {error}") from None
    if root.findtext("{*}metadata//{*}creator//{*}title") == "flexform":
        yield OWN_PICTURE
        return
    _check_expansion(root)
    _size_the_page(root)
    _size_symbols(root)
    _keep_what_is_drawn(root)
    source = io.BytesIO(ElementTree.tostring(root))
    try:
        document = svg.SVG.parse(source, reify=False, on_error="raise")
    except ValueError as error:
        raise ValueError(f"a path or a shape in it is malformed {error}") from None
    elements = document.elements() if isinstance(document, svg.SVG) else []
    shapes = [
        element
        for element in elements
        if isinstance(element, svg.Shape)
        and element.values.get("visibility") not in ("hidden", "collapse")
    ]
    if not shapes:
        raise NoShapesError("it draws no paths or shapes; text must be converted to paths first")
    any_painted = any(map(_is_painted, shapes))  # if none is, a style sheet elsewhere paints them
    for number, shape in enumerate(shapes, 1):
        own = shape.values["attributes"]
        name = own.get(_INKSCAPE_LABEL) or own.get("id") or (str(number) if shapes[1:] else None)
        if any_painted and not _is_painted(shape):
            yield LeftOut("it is not painted, so it cannot be seen", name)
            continue
        parts = list(_subpaths(shape))
        if number == 1 and len(shapes) > 1 and len(parts) == 1 and _is_page(parts[0][0], document):
            yield LeftOut("it is the background of the page", name)
            continue
        for k, (points, closed, holes) in enumerate(parts, 1):
            part = f"{name}/{k}" if name and len(parts) > 1 else name
            yield Found(from_screen(points), part, None, closed, hole_notes(holes), origin="screen")


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _check_expansion(root: ElementTree.Element) -> None:
    """A few ``use`` elements that refer to each other can stand for billions of shapes."""
    by_id = {f"#{element.get('id')}": element for element in root.iter()}
    sizes: dict[ElementTree.Element, tuple[int, int]] = {}

    def measure(element: ElementTree.Element, depth: int) -> tuple[int, int]:
        check_limit(depth, MAX_DEPTH, "levels of nesting")
        if element not in sizes:
            links = [v for k, v in element.items() if k.endswith("href") and _tag(element) == "use"]
            children = [*element, *(by_id[link] for link in links if link in by_id)]
            inner = [measure(child, depth + 1) for child in children]
            text = len(element.get("d", "")) + len(element.get("points", ""))
            sizes[element] = 1 + sum(n for n, _ in inner), text + sum(n for _, n in inner)
        return sizes[element]

    elements, text = measure(root, 1)
    check_limit(elements, MAX_SVG_ELEMENTS, "elements, counting each use")
    check_limit(text, MAX_TEXT_BYTES // 10, "bytes of path data, counting each use")


def _size_the_page(root: ElementTree.Element) -> None:
    """Give the page a size in pixels and a viewBox, which svgelements needs for percentages."""
    sides = []
    for side in ("width", "height"):
        if match := _FONT_LENGTH.fullmatch(root.get(side, "")):
            root.set(side, str(float(match[1]) * _FONT_PIXELS[match[2]]))
        sides.append(svg.Length(root.get(side, "100%")).value(ppi=_PIXELS_PER_INCH))
    if "viewBox" not in root.attrib and all(isinstance(side, float | int) for side in sides):
        root.set("viewBox", "0 0 {} {}".format(*sides))


def _size_symbols(root: ElementTree.Element) -> None:
    """Fit each symbol's viewBox to its ``use``, as a transform, which svgelements does not."""
    symbols = {
        f"#{e.get('id')}": e for e in root.iter() if _tag(e) == "symbol" and e.get("viewBox")
    }
    page = svg.Viewbox(root.get("viewBox", "0 0 300 150"))
    for use in (element for element in root.iter() if _tag(element) == "use"):
        link = next((value for key, value in use.items() if key.endswith("href")), "")
        if (symbol := symbols.get(link)) is None:
            continue
        x, y, width, height = (
            svg.Length(use.attrib.pop(key, default)).value(_PIXELS_PER_INCH, whole)
            for key, default, whole in (
                ("x", "0", page.width),
                ("y", "0", page.height),
                ("width", symbol.get("width", "100%"), page.width),
                ("height", symbol.get("height", "100%"), page.height),
            )
        )
        box = svg.Viewbox(symbol.get("viewBox"))
        fit = svg.Viewbox.viewbox_transform(
            *(x, y, width, height),
            *(box.x, box.y, box.width, box.height),
            symbol.get("preserveAspectRatio"),
        )
        use.set("transform", f"{use.get('transform', '')} {fit}")
    for symbol in symbols.values():
        for key in ("viewBox", "width", "height"):
            symbol.attrib.pop(key, None)


def _is_painted(shape: Any) -> bool:
    if _NOTHING.fullmatch(str(shape.values.get("opacity"))):
        return False
    paints = (shape.fill, shape.stroke if shape.stroke_width != 0 else None)
    return any(
        paint is not None and paint.value is not None and paint.alpha > 0 for paint in paints
    )


def _keep_what_is_drawn(root: ElementTree.Element) -> None:
    """Remove or hide what svgelements would report although no viewer draws it."""
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if _tag(child) not in _NOT_DRAWN]
        for position, child in enumerate(parent):
            if _tag(child) == "symbol":
                parent[position] = ElementTree.Element(child.tag.replace("symbol", "defs"))
                parent[position].append(child)
        data = parent.get("d", "") + parent.get("points", "")
        if stray := _NOT_PATH_DATA.search(data):  # the parser would stop there without a word
            raise ValueError(f"the path {parent.get('id', '')!r} has {stray[0]!r} in its data")
        if _tag(parent) == "path":
            parent.set("d", data)


def _subpaths(shape: Any) -> Iterator[tuple[Floats, bool, int]]:
    """Each subpath on the page, whether it is closed, and how many holes were dropped from it."""
    filled = shape.fill is not None and shape.fill.value is not None
    stroked = shape.stroke is not None and shape.stroke.value is not None
    # A fill closes a path on screen. The default fill on a bare line says nothing, though.
    painted_shut = filled and not stroked and "fill" in shape.values.get("attributes", {})
    runs: list[list[Any]] = []
    for segment in shape.segments(transformed=False):
        if isinstance(segment, svg.Move) or not runs or isinstance(runs[-1][-1], svg.Close):
            runs.append([])
        runs[-1].append(segment)

    m = shape.transform
    parts = []
    for run in runs:
        points = _sample([segment for segment in run if not isinstance(segment, svg.Move)])
        if len(points) < 2 or length(points) == 0:
            continue
        meets = np.linalg.norm(points[0] - points[-1]) <= 1e-4 * length(points)
        closed = bool(meets or (painted_shut and len(points) > 2))
        points = points[:-1] if meets else points
        parts.append((points @ [[m.a, m.b], [m.c, m.d]] + [m.e, m.f], closed))
    rings = [k for k, (_, closed) in enumerate(parts) if closed and filled]
    outer = outer_rings([parts[k][0] for k in rings]) if rings else {}
    holes = {k: outer.get(position) for position, k in enumerate(rings)}
    for k, (points, closed) in enumerate(parts):
        if (count := holes.get(k, 0)) is not None:
            yield points, closed, count


def _sample(segments: list[Any]) -> Floats:
    if not segments:
        return np.empty((0, 2))
    rough = [
        np.array([[s.start.x, s.start.y], [s.end.x, s.end.y]], dtype=np.float64)
        if isinstance(s, svg.Linear)
        else np.asarray(s.npoint(np.linspace(0, 1, 9)), dtype=np.float64)
        for s in segments
    ]
    total = sum(map(length, rough))
    pieces = [rough[0][:1]]
    for segment, points in zip(segments, rough, strict=True):
        if len(points) > 2 and 0 < total < np.inf:
            count = round(_POINTS * length(points) / total)
            points = segment.npoint(np.linspace(0, 1, count + 1)) if count > 8 else points
        if not isinstance(segment, svg.Close) or length(points) > 0:
            pieces.append(np.asarray(points)[1:])
    return np.concatenate(pieces)


def _is_page(points: Floats, document: Any) -> bool:
    page = np.array([document.width, document.height], dtype=np.float64)
    covers = (points.min(axis=0) <= 0.001 * page) & (points.max(axis=0) >= 0.999 * page)
    return len(points) == 4 and bool(covers.all())
