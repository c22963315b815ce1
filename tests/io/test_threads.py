import signal
import threading
import time
import warnings

import pytest
from drawing import mask, save

import flexform as ff
from flexform.io.sources import read_collection


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
@pytest.mark.parametrize("settings", [{}, {"threaded": [".slow"], "n_jobs": 2}])
def test_ctrl_c_does_not_wait_for_the_file_being_read(write, settings):
    released, finished = threading.Event(), []

    def endless(path):
        if path.stem == "a":
            time.sleep(0.05)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        released.wait(5)
        finished.append(path)
        return []

    with pytest.raises(KeyboardInterrupt):
        read_collection(
            [write("a.slow", "1"), write("b.slow", "1")], {".slow": endless}, **settings
        )
    assert not finished
    released.set()


def test_libraries_that_swap_the_warnings_filters_do_not_overlap(write):
    """Two threads that leave ``catch_warnings`` in the order of entry keep a filter for good."""

    def careless(path):
        time.sleep(0.02 * int(path.stem))
        with warnings.catch_warnings(action="ignore"):
            time.sleep(0.05)
        return []

    before = list(warnings.filters)
    with pytest.raises(ff.io.ReadError):
        read_collection([write("0.a", "1"), write("1.a", "1")], {".a": careless}, n_jobs=2)
    assert warnings.filters == before


def test_threads_change_nothing(tmp_path):
    for turn in range(6):
        save(tmp_path / f"{turn}.png", mask(turn))
    one, several = (ff.read_curves(tmp_path, n_jobs=n_jobs) for n_jobs in (1, 3))
    assert one.names == several.names
    assert all((a == b).all() for a, b in zip(one, several, strict=True))
