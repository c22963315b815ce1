"""How much of the variation is error of measurement."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from flexform.stats.permutation import membership
from flexform.stats.specimens import align, grouping, table_for


@dataclass(frozen=True, eq=False)
class Repeatability:
    """What `repeatability` finds.

    Attributes
    ----------
    repeatability : float
        The share of the variance that lies among individuals, from 0 to 1.
    among, error : float
        The Procrustes variances of the individuals, and of repeated measurements of one.
    errors : Series
        The error variance of each individual that was repeated, largest first: look at the first.
    """

    repeatability: float
    among: float
    error: float
    errors: pd.Series


def repeatability(
    shapes: Any,
    individuals: Any,
    metric: Any = None,
    *,
    table: Any = None,
    n_jobs: int | None = None,
) -> Repeatability:
    """The intraclass correlation of specimens that were photographed or traced more than once.

    Parameters
    ----------
    individuals : str, list of str or array
        The column that names each shape's individual, or those names. The numbers of repeats may
        differ.
    shapes, metric, table, n_jobs
        As for `linear_model`.

    Examples
    --------
    >>> import flexform as ff
    >>> data = ff.datasets.make_outlines(6, 2, variation=0.2)
    >>> ff.stats.repeatability(data, data.labels, ff.CurveMetric(closed=True)).repeatability > 0.95
    True
    """
    groups = grouping("individuals", individuals, table_for(shapes, table))
    sizes, count = groups.sizes, len(groups.numbers)
    if not 1 < len(sizes) < count:
        raise ValueError("repeatability needs at least 2 individuals, and one that was repeated")
    rows = align(shapes, metric, n_jobs).rows
    means = membership(groups.numbers) @ rows / sizes[:, None]
    within = np.bincount(groups.numbers, ((rows - means[groups.numbers]) ** 2).sum(axis=1))
    error = float(within.sum() / (count - len(sizes)))
    mean_square = sizes @ ((means - rows.mean(axis=0)) ** 2).sum(axis=1) / (len(sizes) - 1)
    # The mean square is expected to be the error, and this many times the individuals' variance.
    repeats = (count - sizes @ sizes / count) / (len(sizes) - 1)
    among = max(0.0, float((mean_square - error) / repeats))
    repeated = pd.Index(groups.levels[sizes > 1], name=groups.name)
    errors = pd.Series(within[sizes > 1] / (sizes[sizes > 1] - 1), repeated, name="error")
    return Repeatability(among / (among + error), among, error, errors.sort_values(ascending=False))
