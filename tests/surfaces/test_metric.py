import dataclasses
import json
import pickle
import signal
import threading
import time
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from surfaces.meshes import blob, creature, grid

import flexform as ff

METRICS = {
    "spectral": ff.SurfaceMetric(),
    "aligned": ff.SurfaceMetric("aligned"),
    "codes": ff.SurfaceMetric("codes", samples=200),
    "paper": ff.SurfaceMetric("paper", samples=100),
}
POINTS, FACES = blob()


@pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)
def test_prepared_surfaces_survive_pickling_and_packing(metric):
    shapes = [creature(), (creature(3)[0], None)]
    prepared = metric.prepare(shapes)
    expected = metric.pairwise(prepared)
    assert expected[0, 1] == expected[1, 0] == metric.distance(*shapes[::-1]) > 0
    for copies in (pickle.loads(pickle.dumps(prepared)), metric.unpack(metric.pack(prepared))):
        np.testing.assert_array_equal(metric.pairwise(copies), expected)
    assert metric.descriptors(prepared, None).shape[0] == 2
    assert metric.unpack(metric.pack([])) == []
    assert metric.pairwise([], prepared).shape == (0, 2)
    assert ff.SurfaceMetric(**json.loads(json.dumps(dataclasses.asdict(metric)))) == metric

    arrays = metric.pack(prepared)
    for name, array in arrays.items():
        with pytest.raises(ValueError):
            metric.unpack({**arrays, name: array[:-1]})


def test_surfaces_prepared_with_other_settings_are_prepared_again():
    shapes = [creature(), creature(1)]
    other = ff.SurfaceMetric(eigenvalues=12, smoothing=0)
    prepared = ff.SurfaceMetric().prepare(shapes)
    assert other.distance(*prepared) == other.distance(*shapes)
    stored = other.unpack(other.pack(other.prepare(shapes)))
    with pytest.raises(ff.ShapeError, match="without its mesh"):
        ff.SurfaceMetric().distance(*stored)


def test_a_saved_metric_may_hold_settings_that_its_method_never_used():
    saved = {"method": "paper", "eigenvalues": 12, "smoothing": 0, "samples": 80, "model": None}
    assert ff.SurfaceMetric.from_settings(saved) == ff.SurfaceMetric("paper", samples=80)


def test_a_prepared_surface_owns_its_data():
    points = POINTS.copy()
    prepared = ff.SurfaceMetric().prepare([(points, FACES)])[0]
    np.testing.assert_array_equal(points, POINTS)
    points[:] = 0
    np.testing.assert_array_equal(prepared.vertices, POINTS)


def test_every_form_of_a_mesh_gives_the_same_result():
    points, quads = grid(9, 8)
    triangles = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    forms = [
        (points, quads),
        (points.astype(np.float32), triangles.astype(np.uint16)),
        (np.asfortranarray(points.astype(int)), triangles.astype(float)),
        [points.tolist(), quads[1:].tolist() + triangles[:2].tolist()],
        SimpleNamespace(vertices=points, faces=triangles),
    ]
    assert ff.SurfaceMetric().pairwise(forms).max() < 1e-9


BAD = {
    "vertex 3 is NaN": (np.where(np.arange(80)[:, None] == 3, np.nan, POINTS), FACES),
    "index 80, out of the range 0 to 79; the faces seem to count from 1": (POINTS, FACES + 1),
    "index -1": (POINTS, FACES - 1),
    "out of range": (POINTS, FACES + 2**32),
    "whole numbers": (POINTS, FACES + 0.5),
    "at least 3 corners": (POINTS, FACES[:, :2]),
    "one polygon a row": (POINTS, FACES.ravel()),
    "transpose": (POINTS, FACES.T),
    "3 coordinates, not 2": POINTS[:, :2],
    "0 vertices": (POINTS[:0], None),
    "too small": (POINTS[:3], [[0, 1, 2]]),
    "coincide": (POINTS * 0, FACES),
    "no area": (POINTS * [1, 0, 0], FACES),
    "masked": (np.ma.masked_greater(POINTS, 1), FACES),
    "not complex128": (POINTS + 1j, FACES),
    "not str": "cat.off",
}


