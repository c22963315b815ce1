import hashlib
import threading
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from scipy.io import savemat

import flexform as ff
from flexform.datasets import kimia


@contextmanager
def serving(folder):
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def stand_in(tmp_path):
    cells = np.empty(6, object)
    cells[:] = ff.datasets.make_outlines(2, 3).shapes
    savemat(tmp_path / "KIMIA99.mat", {"KIMIA99": cells.reshape(2, 3).T})
    return tmp_path / "KIMIA99.mat"


def test_a_download_is_cached_and_a_damaged_copy_replaced(tmp_path, stand_in, monkeypatch):
    checksum = hashlib.sha256(stand_in.read_bytes()).hexdigest()
    monkeypatch.setitem(kimia._CHECKSUMS, stand_in.name, checksum)
    cache = tmp_path / "cache"
    with serving(tmp_path) as url:
        ff.datasets.fetch_kimia99(cache, base_url=url)
        (cache / stand_in.name).write_bytes(b"damaged")
        ff.datasets.fetch_kimia99(cache, base_url=url)
        stand_in.unlink()
        data = ff.datasets.fetch_kimia99(cache, base_url=url)
    assert repr(data) == "<Collection of 6 closed curves in 2 classes>"


def test_a_wrong_or_missing_file_is_refused_and_not_kept(tmp_path, stand_in):
    with serving(tmp_path) as url:
        with pytest.raises(ValueError, match="does not match"):
            ff.datasets.fetch_kimia99(tmp_path / "cache", base_url=url)
        with pytest.raises(OSError, match=r"cannot download .*KIMIA216"):
            ff.datasets.fetch_kimia216(tmp_path / "cache", base_url=url)
    assert not list((tmp_path / "cache").iterdir())


@pytest.mark.real_data
def test_the_real_files_have_the_stated_checksums(tmp_path, data_dir):
    with serving(data_dir / "files" / "matlab") as url:
        assert len(ff.datasets.fetch_kimia99(tmp_path, base_url=url)) == 99
        assert len(set(ff.datasets.fetch_kimia216(tmp_path, base_url=url).labels)) == 18
