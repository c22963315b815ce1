"""ShapeClassifier beside elliptic Fourier descriptors and Procrustes coordinates."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold
from sklearn.svm import SVC

import flexform as ff
from benchmarks.harness import Results, Table, Target, part, significant
from benchmarks.harness.data import Curves, Floats, class_members, data_dir, load_curves
from benchmarks.harness.timing import Stopwatch, one_blas_thread
from benchmarks.peers.classical import HARMONICS, evenly_sampled, fourier_readings

SUBTLE = {
    "human_molars": "Human molars",
    "herring_otoliths": "Herring otoliths",
    "cereal_grains": "Cereal grains",
    "trilobites": "Trilobites",
    "mouse_molars": "Mouse molars",
    "hearts": "Hearts",
    "momocs_olea": "Olive stones (open)",
    "momocs_bot": "Bottles",
}
# With the most shapes to take from a class. The first three had no part in the design.
OTHERS = {
    "kimia216": ("Kimia216", 12),
    "flavia_7of32_species": ("Flavia", 20),
    "fighter_jets_161of210": ("Fighter jets", 23),
    "swedish_leaf": ("Swedish leaves", 12),
    "mpeg7": ("MPEG-7", 5),
    "osteosarcoma_cells": ("Cells", 60),
    "character_trajectories": ("Characters (open)", 10),
}
PEERS = ["Fourier, LDA", "Fourier, SVM", "Procrustes, LDA", "Procrustes, SVM"]
ONE_DECIMAL = "{:.1f}".format


def as_digitised(name: str) -> Curves:
    return ff.read_curves(data_dir() / "curves" / f"{name}.npz")


def folds(data: Curves, repeats: int = 3) -> Iterator[Any]:
    splitter = RepeatedStratifiedKFold(n_splits=5, n_repeats=repeats, random_state=0)
    return splitter.split(data.labels, data.labels)


def facing_the_mean(readings: Any, train: Any, turn: bool) -> Floats:
    """Each curve's reading that is nearest to the training curves' mean, as real coordinates."""
    mean, everyone = readings[0, train[0]], np.arange(readings.shape[1])
    for _ in range(5):
        fits = readings @ mean.conj()
        best = (np.abs(fits) if turn else fits.real).argmax(axis=0)
        chosen = readings[best, everyone]
        if turn:
            chosen = chosen * np.exp(-1j * np.angle(fits[best, everyone]))[:, None]
        mean = chosen[train].mean(axis=0)
    return np.ascontiguousarray(chosen).view(np.float64)


def harmonics(rows: Floats, closed: bool) -> Floats:
    """The Fourier coefficients of aligned points. An open curve is followed out and back."""
    points = rows.view(np.complex128)
    spectra = np.fft.fft(points if closed else np.hstack([points, points[:, ::-1]]))
    orders = np.arange(1, HARMONICS + 1)
    return np.ascontiguousarray(spectra[:, np.r_[orders, -orders]]).view(np.float64)


def peer_accuracies(data: Curves, digitised: Curves) -> list[float]:
    """Each peer has the best for this set of several ways to align, chosen after the fact.

    One keeps the digitisers' first points, and one searches over starts and directions. Fourier
    coefficients may also be normalised by their first ellipse.
    """
    points, closed = evenly_sampled(data) @ [1, 1j], bool(data.closed)
    shifts = range(points.shape[1] if closed else 1)
    searched = np.array(
        [np.roll(way, i, axis=1) for way in (points, points[:, ::-1]) for i in shifts]
    )
    kept = evenly_sampled(digitised)[None] @ [1, 1j]
    by_ellipse = fourier_readings(replace(digitised, closed=True))
    models = (
        LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto"),
        GridSearchCV(SVC(), {"C": [1, 10, 100]}, cv=3),
    )
    found, y = [], data.labels
    for train, test in folds(data):
        aligned = [facing_the_mean(readings, train, turn=True) for readings in (kept, searched)]
        fourier = [harmonics(rows, closed) for rows in aligned]
        fourier += [
            facing_the_mean(ends, train, turn=False) for ends in (by_ellipse, by_ellipse[:1])
        ]
        found.append(
            [
                [model.fit(rows[train], y[train]).score(rows[test], y[test]) for model in models]
                for rows in (*fourier, *aligned)
            ]
        )
    means = 100 * np.mean(found, axis=0)
    return [*means[:-2].max(axis=0).tolist(), *means[-2:].max(axis=0).tolist()]


def own_accuracies(data: Curves, metric: ff.CurveMetric, repeats: int = 3) -> list[float]:
    """Of the classifier and of the nearest neighbour, and the classifier's mean confidence."""
    data, found = replace(data, shapes=metric.prepare(data)), []
    for train, test in folds(data, repeats):
        model = ff.ShapeClassifier(metric).fit(data[train])
        probabilities, _, nearest = model.assess(data[test])
        guesses = model.classes_[probabilities.argmax(axis=1)], data.labels[train][nearest]
        right = [np.mean(guess == data.labels[test]) for guess in guesses]
        found.append([*right, probabilities.max(axis=1).mean()])
    return (100 * np.mean(found, axis=0)).tolist()


