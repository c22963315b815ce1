"""Inputs and outputs on the command line, checked before the long work."""

import os
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from flexform._errors import needs_extra
from flexform.cli.output import PICTURES, say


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
        if self.suffixes and path.suffix.lower() not in self.suffixes:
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
    from flexform.io import CURVE_SUFFIXES
    from flexform.io.sources import find_files
    from flexform.io.surfaces import SURFACE_SUFFIXES

    if len({output.resolve() for output in outputs}) < len(outputs):
        raise click.UsageError("two outputs have the same path")
    readable = {*CURVE_SUFFIXES, *SURFACE_SUFFIXES}
    sources = [Path(split_selector(source)[0]).expanduser() for source in inputs]
    files = [source for source in sources if source.is_file()]
    if any(output.exists() for output in outputs):
        for source in set(sources) - set(files):
            with suppress(ValueError, OSError):  # the reader will say what is wrong
                files += find_files(source, readable)
    files += [file.with_suffix(".tri") for file in files if file.suffix == ".vert"]
    for output in outputs:
        if output.exists() and any(file.exists() and output.samefile(file) for file in files):
            raise ValueError(f"cannot write {output}: it is among the inputs; choose another path")
        inside = any(output.resolve().is_relative_to(source.resolve()) for source in sources)
        if inside and output.suffix.lower() in readable:
            say(f"Warning: {output} is in an input folder, so a later run will try to read it")
