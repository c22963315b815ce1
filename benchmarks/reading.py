"""How fast masks are read, and how steady their outlines are.

python benchmarks/reading.py [speed] [steadiness] [retrieval]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from common import best_time, data_dir, load_curves
from numpy.typing import NDArray
from PIL import Image
from scipy.stats import special_ortho_group
from skimage.measure import find_contours

import flexform as ff
from flexform.io import write_curves, write_masks

TARGET_SECONDS = 15


def marching_squares(path: Path) -> NDArray[np.float64]:
    """The usual recipe, which assumes a light object and takes the longest contour."""
    with Image.open(path) as image:
        mask = np.pad(np.asarray(image.convert("L")) > 127, 1)
    return max(find_contours(mask, 0.5, fully_connected="high"), key=len)[:, ::-1] * [1, -1]


def report_time(what: str, call: Callable[[], object]) -> None:
    started = time.process_time()
    seconds = best_time(call, 1)
    print(f"{what}: {seconds:.2f} s, {time.process_time() - started:.2f} s of processor time")


def speed() -> None:
    folder = data_dir() / "files" / "mpeg7_images"
    report_time(f"1400 masks (target {TARGET_SECONDS} s)", partial(ff.read_curves, folder))
    report_time("1400 masks, one thread", partial(ff.read_curves, folder, n_jobs=1))
    report_time("1400 masks, scikit-image", lambda: list(map(marching_squares, folder.iterdir())))

    with tempfile.TemporaryDirectory() as scratch:
        photograph, table = Path(scratch, "leaf.jpg"), Path(scratch, "long.csv")
        with Image.open(data_dir() / "files/leaf_photos/uci_iPAD2_C13_EX01.JPG") as image:
            image.resize((3024, 4032)).save(photograph)
        write_curves(table, ff.datasets.make_outlines(10, 100))
        for what, path in (("a 12-megapixel photograph", photograph), ("200,000 rows", table)):
            report_time(what, partial(ff.read_curves, path))


def steadiness() -> None:
    """The distance between two tracings of one shape, drawn at different angles."""
    rng = np.random.default_rng(0)
    data = ff.datasets.make_outlines(12, 5, points=800)
    twice = [s @ special_ortho_group.rvs(2, random_state=rng) for s in data for _ in range(2)]
    drawn = replace(data, shapes=twice, names=[str(i) for i in range(len(twice))], labels=None)
    metric = ff.CurveMetric(closed=True)
    for size in (64, 128, 512):
        with tempfile.TemporaryDirectory() as scratch:
            paths = write_masks(scratch, drawn, size)
            tracings = {
                "flexform": ff.read_curves(paths).shapes,
                "scikit-image": [marching_squares(path) for path in paths],
            }
        for name, curves in tracings.items():
            distances = list(map(metric.distance, curves[::2], curves[1::2]))
            errors = list(map(metric.distance, curves, twice))
            print(
                f"{size} pixels, {name}: {np.mean(distances):.3f} between tracings, "
                f"{np.mean(errors):.3f} from the true outline"
            )


def retrieval() -> None:
    metric = ff.CurveMetric(closed=True, mirror=True)
    for name, data in (
        ("masks", ff.read_curves(data_dir() / "files" / "mpeg7_images")),
        ("mpeg7.npz", load_curves("mpeg7")),
    ):
        scores = ff.retrieval_scores(metric.pairwise(data), data.labels)
        print(f"bull's eye from {name}: {100 * scores.bulls_eye:.2f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, steadiness, retrieval)}
    for name in sys.argv[1:] or parts:
        parts[name]()
