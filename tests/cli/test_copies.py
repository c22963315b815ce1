"""Copies vouch for each other, so every score leaves them out."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import flexform as ff
from flexform.io import write_curves, write_masks

SCORES = {"evaluate": "nearest_neighbour", "classify": "accuracy", "report": "accuracy"}


@pytest.fixture
def strangers(rng):
    """Outlines of one kind, under labels that mean nothing."""
    data = ff.datasets.make_outlines(1, 16, variation=3)
    return replace(data, labels=rng.permutation(np.repeat(["a", "b"], 8)))


@pytest.mark.parametrize("command", SCORES)
@pytest.mark.parametrize("kind", ["copied", "saved again", "turned"])
def test_copies_change_no_score(ask, folder, strangers, command, kind):
    if kind == "turned":
        write_curves("once.npz", strangers)
        turned = [3 * shape[:, ::-1] * [1, -1] for shape in strangers]
        names = [*strangers.names, *map(str, range(16))]
        labels = np.tile(strangers.labels, 2)
        write_curves("twice.npz", ff.Collection([*strangers, *turned], names, labels, True))
    else:
        write_masks("once", strangers, size=400)
        for path in list(shutil.copytree(folder / "once", folder / "twice").glob("*/*.png")):
            twin = path.with_name(f"z{path.stem}.{'png' if kind == 'copied' else 'jpg'}")
            Image.open(path).save(twin)
    suffix = ".npz" if kind == "turned" else ""
    once, twice = (ask(f"{command} {name}{suffix}")[SCORES[command]] for name in ("once", "twice"))
    assert once == twice < 0.9


def test_copies_are_noted_and_the_notes_reach_the_report(run, ask, folder):
    first = sorted((folder / "masks").glob("*/*.png"))[0]
    shutil.copy(first, first.with_stem("twin"))
    run("outlines masks -o saved.csv")
    run("report saved.csv")
    assert f"it is a copy of {first.stem}" in (folder / "report.html").read_text()
    rows = ask("classify saved.csv")["rows"]
    assert (len(rows), "twin" in {row["nearest"] for row in rows}) == (13, False)


def test_queries_that_are_known_do_not_count(ask):
    assert ask("classify masks masks")["accuracy"] is None


@pytest.mark.parametrize("command", SCORES)
def test_shapes_without_a_label_are_not_scored(ask, strangers, command):
    labels = np.where(np.arange(16) % 4 == 0, "", strangers.labels)
    write_curves("all.npz", replace(strangers, labels=labels))
    write_curves("known.npz", strangers[labels != ""])
    assert len({ask(f"{command} {name}.npz")[SCORES[command]] for name in ("all", "known")}) == 1
