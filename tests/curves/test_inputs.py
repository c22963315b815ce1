import copy
import dataclasses
import pickle

import numpy as np
import pytest
from figures import CLOSED, blob, circle

import flexform as ff

METRIC = ff.CurveMetric(closed=True)
POLYGON = np.array([[0.0, 0], [90, 10], [120, 70], [50, 45], [10, 80]])
SQUARE = CLOSED["square"]

ORDINARY = {
    "list": POLYGON.tolist(),
    "tuples": [tuple(point) for point in POLYGON],
    "integers": POLYGON.astype(np.int32),
    "bytes": POLYGON.astype(np.uint8),
    "float32": POLYGON.astype(np.float32),
    "big-endian": POLYGON.astype(">f8"),
    "objects": POLYGON.astype(object),
    "by columns": np.asfortranarray(POLYGON),
    "strided": np.repeat(POLYGON, 2, axis=1)[:, ::2],
    "opencv": POLYGON.astype(np.int32)[:, None],
    "repeated points": np.repeat(POLYGON, 3, axis=0),
    "closing point": np.vstack([POLYGON, POLYGON[:1]]),
    "almost a closing point": np.vstack([POLYGON, POLYGON[:1] + 1e-14]),
    "tiny": POLYGON * 1e-11,
    "huge": POLYGON * 1e11,
    "map coordinates": POLYGON + np.array([451_234.5678, 5_411_987.6543]),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_inputs(name):
    given = ORDINARY[name]
    before = copy.deepcopy(given)
    assert METRIC.distance(given, POLYGON) < 1e-6
    assert METRIC.distance(given, SQUARE) == pytest.approx(
        METRIC.distance(POLYGON, SQUARE), abs=1e-6
    )
    np.testing.assert_array_equal(given, before)


def test_single_precision_copies_stay_close(rng):
    for points in [*CLOSED.values(), blob(rng)]:
        assert METRIC.distance(points, (points * np.pi + 1).astype(np.float32)) < 1e-4


BAD = [
    ([[0, 0], [1, np.nan], [1, 1]], "point 1 is NaN"),
    ([[0, 0], [1, 0], [np.inf, 1]], "point 2 is at infinity"),
    (POLYGON * 1e200, "beyond 1e140"),
    (POLYGON * 1e-200, "spans less than"),
    ([[1, 1]] * 9, "too few distinct points"),
    ([[0, 0], [1, 1]] * 9, "too few distinct points"),
    (np.empty((0, 2)), "too few distinct points"),
    (circle(200).T, r"\(2, 200\) looks transposed"),
    (np.arange(9.0)[:, None], "dimension must be"),
    (np.arange(9.0), r"not of shape \(9,\)"),
    (CLOSED["trefoil"], "mixed dimensions"),
    ([[0, 0], [1], [1, 1]], "rectangular array"),
    (POLYGON * 1j, "real numbers"),
    ("outline.csv", "real numbers"),
    (np.ma.masked_greater(POLYGON, 100), "masked"),
    (np.tile(SQUARE, (800, 1)), "doubles back"),
]


@pytest.mark.parametrize(("points", "cause"), BAD, ids=[cause for _, cause in BAD])
def test_errors_name_the_shape_and_the_cause(points, cause):
    with pytest.raises(ValueError, match=f"shape 'b': .*{cause}"):
        METRIC.distance(SQUARE, points)
    with pytest.raises(ValueError, match=f"shape 2: .*{cause}"):
        METRIC.pairwise([*METRIC.prepare([SQUARE]), POLYGON, points])
    with pytest.raises(ValueError, match=f"shape 'oak': .*{cause}"):
        METRIC.pairwise(ff.Collection([SQUARE, points], ["ash", "oak"]))


def test_errors_tell_the_two_sides_apart():
    with pytest.raises(ValueError, match=r"others\[1\]"):
        METRIC.pairwise([SQUARE], [SQUARE, SQUARE[:1]])
    with pytest.raises(ValueError, match="mixed dimensions"):
        METRIC.pairwise([SQUARE], [CLOSED["trefoil"]])


def test_a_matrix_too_large_for_memory_is_refused():
    with pytest.raises(
        ValueError, match="3000000 x 3000000 distance matrix is too large for memory"
    ):
        METRIC.pairwise([SQUARE] * 3_000_000)


def test_a_collection_of_the_other_kind_is_refused():
    with pytest.raises(ValueError, match="closed=False"):
        METRIC.pairwise(ff.datasets.make_open_curves(2, 2))


def test_one_curve_is_not_a_collection():
    with pytest.raises(ValueError, match=r"pass \[curve\]"):
        METRIC.pairwise(SQUARE)


def test_empty_collections():
    assert METRIC.pairwise([]).shape == (0, 0)
    assert METRIC.pairwise([SQUARE], []).shape == (1, 0)


@pytest.mark.parametrize(
    "settings",
    [
        {"samples": 3},
        {"samples": 10**12},
        {"samples": 50.5},
        {"detail": -1},
        {"detail": np.nan},
        {"mirror": "no"},
        {"closed": None},
        {"method": "dtw"},
    ],
    ids=str,
)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        ff.CurveMetric(**{"closed": True, **settings})


def test_closed_has_no_default():
    with pytest.raises(TypeError, match="closed"):
        ff.CurveMetric()


def test_a_metric_is_a_frozen_value():
    metric = ff.CurveMetric(closed=True, samples=np.int64(40), mirror=True)
    with pytest.raises(dataclasses.FrozenInstanceError):
        metric.samples = 50
    restored = pickle.loads(pickle.dumps(metric))
    assert restored == metric != METRIC
    assert hash(restored) == hash(metric)
    assert restored.distance(SQUARE, POLYGON) == metric.distance(SQUARE, POLYGON)
    assert repr(metric) == "CurveMetric(closed=True, samples=40, mirror=True)"


@pytest.mark.parametrize("method", ["lattice", "paper", "srv"])
def test_prepared_curves_survive_pickling_exactly(method):
    metric = ff.CurveMetric(closed=True, method=method)
    prepared = metric.prepare([POLYGON, SQUARE])
    for restored in (pickle.loads(pickle.dumps(prepared)), metric.unpack(metric.pack(prepared))):
        np.testing.assert_array_equal(restored, prepared)
        assert metric.distance(*restored) == metric.distance(POLYGON, SQUARE)


def test_an_array_derived_from_a_prepared_curve_is_an_ordinary_curve():
    [prepared] = METRIC.prepare([POLYGON])
    stretched = prepared.copy()
    stretched[:, 0] *= 2
    assert METRIC.distance(stretched, SQUARE) == METRIC.distance(prepared * [2, 1], SQUARE)
    assert METRIC.distance(stretched, prepared) > 0.1
    with pytest.raises(ValueError, match="read-only"):
        prepared[0] = 0


def test_curves_prepared_by_another_metric_are_refused():
    with pytest.raises(ValueError, match="prepared by a metric with other settings"):
        ff.CurveMetric(closed=True, samples=50).pairwise(METRIC.prepare([SQUARE]))


@pytest.mark.parametrize(
    "settings",
    [
        {"alpha": 9},
        {"sampling": "both"},
        {"method": "srv", "window": 3},
        {"method": "srv", "detail": 2},
        {"method": "paper", "detail": 0.5},
    ],
    ids=str,
)
def test_a_setting_that_the_method_would_ignore_is_refused(settings):
    with pytest.raises(ValueError, match=f"{list(settings)[-1]}.* only for"):
        ff.CurveMetric(True, **settings)
