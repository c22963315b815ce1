"""Inputs and outputs on the command line, checked before the long work."""

import os
import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from flexform.base.errors import needs_extra
from flexform.cli.output import PICTURES, TABLES, say


class Input(click.types.StringParamType):
    """A file, folder or glob that the command reads."""

    name = "path"

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> Any:
        return click.Path().shell_complete(ctx, param, incomplete)


class Output(click.Path):
    """A file that can be written, in one of the formats given."""

    def __init__(self, *suffixes: str) -> None:
        super().__init__(dir_okay=False, readable=False, writable=True, path_type=Path)
        self.suffixes = suffixes

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(str(super().convert(os.path.expanduser(value), param, ctx)))  # noqa: PTH111
        folder = path.resolve().parent
        if self.suffixes and not path.name.lower().endswith(self.suffixes):
            self.fail(f"{value!r} must end in {either(self.suffixes)}", param, ctx)
        if path.exists() and not path.is_file():
            self.fail(f"{value!r} is not an ordinary file", param, ctx)
        if not folder.is_dir():
            self.fail(f"the folder {str(path.parent)!r} does not exist", param, ctx)
        if not os.access(folder, os.W_OK):
            self.fail(f"the folder {str(path.parent)!r} is not writable", param, ctx)
        if self.suffixes and path.suffix.lower() in (*PICTURES, ".html"):
            with needs_extra("plot"):
                import_module("matplotlib")
        return path


def either(words: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def split_selector(source: str) -> tuple[str, str | None]:
    """``leaves.tps::oak-3`` is one shape of a file or folder."""
    path, separator, name = source.partition("::")
    return (path, name) if separator and not os.path.lexists(source) else (source, None)


def check_outputs(inputs: Sequence[str], outputs: Sequence[Path]) -> None:
    """Refuse to write over an input, or twice to one file."""
    from flexform.io.finding import find_files

    if len({output.resolve() for output in outputs}) < len(outputs):
        raise click.UsageError("two outputs have the same path")
    if not (existing := [output for output in outputs if output.exists()]):
        return
    named, found = [], []
    for source in _paths(inputs):
        if source.is_file():
            named.append(source)
            continue
        with suppress(ValueError, OSError):  # the reader will say what is wrong
            found += [file for file in find_files(source) if _is_readable(file)]
    named += [file.with_suffix(".tri") for file in named + found if file.suffix == ".vert"]
    named += [file.with_suffix(".vert") for file in named if file.suffix == ".tri"]
    for output in existing:
        if _among(output, named) or (_among(output, found) and not _is_passed_over(output)):
            raise ValueError(f"cannot write {output}: it is among the inputs; choose another path")


def refuse_among_inputs(inputs: Sequence[str], curves: Sequence[Path]) -> None:
    """Curves written among those that they came from would join them in the next run."""
    for output in curves:
        patterns = [path.absolute() for path in _paths(inputs) if not path.exists()]
        if is_inside(output, inputs) or any(output.absolute().match(str(p)) for p in patterns):
            raise ValueError(
                f"cannot write {output}: the next run would read its curves with the input's; "
                "choose a path outside the input"
            )


def warn_of_strays(inputs: Sequence[str], outputs: Sequence[Path]) -> None:
    """Other results may look like shapes too, as a small matrix does."""
    for output in outputs:
        if _is_readable(output) and is_inside(output, inputs) and not _is_passed_over(output):
            say(f"Warning: {output} is in an input folder: move it, or the next run will read it")


def is_inside(path: Path, inputs: Sequence[str]) -> bool:
    return any(path.resolve().is_relative_to(source.resolve()) for source in _paths(inputs))


def _paths(inputs: Sequence[str]) -> list[Path]:
    return [Path(split_selector(source)[0]).expanduser() for source in inputs]


def _is_readable(path: Path) -> bool:
    from flexform.io import CURVE_SUFFIXES, SURFACE_SUFFIXES

    return path.name.lower().endswith((*CURVE_SUFFIXES, *SURFACE_SUFFIXES))


def _among(path: Path, files: Sequence[Path]) -> bool:
    return any(file.exists() and path.samefile(file) for file in files)


def _is_passed_over(path: Path) -> bool:
    """Whether the readers know the file for a picture or a table of results."""
    from flexform.io import ReadError, read_curves
    from flexform.io.curves.tables.rows import NO_COORDINATES
    from flexform.io.records import OWN_PICTURE

    if path.suffix.lower() not in (*TABLES, *PICTURES):
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            read_curves(path)
    except ReadError as error:
        return error.cause in (OWN_PICTURE.cause, NO_COORDINATES)
    return False
