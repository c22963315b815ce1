import signal
import threading
import time
import warnings

import pytest
from drawing import mask, save

import flexform as ff
from flexform.io.curves import text_files
from flexform.io.images import pillow


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
@pytest.mark.parametrize(("module", "suffix"), [(text_files, "csv"), (pillow, "png")])
def test_ctrl_c_does_not_wait_for_the_file_being_read(write, monkeypatch, module, suffix):
    released, finished = threading.Event(), []

    def endless(path, options):
        if path.stem == "a":
            time.sleep(0.05)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        released.wait(5)
        finished.append(path)
        return []

    monkeypatch.setattr(module, "read", endless)
    with pytest.raises(KeyboardInterrupt):
        ff.read_curves([write(f"{name}.{suffix}", "1") for name in "ab"], n_jobs=2)
    assert not finished
    released.set()


def test_libraries_that_swap_the_warnings_filters_do_not_overlap(write, monkeypatch):
    """Two threads that leave ``catch_warnings`` in the order of entry keep a filter for good."""

    def careless(path, options):
        time.sleep(0.02 * int(path.stem))
        with warnings.catch_warnings(action="ignore"):
            time.sleep(0.05)
        return []

    monkeypatch.setattr(text_files, "read", careless)
    before = list(warnings.filters)
    with pytest.raises(ff.io.ReadError):
        ff.read_curves([write("0.csv", "1"), write("1.csv", "1")], n_jobs=2)
    assert warnings.filters == before


def test_threads_change_nothing(tmp_path):
    for turn in range(6):
        save(tmp_path / f"{turn}.png", mask(turn))
    one, several = (ff.read_curves(tmp_path, n_jobs=n_jobs) for n_jobs in (1, 3))
    assert one.names == several.names
    assert all((a == b).all() for a, b in zip(one, several, strict=True))
