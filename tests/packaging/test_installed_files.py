"""The C++ library inside an installed package."""

import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

import pytest

import flexform as ff

pytestmark = pytest.mark.skipif(
    not list(distributions(name="flexform")), reason="flexform was not installed by pip"
)
needs_elf_tools = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("readelf"), reason="needs readelf"
)


@pytest.fixture
def prefix():
    return ff.cmake_dir().parents[2]


def readelf(path, *options):
    command = ["readelf", "--wide", *options, path]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()


def test_cmake_dir_holds_the_package():
    assert (ff.cmake_dir() / "flexformConfig.cmake").is_file()


def test_headers_and_eigen_come_with_the_notice(prefix):
    headers = prefix / "include" / "flexform"
    assert (headers / "curves" / "metric.hpp").is_file()
    assert (headers / "third_party" / "Eigen" / "Core").is_file()
    assert "MPL-2.0" in (headers / "third_party" / "NOTICE").read_text()


def test_stubs_are_shipped():
    package = Path(ff.__file__).parent
    assert (package / "py.typed").is_file()
    assert (package / "_core" / "__init__.pyi").is_file()


@needs_elf_tools
def test_only_the_system_runtime_is_linked(prefix):
    needed = {
        line.split("[")[1].split(".so")[0]
        for path in (prefix / "lib" / "libflexform.so", *prefix.glob("_core*.so"))
        for line in readelf(path, "--dynamic")
        if "(NEEDED)" in line and "[ld-" not in line
    }
    runtime = {"libc", "libm", "libpthread", "libgcc_s", "libstdc++", "libc++", "libc++abi"}
    assert needed - runtime == {"libflexform"}


@needs_elf_tools
def test_eigen_is_neither_exported_nor_imported(prefix):
    rows = [line.split() for line in readelf(prefix / "lib" / "libflexform.so", "--dyn-syms")]
    symbols = [row[7] for row in rows if len(row) > 7]
    assert any(name.startswith("_ZN8flexform") for name in symbols)
    assert [name for name in symbols if "5Eigen" in name and "8flexform" not in name[:14]] == []
