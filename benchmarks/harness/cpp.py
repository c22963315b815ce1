"""Builds and runs the programs in benchmarks/cpp."""

import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import flexform as ff

SOURCES = Path(__file__).parents[1] / "cpp"


@cache
def _build_folder() -> TemporaryDirectory[str]:
    """Configured against the very library that Python has loaded. It lasts until Python exits."""
    folder = TemporaryDirectory()
    _cmake("-S", SOURCES, "-B", folder.name, f"-Dflexform_DIR={ff.cmake_dir()}")
    return folder


def _cmake(*arguments: object) -> None:
    subprocess.run(["cmake", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def cpp_output(program: str, folder: Path | None = None) -> str:
    """What a program prints when it is run in `folder`."""
    build = _build_folder().name
    _cmake("--build", build, "--target", program)
    return subprocess.check_output([Path(build, program)], cwd=folder, text=True)
