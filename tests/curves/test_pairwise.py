import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from figures import blob

import flexform as ff
from flexform.base.execution import Progress

MATRICES = """
import sys, numpy as np, flexform as ff
sets = [make(3, 3) for make in
        (ff.datasets.make_outlines, ff.datasets.make_open_curves, ff.datasets.make_space_curves)]
settings = [{}, {"mirror": True, "samples": 150}, {"detail": 0}, {"method": "srv"}]
np.save(sys.argv[1], [ff.CurveMetric(s.closed, **o).pairwise(s) for s in sets for o in settings])
print(ff.vector_path())
"""


@pytest.mark.parametrize("count", [1, 2, 7, 8])
@pytest.mark.parametrize("options", [{}, {"keep_size": True}, {"method": "srv"}], ids=str)
@pytest.mark.parametrize(("closed", "dimension"), [(True, 2), (False, 2), (True, 3)])
def test_every_call_gives_the_same_numbers(closed, dimension, options, count, rng):
    metric = ff.CurveMetric(closed, mirror=True, **options)
    curves = [blob(rng, dimension, closed, 50 + 9 * i) for i in range(count)]
    expected = np.array([[metric.distance(a, b) for b in curves] for a in curves])
    np.testing.assert_array_equal(expected, expected.T)
    np.testing.assert_array_equal(
        [[metric.match(a, b).distance for b in curves] for a in curves], expected
    )
    for n_jobs in (1, 2, 5):
        np.testing.assert_array_equal(metric.pairwise(curves, n_jobs=n_jobs), expected)
        np.testing.assert_array_equal(
            metric.pairwise(curves[:3], iter(curves), n_jobs), expected[:3]
        )


def run_with_path(path, output):
    command = [sys.executable, "-c", MATRICES, output]
    return subprocess.run(
        command, env={**os.environ, "FLEXFORM_SIMD": path}, capture_output=True, text=True
    )


def test_every_vector_path_gives_the_same_bits(tmp_path):
    paths = ["scalar", "baseline", "avx2", "avx512"]
    for path in paths[: paths.index(ff.vector_path()) + 1]:
        assert run_with_path(path, tmp_path / f"{path}.npy").stdout.strip() == path
        np.testing.assert_array_equal(
            np.load(tmp_path / f"{path}.npy"), np.load(tmp_path / "scalar.npy")
        )


def test_an_unknown_vector_path_is_refused(tmp_path):
    assert "FLEXFORM_SIMD is 'mmx'" in run_with_path("mmx", tmp_path / "out.npy").stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_stops_a_long_call(n_jobs, rng):
    """The timer thread can only run if the GIL is released; unstopped, the call takes hours."""
    metric = ff.CurveMetric(closed=True, samples=1000)
    curves = metric.prepare([blob(rng), blob(rng)]) * 3000
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        metric.pairwise(curves, n_jobs=n_jobs)


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(terminal, monkeypatch, capsys):
    monkeypatch.setattr("flexform.base.execution._SECONDS_BEFORE_BAR", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    with Progress("Distances") as progress:
        progress(1, 4)
    assert ("Distances:  25%" in capsys.readouterr().err) == terminal


def test_the_built_in_classes_are_told_apart():
    for data in (
        ff.datasets.make_outlines(),
        ff.datasets.make_open_curves(),
        ff.datasets.make_space_curves(),
    ):
        distances = ff.CurveMetric(data.closed).pairwise(data)
        assert ff.retrieval_scores(distances, data.labels).nearest_neighbour >= 0.95


@pytest.mark.real_data
@pytest.mark.parametrize(("name", "ranks", "least"), [("kimia99", 10, 960), ("kimia216", 11, 2250)])
def test_kimia_hits(name, ranks, least, data_dir):
    data = ff.read_curves(data_dir / "curves" / f"{name}.npz")
    scores = ff.retrieval_scores(ff.CurveMetric(True, mirror=True).pairwise(data), data.labels)
    assert sum(scores.hits_by_rank[:ranks]) >= least


@pytest.mark.real_data
def test_handwriting_is_recognised(data_dir):
    data = ff.read_curves(data_dir / "curves" / "character_trajectories.npz")
    distances = ff.CurveMetric(False, rotate=False, reverse=False).pairwise(data)
    assert ff.retrieval_scores(distances, data.labels).nearest_neighbour >= 0.96
