from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.path import Path
from numpy.testing import assert_allclose

import flexform as ff
from flexform import plot
from flexform.plot.statistics import ellipse_rim

ANGLES = np.linspace(0, 2 * np.pi, 40, endpoint=False)
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
WIDER = CIRCLE * [1.01, 1]


@pytest.fixture
def ax():
    return Figure().subplots()


def drawn(ax, collection=-1):
    return [path.vertices for path in ax.collections[collection].get_paths()]


def test_means_are_amplified_about_their_average_and_the_picture_says_so(ax):
    plot.group_means([CIRCLE, WIDER], ["a", "b"], amplify=10, ax=ax)
    assert [line[0, 0] for line in drawn(ax)] == pytest.approx([0.955, 1.055])
    assert ax.texts[0].get_text() == "Differences × 10"


def test_the_default_amplifies_only_what_is_hard_to_see():
    for other, said in ((WIDER, ["Differences × 20"]), (2 * CIRCLE, []), (CIRCLE, [])):
        ax = plot.trend([CIRCLE, other], [1, 2], ax=Figure().subplots())
        assert [text.get_text() for text in ax.texts] == said


def test_arrows_run_from_the_start_to_the_amplified_end(ax):
    arrows = plot.displacements(CIRCLE, WIDER, amplify=5, arrows=8, ax=ax).collections[-1]
    assert_allclose(arrows.get_offsets(), CIRCLE[::5])
    assert_allclose(arrows.U, 0.05 * CIRCLE[::5, 0], atol=1e-12)


def test_a_shear_shears_the_grid(ax):
    plot.deformation_grid(CIRCLE, CIRCLE @ [[1, 0], [0.1, 1]], amplify=3, cells=4, ax=ax)
    upright, level = drawn(ax, 0)[0], drawn(ax, 0)[-1]
    assert np.polyfit(upright[:, 1], upright[:, 0], 1)[0] == pytest.approx(0.3)
    assert np.ptp(level[:, 1]) < 1e-9


def test_a_swollen_mesh_is_orange_whichever_way_its_faces_turn():
    vertices, faces = ff.datasets.make_surfaces(1, 1, vertices=300)[0]
    swollen = vertices + 0.02 * (vertices - vertices.mean(axis=0))
    for turned in (faces, faces[:, ::-1]):
        ax = plot.displacements((vertices, turned), (swollen, turned), ax=Figure().subplots())
        image = np.asarray(ax.images[0].get_array(), dtype=float)
        red, _, blue, _ = image[image[..., 3] > 0].mean(axis=0)
        assert red > blue + 20


@pytest.mark.parametrize("of_specimens", [False, True])
def test_ellipses_hold_what_they_claim_even_for_six_specimens(of_specimens, rng):
    samples = rng.normal(size=(500, 7, 2)) @ [[2, 1], [0, 1]]
    inside = [
        Path(ellipse_rim(s[:6], 0.8, of_specimens)).contains_point(s[6] * of_specimens)
        for s in samples
    ]
    assert np.mean(inside) == pytest.approx(0.8, abs=0.05)


def test_a_class_of_two_has_no_ellipse(ax, rng):
    plot.ellipses(rng.normal(size=(7, 2)), list("aaaaabb"), axis="CV", ax=ax)
    assert (len(ax.patches), ax.get_xlabel()) == (1, "CV1")


def test_the_scree_plot_adds_up(ax):
    plot.scree([0.5, 0.3, 0.2], most=2, ax=ax)
    assert [bar.get_height() for bar in ax.patches] == [0.5, 0.3]
    assert_allclose(ax.lines[0].get_ydata(), [0.5, 0.8])


def test_names_are_never_read_as_formulas():
    names, figure = [r"$\nonsense$", "_b"], Figure()
    axes = figure.subplots(4)
    plot.confusion(pd.DataFrame([[3, 1], [0, 4]], names, names), ax=axes[0])
    plot.group_means([CIRCLE, WIDER], names, ax=axes[1])
    plot.trend([CIRCLE, WIDER], [1, 2], names[0], ax=axes[2])
    plot.regression([1, 2], [1, 2], names, label=names[0], ax=axes[3])
    figure.savefig(BytesIO())
    assert [(t.get_position(), t.get_text()) for t in axes[0].texts][1] == ((1, 0), "1")


def test_shapes_that_do_not_correspond_are_refused(ax):
    with pytest.raises(ValueError, match="point by point"):
        plot.group_means([CIRCLE, CIRCLE[1:]], ["a", "b"], ax=ax)
    with pytest.raises(ValueError, match="straight line"):
        plot.deformation_grid(CIRCLE * [1, 0], CIRCLE, ax=ax)
