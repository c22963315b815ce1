"""The typical member of each synthetic class, as the control points of a quadratic B-spline.

Classes past the named ones are random, but depend on their number alone, never on a seed.
"""

import numpy as np

from flexform.base.types import Floats


def _points(text: str) -> Floats:
    """Pairs ``x,y``. An exclamation mark doubles a point, which makes a corner."""
    words = [word for word in text.split() for _ in range(1 + word.endswith("!"))]
    return np.array([word.rstrip("!").split(",") for word in words], dtype=float)


def _symmetric(right_half: str) -> Floats:
    half = _points(right_half)
    return np.vstack([half, (half[half[:, 0] > 0] * [-1, 1])[::-1]])


def _polar(radii: Floats, angles: Floats) -> Floats:
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


_OUTLINES = {
    "maple": _symmetric(
        "3,-62! 3,-28! 22,-36 48,-34! 38,-18 24,-10! 48,0 64,28! 36,28 16,16! 20,44 0,76!"
    ),
    "fish": _points(
        "70,0! 52,22 22,30! 8,46 -14,48! -10,26! -30,16 -44,6 -56,20 -76,30! -64,0 -76,-30! "
        "-56,-20 -44,-6 -28,-18 -6,-26! -8,-42! 8,-38 16,-28! 50,-22"
    ),
    "bird": _points(
        "72,26! 56,32! 48,44 32,40 24,20! 20,50 -4,70 -36,78! -16,44 -12,12! -36,4 -76,10! "
        "-66,-4 -70,-20! -36,-14 -8,-28 30,-22 50,4 56,20!"
    ),
    "oak": _symmetric(
        "3,-76! 3,-54! 24,-48 26,-32 8,-30 38,-22 40,-2 8,-6 40,12 38,32 8,20 28,46 22,60 "
        "8,48 12,70 0,78"
    ),
    "butterfly": _symmetric(
        "0,-34 7,-16! 18,-50 48,-54 54,-20 30,-2! 64,6 76,58 36,52 7,16! 8,30 0,34"
    ),
    "star": np.repeat(_polar(np.tile([10, 3], 5), np.arange(10) * np.pi / 5), [2, 1] * 5, axis=0),
    "ginkgo": _symmetric("3,-72! 2,-24 12,-6 40,2 68,14! 60,42 34,60 8,60 0,30!"),
    "bone": _symmetric("0,-56! 12,-74 34,-62 28,-42 11,-38 10,0 11,38 28,42 34,62 12,74 0,56!"),
    "heart": _symmetric("0,-58! 22,-30 58,4 56,46 16,54 0,26!"),
    "rabbit": _points(
        "-40,-50! 38,-50! 38,-40 22,-38! 32,-16 30,4! 56,6 58,22 36,38! 42,62 32,84! 22,62 24,40! "
        "12,62 -6,72! -2,48 12,30! 6,12 -30,10 -48,-20! -64,-18 -64,-40 -46,-38!"
    ),
    "bottle": _symmetric("22,-70! 24,-30 24,16 8,32 7,62! 10,64 9,72!"),
    "moon": _points("34,56! -20,62 -58,24 -58,-24 -20,-62 34,-56! -2,-42 -22,0 -2,42"),
}

_TIMES = np.linspace(0, 1, 24)
_STROKES = {
    "wave": np.column_stack([5 * _TIMES, np.sin(4 * np.pi * _TIMES)]),
    "spiral": _polar(0.15 + _TIMES, 3.6 * np.pi * _TIMES),
    "hook": _points("20,70 20,30 22,-20 14,-56 -22,-58 -34,-28 -28,-6"),
    "loop": _points("-60,-30 -20,-26 22,8 18,52 -18,52 -22,8 20,-26 60,-30"),
    "zigzag": _points("-60,30 -32,-30! 0,24! 32,-30! 60,30"),
    "omega": _points("-56,-40 -16,-40! -44,-8 -36,44 36,44 44,-8 16,-40! 56,-40"),
}

_TURN = 2 * np.pi * _TIMES
_SPACE_CURVES = {
    "helix": np.column_stack([_polar(np.ones(24), 2.5 * _TURN), 3 * _TIMES]),
    "vortex": np.column_stack([_polar(0.1 + _TIMES, 2 * _TURN), 1.5 * _TIMES]),
    "knot": np.column_stack(
        [_polar(2 + np.cos(2.6 * _TURN + 0.6), 1.73 * _TURN), np.sin(2.6 * _TURN + 0.6)]
    ),
    "saddle": np.column_stack([_polar(np.ones(24), 0.85 * _TURN), 0.5 * np.cos(1.7 * _TURN)]),
    "crank": _points("0,0,0 4,0,0! 4,3,0! 4,3,3! 8,3,3"),
    "arch": np.column_stack([_polar(np.ones(24), 0.5 * _TURN), 3 * (_TIMES - 0.5) ** 3]),
}


def outline(index: int) -> tuple[str, Floats]:
    if index < len(_OUTLINES):
        return list(_OUTLINES.items())[index]
    rng = np.random.default_rng(index)
    count = rng.integers(9, 20)
    angles = (np.arange(count) + rng.uniform(-0.3, 0.3, count)) * 2 * np.pi / count
    points = _polar(rng.uniform(0.2, 1, count), angles) * [1, rng.uniform(0.6, 1)]
    return f"form{index + 1}", np.repeat(points, 1 + (rng.random(count) < 0.25), axis=0)


def stroke(index: int, dimension: int) -> tuple[str, Floats]:
    named = _STROKES if dimension == 2 else _SPACE_CURVES
    if index < len(named):
        return list(named.items())[index]
    rng = np.random.default_rng(index)
    steps = rng.normal(size=(rng.integers(6, 11), dimension))
    steps[:, 0] += 0.4
    return f"form{index + 1}", np.cumsum(steps / np.linalg.norm(steps, axis=1)[:, None], axis=0)