@pytest.mark.parametrize("cause", BAD)
@pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)
def test_a_bad_surface_is_named_with_the_cause(metric, cause):
    with pytest.raises(ff.ShapeError, match=f"'second'.*{cause}"):
        metric.pairwise(ff.Collection([prepared_for(metric), BAD[cause]], ["first", "second"]))
    with pytest.raises(ValueError, match=cause):
        ff.sparse_codes(BAD[cause])


@cache
def prepared_for(metric):
    return metric.prepare([creature()])[0]


def test_what_the_spectrum_cannot_take_is_refused():
    with pytest.raises(ff.ShapeError, match="20 distinct vertices, and 30 eigenvalues need 31"):
        ff.SurfaceMetric().prepare([blob(20)])
    with pytest.raises(ff.ShapeError, match="do not sample a surface"):
        ff.SurfaceMetric().prepare([np.outer(np.arange(100), [1, 2, 3])])


@pytest.mark.parametrize(
    "shapes",
    [
        (POINTS, FACES),
        [POINTS, FACES],
        [POINTS, FACES + 1.0],
        [POINTS.tolist(), FACES.tolist()],
        [POINTS, None],
        [creature(), POINTS, FACES],
    ],
)
def test_faces_are_never_taken_for_a_point_cloud(shapes):
    with pytest.raises(ValueError, match="put a single one in a list"):
        ff.SurfaceMetric().pairwise(shapes)
    with pytest.raises(ValueError, match="put a single one in a list"):
        ff.SurfaceMetric().match(*shapes[-2:])


def test_clouds_of_voxels_are_not_taken_for_a_mesh():
    voxels = grid(20, 14)[0].astype(int)
    assert ff.SurfaceMetric().distance(voxels, voxels + 3) < 1e-6


@pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)
def test_an_index_takes_the_smallest_mesh_that_the_distance_takes(metric):
    count = {"spectral": 31, "paper": 50}.get(metric.method, 8)
    shapes = [blob(count), blob(count, 1)]
    distances, _ = ff.Index(metric).add(shapes).query(shapes[:1], k=2)
    assert distances[0, 1] == metric.distance(*shapes)


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "shapedna"},
        {"eigenvalues": 0},
        {"eigenvalues": 2.5},
        {"eigenvalues": 10**30},
        {"smoothing": -1},
        {"strain": "no"},
        {"samples": 100},
        {"mirror": False},
        {"keep_size": True},
        {"method": "aligned", "eigenvalues": 12},
        {"method": "codes", "eigenvalues": 12},
        {"method": "codes", "strain": False},
        {"method": "paper", "smoothing": 0},
        {"method": "codes", "samples": 1001},
        {"method": "paper", "samples": 0},
        {"method": "paper", "samples": 4001},
        {"method": "paper", "model": "lasso"},
    ],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(ValueError, match=list(settings)[-1]):
        ff.SurfaceMetric(**settings)


@pytest.mark.parametrize(
    "call",
    [
        lambda: ff.SurfaceMetric(eigenvalues=300).prepare([grid(200, 200)]),
        lambda: ff.SurfaceMetric("paper").distance(grid(63, 63), grid(62, 64)),
        lambda: ff.SurfaceMetric("codes").pairwise([creature()] * 200),
        lambda: ff.SurfaceMetric("aligned").mean([creature()] * 500),
    ],
    ids=["spectral", "paper", "codes", "mean"],
)
def test_ctrl_c_stops_a_long_call(call):
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    started = time.process_time()
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        timer.cancel()
    assert time.process_time() - started < 3 * ff._core.available_cores()


def test_synthetic_surfaces_are_seeded_closed_and_of_the_size_asked_for():
    data, again = (ff.datasets.make_surfaces(7, 1, vertices=800) for _ in range(2))
    assert len(set(data.labels)) == 7
    for (points, faces), (same, _) in zip(data, again, strict=True):
        np.testing.assert_array_equal(points, same)
        assert abs(len(points) - 800) < 80
        sides = np.vstack([faces[:, :2], faces[:, 1:], faces[:, ::-2]])
        assert set(map(tuple, sides)) == set(map(tuple, sides[:, ::-1]))
        assert np.linalg.det(points[faces]).sum() > 0
    with pytest.raises(ValueError, match="vertices"):
        ff.datasets.make_surfaces(vertices=10)
