"""A made-up study with a known answer."""

import numpy as np
from numpy.typing import NDArray

from flexform.base.checks import check_count
from flexform.base.collection import Collection
from flexform.base.types import Floats

# Each site's typical length in millimetres, and how much nearer the base its leaves are widest.
_SITES = {"coast": (52.0, 0.0), "hill": (60.0, 0.2), "valley": (72.0, 0.0)}
_ANGLES = np.linspace(0, 2 * np.pi, 240, endpoint=False)


def make_study(plants: int = 8, leaves: int = 4, seed: int | None = 0) -> Collection[Floats]:
    """Leaves from three sites, with a table of their ``site``, ``plant`` and ``length_mm``.

    Longer leaves are narrower. Those of the valley are longest, and differ from those of the coast
    in nothing else. Those of the hill are widest nearer to their base. Each plant also has a form
    of its own, so its leaves are not independent. The labels are the sites.

    Parameters
    ----------
    plants : int
        At each site.
    leaves : int
        Of each plant.

    Examples
    --------
    >>> import flexform as ff
    >>> list(ff.datasets.make_study().table)[:5]
    ['label', 'site', 'plant', 'length_mm', 'centroid_size']
    """
    plants, leaves = check_count("plants", plants), check_count("leaves", leaves)
    rng = np.random.default_rng(seed)
    plant = np.repeat(np.arange(len(_SITES) * plants), leaves)
    site = np.array(list(_SITES))[plant // plants]
    typical, base = np.array([_SITES[name] for name in site]).T

    def varied(among: float, within: float) -> Floats:
        of_plants = rng.normal(0, among, len(_SITES) * plants)
        return np.asarray(of_plants[plant] + rng.normal(0, within, len(plant)))

    length = (typical * np.exp(varied(0.08, 0.12))).round(1)
    traits = (
        0.27 * (length / 60) ** -0.35 * np.exp(varied(0.025, 0.025)),
        0.12 + base + varied(0.03, 0.03),
        varied(0.03, 0.03),
        varied(0, 0.012),
    )
    shapes, turns = [], rng.normal(0, 0.3, len(plant))
    turns[0] = 0  # Means take the pose of the first.
    for size, turn, *form in zip(length, turns, *traits, strict=True):
        points = size * np.exp(1j * turn) * _leaf(*form)
        shapes.append(np.column_stack([points.real, points.imag]))
    names = [f"leaf{i + 1:03}" for i in range(len(shapes))]
    table = {"site": site, "plant": np.array([f"p{i + 1:02}" for i in plant]), "length_mm": length}
    return Collection(shapes, names, site, closed=True, unit="mm", covariates=table)


def _leaf(width: float, base: float, waist: float, bend: float) -> NDArray[np.complex128]:
    """Of unit length with its tip up, as complex numbers."""
    up = np.cos(_ANGLES)
    pointed = np.sqrt((1 - up) / (1.3 - up))
    across = width * np.sin(_ANGLES) * pointed * (1 - base * up + waist * (2 * up**2 - 1))
    return np.asarray(-across + bend * up**2 + 0.5j * up)
