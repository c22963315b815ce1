"""A triangle mesh round blended capsules, by surface nets."""

from itertools import product

import numpy as np

from flexform.base.types import Floats, Ints

Capsule = tuple[Floats, Floats, float]
"""Its two ends, and its radius."""

_BLENDING = 0.025  # the width of the fillets where parts meet
_TRIAL_STEP = 0.09  # of a first grid, which tells the area
_HALF_DIAGONAL = 0.87  # of a unit cube, rounded up


def mesh_capsules(capsules: list[Capsule], vertices: int) -> tuple[Floats, Ints]:
    """A closed mesh with about this many vertices."""
    crossed = len(_surface_net(capsules, _TRIAL_STEP)[0])
    return _surface_net(capsules, _TRIAL_STEP * np.sqrt(crossed / vertices))


def _depth(capsules: list[Capsule], points: Floats) -> Floats:
    """About the signed distance to the blended capsules; negative inside."""
    closeness = np.zeros(points.shape[:-1])
    for start, end, radius in capsules:
        bone, offsets = end - start, points - start
        along = np.clip(offsets @ bone / (bone @ bone), 0, 1)
        distance = np.linalg.norm(offsets - along[..., None] * bone, axis=-1) - radius
        closeness += np.exp(-distance / _BLENDING)
    return np.asarray(-_BLENDING * np.log(closeness))


def _surface_net(capsules: list[Capsule], step: float) -> tuple[Floats, Ints]:
    """A vertex in each grid cell that the surface crosses, and a quad round each cut edge."""
    corners = np.array(list(product((0, 1), repeat=3)))
    # Halve the cells that are near the surface, so that the work grows as its area does.
    levels = int(np.ceil(np.log2(8 / step)))
    cells = corners - 1
    for level in range(levels - 2, -1, -1):
        cells = (2 * cells[:, None] + corners).reshape(-1, 3)
        size = step * 2**level
        cells = cells[np.abs(_depth(capsules, (cells + 0.5) * size)) < _HALF_DIAGONAL * size]

    def key(cell: Ints) -> Ints:
        return np.asarray(cell @ (2 ** (levels + 1)) ** np.arange(3))

    cells = cells[np.argsort(key(cells))]
    grid = cells[:, None] + corners
    _, first, inverse = np.unique(key(grid).ravel(), return_index=True, return_inverse=True)
    depths = _depth(capsules, grid.reshape(-1, 3)[first] * step)[inverse].reshape(-1, 8)
    crossed = (depths < 0).any(axis=1) & (depths >= 0).any(axis=1)
    cells, depths = cells[crossed], depths[crossed]

    sums, counts, quads = np.zeros(cells.shape), np.zeros((len(cells), 1)), []
    for axis, bit in enumerate((4, 2, 1)):
        along, u, v = np.roll(np.eye(3, dtype=np.int64), -axis, axis=0)
        for low in (corner for corner in range(8) if not corner & bit):
            a, b = depths[:, low], depths[:, low | bit]
            cut = (a < 0) != (b < 0)
            sums[cut] += corners[low] + (a[cut] / (a - b)[cut])[:, None] * along
            counts[cut] += 1
            if low == 0:
                around = cells[cut, None] - np.array([0 * u, u, u + v, v])
                quad = np.searchsorted(key(cells), key(around))
                quads.append(np.where(a[cut, None] < 0, quad, quad[:, ::-1]))
    faces = np.vstack(quads)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return (cells + sums / counts) * step, faces
