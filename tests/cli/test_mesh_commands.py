"""The commands for rigid specimens."""

from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import cKDTree
from scipy.stats import special_ortho_group
from surfaces.meshes import CUSPS, blob, crown, crown_at, with_holes

import flexform as ff
from flexform.io import write_landmarks, write_mesh

HEIGHTS = {"low/a": 0.45, "low/b": 0.5, "tall/c": 0.8, "tall/d": 0.85}
TURNS = dict(zip(HEIGHTS, special_ortho_group.rvs(3, size=4, random_state=0), strict=True))
TURNS["tall/c"] = -TURNS["tall/c"]


def cusps(name):
    return crown_at(CUSPS, heights=(HEIGHTS[name], 0.4, 0.3, 0.2)) @ TURNS[name]


@pytest.fixture(autouse=True)
def teeth(folder):
    for seed, (name, height) in enumerate(HEIGHTS.items()):
        points, faces = crown(seed, 700, heights=(height, 0.4, 0.3, 0.2))
        (path := Path("teeth", f"{name}.ply")).parent.mkdir(parents=True, exist_ok=True)
        write_mesh(path, (points @ TURNS[name], faces))


def test_align_writes_meshes_over_the_first_and_carries_landmarks(ask):
    write_landmarks("teeth/low/b.mrk.json", cusps("low/b"))
    rows = ask("align teeth --meshes laid --landmarks all.tps")["rows"]
    assert [row["mirrored"] for row in rows] == [False, False, True, False]
    laid, first = ff.read_surfaces("laid"), ff.read_surfaces("teeth/low/a.ply")[0][0]
    assert [f"{label}/{name}" for label, name in zip(laid.labels, laid.names, strict=True)] == list(
        HEIGHTS
    )
    assert max(cKDTree(first).query(points)[0].mean() for points, _ in laid) < 0.08
    for name, points in zip(HEIGHTS, ff.read_curves("all.tps", closed=False), strict=True):
        np.testing.assert_allclose(points, cusps(name), atol=0.07)


def test_align_refuses_before_the_work(refusal):
    assert "not a new or empty folder" in refusal("align teeth --meshes meshes")
    assert "outside the input" in refusal("align teeth --meshes teeth/laid")
    assert "no mesh has landmarks" in refusal("align teeth --landmarks all.tps")
    assert "is for meshes" in refusal("align set.npz")
    assert "use .npz" in refusal("mean teeth --by-label -o means.ply")
    assert "is for meshes" in refusal("mean set.npz -o mean.ply")


def test_class_means_share_their_faces(run):
    run("mean teeth --by-label -o means.npz --plot means.png")
    (low, faces), (tall, same) = ff.read_surfaces("means.npz")
    np.testing.assert_array_equal(faces, same)
    assert np.linalg.norm(tall - low, axis=1).max() > 0.2


def test_difference_is_saved_on_the_mean(ask):
    found = ask("difference teeth/low teeth/tall -o map.ply --plot map.png")
    points = ff.read_surfaces("map.ply")[0][0]
    assert np.linalg.norm(points[np.argmax(found["values"])] - cusps("low/a")[0]) < 0.25
    assert np.float32(found["greatest"]).tobytes() in Path("map.ply").read_bytes()


def test_pca_and_kmeans_part_the_classes(ask):
    rows = ask("pca teeth -n 2 --plot space.png --modes modes.png")["rows"]
    signs = np.sign([row["PC1"] for row in rows])
    assert signs[0] == signs[1] != signs[2] == signs[3]
    assert ask("cluster teeth -k 2 --method aligned --centres c.npz")["adjusted_rand_index"] == 1
    assert len(ff.read_surfaces("c.npz")) == 2


def test_the_report_aligns_rigid_specimens_only(run):
    assert "fit each other rigidly" in run("report teeth").stderr
    page = Path("report.html").read_text(encoding="utf-8")
    assert "aligned rigidly" in page
    assert "Modes of variation" in page
    assert "rigidly" not in run("report teeth --method spectral").stderr
    assert "rigidly" not in run("report meshes").stderr


def test_doubtful_maps_and_repairs_are_told(run):
    write_mesh("ball.ply", blob(300))
    write_mesh("holed.ply", with_holes(crown(), crown_at(np.zeros((1, 2)))))
    assert "doubtful" in run("match teeth/low/a.ply ball.ply").stderr
    told = run("match holed.ply teeth/low/a.ply -o warped.ply").stderr
    assert "closed 1 small hole" in told
    assert "doubtful" not in told
    assert len(ff.read_surfaces("warped.ply")[0][0]) == len(crown()[0])
