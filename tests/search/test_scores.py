import itertools

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import average_precision_score, precision_recall_curve

import flexform as ff


def blobs(rng, sizes):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    points = rng.normal(size=(len(sizes), 3))[labels] + rng.normal(size=(len(labels), 3)) / 2
    return cdist(points, points), labels


def headline(scores):
    return [scores.nearest_neighbour, scores.map, scores.bulls_eye, *scores.hits_by_rank]


def test_scores_follow_their_definitions(rng):
    distances, labels = blobs(rng, [5, 12, 7, 2])
    expected, hits, curves = [], 0, []
    for query, (row, label) in enumerate(zip(distances, labels, strict=True)):
        same, size = labels == label, np.sum(labels == label)
        ranked = same[np.argsort(row)]
        truth, score = np.delete(same, query), -np.delete(row, query)
        expected.append(
            [ranked[1], average_precision_score(truth, score), ranked[: 2 * size].sum() / size]
        )
        hits = hits + ranked[1:12]
        precision, recall, _ = (values[:-1] for values in precision_recall_curve(truth, score))
        curves.append([precision[recall >= level / 20].max() for level in range(21)])
    scores = ff.retrieval_scores(distances, labels)
    assert headline(scores) == pytest.approx([*np.mean(expected, axis=0), *hits])
    assert scores.precision == pytest.approx(np.mean(curves, axis=0))


def test_ties_score_the_average_over_every_order():
    row, others = np.array([[2.0, 1, 1, 2, 1, 2]]), list("aabbab")
    every = [
        headline(ff.retrieval_scores(row + np.array(order) / 100, ["a"], other_labels=others))
        for order in itertools.permutations(range(6))
    ]
    tied = ff.retrieval_scores(row, ["a"], other_labels=others)
    assert headline(tied) == pytest.approx(np.mean(every, axis=0))


@pytest.mark.parametrize("value", [0.0, np.inf])
def test_a_constant_matrix_scores_chance(value):
    scores = ff.retrieval_scores(np.full((20, 20), value), np.repeat(np.arange(4), 5))
    assert scores.nearest_neighbour == pytest.approx(4 / 19)


def test_order_does_not_matter_across_blocks(rng):
    distances, labels = blobs(rng, [60] * 10)
    distances, order = distances.round(1), rng.permutation(600)
    shuffled = ff.retrieval_scores(distances[np.ix_(order, order)], labels[order])
    assert headline(shuffled) == pytest.approx(headline(ff.retrieval_scores(distances, labels)))


def test_a_class_of_one_distracts_but_is_no_query():
    points = np.array([[0.0], [1.0], [1.5]])
    scores = ff.retrieval_scores(cdist(points, points), ["a", "a", "b"])
    assert (scores.queries, scores.nearest_neighbour, scores.map) == (2, 0.5, 0.75)


def test_excluding_each_source_equals_the_square_form(rng):
    distances, labels = blobs(rng, [6, 6, 6])
    kept, order = distances.copy(), rng.permutation(18)
    scores = ff.retrieval_scores(
        distances[order], labels[order], other_labels=labels, exclude=order
    )
    assert headline(scores) == pytest.approx(headline(ff.retrieval_scores(distances, labels)))
    assert ff.retrieval_scores(distances, labels, other_labels=labels).nearest_neighbour == 1
    assert np.array_equal(distances, kept)


@pytest.mark.parametrize(
    ("distances", "labels", "options", "message"),
    [
        (np.ones(3), [0, 0, 1], {}, "must be a matrix"),
        (np.ones((2, 3)), [0, 0], {}, "needs other_labels"),
        (np.ones((3, 3)), [0, 0], {}, "3 rows need one label each"),
        (np.ones((3, 3)), None, {}, "there are none"),
        (np.ones((3, 3)), [0, 0, np.nan], {}, "row 2 is missing"),
        (np.ones((3, 3)), [0, 1, 2], {}, "nothing can be scored"),
        ([[0, np.nan], [1, 0]], [0, 0], {}, "row 0, column 1 is NaN"),
        (np.ones((1, 2)), [0], {"other_labels": [0, 0], "exclude": [2]}, "column number"),
    ],
)
def test_bad_input_is_explained(distances, labels, options, message):
    with pytest.raises(ValueError, match=message):
        ff.retrieval_scores(distances, labels, **options)
