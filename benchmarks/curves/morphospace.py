"""Whether PCA of curves shows what varies, and only that."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial import procrustes

import flexform as ff
from benchmarks.harness import Results, Table, Target, part, significant
from benchmarks.harness.data import Floats, data_dir, load_curves
from benchmarks.harness.families import family

METRIC = ff.CurveMetric(closed=True)
REACH = 0.15


def layout(shapes: Sequence[Any], metric: ff.CurveMetric = METRIC) -> Floats:
    return ff.PCA(metric, 2).fit_transform(shapes)


def agreement(first: Floats, second: Floats) -> float:
    """The Procrustes correlation."""
    return float(np.sqrt(1 - procrustes(first, second)[2]))


@part
def families(outlines: int = 40) -> Results:
    """Each outline is stretched and bent by up to 15%, in random poses and from random starts."""
    rng = np.random.default_rng(0)
    yield Table(
        [
            "Set",
            "PC1-2 of 60, median %",
            "Least",
            "Outlines at 99% or more",
            "Longest step of 80, median",
            "Most",
            "Outlines at 3 or less",
        ],
        f"Families of each of {outlines} random outlines",
        significant,
    )
    for name in ("swedish_leaf", "trilobites", "osteosarcoma_cells", "mpeg7"):
        shares, steps = [], []
        for outline in load_curves(name)[:outlines]:
            pca = ff.PCA(METRIC, 2).fit(family(outline, rng.uniform(-REACH, REACH, (60, 2)), rng))
            shares.append(100 * pca.explained_variance_ratio_.sum())
            series = np.column_stack([np.linspace(-REACH, REACH, 80), np.zeros(80)])
            lengths = np.linalg.norm(np.diff(layout(family(outline, series, rng)), axis=0), axis=1)
            steps.append(lengths.max() / np.median(lengths))
        whole, smooth = sum(share >= 99 for share in shares), sum(step <= 3 for step in steps)
        yield [
            name,
            np.median(shares),
            min(shares),
            int(whole),
            np.median(steps),
            max(steps),
            int(smooth),
        ]
        yield Target(f"{name}, least share of PC1-2", min(shares), "at least", 99)
        yield Target(f"{name}, longest step over the median", max(steps), "at most", 3)


@part
def stability() -> Results:
    """Medians of 15 draws of the specimens, and of 3 sets of poses for the samples."""
    rng = np.random.default_rng(0)
    yield Table(
        ["Set", "Without a tenth", "101 samples", "200 samples"],
        "Procrustes correlation of PC1-2 with the original",
        "{:.3f}".format,
    )
    for name in ("trilobites", "herring_otoliths", "hearts"):
        dropped, resampled = [], []
        for seed in range(3):
            data = load_curves(name, seed=seed)
            curves = METRIC.prepare(data)
            scores = layout(curves)
            for _ in range(5):
                kept = rng.permutation(len(data))[len(data) // 10 :]
                dropped.append(agreement(scores[kept], layout([curves[i] for i in kept])))
            resampled.append(
                [agreement(scores, layout(data, ff.CurveMetric(True, z))) for z in (101, 200)]
            )
        medians = [np.median(dropped), *np.median(resampled, axis=0)]
        yield [name, *medians]
        yield Target(f"{name}, least median", min(medians), "at least", 0.98)


@part
def landmarks(pairs: int = 1000) -> Results:
    """The four landmarks of one heart are carried to another."""
    with np.load(data_dir() / "curves" / "hearts.npz") as stored:
        hearts = np.split(stored["points"].astype(float), stored["offsets"][1:-1])
        marks = [heart[rows] for heart, rows in zip(hearts, stored["landmark_index"], strict=True)]
    marked = [ff.with_landmarks(*both) for both in zip(hearts, marks, strict=True)]
    rng = np.random.default_rng(0)
    chosen = [rng.choice(len(hearts), 2, replace=False) for _ in range(pairs)]
    yield Table(
        ["Landmarks", "Median", "90th percentile", "Worst"],
        "Error, % of the perimeter",
        significant,
    )
    for name, curves, target in (("Not given", hearts, 1), ("Given", marked, 1e-6)):
        errors = []
        for i, j in chosen:
            carried = METRIC.match(curves[i], curves[j]).transfer(marks[i])
            perimeter = np.linalg.norm(hearts[j] - np.roll(hearts[j], 1, axis=0), axis=1).sum()
            errors.extend(100 * np.linalg.norm(carried - marks[j], axis=1) / perimeter)
        yield [name, *np.percentile(errors, [50, 90, 100])]
        yield Target(f"{name}: median error", float(np.median(errors)), "at most", target)


@part
def orientation() -> Results:
    """How many outlines take the pose in which they were digitised, to within 45 degrees."""
    settings: dict[str, dict[str, Any]] = {
        "Default": {},
        "same_start": {"same_start": True},
        "max_rotation=30": {"max_rotation": 30},
    }
    yield Table(["Set", *settings], "Outlines in their common pose, %", "{:.0f}".format)
    for name in ("human_molars", "mouse_molars", "cereal_grains", "herring_otoliths", "hearts"):
        data, shares = ff.read_curves(data_dir() / "curves" / f"{name}.npz"), []
        for options in settings.values():
            metric = ff.CurveMetric(True, **options)
            turns = np.array(
                [turn_to(*both) for both in zip(data, metric.mean(data).aligned, strict=True)]
            )
            shares.append(
                100 * (np.outer(turns, turns.conj()).real > np.sqrt(0.5)).mean(axis=1).max()
            )
        yield [name, *shares]


def turn_to(outline: Floats, aligned: Floats) -> complex:
    """The rotation from an outline to its aligned copy, as a complex number."""
    rotation = ff.CurveMetric(True, detail=0, thorough=True).match(aligned, outline).rotation
    return complex(*rotation[:, 0])
