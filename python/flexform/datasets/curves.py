"""Seeded synthetic curves: a template for each class, bent at random for each member."""

from collections.abc import Callable
from functools import partial

import numpy as np

from flexform.base.checks import check_count, check_integer, check_number
from flexform.base.collection import Collection
from flexform.base.types import Floats
from flexform.datasets import templates

_TEMPLATES: dict[str, Callable[[int], tuple[str, Floats]]] = {
    "outlines": templates.outline,
    "strokes": partial(templates.stroke, dimension=2),
    "space curves": partial(templates.stroke, dimension=3),
}
_WAVES = 4
_BENDING = 0.07  # the typical displacement by one wave, in units of the template's radius


def make_outlines(
    n_classes: int = 6,
    per_class: int = 10,
    points: int = 200,
    seed: int | None = 0,
    *,
    variation: float = 1.0,
    random_pose: bool = True,
) -> Collection[Floats]:
    """Closed outlines in the plane: leaves, fish, birds and other silhouettes.

    Parameters
    ----------
    n_classes : int
        The first twelve are familiar shapes, and the rest abstract. A class is the same for
        every seed.
    per_class : int
    points : int
        On each curve.
    seed : int or None
    variation : float
        How much the members of a class differ. At 0 they are all the same shape.
    random_pose : bool
        Give each curve its own rotation, size, position and, if it is closed, start point.

    Examples
    --------
    >>> import flexform as ff
    >>> data = ff.datasets.make_outlines(n_classes=2, per_class=2)
    >>> data.names
    ['maple-1', 'maple-2', 'fish-1', 'fish-2']
    >>> data[0].shape
    (200, 2)
    """
    return _make(
        "outlines", n_classes, per_class, points, seed, variation=variation, random_pose=random_pose
    )


def make_open_curves(
    n_classes: int = 4,
    per_class: int = 10,
    points: int = 100,
    seed: int | None = 0,
    *,
    variation: float = 1.0,
    random_pose: bool = True,
) -> Collection[Floats]:
    """Open strokes in the plane: waves, spirals, hooks and loops. See ``make_outlines``."""
    return _make(
        "strokes", n_classes, per_class, points, seed, variation=variation, random_pose=random_pose
    )


def make_space_curves(
    n_classes: int = 4,
    per_class: int = 10,
    points: int = 100,
    seed: int | None = 0,
    *,
    variation: float = 1.0,
    random_pose: bool = True,
) -> Collection[Floats]:
    """Open curves in three dimensions: helices, vortices and knots. See ``make_outlines``."""
    return _make(
        "space curves",
        n_classes,
        per_class,
        points,
        seed,
        variation=variation,
        random_pose=random_pose,
    )


def _make(
    family: str,
    n_classes: int,
    per_class: int,
    points: int,
    seed: int | None,
    *,
    variation: float,
    random_pose: bool,
) -> Collection[Floats]:
    n_classes, per_class = check_count("n_classes", n_classes), check_count("per_class", per_class)
    points = check_integer("points", points, least=4)
    variation = check_number("variation", variation, 0, 10)
    template, closed = _TEMPLATES[family], family == "outlines"
    # Two streams, so that the shapes do not depend on whether they are posed.
    form_rng, pose_rng = np.random.default_rng(seed).spawn(2)
    shapes: list[Floats] = []
    classes = []
    for index in range(n_classes):
        label, controls = template(index)
        controls = controls - controls.mean(axis=0)
        controls /= np.linalg.norm(controls, axis=1).max()
        members = _bent(controls, per_class, variation, form_rng)
        if random_pose:
            members = _posed(members, pose_rng)
        curves = _even_basis(controls, points, closed) @ members
        if closed and random_pose:
            order = (np.arange(points) + pose_rng.integers(points, size=(per_class, 1))) % points
            curves = curves[np.arange(per_class)[:, None], order]
        shapes.extend(curves)
        classes.append(label)
    names = [f"{label}-{i + 1}" for label in classes for i in range(per_class)]
    return Collection(shapes, names, np.repeat(classes, per_class), closed)


def _bent(controls: Floats, count: int, variation: float, rng: np.random.Generator) -> Floats:
    """Copies under smooth maps of space. Each is a chain of shears, so it cannot fold."""
    dimension = controls.shape[1]
    members: Floats = controls * rng.lognormal(0, 0.07 * variation, (count, 1, dimension))
    for _ in range(_WAVES):
        axes = _rotations(count, dimension, rng)
        frequency = rng.uniform(1.5, 4, (count, 1, 1))
        phase = rng.uniform(0, 2 * np.pi, (count, 1, 1))
        height = _BENDING * variation * rng.uniform(0.4, 1.2, (count, 1, 1))
        wave = height * np.sin(frequency * (members @ axes[:, 0, :, None]) + phase)
        members += wave * axes[:, None, 1]
    return members


def _rotations(count: int, dimension: int, rng: np.random.Generator) -> Floats:
    q, r = np.linalg.qr(rng.normal(size=(count, dimension, dimension)))
    q *= np.sign(np.diagonal(r, axis1=1, axis2=2))[:, None]
    q[:, 0] *= np.sign(np.linalg.det(q))[:, None]
    return np.asarray(q, dtype=np.float64)


def _posed(members: Floats, rng: np.random.Generator) -> Floats:
    count, _, dimension = members.shape
    turned = members @ _rotations(count, dimension, rng)
    return turned * rng.uniform(0.8, 1.25, (count, 1, 1)) + rng.normal(size=(count, 1, dimension))


def _even_basis(controls: Floats, points: int, closed: bool) -> Floats:
    """The matrix that takes control points to points of their spline, evenly spaced along it."""
    count = len(controls)

    def basis(times: Floats) -> Floats:
        span = np.minimum(times.astype(int), count - 1)
        t = times - span
        matrix = np.zeros((len(times), count))
        for shift, weight in ((-1, (1 - t) ** 2 / 2), (0, 0.5 + t * (1 - t)), (1, t**2 / 2)):
            column = (span + shift) % count if closed else np.clip(span + shift, 0, count - 1)
            matrix[np.arange(len(times)), column] += weight
        return matrix

    times = np.linspace(0, count, 16 * count + 1)
    steps = np.linalg.norm(np.diff(basis(times) @ controls, axis=0), axis=1)
    lengths = np.concatenate([[0], np.cumsum(steps)])
    return basis(
        np.interp(np.linspace(0, lengths[-1], points, endpoint=not closed), lengths, times)
    )
