"""Curves as the core takes them: plain arrays, or already prepared."""

from typing import Any, Self

import numpy as np

from flexform import _core
from flexform.base.types import Floats


def as_points(curve: object) -> Floats:
    """A (points, dimension) array of doubles. The core checks the values."""
    if np.ma.is_masked(curve):
        raise ValueError("it has masked points; remove or fill them")
    try:
        points = np.asarray(curve)
        if points.dtype.kind not in "iufO":
            raise TypeError(f"its type is {points.dtype}")
        points = np.asarray(points, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"it is not a rectangular array of real numbers ({error})") from None
    if points.ndim == 3 and points.shape[1] == 1:  # OpenCV's contours
        points = points[:, 0]
    if points.ndim != 2:
        raise ValueError(f"expected an array of (points, dimension), not of shape {points.shape}")
    return points


class PreparedCurve(np.ndarray[Any, np.dtype[np.float64]]):
    """A curve that a metric has resampled, and will not resample again.

    It reads as a read-only ``(samples, dimension)`` array in the input's pose and units. Any array
    computed from it is an ordinary curve again.
    """

    __slots__ = ("native",)
    native: _core.curves.PreparedCurve

    def __new__(cls, native: _core.curves.PreparedCurve) -> Self:
        curve = native.points().view(cls)
        curve.native = native
        curve.flags.writeable = False
        return curve

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array.view(np.ndarray)

    def __getitem__(self, key: Any) -> Any:
        return self.view(np.ndarray)[key]

    def __reduce_ex__(self, protocol: Any) -> Any:
        native = native_of(self)
        if native is None:
            return self.view(np.ndarray).__reduce_ex__(protocol)
        return _restore, (native.settings(), native.state())

    def __deepcopy__(self, memo: Any) -> Self:
        return self.copy() if native_of(self) is None else self


def native_of(curve: object) -> _core.curves.PreparedCurve | None:
    """The core's object, unless the curve is unprepared or only derived from a prepared one."""
    return getattr(curve, "native", None) if isinstance(curve, PreparedCurve) else None


def _restore(settings: dict[str, Any], state: dict[str, Any]) -> PreparedCurve:
    from flexform.curves.metric import CurveMetric

    return PreparedCurve(CurveMetric(**settings)._native.restore(**state))
