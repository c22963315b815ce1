"""``flexform transfer``."""

from pathlib import Path
from typing import Any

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
@options.one_input("source")
@options.one_input("deformed")
@options.one_input("target")
@options.output("Write the curve, or a picture", *CURVES, *PICTURES)
@options.plot("the four curves")
@options.as_json
def transfer(
    source: str,
    deformed: str,
    target: str,
    output: Path | None,
    plot: Path | None,
    as_json: bool,
    **shared: Any,
) -> None:
    """Deform a curve in the way that another is deformed.

    The result is to TARGET as DEFORMED is to SOURCE.

    Examples:
      flexform transfer standing.png jumping.png other.png --plot jump.png
    """
    from flexform.base.collection import Collection

    loader = Loader(shared, curves_only=True)
    given = [loader.load_one(path) for path in (source, deformed, target)]
    before, after, other = (single.prepared for single in given)
    result = loader.metric.transfer(before, after, other)
    if plot:
        from flexform.plot import contact_sheet

        shapes = [before, loader.metric.match(before, after).b, other, result]
        names = ["source", "deformed", "target", "result"]
        with picture(plot, 6, 2) as figure:
            axes = figure.subplots()
            contact_sheet(shapes, names, [0, 0, 1, 1], closed=loader.metric.closed, ax=axes)
    output_curves(
        Collection([result], [given[2].name], closed=loader.metric.closed), output, plot, as_json
    )
