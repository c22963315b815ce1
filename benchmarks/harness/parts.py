"""Finds the benchmarks, and the parts of each."""

from collections import defaultdict
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from benchmarks.harness.results import Results

Part = Callable[..., Results]
P = TypeVar("P", bound=Part)

FOLDER = Path(__file__).parents[1]
_parts_by_module: defaultdict[str, dict[str, Part]] = defaultdict(dict)


def part(function: P) -> P:
    """Marks a function that can be run by its name."""
    _parts_by_module[function.__module__][function.__name__] = function
    return function


def file_names() -> list[str]:
    """Such as `curves/accuracy`. A file with no parts is a helper."""
    return sorted(f"{path.parent.name}/{path.stem}" for path in FOLDER.glob("*/[!_]*.py"))


def load(name: str) -> tuple[str, dict[str, Part]]:
    """A benchmark's description, and its parts in the order of the file."""
    module = import_module("benchmarks." + name.replace("/", "."))
    return module.__doc__ or "", _parts_by_module[module.__name__]
