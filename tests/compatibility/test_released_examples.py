"""A program that follows the docs of 0.1.0 keeps working."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_examples import RUNNABLE, blocks, run_examples

import flexform as ff

EXAMPLES = Path(__file__).with_name("examples-0.1.0.md")
PAGES = dict(re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", EXAMPLES.read_text("utf-8"), re.M | re.S))

PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(released LANGUAGES CXX)
find_package(flexform REQUIRED)
foreach(program manual consumer)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE flexform::flexform)
endforeach()
"""
# What the example of progress takes for granted.
AROUND_PROGRESS = """
void with_progress(const flexform::curves::Metric& metric, bool stop_requested,
                   const std::vector<flexform::curves::PreparedCurve>& prepared) {
%s}
"""


def cpp_blocks(page):
    return [code for _, code, _ in blocks(PAGES[page], "cpp")]


def output_of(*command):
    finished = subprocess.run(command, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(PAGES[page], *RUNNABLE)])
def test_python_and_commands_run(page, tmp_path):
    run_examples(PAGES[page], f"<{page} of 0.1.0>", tmp_path)


@pytest.mark.skipif(not shutil.which("cmake"), reason="needs CMake and a C++ compiler")
def test_cpp_builds_and_agrees_with_python(tmp_path, capsys):
    (distance, progress), (surfaces,) = cpp_blocks("cpp.md"), cpp_blocks("surfaces.md")
    (tmp_path / "manual.cpp").write_text(distance + AROUND_PROGRESS % progress + surfaces)
    (tmp_path / "consumer.cpp").write_text(*cpp_blocks("examples/consumer"))
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    build = tmp_path / "build"
    output_of("cmake", "-S", tmp_path, "-B", build, f"-Dflexform_DIR={ff.cmake_dir()}")
    output_of("cmake", "--build", build)

    square, kite = [(0, 0), (1, 0), (1, 1), (0, 1)], [(0, 0), (2, 1), (0, 4), (-2, 1)]
    expected = ff.CurveMetric(closed=True).distance(square, kite)
    assert float(output_of(build / "manual")) == pytest.approx(expected, rel=1e-5)
    run_examples(PAGES["examples/consumer"], "<main.py of 0.1.0>", tmp_path)
    assert output_of(build / "consumer") == capsys.readouterr().out
