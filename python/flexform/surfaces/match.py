"""A correspondence between two surfaces."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from flexform.base.types import Ints


@dataclass(frozen=True, eq=False)
class SurfaceMatch:
    """A dense correspondence from one surface to another.

    Attributes
    ----------
    target_of : (n,) array of int
        The vertex of ``b`` for each vertex of ``a``, both in the order in which they were given.
    mirrored : bool or None
        Whether the map turns the surface over, as between a left and a right hand.
    distortion : float or None
        How much the map changes geodesic distances, on average, as a share of their mean. The
        paper's method gives neither this nor ``mirrored``.
    """

    target_of: Ints
    mirrored: bool | None
    distortion: float | None
    _distance: float | Callable[[], float] = field(repr=False)

    @cached_property
    def distance(self) -> float:
        """The same as ``SurfaceMetric.distance``. It is computed when first read."""
        return self._distance() if callable(self._distance) else self._distance
