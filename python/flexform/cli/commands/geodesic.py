"""``flexform geodesic``."""

from pathlib import Path
from typing import Any

import click

from flexform.cli import options
from flexform.cli.command import command
from flexform.cli.loading import Loader
from flexform.cli.output import (
    CURVES,
    PICTURES,
    output_curves,
    picture,
)


@command(options.FOR_CURVES)
@options.one_input("a")
@options.one_input("b")
@options.output("Write the curves, or a picture", *CURVES, *PICTURES)
@click.option(
    "--steps", type=click.IntRange(2, 1000), default=7, metavar="N", help="Curves to give. [7]"
)
@options.plot("the curves in a strip")
@options.as_json
def geodesic(
    a: str, b: str, output: Path | None, steps: int, plot: Path | None, as_json: bool, **shared: Any
) -> None:
    """Morph one curve into another by the shortest way.

    Examples:
      flexform geodesic fish.png bird.png --plot morph.png
      flexform geodesic young.csv adult.csv --closed --steps 11 -o stages.csv
    """
    from flexform.base.collection import Collection

    loader = Loader(shared, curves_only=True)
    first, second = loader.load_one(a), loader.load_one(b)
    path = loader.metric.geodesic(first.prepared, second.prepared, steps)
    if plot:
        from flexform.plot import geodesic as draw

        with picture(plot, min(1.4 * steps, 60), 1.6) as figure:
            draw(path, closed=loader.metric.closed, ax=figure.subplots())
    names = [f"step-{i}" for i in range(steps)]
    output_curves(Collection(list(path), names, closed=loader.metric.closed), output, plot, as_json)
