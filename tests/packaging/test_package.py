"""What importing the package gives, and what it costs."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

import flexform as ff

PACKAGE = Path(ff.__file__).parent
ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def run_python(code):
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def normalised(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imported_packages():
    """The packages from outside the standard library that any source file imports."""
    names = set()
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                names.add(node.module)
    return {name.split(".")[0] for name in names} - {"flexform", *sys.stdlib_module_names}


def test_importing_loads_nothing_heavy():
    loaded = run_python("import sys, flexform; print(*sys.modules)").split()
    assert not {"flexform._core", *imported_packages()} & set(loaded) - {"lazy_loader"}


def test_every_name_loads_without_the_extras():
    extras = imported_packages() - {
        "numpy",
        "scipy",
        "sklearn",
        "tqdm",
        "click",
        "filelock",
        "lazy_loader",
    }
    code = f"""
import sys
sys.modules.update(dict.fromkeys({extras}))
from flexform import *
import flexform.cli, flexform.datasets, flexform.io, flexform.lie
print(*dir())
"""
    assert set(ff.__all__) <= set(run_python(code).split())


def test_a_star_import_leaves_out_the_subpackages():
    assert {"CurveMetric", "read_curves"} <= set(ff.__all__)
    assert {"io", "plot"} <= set(dir(ff)) - set(ff.__all__)


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="CurveMetrics"):
        _ = ff.CurveMetrics


def test_the_three_versions_agree():
    assert PROJECT["version"] == ff.__version__
    assert f"project(flexform VERSION {ff.__version__} " in (ROOT / "CMakeLists.txt").read_text()


def test_the_requirements_are_what_the_code_imports():
    providers = packages_distributions()
    if missing := imported_packages() - set(providers):
        pytest.skip(f"not installed: {sorted(missing)}")
    used = {normalised(name) for package in imported_packages() for name in providers[package]}
    extras = PROJECT["optional-dependencies"]
    optional = (extras[name] for name in ("io", "maps", "r", "scans", "plot", "dask"))
    listed = [*PROJECT["dependencies"], *(package for extra in optional for package in extra)]
    # An extra may name another of ours, and tifffile decodes through imagecodecs.
    assert used == set(map(normalised, listed)) - {"flexform", "imagecodecs"}
