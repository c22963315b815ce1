"""Curves for tests, and the changes that leave a shape as it is."""

import numpy as np
from scipy.stats import special_ortho_group


def angles(count):
    return np.linspace(0, 2 * np.pi, count, endpoint=False)


def circle(count):
    return np.c_[np.cos(angles(count)), np.sin(angles(count))]


def pixel_disc(radius):
    columns = np.arange(-radius, radius)
    heights = np.round(np.sqrt(radius**2 - (columns + 0.5) ** 2))
    top = np.c_[np.c_[columns, columns + 1].ravel(), np.repeat(heights, 2)]
    return np.vstack([top, -top])


def blob(rng, dimension=2, closed=True, count=157):
    """A smooth random curve, which may cross itself."""
    t = np.outer(angles(count) * (1 if closed else 0.6), np.arange(1, 6))
    amplitudes = rng.normal(size=(10, dimension)) / np.tile(np.arange(1, 6), 2)[:, None] ** 1.5
    return np.c_[np.cos(t), np.sin(t)] @ amplitudes


T = angles(200)
CLOSED = {
    "rectangle": np.array([[0.0, 0], [3, 0], [3, 1], [0, 1]]),
    "square": np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]),
    "isosceles": np.array([[0.0, 0], [4, 0], [2, 1]]),
    "tall isosceles": np.array([[0.0, 0], [1, 0], [0.5, 3]]),
    "equilateral": circle(3),
    "parallelogram": np.array([[0.0, 0], [3, 0], [4, 1], [1, 1]]),
    "circle": circle(360),
    "ellipse": circle(200) * [2, 1],
    "star": circle(14) * np.tile([1, 0.4], 7)[:, None],
    "pixel disc": pixel_disc(25),
    "figure eight": np.c_[np.sin(T), np.sin(2 * T)],
    "bow tie": np.array([[0.0, 0], [2, 1], [2, 0], [0, 1]]),
    "there and back": np.array([[0.0, 0], [1, 1], [3, 3]]),
    "trefoil": np.c_[np.sin(T) + 2 * np.sin(2 * T), np.cos(T) - 2 * np.cos(2 * T), np.sin(3 * T)],
    "flat in space": np.array([[0.0, 0, 0], [3, 0, 0], [2, 2, 0], [0, 1, 0]]),
}
OPEN = {
    "line": np.array([[0.0, 0], [2, 1]]),
    "line in space": np.array([[0.0, 0, 0], [2, 1, 3]]),
    "arc": circle(200)[:101],
    "zed": np.array([[0.0, 1], [1, 1], [0, 0], [1, 0]]),
    "ends meet": np.array([[0.0, 0], [2, 0], [1, 1], [0, 0]]),
    "helix": np.c_[np.cos(2 * T), np.sin(2 * T), T / 3],
}


def redrawn(points, rng, closed, *, rotate=True, reverse=True, scale=True):
    """The same shape with extra collinear vertices, in another place, size, pose and order."""
    ring = np.vstack([points, points[:1]]) if closed else points
    at = np.sort(np.r_[np.arange(len(points)), rng.uniform(0, len(ring) - 1, 23)])
    points = np.column_stack([np.interp(at, np.arange(len(ring)), x) for x in ring.T])
    if closed:
        points = np.roll(points, rng.integers(len(points)), axis=0)
    if reverse and rng.random() < 0.5:
        points = points[::-1]
    if rotate:
        points = points @ special_ortho_group.rvs(points.shape[1], random_state=rng)
    return (points + rng.normal(size=points.shape[1]) * 10) * (
        10 ** rng.uniform(-2, 2) if scale else 1
    )


def at_arc_length(points, fractions, closed):
    ring = np.vstack([points, points[:1]]) if closed else points
    arc = np.r_[0, np.cumsum(np.linalg.norm(np.diff(ring, axis=0), axis=1))]
    return np.column_stack([np.interp(fractions, arc / arc[-1], x) for x in ring.T])
