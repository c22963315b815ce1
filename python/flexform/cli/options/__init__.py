"""The arguments and options that commands are built from."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from flexform.cli.options.metrics import CURVE_METRIC, METRIC, PAPER_METRIC, SURFACE_METRIC
from flexform.cli.options.reading import CURVE_FILES, FILES
from flexform.cli.options.reading import LABELS as LABELS
from flexform.cli.options.sections import section
from flexform.cli.output import PICTURES
from flexform.cli.paths import Input, Output, either

Decorator = Callable[[Any], Any]
POSITIVE = click.IntRange(min=1)

JOBS = section("Options", ("-j --n-jobs --jobs N", int, "Threads. [every core]"))

READING = [*JOBS, *FILES, *CURVE_FILES]
FOR_CURVES = [*READING, *METRIC, *CURVE_METRIC, *PAPER_METRIC]
FOR_MESHES = [*JOBS, *FILES, *METRIC, *SURFACE_METRIC]
FOR_SHAPES = [*FOR_CURVES, *SURFACE_METRIC]


def inputs(name: str = "sources", metavar: str = "INPUT...", required: bool = True) -> Decorator:
    return click.argument(name, nargs=-1, required=required, type=Input(), metavar=metavar)


def one_input(name: str) -> Decorator:
    return click.argument(name, type=Input())


def output(what: str, *suffixes: str, **settings: Any) -> Decorator:
    formats = f" ({either(suffixes)})" if suffixes else ""
    return click.option(
        "-o", "--output", type=Output(*suffixes), help=f"{what}{formats}.", **settings
    )


def plot(what: str, *aliases: str) -> Decorator:
    text = f"Draw {what} ({either(PICTURES)})."
    return click.option("--plot", *aliases, "plot", type=Output(*PICTURES), help=text)


as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
seed = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="Of random choices."
)
store = click.option(
    "--store",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Compute on disk, tile by tile. The same command resumes from it.",
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Compute on this Dask cluster.")
