"""Whether the way that a curve was stored counts as shape."""

import tempfile
from pathlib import Path

import numpy as np

import flexform as ff
from benchmarks.harness import Results, Table, Target, part
from benchmarks.harness.data import Floats, load_curves
from benchmarks.harness.storage import as_mask, few_points, jittered, pixel_stairs
from flexform.report.groups import compare_groups
from flexform.report.sample import draw_sample

METRIC = ff.CurveMetric(closed=True)
SETS = "human_molars", "swedish_leaf", "hearts", "herring_otoliths"
COPIES = {
    "Stairs of 200 pixels": pixel_stairs,
    "100 points": few_points,
    "Jitter of 1/400": jittered,
}


@part
def copies() -> Results:
    """Each degraded copy is searched for among the originals, and all the other such copies."""
    rng = np.random.default_rng(7)
    yield Table(["Set", *COPIES], "Copies that find their own original, %", "{:.1f}".format)
    for name in (*SETS, "cereal_grains", "flavia_7of32_species", "trilobites"):
        data = load_curves(name, seed=7)
        originals, shares = METRIC.prepare(data), []
        for degrade in COPIES.values():
            degraded = METRIC.prepare([degrade(outline, rng) for outline in data])
            to_copies = METRIC.pairwise(degraded) + np.diag(np.full(len(data), np.inf))
            nearest = np.hstack([METRIC.pairwise(degraded, originals), to_copies]).argmin(axis=1)
            shares.append(100 * np.mean(nearest == np.arange(len(data))))
        yield [name, *shares]
        if name in SETS:
            yield Target(f"{name}, least share", min(shares), "at least", 97)


def traced_masks(outlines: list[Floats], rng: np.random.Generator) -> list[Floats]:
    from PIL import Image

    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{i:04}.png") for i in range(len(outlines))]
        for path, outline in zip(paths, outlines, strict=True):
            Image.fromarray(as_mask(outline, rng)).save(path)
        return ff.read_curves(paths).shapes


@part
def splits(draws: int = 40, size: int = 100) -> Results:
    """A random half of one population is stored in another way, and the report tests the halves."""
    rng = np.random.default_rng(0)
    yield Table(["Set", "Masks of 128 pixels", "100 points"], f"Rejections at 5%, of {draws}")
    for name in SETS:
        data = load_curves(name)
        if name == "swedish_leaf":
            data = data[data.labels == data.labels[0]]
        originals, counts = METRIC.prepare(data), []
        for stored in (traced_masks(data.shapes, rng), [few_points(c, rng) for c in data]):
            versions, rejections = (originals, METRIC.prepare(stored)), 0
            for _ in range(draws):
                chosen = rng.permutation(len(data))[:size]
                halves = np.arange(len(chosen)) % 2
                shapes = [versions[half][i] for i, half in zip(chosen, halves, strict=True)]
                split = ff.Collection(shapes, list(map(str, chosen)), halves.astype(str), True)
                groups = compare_groups(
                    split, draw_sample(split, METRIC, len(split), rng, None), rng
                )
                rejections += groups is not None and groups.test.p_value <= 0.05
            counts.append(rejections)
        yield [name, *counts]
        yield Target(f"{name}, most rejections", max(counts), "at most", draws / 10)
