"""Seeded synthetic meshes: a jointed creature for each class, posed and meshed for each member."""

from typing import NamedTuple

import numpy as np

from flexform.base.checks import check_integer, check_number
from flexform.base.collection import Collection
from flexform.base.meshes import Mesh
from flexform.datasets.meshing import Capsule, mesh_capsules

_LARGEST_COUNT = 1_000_000

_Vector = tuple[float, float, float]

_BENDING = 0.15  # the typical turn at a joint, in radians


class _Limb(NamedTuple):
    root: _Vector
    reach: _Vector
    radius: float


def _pair(root: _Vector, reach: _Vector, radius: float) -> list[_Limb]:
    """A left limb and its mirror image."""
    return [
        _Limb((root[0], side * root[1], root[2]), (reach[0], side * reach[1], reach[2]), radius)
        for side in (1, -1)
    ]


def _ring(count: int, spread: float, drop: float, radius: float) -> list[_Limb]:
    angles = 2 * np.pi * np.arange(count) / count
    return [
        _Limb((0, 0, 0), (spread * np.cos(a), spread * np.sin(a), -drop), radius) for a in angles
    ]


# The first limb of each is its trunk, which does not bend.
_CREATURES = {
    "horse": [
        _Limb((-0.45, 0, 0), (0.9, 0, 0), 0.24),
        _Limb((0.45, 0, 0.05), (0.45, 0, 0.5), 0.13),
        _Limb((-0.55, 0, 0.1), (-0.5, 0, 0), 0.07),
        *_pair((0.4, 0.14, -0.1), (0.15, 0.3, -0.8), 0.085),
        *_pair((-0.4, 0.14, -0.1), (-0.15, 0.3, -0.85), 0.095),
    ],
    "person": [
        _Limb((0, 0, 0), (0, 0, 0.55), 0.2),
        _Limb((0, 0, 0.8), (0.08, 0, 0.15), 0.15),
        *_pair((0, 0.15, 0.55), (0.2, 0.8, -0.1), 0.075),
        *_pair((0, 0.1, -0.05), (0.1, 0.55, -0.95), 0.1),
    ],
    "starfish": [_Limb((0, 0, 0), (0, 0, 0.02), 0.26), *_ring(5, 0.9, 0, 0.13)],
    "bird": [
        _Limb((-0.2, 0, 0), (0.4, 0, 0.05), 0.3),
        _Limb((0.3, 0, 0.15), (0.35, 0, 0.3), 0.12),
        _Limb((-0.35, 0, 0), (-0.4, 0, 0.05), 0.11),
        *_pair((0, 0.2, 0.1), (-0.1, 0.9, 0.25), 0.1),
    ],
    "snake": [_Limb((0, 0, 0), (0.15, 0, 0), 0.17), _Limb((0, 0, 0), (-2.6, 0, 0), 0.11)],
    "octopus": [_Limb((0, 0, 0.15), (0, 0, 0.25), 0.33), *_ring(8, 1.2, 0.3, 0.075)],
}


def make_surfaces(
    n_classes: int = 4,
    per_class: int = 5,
    vertices: int = 1000,
    seed: int | None = 0,
    *,
    variation: float = 1.0,
    random_pose: bool = True,
) -> Collection[Mesh]:
    """Closed triangle meshes of creatures with bent limbs. No two share a triangulation.

    Parameters
    ----------
    n_classes : int
        The first six are familiar creatures, and the rest abstract. A class is the same for
        every seed.
    per_class : int
    vertices : int
        About how many each mesh has, from 300 to 1,000,000.
    seed : int or None
    variation : float
        How far the limbs bend. At 0 the members of a class are meshes of one surface.
    random_pose : bool
        Give each mesh its own rotation, size and position.

    Examples
    --------
    >>> import flexform as ff
    >>> data = ff.datasets.make_surfaces(n_classes=2, per_class=2)
    >>> data.names
    ['horse-1', 'horse-2', 'person-1', 'person-2']
    >>> vertices, faces = data[0]
    >>> vertices.shape[1], faces.shape[1]
    (3, 3)
    """
    n_classes = check_integer("n_classes", n_classes, 1, _LARGEST_COUNT)
    per_class = check_integer("per_class", per_class, 1, _LARGEST_COUNT)
    vertices = check_integer("vertices", vertices, 300, _LARGEST_COUNT)
    variation = check_number("variation", variation, 0, 10)
    rng = np.random.default_rng(seed)
    shapes: list[Mesh] = []
    classes = []
    for index in range(n_classes):
        label, limbs = _creature(index)
        classes.append(label)
        for _ in range(per_class):
            # Meshing a turned copy gives each member a triangulation of its own.
            turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
            turn *= np.sign(np.linalg.det(turn))
            capsules = [(a @ turn, b @ turn, r) for a, b, r in _posed(limbs, variation, rng)]
            points, faces = mesh_capsules(capsules, vertices)
            size, position = rng.uniform(0.8, 1.25), rng.normal(size=3)
            shapes.append((points * size + position if random_pose else points @ turn.T, faces))
    names = [f"{label}-{i + 1}" for label in classes for i in range(per_class)]
    return Collection(shapes, names, np.repeat(classes, per_class))


def _creature(index: int) -> tuple[str, list[_Limb]]:
    if index < len(_CREATURES):
        return list(_CREATURES.items())[index]
    rng = np.random.default_rng(index)
    length = rng.uniform(0.2, 1.2)
    limbs = [_Limb((0, 0, 0), (length, 0, 0), rng.uniform(0.15, 0.35))]
    for _ in range(rng.integers(2, 7)):
        direction = rng.normal(size=3)
        x, y, z = direction * rng.uniform(0.6, 1.3) / np.linalg.norm(direction)
        limbs.append(_Limb((rng.uniform(0, length), 0, 0), (x, y, z), rng.uniform(0.08, 0.14)))
    return f"creature{index + 1}", limbs


def _posed(limbs: list[_Limb], variation: float, rng: np.random.Generator) -> list[Capsule]:
    """Three bones a limb, each turned from the one before."""
    capsules = []
    for index, limb in enumerate(limbs):
        joint, bone = np.array(limb.root, dtype=float), np.array(limb.reach) / 3
        length = np.linalg.norm(bone)
        bending = _BENDING if index > 0 else 0  # the trunk stays straight
        for _ in range(3):
            bone = bone + bending * variation * length * rng.normal(size=3)
            bone *= length / np.linalg.norm(bone)
            capsules.append((joint, joint + bone, limb.radius))
            joint = joint + bone
    return capsules
