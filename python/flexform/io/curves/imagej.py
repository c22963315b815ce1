"""ImageJ's regions of interest, alone or in a zip."""

import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import numpy as np
from roifile import ROI_OPTIONS, ROI_SUBTYPE, ROI_TYPE, ImagejRoi

from flexform.base.types import Floats
from flexform.io.images.tracing import without_stairs
from flexform.io.limits import MAX_ROI_SET_BYTES, check_archive, check_limit
from flexform.io.options import CurveRecord, Options
from flexform.io.polygons import box, ellipse, from_screen, holes, length, without_closing_point
from flexform.io.records import Found, LeftOut, NoShapesError

_LINES = (ROI_TYPE.LINE, ROI_TYPE.POLYLINE, ROI_TYPE.FREELINE, ROI_TYPE.ANGLE)


def read_roi(path: Path, options: Options) -> Iterator[CurveRecord]:
    check_limit(path.stat().st_size, MAX_ROI_SET_BYTES, "bytes")
    return _curves(ImagejRoi.frombytes(path.read_bytes()), None)


def read_roi_set(path: Path, options: Options) -> Iterator[CurveRecord]:
    check_archive(path, MAX_ROI_SET_BYTES)
    with zipfile.ZipFile(path) as archive:
        members = [(PurePosixPath(member.filename), member) for member in archive.infolist()]
        members = [(p, m) for p, m in members if p.suffix.lower() == ".roi" and p.name[0] != "."]
        if not members:
            raise NoShapesError("it holds no ImageJ ROIs; other files must be unzipped first")
        for inner, member in members:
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
        try:
            rings = [without_closing_point(r.astype(float)) for r in roi.coordinates(multi=True)]
        except NotImplementedError:
            raise ValueError("it is a composite ROI with curved segments") from None
        outer = [ring for ring, hole in zip(rings, holes(rings), strict=True) if not hole]
        for number, ring in enumerate(outer, 1):
            part = f"{name}/{number}" if name and len(outer) > 1 else name
            yield Found(from_screen(_if_traced(ring)), part, closed=True)
    else:
        closed = roi.roitype not in _LINES
        yield Found(from_screen(_points(roi, closed)), name, closed=closed)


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
    steps = np.roll(ring, -1, axis=0) - ring
    if len(ring) <= 4 or steps.all(axis=1).any() or (ring % 1).any() or not 0 < length(ring) < 1e7:
        return ring
    units = np.repeat(np.sign(steps), np.abs(steps).sum(axis=1).astype(int), axis=0)
    return without_stairs(ring[0] + np.cumsum(units, axis=0) - units / 2)
