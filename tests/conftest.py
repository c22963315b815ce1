import os
import signal
from pathlib import Path

import numpy as np
import pytest

import flexform as ff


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


@pytest.fixture(scope="session")
def metric():
    return ff.CurveMetric(closed=True, samples=32)


@pytest.fixture(scope="session")
def outlines():
    """Four classes of six, with unequal point counts."""
    data = ff.datasets.make_outlines(n_classes=4, per_class=6, variation=0.5)
    shapes = [points[:: 1 + i % 2] for i, points in enumerate(data)]
    return ff.Collection(shapes, data.names, data.labels, closed=True)


@pytest.fixture(scope="session")
def meshes():
    return ff.datasets.make_surfaces(n_classes=2, per_class=3, vertices=300)
