import csv
import re
from base64 import b64decode
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

import flexform as ff
from flexform.report import write_report

METRIC = ff.CurveMetric(closed=True, samples=40)
OUTLINES = ff.datasets.make_outlines(n_classes=3, per_class=5, points=60)
EVERYTHING = ["shapes", "clusters", "morphospace", "modes", "outliers", "classes", "methods"]


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.sections, self.links, self.text = set(), [], [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sections += [value for name, value in attributes if name == "id"]
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data

    def table(self):
        (link,) = (link for link in self.links if link.startswith("data:text/csv"))
        return list(csv.DictReader(b64decode(link.split(",")[1]).decode().splitlines()))


@pytest.fixture
def report(tmp_path):
    def report(data, metric=METRIC, **settings):
        analysis = write_report(tmp_path / "report.html", data, metric, **settings)
        page = Page((tmp_path / "report.html").read_text("utf-8"))
        assert not re.search(r"\b(nan|inf|None)\b(?! is far)", page.text.split("Made by")[0])
        for link in page.links:
            assert link.startswith("data:") or link.removeprefix("#") in page.sections
        return analysis, page

    return report


def without(*sections):
    return [section for section in EVERYTHING if section not in sections]


def test_labelled_outlines_get_every_section(report):
    analysis, page = report(OUTLINES)
    assert page.sections == EVERYTHING
    assert analysis.clusters.agreement == 1
    assert analysis.groups.validation.accuracy == 1
    assert analysis.groups.test.p_value == 0.001
    assert f"{analysis.groups.test.r_squared:.1%}" in page.text
    assert [row["name"] for row in page.table()] == OUTLINES.names
    assert [float(row["PC2"]) for row in page.table()] == analysis.space.scores[:, 1].tolist()


def test_the_same_input_gives_the_same_page(report):
    first, second = (report(OUTLINES[3:7])[1] for _ in range(2))
    assert (first.text, first.links) == (second.text, second.links)


def test_names_stay_text(report):
    names = ["=1+1", "<script>x</script>", '"><iframe>', "{{ 6 * 7 }}", "$\\oops$", "a"]
    labels = np.array(["<object>", "$\\bad$"] * 3)
    data = ff.Collection(OUTLINES.shapes[:6], names, labels, True, {"a": "<embed>"}, {"<u>": "<s>"})
    _, page = report(data, title="</title><video>")
    assert not page.tags & {"script", "iframe", "object", "embed", "video", "u", "s"}
    assert all(name in page.text for name in names)
    assert page.table()[0]["name"] == "'=1+1"


def test_copies_do_not_vouch_for_each_other(report, rng):
    once = ff.datasets.make_outlines(n_classes=1, per_class=16, points=60)
    once = replace(once, labels=rng.permutation(np.repeat(["x", "y"], 8)))
    shapes = once.shapes + [2 * shape[::-1] + 1 for shape in once]
    twice = ff.Collection(shapes, [str(i) for i in range(32)], np.tile(once.labels, 2), True)
    honest, repeated = report(once)[0].groups, report(twice)[0].groups
    assert repeated.copies == 16
    assert repeated.validation.accuracy == honest.validation.accuracy < 0.8
    assert repeated.test.r_squared == pytest.approx(honest.test.r_squared)
    assert repeated.test.p_value > 0.05


@pytest.mark.parametrize("max_shapes", [100, 12])
def test_a_planted_outlier_is_found_in_or_out_of_the_sample(report, max_shapes):
    data = ff.datasets.make_outlines(n_classes=2, per_class=30, points=60)[[*range(29), 45]]
    analysis, page = report(replace(data, labels=None), max_shapes=max_shapes, seed=1)
    assert (29 in analysis.sample) == (max_shapes == 100)
    assert analysis.summary()["outliers"] == ["fish-16"]
    assert page.sections == without("classes")
    assert len(page.table()) == 30
    assert ("random sample of 12" in page.text) == (max_shapes == 12)


def test_labels_may_mix_numbers_and_words(report):
    analysis, _ = report(replace(OUTLINES[:12], labels=np.repeat([*"12345", "control"], 2)))
    assert analysis.groups.test.df == 5


def test_two_shapes(report):
    analysis, page = report(OUTLINES[[0, 5]])
    assert page.sections == without("outliers")
    assert analysis.groups is None


def test_identical_shapes(report):
    analysis, page = report(ff.datasets.make_outlines(n_classes=1, per_class=6, variation=0))
    assert "All the shapes are the same" in page.text
    assert analysis.space is None


def test_classes_of_one_shape_are_not_scored(report):
    analysis, page = report(OUTLINES[:11], n_clusters=2)
    assert analysis.groups.validation.scored.sum() == 10
    assert len(analysis.clusters.centres) == 2
    assert "Classes of one shape (1)" in page.text


@pytest.mark.parametrize("make", [ff.datasets.make_open_curves, ff.datasets.make_space_curves])
def test_open_and_space_curves(report, make):
    analysis, page = report(make(2, 3), ff.CurveMetric(closed=False, samples=40))
    assert page.sections == EVERYTHING
    assert analysis.groups.validation.accuracy == 1


def test_a_one_sided_metric(report):
    analysis, _ = report(OUTLINES[2:8], ff.CurveMetric.paper(closed=True, samples=30, window=4))
    assert analysis.groups.validation.accuracy == 1


def test_meshes_get_the_parts_that_apply(report):
    analysis, page = report(ff.datasets.make_surfaces(2, 3, vertices=400), ff.SurfaceMetric())
    assert page.sections == without("modes")
    assert analysis.clusters.agreement == 1


def ellipses(widths):
    angles = np.linspace(0, 2 * np.pi, 50, endpoint=False)
    shapes = [np.column_stack([width * np.cos(angles), np.sin(angles)]) for width in widths]
    return ff.Collection(shapes, [f"e{i}" for i in range(len(shapes))], closed=True)


def test_a_gradient_is_not_called_clusters_however_good_its_silhouette(report, rng):
    analysis, page = report(ellipses(rng.normal(2, 0.15, 40)))
    assert analysis.clusters.silhouette > 0.5
    assert analysis.summary()["distinct_clusters"] == 0
    assert "No distinct clusters" in page.text
    assert "well apart" not in page.text


def test_two_outliers_are_not_a_group(report, rng):
    analysis, page = report(ellipses([*rng.normal(2, 0.05, 40), 5, 5.1]))
    assert analysis.clusters.distinct == 0
    assert "well apart" not in page.text
    assert {"e40", "e41"} <= set(analysis.summary()["outliers"])


def test_real_clusters_are_found_beside_outliers(report, rng):
    analysis, page = report(
        ellipses([*rng.normal(2, 0.03, 20), *rng.normal(2.6, 0.03, 20), 9, 9.1])
    )
    assert analysis.clusters.distinct == 2
    assert "too few to be a type" in page.text


def test_random_pairs_are_not_said_to_explain_half(report):
    data = ff.datasets.make_outlines(1, 60, points=60)
    test = report(replace(data, labels=np.arange(60) // 2))[0].groups.test
    assert test.r_squared > 0.4
    assert abs(test.r_squared_adjusted) < 0.15


def test_a_model_has_the_numbers_of_linear_model(report):
    data, formula = ff.datasets.make_study(4, 3), "log(length_mm) + site"
    analysis, page = report(data, model=formula, groups="plant")
    expected = ff.stats.linear_model(formula, data, metric=METRIC, strata="plant").anova
    assert analysis.model.anova.p.tolist()[:2] == expected.p.tolist()[:2]
    assert page.sections == [*without("methods"), "model", "methods"]
    assert f"{expected.level_f['site']:.2f}" in page.text
    assert analysis.groups.test.error_df == 9
    assert [effect.variable for effect in analysis.model.effects] == ["length_mm", "site"]


def test_groups_that_are_the_classes_leave_nothing_to_judge(report):
    analysis, page = report(OUTLINES, groups="label")
    assert (analysis.groups.validation, analysis.groups.test) == (None, None)
    assert "cannot be tested" in page.text
