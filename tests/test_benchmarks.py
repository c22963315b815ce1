"""The benchmarks load without their peers, and the harness records what a part yields."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
TRIAL = '''"""Sums."""
from benchmarks.harness import Results, Table, Target, part

@part
def sums(up_to: int = 2) -> Results:
    yield Table(["Up to", "Half the sum"], "Sums")
    for last in range(1, up_to + 1):
        yield [last, sum(range(last + 1)) / 2]
    yield Target("Rows", up_to, "at least", 3)
'''
MARKS = "<!-- begin: benchmarks speed/trial -->{}<!-- end: benchmarks speed/trial -->"

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the benchmarks need POSIX clocks")


def run(folder, *arguments):
    command = [sys.executable, "-m", "benchmarks", *arguments]
    finished = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def test_the_manual_names_only_benchmarks_that_exist():
    listed = re.findall(r"^(\w+/\w+) .*\n +(.*)", run(ROOT), re.MULTILINE)
    parts = {name: line.split() for name, line in listed}
    text = "".join(page.read_text("utf-8") for page in (ROOT / "docs").rglob("*.md"))
    named = re.findall(r"python -m benchmarks (\w+/\w+)((?: [a-z]\w*)*)", text)
    assert len(named) > 10
    for name, chosen in named:
        assert set(chosen.split()) <= set(parts[name])


def test_one_new_file_is_a_benchmark(tmp_path):
    shutil.copytree(ROOT / "benchmarks", tmp_path / "benchmarks")
    (tmp_path / "benchmarks/speed/trial.py").write_text(TRIAL)

    printed = run(tmp_path, "speed/trial", "sums", "--up-to", "3", "-o", "results")
    assert "| --: | --: |\n| 1 | 0.50 |\n| 2 | 1.50 |\n| 3 | 3.00 |\n" in printed
    record = json.loads((tmp_path / "results/speed-trial.json").read_text())
    assert record["tables"][0]["rows"] == [[1, 0.5], [2, 1.5], [3, 3]]
    assert record["targets"][0]["met"]

    page = tmp_path / "docs/page.md"
    page.parent.mkdir()
    page.write_text(f"Before\n{MARKS.format('stale')}\nAfter\n")
    run(tmp_path, "speed/trial", "--update-docs")
    text = page.read_text()
    assert re.fullmatch(f"Before\n{MARKS.format('.*')}\nAfter\n", text, re.DOTALL)
    assert "stale" not in text
    assert "| Rows | 2 | at least 3 | MISSED |" in text
    assert "| 2 | 1.50 |" in text
