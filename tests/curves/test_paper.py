"""The paper's matching, as CurveMetric.paper. tests/cpp checks its programs by brute force."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import special_ortho_group

import flexform as ff

SAMPLINGS = ["uniform", "optimal", "both"]
MAKERS = {
    "outlines": ff.datasets.make_outlines,
    "strokes": ff.datasets.make_open_curves,
    "space curves": ff.datasets.make_space_curves,
}


def paper(closed, sampling, **options):
    return ff.CurveMetric.paper(closed, sampling, **{"samples": 40, "window": 6, **options})


@pytest.fixture(params=MAKERS)
def data(request):
    return MAKERS[request.param](2, 3)


@pytest.fixture(params=SAMPLINGS)
def metric(request, data):
    return paper(data.closed, request.param, mirror=True)


def test_pose_start_and_direction_do_not_matter(metric, data, rng):
    n = data[0].shape[1]
    copy = np.roll(data[0], 31 * data.closed, axis=0)[::-1] * ([-3] + [3] * (n - 1))
    copy = copy @ special_ortho_group.rvs(n, random_state=rng) + 5
    assert metric.distance(data[0], copy) < 1e-6
    assert metric.distance(copy, data[4]) == pytest.approx(metric.distance(data[0], data[4]))
    assert metric.distance(data[4], copy) == pytest.approx(metric.distance(data[4], data[0]))


def test_distance_match_and_pairwise_agree(metric, data):
    distances = metric.pairwise(data, n_jobs=2)
    assert_array_equal(distances, [[metric.distance(a, b) for b in data] for a in data])
    assert metric.match(data[3], data[1]).distance == distances[3, 1]
    assert (distances == distances.T).all() == metric.symmetric == (metric.sampling != "optimal")
    assert ff.retrieval_scores(distances, data.labels).nearest_neighbour == 1


@pytest.mark.parametrize("sampling", SAMPLINGS)
def test_the_distance_is_eq_20_between_the_matched_points(data, sampling):
    # Without rotation the matched points are in the pose that was priced.
    metric = paper(data.closed, sampling, rotate=False, reverse=False)
    matches = [metric.match(data[0], data[1]), metric.match(data[1], data[0])]
    lengths = [
        ff.Representation.from_points(match.a, data.closed).distance(
            ff.Representation.from_points(match.b, data.closed)
        )
        for match in matches
    ]
    assert_allclose(lengths, [match.distance for match in matches], rtol=1e-7)


def test_uniform_sampling_is_the_cyclic_alignment(data):
    metric = paper(data.closed, "uniform", mirror=True)
    prepared = metric.prepare(data[[0, 4]])
    a, b = (
        ff.Representation.from_points(curve.native.state()["samples"], data.closed)
        for curve in prepared
    )
    either = [a.align(b, mirror=True).distance, b.align(a, mirror=True).distance]
    assert np.abs(np.subtract(either, metric.distance(*prepared))).min() < 1e-9


def test_optimal_sampling_keeps_the_first_curve_uniform_and_the_window(data):
    metric = paper(data.closed, "optimal", beta=0, window=3)
    path = metric.match(data[0], data[4]).path
    assert_array_equal(path[:, 0], np.arange(len(path)))
    along = np.abs(path[:, 1] - path[0, 1])
    assert (np.diff(along) >= 0.5).all()
    assert np.abs(along - path[:, 0]).max() == 1.5


@pytest.mark.parametrize("sampling", ["optimal", "both"])
@pytest.mark.parametrize("stiff", [{"window": 0}, {"alpha": 0}, {"beta": 1e6}])
def test_a_stiff_sampler_is_the_uniform_one(data, sampling, stiff):
    path = paper(data.closed, sampling, **stiff).match(data[0], data[4]).path
    assert_array_equal(np.abs(np.diff(path, axis=0)), 1)


def test_each_freedom_brings_curves_nearer():
    data = ff.datasets.make_outlines(4, 2)
    free = paper(True, "optimal", beta=0)
    means = {
        "uniform": replace(free, sampling="uniform"),
        "optimal": free,
        "both": replace(free, sampling="both"),
        "every start": replace(free, thorough=True),
    }
    means = {name: metric.pairwise(data).mean() for name, metric in means.items()}
    assert means["uniform"] > means["optimal"] > max(means["both"], means["every start"])


@pytest.mark.parametrize("sampling", SAMPLINGS)
def test_with_keep_size_distances_are_in_the_inputs_units(data, sampling):
    metric = paper(data.closed, sampling, keep_size=True)
    a, b = data[0], data[1]
    assert metric.distance(8 * a, 8 * b) == pytest.approx(8 * metric.distance(a, b))
    assert metric.distance(a, 2 * a) > metric.distance(a, 1.1 * a) > 0


def test_straight_lines_and_spikes_stay_finite():
    line, spike = [[0, 0], [1, 0]], [[0, 0], [1, 0], [0, 1e-9]]
    for sampling in SAMPLINGS:
        assert paper(False, sampling).distance(line, np.multiply(line, -7)) < 1e-9
        assert 0 < paper(False, sampling).distance(line, spike) < 1


def test_a_search_that_would_take_minutes_a_pair_is_refused():
    square = [[0, 0], [1, 0], [1, 1], [0, 1]]
    with pytest.raises(ValueError, match="smaller window"):
        ff.CurveMetric.paper(True, "both", window=500, samples=1000).distance(square, square)


@pytest.mark.real_data
def test_kimia99_is_near_the_published_uniform_result(data_dir):
    data = ff.read_curves(data_dir / "curves" / "kimia99.npz")
    distances = ff.CurveMetric.paper(True, "uniform", mirror=True).pairwise(data)
    hits = ff.retrieval_scores(distances, data.labels).hits_by_rank.sum()
    assert hits == pytest.approx(600, rel=0.05)
