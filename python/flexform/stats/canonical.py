"""The directions that best separate classes, judged on specimens that had no part in them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import cdist

from flexform.base.types import Floats, Ints
from flexform.learn.discriminant import Discriminant, principal_rows
from flexform.learn.validation import FOLDS, confusion_matrix, stratified_folds
from flexform.stats.specimens import align, grouping, optional_grouping, table_for


@dataclass(frozen=True, eq=False)
class CanonicalVariates:
    """What `canonical_variates` finds.

    Attributes
    ----------
    scores : (specimens, variates) array
        Each specimen on axes that were found without it. Draw these.
    fitted_scores : (specimens, variates) array
        On the axes of all the specimens. They separate even classes that do not differ.
    explained : array
        Each variate's share of the separation.
    predicted : array
        The class whose mean is nearest to each held-out specimen.
    accuracy : float
    confusion : DataFrame
        A row for each class, counting the classes that its specimens were given.
    extremes : list
        For each variate, the shapes at its lowest and highest class means.
    """

    scores: Floats
    fitted_scores: Floats
    explained: Floats
    predicted: Any
    accuracy: float
    confusion: pd.DataFrame
    extremes: list[Any]


def canonical_variates(
    shapes: Any,
    labels: Any = "label",
    metric: Any = None,
    *,
    table: Any = None,
    strata: Any = None,
    folds: int = FOLDS,
    seed: int | None = 0,
    n_jobs: int | None = None,
) -> CanonicalVariates:
    """Canonical variate analysis, cross-validated.

    Shapes have more coordinates than most studies have specimens, so the covariance within classes
    is shrunk. To name new specimens, `ShapeClassifier` is more accurate.

    Parameters
    ----------
    labels : str or array
        The column of the classes, or the class of each shape. By default, a Collection's labels.
    strata : str, list of str or array, optional
        Groups, such as plants, whose specimens are held out together.
    folds : int
    shapes, metric, table, seed, n_jobs
        As for `linear_model`.

    Examples
    --------
    >>> import flexform as ff
    >>> data = ff.datasets.make_outlines(3, 10)
    >>> found = ff.stats.canonical_variates(data, metric=ff.CurveMetric(closed=True))
    >>> found.scores.shape, found.accuracy
    ((30, 2), 1.0)
    """
    frame = table_for(shapes, table)
    groups, units = grouping("labels", labels, frame), optional_grouping("strata", strata, frame)
    classes, together = groups.numbers, None if units is None else units.numbers
    fold_of = stratified_folds(groups.levels[classes], together, folds, seed, need_every_class=True)
    aligned = align(shapes, metric, n_jobs)
    rows = principal_rows(aligned.rows)[0]
    whole = Discriminant(rows, classes)
    fitted = whole.scores(rows)

    scores, guesses = np.empty_like(fitted), np.empty_like(classes)
    for fold in np.unique(fold_of):
        known, held = fold_of != fold, fold_of == fold
        part = Discriminant(rows[known], classes[known])
        guesses[held] = cdist(part.scores(rows[held]), part.centres).argmin(axis=1)
        # Each fold's axes have their own signs and order, and its centre is its own.
        turn = orthogonal_procrustes(_centred(part.centres), _centred(whole.centres))[0]
        own = part.scores(rows[held]) - part.centres.mean(axis=0)
        scores[held] = own @ turn + whole.centres.mean(axis=0)

    predicted = groups.levels[guesses]
    return CanonicalVariates(
        scores=scores,
        fitted_scores=fitted,
        explained=whole.explained,
        predicted=predicted,
        accuracy=float(np.mean(guesses == classes)),
        confusion=confusion_matrix(groups.levels[classes], predicted),
        extremes=[aligned.shapes(_ends(aligned.rows, axis, classes)) for axis in fitted.T],
    )


def _centred(rows: Floats) -> Floats:
    return np.asarray(rows - rows.mean(axis=0))


def _ends(rows: Floats, scores: Floats, classes: Ints) -> Floats:
    """By regression on the scores: the axis itself is no change of shape, but a set of weights."""
    slope = scores @ _centred(rows) / (scores @ scores or 1)
    means = np.bincount(classes, scores) / np.bincount(classes)
    return np.asarray(rows.mean(axis=0) + np.outer([means.min(), means.max()], slope))
