import os
import signal
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def data_dir():
    return Path(os.environ["FLEXFORM_DATA"])


def pytest_configure():
    # A shell starts background jobs with Ctrl-C ignored, and the tests that send it would not stop.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    if item.get_closest_marker("real_data") and not os.environ.get("FLEXFORM_DATA"):
        pytest.skip("FLEXFORM_DATA is not set")
