"""Classification of shapes that may differ only subtly."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from flexform.base.checks import check_metric
from flexform.base.collection import is_missing_label, labels_of
from flexform.base.protocols import Metric
from flexform.base.types import Floats, Ints
from flexform.learn.estimator import ShapeEstimator
from flexform.learn.kernel_machine import KernelMachine, in_several_parts
from flexform.learn.likeness import Likeness
from flexform.learn.validation import FOLDS, CrossValidation, stratified_folds

_BATCH = 2000  # shapes whose distances to the anchors are in memory at once


class ShapeClassifier(ClassifierMixin, ShapeEstimator):  # type: ignore[misc]
    """Give each curve or surface a class, with its probability. There is nothing to tune.

    It is a kernel machine on the metric's distances and, if the metric has means, on the aligned
    coordinates. Up to 2,000 training shapes it compares all pairs. Beyond that, time and memory
    grow at most in proportion to their number.

    Parameters
    ----------
    metric : Metric
    n_jobs : int, optional
        Threads. By default, every core that the process may use.

    Attributes
    ----------
    classes_ : array
        The classes, in the order of the columns of ``predict_proba``.

    Examples
    --------
    >>> import flexform as ff
    >>> data = ff.datasets.make_outlines(3, 10)
    >>> model = ff.ShapeClassifier(ff.CurveMetric(closed=True)).fit(data[::2])
    >>> model.score(data[1::2], data.labels[1::2]), model.predict_proba(data[:4]).shape
    (1.0, (4, 3))
    """

    def __init__(self, metric: Metric, *, n_jobs: int | None = None) -> None:
        self.metric = metric
        self.n_jobs = n_jobs

    def fit(
        self, X: Iterable[Any], y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        """Learn from the shapes ``X`` with the classes ``y``: by default, a Collection's labels.

        ``groups`` names each shape's plant, site or individual. With it, the probabilities are
        those for a shape from a new group, and ``cross_validate`` keeps each group together.
        """
        labels = labels_of(X) if y is None else y
        if labels is None:
            raise ValueError("the shapes have no labels: pass their classes as y")
        shapes = check_metric(self.metric).prepare(X, self.n_jobs)
        labels = _checked("label", labels, len(shapes))
        if labels.dtype.kind == "f" and (labels % 1).any():
            raise ValueError("the labels are continuous, and not classes: see stats.linear_model")
        names, classes = np.unique(labels, return_inverse=True)
        if len(names) < 2:
            raise ValueError("there must be shapes of at least 2 classes to learn from")
        units = None
        if groups is not None:
            units = np.unique(_checked("group", groups, len(shapes)), return_inverse=True)[1]
        likeness = Likeness(self.metric, shapes, self.n_jobs)
        self._machine = KernelMachine(likeness.known, likeness.typical_distance, classes, units)
        self.classes_, self._class_of, self._groups, self._likeness = (
            names,
            classes,
            units,
            likeness,
        )
        return self

    def predict(self, X: Iterable[Any]) -> NDArray[Any]:
        """The most probable class of each shape."""
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Iterable[Any]) -> Floats:
        """The probability of each class, one row a shape.

        They suppose that the shape is of one of the classes, and that those are as common as in
        training. To notice a shape of none, look at its distance in ``assess``.
        """
        return self.assess(X)[0]

    def assess(self, X: Iterable[Any]) -> tuple[Floats, Floats, Ints]:
        """``predict_proba``, with the distance and position of the nearest training shape."""
        check_is_fitted(self)
        shapes = self.metric.prepare(X, self.n_jobs)
        found = [(np.empty((0, len(self.classes_))), np.empty(0), np.empty(0, dtype=np.int64))]
        for start in range(0, len(shapes), _BATCH):
            batch = self._likeness.describe(shapes[start : start + _BATCH], self.n_jobs)
            nearest = batch.distances[:, 0].copy(), batch.neighbours[:, 0].copy()
            found.append((self._machine.probabilities(batch), *nearest))
        probabilities, distances, positions = map(np.concatenate, zip(*found, strict=True))
        return probabilities, distances, positions

    def nearest_others(self) -> tuple[Floats, Ints]:
        """For each training shape, the distance and position of the nearest other one."""
        check_is_fitted(self)
        known, rows = self._likeness.known, np.arange(len(self._class_of))
        first_other = (known.neighbours[:, 0] == rows).astype(np.int64)
        return known.distances[rows, first_other], known.neighbours[rows, first_other]

    def cross_validate(self, folds: int = FOLDS, random_state: int | None = 0) -> CrossValidation:
        """Classify each training shape without the labels of its fold.

        The distances and the alignment use no labels, and are not computed again.
        """
        check_is_fitted(self)
        labels = self.classes_[self._class_of]
        return cross_validate(self._likeness, labels, self._groups, folds, random_state)


def cross_validate(
    likeness: Likeness, labels: NDArray[Any], groups: Ints | None, folds: int, seed: int | None
) -> CrossValidation:
    names, classes = np.unique(labels, return_inverse=True)
    fold_of = stratified_folds(classes, groups, folds, seed)
    probabilities = np.zeros((len(classes), len(names)))
    for fold in np.unique(fold_of):
        held = fold_of == fold
        present, numbers = np.unique(classes[~held], return_inverse=True)
        probabilities[np.ix_(held, present)] = 1
        if len(present) > 1:
            trained = np.full(len(classes), -1)
            trained[~held] = numbers
            machine = KernelMachine(likeness.known, likeness.typical_distance, trained, groups)
            probabilities[np.ix_(held, present)] = machine.probabilities(likeness.known[held])
    return CrossValidation(names, labels, probabilities, in_several_parts(classes, fold_of))


def _checked(what: str, values: Any, count: int) -> NDArray[Any]:
    column: NDArray[Any] = column_or_1d(values, warn=True)
    if len(column) != count:
        raise ValueError(f"there are {count} shapes but {len(column)} {what}s")
    if missing := [i for i, value in enumerate(column.tolist()) if is_missing_label(value)]:
        raise ValueError(f"shape {missing[0]} has no {what}: leave out those without one")
    return column
