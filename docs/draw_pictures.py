"""Redraws the pictures in docs/images: python docs/draw_pictures.py"""

import re
import subprocess
import sys
from contextlib import chdir
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from PIL import Image

import flexform as ff
from flexform import plot

IMAGES = Path(__file__).parent / "images"
METRIC = ff.CurveMetric(closed=True, samples=200)
OUTLINES = ff.datasets.make_outlines(7, 14, points=300, variation=1.3, random_pose=False)
LEAVES = OUTLINES[np.isin(OUTLINES.labels, ["maple", "oak", "ginkgo"])]


def outline(name: str) -> Any:
    return OUTLINES[OUTLINES.names.index(name)]


def panels(layout: str, titles: dict[str, str], size: tuple[float, float], **grid: Any) -> Any:
    figure = Figure(figsize=size, layout="constrained")
    figure.get_layout_engine().set(w_pad=0.14, h_pad=0.1)
    axes = figure.subplot_mosaic(layout, **grid)
    for key, title in titles.items():
        axes[key].set_title(title, size=13, color="#22303c", pad=8)
        axes[key].set_anchor("N")
    return figure, axes


def save(figure: Figure, name: str, dpi: int = 150) -> None:
    figure.savefig(drawn := BytesIO(), dpi=dpi, bbox_inches="tight")
    with Image.open(drawn) as image:
        small = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=0)
    small.save(IMAGES / f"{name}.png", optimize=True)


def draw_match(ax: Any) -> None:
    match = METRIC.match(outline("bird-1"), outline("bird-9"))
    plot.correspondence(match.a, match.b, ax=ax)


def draw_mean(ax: Any) -> None:
    mean = METRIC.mean(OUTLINES[OUTLINES.labels == "maple"])
    plot.mean(mean.shape, mean.aligned, ax=ax)


def draw_morphospace(ax: Any) -> None:
    leaves = ff.datasets.make_outlines(1, 140, points=300, variation=2, random_pose=False)
    pca = ff.PCA(METRIC, 2)
    scores = pca.fit_transform(leaves)
    autumn = LinearSegmentedColormap.from_list("", ["#009e73", "#c9a000", "#d55e00", "#b5123b"])
    colours = list(autumn(Normalize()(scores[:, 0])))
    explained = pca.explained_variance_ratio_
    plot.morphospace(scores, leaves, explained=explained, size=0.1, colours=colours, ax=ax)


def draw_meshes(ax: Any) -> None:
    a, b = ff.datasets.make_surfaces(1, 2, vertices=12000, random_pose=False)
    plot.mesh_correspondence(a, b, ff.SurfaceMetric().match(a, b).target_of, ax=ax)


def overview() -> None:
    titles = {
        "G": "Morph",
        "M": "Match",
        "A": "Average",
        "P": "Map a collection",
        "S": "Match meshes",
    }
    figure, axes = panels(
        "GGG;MAP;SSP",
        titles,
        (12, 6.6),
        width_ratios=[2.1, 0.85, 2.6],
        height_ratios=[1, 0.85, 1.25],
    )
    upright = replace(METRIC, rotate=False)
    plot.geodesic(upright.geodesic(outline("fish-1"), outline("bird-1"), 8), ax=axes["G"])
    draw_match(axes["M"])
    draw_mean(axes["A"])
    draw_morphospace(axes["P"])
    draw_meshes(axes["S"])
    save(figure, "overview")


def gallery() -> None:
    names = "correspondence cost_table mean clusters modes retrieval curves mesh precision_recall"
    figure, axes = panels(
        "ABC;DEF;GHI",
        dict(zip("ABCDEFGHI", names.split(), strict=True)),
        (14, 10),
        per_subplot_kw={"G": {"projection": "3d"}},
    )
    a, b = outline("bird-1"), outline("bird-9")
    draw_match(axes["A"])
    plot.cost_table(a, b, METRIC.match(a, b), ax=axes["B"])
    draw_mean(axes["C"])
    model = ff.KMeans(METRIC, 3).fit(LEAVES)
    plot.clusters(LEAVES, model.labels_, model.cluster_centers_, most=4, ax=axes["D"])
    pca = ff.PCA(METRIC, 3).fit(OUTLINES[OUTLINES.labels == "fish"])
    plot.modes(pca.modes(), pca.explained_variance_ratio_, ax=axes["E"])
    queries = ff.datasets.make_outlines(3, 1, seed=1, random_pose=False)
    distances, found = ff.Index(METRIC).add(OUTLINES).query(queries, k=4)
    plot.retrieval(queries, [OUTLINES[row] for row in found], distances, ax=axes["F"])
    plot.curves(ff.datasets.make_space_curves(2, 4, 200, random_pose=False), ax=axes["G"])
    vertices, faces = ff.datasets.make_surfaces(1, 1, vertices=12000, random_pose=False)[0]
    plot.mesh((vertices, faces), vertices[:, 2], label="Height", ax=axes["H"])
    hard = ff.datasets.make_outlines(8, 10, variation=6)
    scores = ff.retrieval_scores(METRIC.pairwise(hard), hard.labels)
    plot.precision_recall(scores.recall, scores.precision, ax=axes["I"])
    save(figure, "gallery", dpi=100)


def morphospace() -> None:
    """As in the tutorial."""
    data, metric = ff.datasets.make_outlines(6, 12, variation=1.5), ff.CurveMetric(closed=True)
    pca = ff.PCA(metric, 4)
    scores = pca.fit_transform(data)
    turned = [shape @ metric.match(pca.mean_, shape).rotation.T for shape in data]
    figure, axes = panels("P", {}, (7.5, 6))
    explained = pca.explained_variance_ratio_
    plot.morphospace(scores, turned, data.labels, explained=explained, ax=axes["P"])
    save(figure, "morphospace", dpi=110)


def study() -> None:
    """Runs the guide's page, so that the picture is the one that a reader gets."""
    page = (IMAGES.parent / "guide" / "study.md").read_text(encoding="utf-8")
    names: dict[str, Any] = {}
    with TemporaryDirectory() as folder, chdir(folder):
        subprocess.run(
            [sys.executable, "-m", "flexform", "demo", "--study", "-o", "leaves"], check=True
        )
        exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    save(names["figure"], "study", dpi=90)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    overview()
    gallery()
    morphospace()
    study()