@part
def accuracy() -> Results:
    """Everything is fitted inside the fold. flexform gets random poses and first points."""
    header = ["Set", "ShapeClassifier", "Its stated probability", "Nearest neighbour", *PEERS]
    yield (table := Table(header, "Percent right in 3 x 5 stratified folds", ONE_DECIMAL))
    with one_blas_thread():
        for name, title in SUBTLE.items():
            data = load_curves(name)
            ours, nearest, stated = own_accuracies(data, ff.CurveMetric(closed=data.closed))
            own = as_digitised(name)
            peers = peer_accuracies(data, own[[own.names.index(each) for each in data.names]])
            yield [title, ours, stated, nearest, *peers]
        means = np.mean([row[1:] for row in table.rows], axis=0).tolist()
        yield ["Mean", *means]
        molars = as_digitised("human_molars")
        ours, nearest, stated = own_accuracies(molars, ff.CurveMetric(closed=True, same_start=True))
    yield ["Human molars, same_start", ours, stated, nearest, *[None] * len(PEERS)]
    yield Target("Mean accuracy", means[0], "at least", 82)
    yield Target("Points ahead of the best peer", means[0] - max(means[3:]), "at least", 0)
    yield Target("Molars with same_start", ours, "at least", 92)


@part
def others() -> Results:
    """Sets whose classes differ plainly, where the nearest neighbour is at its best."""
    header = ["Set", "Classes", "ShapeClassifier", "Its stated probability", "Nearest neighbour"]
    yield Table(header, "Percent right in 5 stratified folds", ONE_DECIMAL)
    for name, (title, most) in OTHERS.items():
        data = load_curves(name)
        data = data[np.concatenate([members[:most] for members in class_members(data.labels)])]
        with one_blas_thread():
            ours, nearest, stated = own_accuracies(data, ff.CurveMetric(closed=data.closed), 1)
        yield [title, str(len(set(data.labels))), ours, stated, nearest]


@part
def growth(largest: int = 20_000) -> Results:
    """Twenty classes of synthetic outlines, bent until they overlap."""
    header = ["Training shapes", "Processor seconds", "Accuracy", "Nearest neighbour"]
    yield Table(header, numbers=significant)
    data = ff.datasets.make_outlines(20, largest // 20 + 50, variation=3)
    place = np.arange(len(data)) % (len(data) // 20)
    new = data[place < 50]
    for count in (largest // 100, largest // 10, largest):
        known = data[(place >= 50) & (place < 50 + count // 20)]
        with Stopwatch() as taken, one_blas_thread():
            model = ff.ShapeClassifier(ff.CurveMetric(closed=True)).fit(known)
        probabilities, _, nearest = model.assess(new)
        guesses = model.classes_[probabilities.argmax(axis=1)], known.labels[nearest]
        yield [len(known), taken.processor, *(100 * np.mean(g == new.labels) for g in guesses)]
