"""Runs every example in the README, the manual and the docstrings."""

import doctest
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import matplotlib
import pytest
from markdown_examples import RUNNABLE, blocks, run_examples
from matplotlib import pyplot

import flexform

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
MODULES = [found.name for found in pkgutil.walk_packages(flexform.__path__, "flexform.")]


@pytest.fixture(autouse=True)
def no_real_data(monkeypatch):
    monkeypatch.delenv("FLEXFORM_DATA", raising=False)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page.read_text("utf-8"), *RUNNABLE)], ids=name_of
)
def test_page_examples_run(page, tmp_path):
    run_examples(page.read_text("utf-8"), str(page), tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_docstring_examples_hold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    results = {name: doctest.testmod(import_module(name)) for name in MODULES}
    pyplot.close("all")
    assert [name for name, result in results.items() if result.failed] == []
    assert sum(result.attempted for result in results.values()) > 20
