import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import flexform as ff
from flexform.pairwise import store as _store

WRITER = """
import sys
import flexform as ff
from flexform.pairwise import store as _store

_store._SECONDS_BETWEEN_CHECKPOINTS = 0
write, calls = _store.TileStore.write, iter(range(1000))

def stall_within_a_tile(*arguments):
    write(*arguments)
    if next(calls) == 41:
        print(flush=True)
        sys.stdin.read()

_store.TileStore.write = stall_within_a_tile
ff.CurveMetric(closed=True, samples=32).pairwise(ff.datasets.make_outlines(), store=sys.argv[1])
"""


@pytest.fixture
def tiles_computed(monkeypatch):
    calls, compute = [], ff.CurveMetric.pairwise_prepared

    def counting(*arguments):
        calls.append(None)
        return compute(*arguments)

    monkeypatch.setattr(ff.CurveMetric, "pairwise_prepared", counting)
    return calls


@pytest.mark.parametrize("columns", [None, 1, 13])
@pytest.mark.parametrize("one_sided", [False, True])
def test_the_store_holds_the_same_matrix_as_memory(metric, outlines, tmp_path, columns, one_sided):
    metric = ff.CurveMetric.paper(closed=True, samples=16, window=4) if one_sided else metric
    rows, others = outlines[:11], columns and outlines[-columns:]
    stored = metric.pairwise(rows, others, store=tmp_path / "store")
    assert np.array_equal(stored, metric.pairwise(rows, others))
    assert np.array_equal(np.load(stored.filename), stored)
    assert not stored.flags.writeable


def test_surfaces(meshes, tmp_path):
    metric = ff.SurfaceMetric()
    expected = metric.pairwise(meshes)
    for _ in range(2):
        assert np.array_equal(metric.pairwise(meshes, store=tmp_path), expected)


def test_resuming_after_a_kill_does_only_the_rest(metric, tmp_path, tiles_computed):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER, tmp_path], **pipes) as writer:
        writer.stdout.readline()
        writer.kill()
    assert not (tmp_path / "distances.npy").exists()
    marks = (tmp_path / "tiles.bin").read_bytes()
    assert 0 < sum(marks) < len(marks)
    data = ff.datasets.make_outlines()
    resumed = metric.pairwise(data, store=tmp_path)
    metric.pairwise(data, store=tmp_path)
    assert len(tiles_computed) == marks.count(0)
    assert np.array_equal(resumed, metric.pairwise(data))


@pytest.fixture
def interrupted(metric, outlines, tmp_path, monkeypatch):
    mark_done = _store.TileStore.mark_done

    def interrupt(store, number):
        if number == 5:
            raise KeyboardInterrupt
        mark_done(store, number)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(_store.TileStore, "mark_done", interrupt)
        metric.pairwise(outlines, store=tmp_path)
    assert sum((tmp_path / "tiles.bin").read_bytes()) == 5
    return tmp_path


def test_other_jobs_are_refused_and_change_nothing(metric, outlines, interrupted):
    before = {path: path.read_bytes() for path in interrupted.iterdir()}
    with pytest.raises(ValueError, match="mirror=False, not True"):
        replace(metric, mirror=True).pairwise(outlines, store=interrupted)
    for arguments in ([outlines[::-1]], [outlines[1:]], [outlines, outlines[:2]]):
        with pytest.raises(ValueError, match="other shapes"):
            metric.pairwise(*arguments, store=interrupted)
    assert before == {path: path.read_bytes() for path in interrupted.iterdir()}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "newer flexform"),
        ({"definition": 0}, "defines the distance differently"),
        ({"tile": None}, "damaged"),
    ],
)
def test_the_manifest_is_checked(metric, outlines, interrupted, change, message):
    manifest = interrupted / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(ValueError, match=message):
        metric.pairwise(outlines, store=interrupted)


@pytest.mark.parametrize("name", ["unfinished.bin", "tiles.bin"])
@pytest.mark.parametrize("kept", [0, 0.5, None])
def test_a_cut_or_missing_file_starts_the_job_again(metric, outlines, interrupted, name, kept):
    path = interrupted / name
    content = path.read_bytes()
    path.unlink()
    if kept is not None:
        path.write_bytes(content[: int(kept * len(content))])
    assert np.array_equal(metric.pairwise(outlines, store=interrupted), metric.pairwise(outlines))


def test_a_store_needs_an_empty_folder_and_room(metric, outlines, tmp_path, monkeypatch):
    (tmp_path / "distances.npy").write_text("mine")
    with pytest.raises(ValueError, match="holds other files"):
        metric.pairwise(outlines, store=tmp_path)
    with pytest.raises(ValueError, match="must be a folder"):
        metric.pairwise(outlines, store=tmp_path / "distances.npy")
    full = shutil.disk_usage(tmp_path)._replace(free=100)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    with pytest.raises(ValueError, match="24 x 24 matrix needs"):
        metric.pairwise(outlines, store=tmp_path / "new")
