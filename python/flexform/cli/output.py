"""Results go to stdout or a file, and everything else to stderr."""

import json
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from flexform.base.files import atomic_path

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from flexform.base.collection import Collection

TABLES = (".csv", ".tsv")
CURVES = (*TABLES, ".npz", ".tps", ".mrk.json")
PICTURES = (".png", ".pdf", ".svg")

_CONTROLS = re.compile(r"\s*[\x00-\x1f\x7f-\x9f]+\s*")


def say(message: str) -> None:
    """One line on stderr. Names from files cannot break it or steer the terminal."""
    click.echo(_CONTROLS.sub(" ", message), err=True)


def plural(noun: str) -> str:
    return f"{noun}es" if noun.endswith(("s", "sh")) else f"{noun}s"


def count(number: int, noun: str) -> str:
    return f"{number} {noun if number == 1 else plural(noun)}"


def wrote(path: Path) -> None:
    say(f"Wrote {path}")


def print_json(result: Mapping[str, Any]) -> None:
    click.echo(json.dumps(result, allow_nan=False, default=lambda array: array.tolist()))


def print_columns(rows: Iterable[Sequence[Any]]) -> None:
    table = [list(map(str, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def print_facts(facts: Mapping[str, float | None]) -> None:
    def plain(value: float) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return str(value) if isinstance(value, int) else f"{value:.6g}"

    print_columns(
        [name.replace("_", " ").capitalize(), plain(value)]
        for name, value in facts.items()
        if value is not None
    )


def save_table(path: Path, columns: Mapping[str, Any]) -> None:
    from flexform.io import write_table

    write_table(path, list(columns), _rows(columns))
    wrote(path)


def output_table(
    columns: Mapping[str, Any], output: Path | None, as_json: bool, **summary: Any
) -> None:
    """Write the table to ``output``; without any -o, print it. JSON has the summary too."""
    from flexform.io import write_table

    if output:
        save_table(output, columns)
    if as_json:
        rows = [dict(zip(columns, row, strict=True)) for row in _rows(columns)]
        print_json({**summary, "rows": rows})
    elif not _was_given("output"):
        write_table(sys.stdout, list(columns), _rows(columns))


def save_curves(path: Path, curves: "Collection[Any]") -> None:
    from flexform.io import write_curves

    write_curves(path, curves)
    wrote(path)


def output_curves(
    curves: "Collection[Any]", output: Path | None, plot: Path | None, as_json: bool, **summary: Any
) -> None:
    """Write the curves to ``output``. With nowhere else to go, they are printed as a table."""
    if output:
        save_curves(output, curves)
    if as_json:
        print_json({**summary, "curves": dict(zip(curves.names, curves, strict=True))})
    elif not output and not plot:
        from tempfile import TemporaryDirectory

        from flexform.io import write_curves

        with TemporaryDirectory() as folder:
            write_curves(table := Path(folder, "curves.csv"), curves)
            sys.stdout.write(table.read_text(encoding="utf-8"))


def named(data: "Collection[Any]") -> dict[str, Any]:
    """The columns that key a table: names, and labels where there are any."""
    return {"name": data.names} | ({} if data.labels is None else {"label": data.labels})


@contextmanager
def picture(path: Path, width: float = 7, height: float = 5) -> Iterator["Figure"]:
    """A figure, in inches, that is saved when the block ends. It needs no display."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, height), layout="constrained")
    yield figure
    maker = {"Software" if path.suffix.lower() == ".png" else "Creator": "flexform"}
    with atomic_path(path) as scratch, warnings.catch_warnings(record=True) as caught:
        figure.savefig(scratch, dpi=150, bbox_inches="tight", metadata=maker)
    if caught:  # matplotlib has one for each letter that its font lacks
        more = f" (and {len(caught) - 1} more)" if len(caught) > 1 else ""
        say(f"Warning: {caught[0].message}{more}")
    wrote(path)


def _rows(columns: Mapping[str, Any]) -> Iterator[tuple[Any, ...]]:
    import numpy as np

    plain = [x.tolist() if isinstance(x, np.ndarray) else x for x in columns.values()]
    return zip(*plain, strict=True)


def _was_given(parameter: str) -> bool:
    """Even if ``-o`` named a picture, and so became ``--plot``."""
    source = click.get_current_context().get_parameter_source(parameter)
    return source not in (None, ParameterSource.DEFAULT)
