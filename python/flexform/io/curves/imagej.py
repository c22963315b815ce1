"""ImageJ's regions of interest, alone or in a zip."""

import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import numpy as np
from roifile import ROI_OPTIONS, ROI_SUBTYPE, ROI_TYPE, ImagejRoi

from flexform.base.types import Floats
from flexform.io.images.tracing import is_pixel_border, smoothed_chain
from flexform.io.limits import MAX_ROI_SET_BYTES, check_archive, check_limit
from flexform.io.options import Options
from flexform.io.polygons import box, ellipse, from_screen, outer_rings, without_closing_point
from flexform.io.records import CurveRecord, Found, LeftOut, NoShapesError, hole_notes

_LINES = (ROI_TYPE.LINE, ROI_TYPE.POLYLINE, ROI_TYPE.FREELINE, ROI_TYPE.ANGLE)
# Java's PathIterator: the codes of moving and closing, and the points that each code takes.
_MOVE, _CLOSE = 0, 4
_SEGMENT_POINTS = {_MOVE: 1, 1: 1, 2: 2, 3: 3, _CLOSE: 0}
_BEZIER_STEPS = np.linspace(0, 1, 17)[1:, None, None]


def read(path: Path, options: Options) -> Iterator[CurveRecord]:
    if path.suffix.lower() == ".zip":
        return _read_set(path)
    check_limit(path.stat().st_size, MAX_ROI_SET_BYTES, "bytes")
    return _curves(ImagejRoi.frombytes(path.read_bytes()), None)


def _read_set(path: Path) -> Iterator[CurveRecord]:
    check_archive(path, MAX_ROI_SET_BYTES)
    with zipfile.ZipFile(path) as archive:
        members = [(PurePosixPath(member.filename), member) for member in archive.infolist()]
        members = [(p, m) for p, m in members if not (m.is_dir() or p.name.startswith("."))]
        if not any(inner.suffix.lower() == ".roi" for inner, _ in members):
            raise NoShapesError("it holds no ImageJ ROIs; other files must be unzipped first")
        for inner, member in members:
            if inner.suffix.lower() != ".roi":
                yield LeftOut("it is not a ROI, and must be unzipped first", inner.name)
                continue
            try:
                yield from _curves(ImagejRoi.frombytes(archive.read(member)), inner.stem)
            except (ValueError, TypeError) as error:
                yield LeftOut(str(error), inner.stem, bad=True)


def _curves(roi: ImagejRoi, name: str | None) -> Iterator[CurveRecord]:
    if roi.roitype == ROI_TYPE.POINT:
        yield LeftOut("it is a point ROI, which holds no curve", name)
    elif roi.subtype in (ROI_SUBTYPE.TEXT, ROI_SUBTYPE.IMAGE) or roi.roitype == ROI_TYPE.NOROI:
        yield LeftOut("it is a text or image overlay, which holds no curve", name)
    elif roi.composite:
        rings = _rings(np.asarray(roi.multi_coordinates, dtype=np.float64))
        outer = outer_rings(rings)
        for number, (position, holes) in enumerate(outer.items(), 1):
            part = f"{name}/{number}" if name and len(outer) > 1 else name
            points = from_screen(_if_traced(rings[position]))
            yield Found(points, part, closed=True, notes=hole_notes(holes), origin="screen")
    else:
        closed = roi.roitype not in _LINES
        yield Found(from_screen(_points(roi, closed)), name, closed=closed, origin="screen")


def _rings(path: Floats) -> list[Floats]:
    """The rings of a composite. roifile stops at curved segments, as rounded corners make."""
    rings: list[list[Floats]] = []
    position = 0
    while position < len(path):
        code = path[position]
        if code not in _SEGMENT_POINTS or not (rings or code == _MOVE):
            raise ValueError("it is a composite ROI whose path is damaged")
        end = position + 1 + 2 * _SEGMENT_POINTS[code]
        points, position = path[position + 1 : end].reshape(-1, 2), end
        if code == _MOVE:
            rings.append([points])
        elif len(points) == 1:
            rings[-1].append(points)
        elif code != _CLOSE:
            controls = np.vstack([rings[-1][-1][-1], points])[None]
            while controls.shape[1] > 1:  # de Casteljau
                controls = (1 - _BEZIER_STEPS) * controls[:, :-1] + _BEZIER_STEPS * controls[:, 1:]
            rings[-1].append(controls[:, 0])
    return [without_closing_point(np.concatenate(ring)) for ring in rings]


def _points(roi: ImagejRoi, closed: bool) -> Floats:
    if roi.roitype in (ROI_TYPE.RECT, ROI_TYPE.OVAL):
        low, high = np.array([[roi.left, roi.top], [roi.right, roi.bottom]], dtype=float)
        if roi.subpixelrect:
            low = np.array([roi.xd, roi.yd])
            high = low + np.array([roi.widthd, roi.heightd])
        centre, half = (low + high) / 2, (high - low) / 2
        if roi.roitype == ROI_TYPE.OVAL:
            return ellipse(centre, half)
        if roi.rounded_rect_arc_size <= 0:
            return box(low, high)
        radii = np.minimum(roi.rounded_rect_arc_size / 2, half)
        quadrants = np.repeat([[1, -1], [-1, -1], [-1, 1], [1, 1]], 64, axis=0)
        return ellipse(centre + quadrants * (half - radii), radii)
    points = np.asarray(roi.coordinates(), dtype=np.float64)
    if roi.options & ROI_OPTIONS.SPLINE_FIT and len(points) > 2:
        return _spline(points, closed)
    return _if_traced(points) if roi.roitype == ROI_TYPE.TRACED else points


def _spline(knots: Floats, closed: bool) -> Floats:
    """The file keeps only the points that were clicked."""
    from scipy.interpolate import CubicSpline

    knots = np.vstack([knots, knots[:1]]) if closed else knots
    knots = knots[np.r_[True, np.diff(knots, axis=0).any(axis=1)]]
    times = np.r_[0, np.cumsum(np.linalg.norm(np.diff(knots, axis=0), axis=1) ** 0.5)]
    spline = CubicSpline(times, knots, bc_type="periodic" if closed else "natural")
    return np.asarray(spline(np.linspace(0, times[-1], max(256, 8 * len(knots)), not closed)))


def _if_traced(ring: Floats) -> Floats:
    """A ring that follows pixel edges is smoothed as the outline of the same mask would be."""
    return smoothed_chain(ring) if is_pixel_border(ring) else ring
