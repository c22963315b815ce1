"""Settings, distances and correspondences: the part of CurveMetric that matches curves."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, fields
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flexform import _core
from flexform.base.errors import ShapeError, naming_shapes
from flexform.base.execution import execution
from flexform.base.types import Floats
from flexform.curves.descriptors import describe
from flexform.curves.prepared import PreparedCurve, as_points, native_of
from flexform.pairwise.metric import Metric

_CHOICES: dict[str, Mapping[str, Any]] = {
    "method": _core.curves.Method.__members__,
    "sampling": _core.curves.Sampling.__members__,
}
_KINDS: dict[Any, tuple[Any, str]] = {
    bool: (bool | np.bool_, "True or False"),
    int: (numbers.Integral, "an integer"),
    float: (numbers.Real, "a number"),
}
_LARGEST_INT = 2**31 - 1
_ONE_PAIR = _core.Execution(1, lambda done, total: None)  # no bar, but Ctrl-C


@dataclass(frozen=True, eq=False)
class Match:
    """How two curves correspond.

    Attributes
    ----------
    distance : float
        The same as ``metric.distance(a, b)``.
    geodesic_length : float
        Eq. 20 under this correspondence, without local detail.
    a, b : (samples, dimension) arrays
        Corresponding points, both in the pose and units of the first curve.
    a_position, b_position : (samples,) arrays
        Where those points lie on the inputs, as fractions of arc length from the first point.
    rotation : (dimension, dimension) array
        ``b @ rotation.T`` turns the second input to face the first. It reflects if ``mirrored``.
    mirrored, reversed : bool
        Whether the second input was mirrored, and whether the inputs run in opposite directions.
    path : (nodes, 2) array
        The matching as sample numbers on each prepared curve; on closed curves, not wrapped.
    """

    distance: float
    geodesic_length: float
    a: Floats
    b: Floats
    a_position: Floats
    b_position: Floats
    rotation: Floats
    mirrored: bool
    reversed: bool
    path: Floats


@dataclass(frozen=True, repr=False)
class CurveMatching(Metric):
    closed: bool
    samples: int = 100
    mirror: bool = False
    rotate: bool = True
    reverse: bool = True
    keep_size: bool = False
    _: KW_ONLY
    detail: float = 1.0
    thorough: bool = False
    method: Literal["lattice", "paper", "srv"] = "lattice"
    sampling: Literal["uniform", "optimal", "both"] = "optimal"
    alpha: float = 1.0
    beta: float = 0.1
    window: int = 20

    definition: ClassVar[int] = 1

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name in _CHOICES:
                if value not in _CHOICES[field.name]:
                    choices = ", ".join(map(repr, _CHOICES[field.name]))
                    raise ValueError(f"{field.name} must be one of {choices}, not {value!r}")
                continue
            kind, description = _KINDS[field.type]
            if not isinstance(value, kind) or (field.type is int and abs(value) > _LARGEST_INT):
                raise ValueError(f"{field.name} must be {description}, not {value!r}")
            # Plain Python values, so that settings compare, hash and save alike.
            object.__setattr__(self, field.name, field.type(value))  # type: ignore[operator]
        _ = self._native  # the core checks the ranges

    @cached_property
    def _native(self) -> _core.curves.Metric:
        settings = asdict(self)
        settings.update({name: members[settings[name]] for name, members in _CHOICES.items()})
        return _core.curves.Metric(**settings)

    def __getstate__(self) -> dict[str, Any]:
        return asdict(self)

    def __repr__(self) -> str:
        changed = [f.name for f in fields(self) if getattr(self, f.name) != f.default]
        settings = ", ".join(f"{name}={getattr(self, name)!r}" for name in changed)
        return f"{type(self).__name__}({settings})"

    @property
    def symmetric(self) -> bool:
        """False when only the second curve is sampled optimally, as in the paper's experiments."""
        return self._native.symmetric

    def prepare(
        self, shapes: Iterable[ArrayLike], n_jobs: int | None = None
    ) -> list[PreparedCurve]:
        """Resample each curve once. The results are accepted wherever curves are."""
        curves, natives = self._gather(shapes, n_jobs)
        return [
            curve if native_of(curve) is native else PreparedCurve(native)
            for curve, native in zip(curves, natives, strict=True)
        ]

    def distance(self, a: ArrayLike, b: ArrayLike) -> float:
        """The distance between two ``(points, dimension)`` arrays of any lengths."""
        first, second = self._pair(a, b)
        return self._native.distance(first, second, _ONE_PAIR)

    def match(self, a: ArrayLike, b: ArrayLike) -> Match:
        """The distance between two curves, with the correspondence behind it."""
        first, second = self._pair(a, b)
        return Match(**self._native.match(first, second, _ONE_PAIR))

    def _pair(self, a: ArrayLike, b: ArrayLike) -> list[_core.curves.PreparedCurve]:
        with naming_shapes(("a", "b")):
            return self._natives((a, b), 1)

    def _natives(
        self, shapes: Iterable[ArrayLike], n_jobs: int | None = None
    ) -> list[_core.curves.PreparedCurve]:
        return self._gather(shapes, n_jobs)[1]

    def _gather(
        self, shapes: Iterable[ArrayLike], n_jobs: int | None
    ) -> tuple[list[Any], list[_core.curves.PreparedCurve]]:
        """The curves as a list, and the core's prepared form of each."""
        self._check_collection(shapes)
        curves = list(shapes)
        natives: list[Any] = [native_of(curve) for curve in curves]
        raw = [i for i, native in enumerate(natives) if native is None]
        with naming_shapes(getattr(shapes, "names", None)):
            arrays = [_points_of(curves[i], i) for i in raw]
            try:
                prepared = self._prepare_arrays(arrays, n_jobs)
            except ShapeError as error:
                raise ShapeError(raw[int(error.shape)], error.cause) from None
            for i, native in zip(raw, prepared, strict=True):
                natives[i] = native
            if len(raw) < len(curves):
                self._native.check(natives, natives[0].dimension)
        return curves, natives

    def _prepare_arrays(
        self, arrays: list[Floats], n_jobs: int | None
    ) -> list[_core.curves.PreparedCurve]:
        if n_jobs == 1 and len(arrays) <= 2:  # a progress bar would slow a single pair by a tenth
            return self._native.prepare(arrays, _ONE_PAIR)
        with execution("Preparing", n_jobs) as running:
            return self._native.prepare(arrays, running)

    def _check_collection(self, shapes: object) -> None:
        if isinstance(shapes, np.ndarray) and shapes.ndim == 2:
            raise ValueError("expected a sequence of curves but got one array: pass [curve]")
        closed = getattr(shapes, "closed", None)
        if closed is not None and closed != self.closed:
            raise ValueError(
                f"the collection has closed={closed} but the metric has closed={self.closed}; "
                "to compare its curves that way all the same, pass its .shapes"
            )

    def _pairwise(
        self, rows: Sequence[Any], columns: Sequence[Any] | None, n_jobs: int | None
    ) -> Floats:
        natives = [curve.native for curve in rows]
        with execution("Distances", n_jobs) as running:
            if columns is None:
                return self._native.pairwise(natives, running)
            return self._native.pairwise(natives, [curve.native for curve in columns], running)

    def _descriptors(self, prepared: Sequence[Any], n_jobs: int | None) -> NDArray[np.float32]:
        return describe(self._native, [curve.native for curve in prepared], n_jobs)

    def _pack(self, prepared: Sequence[Any]) -> dict[str, NDArray[Any]]:
        arrays: dict[str, NDArray[Any]] = {}
        for i, curve in enumerate(prepared):
            for name, value in curve.native.state().items():
                if i == 0:
                    arrays[name] = np.empty(
                        (len(prepared), *np.shape(value)), np.asarray(value).dtype
                    )
                arrays[name][i] = value
        return arrays

    def _unpack(self, arrays: Mapping[str, NDArray[Any]]) -> list[PreparedCurve]:
        try:
            return [
                PreparedCurve(self._native.restore(**dict(zip(arrays, state, strict=True))))
                for state in zip(*arrays.values(), strict=True)
            ]
        except TypeError:
            raise ValueError("the arrays do not hold prepared curves") from None


def _points_of(curve: object, position: int) -> Floats:
    try:
        return as_points(curve)
    except ValueError as error:
        raise ShapeError(position, str(error)) from None
