"""``flexform distance``."""

from typing import Any

import click

from flexform.cli import options
from flexform.cli.command import command
from flexform.cli.loading import Loader
from flexform.cli.output import (
    print_json,
)


@command(options.FOR_SHAPES)
@options.one_input("a")
@options.one_input("b")
@options.as_json
def distance(a: str, b: str, as_json: bool, **shared: Any) -> None:
    """Print the distance between two shapes.

    A and B are files of one shape each. FILE::NAME picks a shape from a file or folder of several.

    Examples:
      flexform distance oak.png elm.png --mirror
      flexform distance cells.tif::17 cells.tif::42
      flexform distance cat.off lion.obj
    """
    loader = Loader(shared)
    first, second = loader.load_one(a), loader.load_one(b)
    found = loader.metric.distance(first.prepared, second.prepared)
    if as_json:
        print_json({"a": first.name, "b": second.name, "distance": found})
    else:
        click.echo(found)
