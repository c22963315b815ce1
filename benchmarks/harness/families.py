"""Real outlines with a known variation planted in them."""

import numpy as np
from scipy.stats import special_ortho_group

from benchmarks.harness.data import Floats
from benchmarks.harness.geometry import points_along


def on_principal_axes(outline: Floats) -> Floats:
    """Centred, with its long axis along x, and half as long as 1 to each side."""
    even = points_along(outline, np.arange(400) / 400)
    axes = np.linalg.svd(even - even.mean(axis=0), full_matrices=False)[2]
    turned = (outline - even.mean(axis=0)) @ axes.T
    return turned / (np.ptp(turned[:, 0]) / 2)


def deformed(outline: Floats, stretch: float, bend: float) -> Floats:
    """Longer by the share `stretch`, with its ends raised by `bend` of half its length."""
    x, y = outline.T
    return np.column_stack([x * (1 + stretch), y + bend * x**2])


def disguised_outline(outline: Floats, rng: np.random.Generator) -> Floats:
    """From a random start, in a random pose and size."""
    restarted = np.roll(outline, rng.integers(len(outline)), axis=0)
    turn = special_ortho_group.rvs(2, random_state=rng)
    return restarted @ turn * rng.uniform(0.5, 2) + rng.normal(size=2)


def family(outline: Floats, factors: Floats, rng: np.random.Generator) -> list[Floats]:
    """One outline for each row of (stretch, bend)."""
    base = on_principal_axes(outline)
    return [disguised_outline(deformed(base, *row), rng) for row in factors]
