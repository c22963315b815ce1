"""What distance definition 1 stored of a curve, and today's form of it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flexform.base.types import Floats

# Samples were smoothed with a variance of a quarter of their squared spacing. Taking off half of
# that times their second difference undoes it, or preparing them again would smooth them twice.
_UNSMOOTHING = 1 / 8


def is_outdated(arrays: Mapping[str, NDArray[Any]]) -> bool:
    """Only the default method, which alone has texture, prepares curves differently now."""
    return arrays["texture"].size > 0


def stored_polygons(arrays: Mapping[str, NDArray[Any]], closed: bool) -> list[Floats]:
    """The curves as nearly as their samples tell, in the pose and direction of the inputs."""
    samples = arrays["samples"]
    bends = np.roll(samples, 1, axis=1) - 2 * samples + np.roll(samples, -1, axis=1)
    if not closed:
        bends[:, [0, -1]] = 0
    points = arrays["length"][:, None, None] * (samples - _UNSMOOTHING * bends) @ arrays["axes"]
    points += arrays["centre"][:, None]
    return [p[::-1] if back else p for p, back in zip(points, arrays["reversed"], strict=True)]
