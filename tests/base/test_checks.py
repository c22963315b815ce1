from dataclasses import FrozenInstanceError

import numpy as np
import pytest

import flexform as ff

SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]
CURVES = ff.CurveMetric(closed=True, samples=8)
TAKES_AN_INTEGER = {
    "window": lambda value: ff.CurveMetric.paper(True, window=value),
    "smoothing": lambda value: ff.SurfaceMetric(smoothing=value),
    "max_iter": lambda value: CURVES.mean([SQUARE], max_iter=value),
    "n_jobs": lambda value: CURVES.pairwise([SQUARE], n_jobs=value),
    "n_clusters": lambda value: ff.KMedoids(CURVES, value).fit([SQUARE]),
    "n_classes": lambda value: ff.datasets.make_outlines(value),
    "per_class": lambda value: ff.datasets.make_surfaces(1, value),
}


@pytest.mark.parametrize("name", TAKES_AN_INTEGER)
@pytest.mark.parametrize("value", [True, np.True_, 1.0, "1"])
def test_only_integers_are_integers(name, value):
    with pytest.raises(ValueError, match=f"{name} must be an integer"):
        TAKES_AN_INTEGER[name](value)


@pytest.mark.parametrize("n_jobs", [100_000, 10**12, -(10**30)])
def test_a_huge_number_of_threads_is_named(n_jobs):
    with pytest.raises(ValueError, match="n_jobs"):
        CURVES.pairwise([SQUARE] * 3, n_jobs=n_jobs)


def test_settings_become_plain_values():
    metric = ff.CurveMetric(np.True_, np.int16(8), detail=np.float32(1), method=np.str_("lattice"))
    assert metric == CURVES
    assert {type(value) for value in metric.settings().values()} <= {
        bool,
        int,
        float,
        str,
        type(None),
    }


@pytest.mark.parametrize("metric", [CURVES, ff.SurfaceMetric()])
@pytest.mark.parametrize("name", ["samples", "mirorr"])
def test_a_metric_is_frozen(metric, name):
    with pytest.raises(FrozenInstanceError):
        setattr(metric, name, True)
