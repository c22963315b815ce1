"""One self-contained web page that describes a collection of shapes."""

import threading
from typing import Any

from flexform.base.checks import check_metric
from flexform.base.collection import Collection
from flexform.base.errors import needs_extra
from flexform.base.files import PathLike, atomic_path
from flexform.base.protocols import Metric
from flexform.report.analysis import Analysis, analyse

__all__ = ["Analysis", "write_report"]

# matplotlib and scikit-learn set and restore process-wide styles and warnings filters as they work.
# Two reports that overlapped would restore each other's, and leave them changed for good.
_one_at_a_time = threading.Lock()


def write_report(
    path: PathLike,
    shapes: Collection[Any],
    metric: Metric,
    *,
    title: str = "Shapes",
    n_clusters: int | None = None,
    max_shapes: int = 1500,
    model: str | None = None,
    groups: Any = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Analysis:
    """Write the page of ``flexform report``, and return the numbers behind it.

    Parameters
    ----------
    shapes : Collection
        Of curves or surfaces. With labels, the page also compares the classes.
    n_clusters : int, optional
        By default the number from 2 to 12 with the best silhouette.
    max_shapes : int
        Whatever needs all the pairwise distances uses a random sample of at most this size.
    model : str, optional
        A formula in the columns of ``shapes.table``, as for `flexform.stats.linear_model`.
    groups : str, list of str or array, optional
        The column of the plants, sites or individuals whose shapes are not independent. The
        cross-validation and every test keep them together.
    seed : int
        Of that sample, the clustering, the folds and the permutations.
    """
    with needs_extra("plot"):
        from flexform.report.page import render_page

    if not isinstance(shapes, Collection):
        raise TypeError("shapes must be a Collection, as in ff.Collection(arrays, names, labels)")
    with _one_at_a_time, atomic_path(path) as scratch:
        analysis = analyse(
            shapes,
            check_metric(metric),
            n_clusters=n_clusters,
            max_shapes=max_shapes,
            model=model,
            groups=groups,
            seed=seed,
            n_jobs=n_jobs,
        )
        scratch.write_text(render_page(analysis, title), encoding="utf-8", errors="replace")
    return analysis
