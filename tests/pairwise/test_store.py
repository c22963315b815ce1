"""A store under two jobs, a full disk, and a later release."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import flexform as ff

STORED = Path(__file__).parent / "data"
METRIC = ff.CurveMetric(closed=True, samples=16)
POLYGONS = [[(0, 0), (9 + i, 1), (8 + i, 5 + i % 3), (4, 3 + i % 4), (-1, 7)] for i in range(10)]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps open files")

# It pauses after its first tiles, and then prints whether its matrix is right.
PAUSING_JOB = f"""
import sys
import numpy as np
import flexform as ff

metric, shapes = ff.{METRIC!r}, {POLYGONS}
expected, calls = metric.pairwise(shapes), iter(range(1000))
write = np.ascontiguousarray

def pause_once(*arguments, **options):
    if next(calls) == 3:
        print(flush=True)
        sys.stdin.readline()
    return write(*arguments, **options)

np.ascontiguousarray = pause_once
print(np.array_equal(metric.pairwise(shapes, store=sys.argv[1]), expected))
"""


@contextmanager
def paused_job(store):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", PAUSING_JOB, store], text=True, **pipes) as job:
        assert job.stdout.readline() == "\n"
        yield job


def test_a_second_job_is_refused_while_the_first_runs(tmp_path):
    with paused_job(tmp_path) as first:
        for shapes in (POLYGONS, POLYGONS[::-1]):
            with pytest.raises(ValueError, match="in use by another job"):
                METRIC.pairwise(shapes, store=tmp_path)
        assert first.communicate("\n")[0] == "True\n"
    assert np.array_equal(METRIC.pairwise(POLYGONS, store=tmp_path), METRIC.pairwise(POLYGONS))


def test_jobs_started_together_never_mix(tmp_path):
    def job(shapes, store):
        try:
            return np.array_equal(METRIC.pairwise(shapes, store=store), METRIC.pairwise(shapes))
        except ValueError as error:
            return "refused" if "the store" in str(error) else error

    with ThreadPoolExecutor(2) as pool:
        for trial in range(20):
            outcomes = pool.map(job, [POLYGONS, POLYGONS[::-1]], [tmp_path / str(trial)] * 2)
            assert set(outcomes) == {True, "refused"}


@posix_only
def test_a_job_whose_folder_is_deleted_leaves_the_next_one_alone(tmp_path):
    store = tmp_path / "store"
    with paused_job(store) as first:
        shutil.rmtree(store)
        with paused_job(store) as second:
            assert "was deleted or moved while this job ran" in first.communicate("\n")[1]
            assert not (store / "distances.npy").exists()
            with pytest.raises(ValueError, match="in use by another job"):
                METRIC.pairwise(POLYGONS, store=store)
            assert second.communicate("\n")[0] == "True\n"


def test_a_change_of_working_folder_does_not_move_the_store(tmp_path, monkeypatch):
    class Wandering(ff.BaseMetric):
        def distance(self, a, b):
            monkeypatch.chdir(tmp_path.parent)
            return abs(a - b)

    monkeypatch.chdir(tmp_path)
    assert Wandering().pairwise([1, 4], store="store").tolist() == [[0, 3], [3, 0]]


def test_a_finished_store_of_definition_1_yields_its_matrix(tmp_path):
    """Release 0.1.0 wrote the stores of these three tests. Never write them again."""
    store = shutil.copytree(STORED / "finished-v1", tmp_path / "store")
    with pytest.warns(UserWarning, match="definition 1"):
        matrix = METRIC.pairwise(POLYGONS, store=store)
    assert np.array_equal(matrix, np.load(STORED / "finished-v1" / "distances.npy"))


def test_a_store_of_definition_1_still_knows_its_own_job(tmp_path):
    store = shutil.copytree(STORED / "finished-v1", tmp_path / "store")
    with pytest.raises(ValueError, match="other shapes"):
        METRIC.pairwise([*POLYGONS[:-1], POLYGONS[0]], store=store)
    with pytest.raises(ValueError, match="mirror=False"):
        ff.CurveMetric(closed=True, samples=16, mirror=True).pairwise(POLYGONS, store=store)


def test_two_definitions_are_never_mixed_in_one_matrix(tmp_path):
    store = shutil.copytree(STORED / "unfinished-v1", tmp_path / "store")
    with pytest.raises(ValueError, match="defines the distance differently"):
        METRIC.pairwise(POLYGONS, store=store)
    for name in ("manifest.json", "tiles.bin", "unfinished.bin"):
        assert (store / name).read_bytes() == (STORED / "unfinished-v1" / name).read_bytes()


def test_a_store_from_before_a_setting_existed_has_its_default(tmp_path):
    @dataclass(frozen=True)
    class Gap(ff.BaseMetric):
        scale: float = 1.0

        def distance(self, a, b):
            return self.scale * abs(a - b)

    with pytest.MonkeyPatch.context() as earlier_release:
        earlier_release.setattr(Gap, "settings", lambda _: {}, raising=False)
        Gap().pairwise([1, 4], store=tmp_path)
    assert Gap().pairwise([1, 4], store=tmp_path)[0, 1] == 3
    with pytest.raises(ValueError, match=r"scale=1\.0, not 2\.0"):
        Gap(2.0).pairwise([1, 4], store=tmp_path)
