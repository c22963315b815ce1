"""Runs every example in the README, the docs and the docstrings."""

import doctest
import pkgutil
import re
import shlex
import textwrap
from importlib import import_module
from itertools import takewhile
from pathlib import Path

import matplotlib
import pytest
from click.testing import CliRunner
from matplotlib import pyplot

import flexform
from flexform.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^ *```(python|console)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
MODULES = [found.name for found in pkgutil.walk_packages(flexform.__path__, "flexform.")]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FLEXFORM_DATA", raising=False)
    matplotlib.use("agg")
    yield
    pyplot.close("all")


def commands(block):
    """The arguments of each `$ flexform ...` line, up to a pipe or a redirection."""
    for line in block.replace("\\\n", " ").splitlines():
        if line.startswith("$ flexform"):
            words = shlex.split(line, comments=True)[2:]
            yield list(takewhile(lambda word: word not in ("|", ">"), words))


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=name_of
)
def test_page_examples_run(page):
    text, namespace = page.read_text("utf-8"), {"__name__": "__main__"}
    for found in BLOCK.finditer(text):
        block = textwrap.dedent(found[2])
        if found[1] == "python":
            to_its_line = "\n" * text.count("\n", 0, found.start(2))
            exec(compile(to_its_line + block, str(page), "exec"), namespace)
            continue
        for arguments in commands(block):
            result = CliRunner().invoke(main, arguments)
            assert result.exit_code == 0, f"flexform {shlex.join(arguments)}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_docstring_examples_hold():
    results = {name: doctest.testmod(import_module(name)) for name in MODULES}
    assert [name for name, result in results.items() if result.failed] == []
    assert sum(result.attempted for result in results.values()) > 20
