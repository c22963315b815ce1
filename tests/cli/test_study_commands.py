"""The commands of a study give what the functions do."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import flexform as ff
from flexform.io import write_curves, write_surfaces

METRIC = ff.CurveMetric(closed=True, samples=40)
LEAVES = "leaves.npz --samples 40"
FORMULA = "log(length_mm) + site"


@pytest.fixture(autouse=True)
def leaves(folder):
    data = ff.datasets.make_study(4, 2)
    write_curves("leaves.npz", data)
    return data


def test_model(run, ask, leaves):
    expected = ff.stats.linear_model(FORMULA, leaves, metric=METRIC, strata="plant")
    files = "-o t.csv --contrasts c.csv --plot e.png --predicted p.csv --residuals r.npz"
    printed = run(f"model '{FORMULA}' {LEAVES} --groups plant {files} --remove length_mm").stdout
    assert "among plant" in printed
    assert_allclose(pd.read_csv("t.csv")[["ss", "f", "p"]], expected.anova[["ss", "f", "p"]])
    assert_allclose(pd.read_csv("c.csv").p_holm, expected.contrasts("site").p_holm)
    predicted, adjusted = ff.read_curves("p.csv"), ff.read_curves("r.npz")
    assert_allclose(
        predicted[predicted.names.index("site hill")], expected.predict({"site": ["hill"]})[0]
    )
    assert_allclose(adjusted.shapes, expected.adjusted("length_mm"))
    assert_allclose(adjusted.table.area, leaves.table.area)
    assert ask(f"model 'site / plant' {LEAVES}")["terms"][0]["level"] == "among site:plant"


def test_a_gap_in_the_table_is_named_or_skipped(ask, refusal, leaves):
    leaves.table.assign(mass=[None, *range(23)])[["mass"]].to_csv("mass.csv")
    assert "mass is missing for leaf001" in refusal(f"model mass {LEAVES} --table mass.csv")
    assert ask(f"model mass {LEAVES} --table mass.csv --skip-bad")["terms"][-1]["df"] == 22
    assert "--table" in refusal(f"model mass {LEAVES}")


def test_the_other_tests(run, ask, leaves):
    expected = ff.stats.disparity(leaves, metric=METRIC, covariates="length_mm")
    assert ask(f"disparity {LEAVES} --after length_mm")["p"] == expected.p
    found = ask(f"repeatability {LEAVES} --individuals plant")["repeatability"]
    assert found == pytest.approx(ff.stats.repeatability(leaves, "plant", METRIC).repeatability)
    found = ask(f"asymmetry {LEAVES} --plot a.png")["directional"]
    assert found == pytest.approx(ff.stats.asymmetry(leaves, metric=METRIC).directional)
    scores = pd.read_csv(io.StringIO(run(f"variates {LEAVES} --groups plant --plot v.png").stdout))
    expected = ff.stats.canonical_variates(leaves, metric=METRIC, strata="plant")
    assert_allclose(scores[["CV1", "CV2"]], expected.scores)


def test_coordinates_as_a_table_and_as_landmarks(run, leaves):
    expected = ff.ShapeSpace(METRIC).fit_transform(leaves)
    run(f"coordinates {LEAVES} -o a.csv")
    run(f"coordinates {LEAVES} -o a.tps")
    table = pd.read_csv("a.csv", index_col="name")
    assert_allclose(table.loc[:, "x1":], expected)
    assert_allclose(table.centroid_size, leaves.table.centroid_size)
    assert table.plant.tolist() == leaves.table.plant.tolist()
    assert_allclose(np.reshape(ff.read_curves("a.tps", closed=True).shapes, (24, -1)), expected)


def test_a_shape_made_at_scores_is_projected_onto_them(run, ask):
    run("shape leaves.npz --at 0.03,-0.02 --at -0.04 -o made.csv --plot made.png")
    rows = ask("project leaves.npz made.csv -n 2 --plot p.png")["rows"]
    assert_allclose([[r["PC1"], r["PC2"]] for r in rows], [[0.03, -0.02], [-0.04, 0]], atol=0.003)
    own, again = ask("pca leaves.npz")["rows"][3], ask("project leaves.npz leaves.npz")["rows"][3]
    assert again["PC2"] == pytest.approx(own["PC2"], abs=1e-4)


def test_classify_keeps_groups_together(ask, leaves):
    expected = ff.ShapeClassifier(METRIC).fit(leaves, groups=leaves.table.plant).cross_validate()
    found = ask(f"classify {LEAVES} --groups plant --probabilities --confusion c.csv")
    assert_allclose([row["p(hill)"] for row in found["rows"]], expected.probabilities[:, 1])
    assert found["accuracy"] == expected.accuracy
    assert found["confusion"] == pd.read_csv("c.csv", index_col=0).to_numpy().tolist()
    assert found["confusion"] == expected.confusion.to_numpy().tolist()


def test_the_reports_model_is_a_formula_or_that_of_the_codes(ask):
    assert ask(f"report {LEAVES} --model '{FORMULA}' --groups plant")["model"]["site"]["df"] == 2
    found = ask("report meshes --method codes --samples 50 --model affine --model label")
    assert list(found["model"]) == ["label"]


def test_meshes(ask, meshes):
    (vertices, faces), heights = meshes[0], np.array([1, 1.04, 1.08, 1.12])
    stretched = [(vertices * [1, 1, height], faces) for height in heights]
    write_surfaces("tall.npz", ff.Collection(stretched, list("abcd"), covariates={"h": heights}))
    assert ask("model h tall.npz --plot m.png --residuals r.npz")["r2"] > 0.8
    assert ff.read_surfaces("r.npz").table.h.tolist() == heights.tolist()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("model 'site +' leaves.npz", "cannot read the formula"),
        ("model site leaves.npz --groups tree", "no column 'tree'"),
        ("model site leaves.npz --remove site", "--residuals"),
        ("model site leaves.npz --residuals r.ply", "is for meshes"),
        ("disparity a.csv b.csv --closed", "no labels"),
        ("asymmetry leaves.npz --sides site", "--individuals"),
        ("classify leaves.npz -k 1 --groups plant", "do not go with -k"),
        ("shape leaves.npz --at 1;2", "commas"),
        ("coordinates masks -o masks/a.tps", "next run"),
        ("demo --study", "needs -o"),
    ],
)
def test_mistakes(refusal, line, cause):
    assert cause in refusal(line)
