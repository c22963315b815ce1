import pytest

import flexform as ff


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
