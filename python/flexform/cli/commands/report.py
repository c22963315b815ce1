"""``flexform report``."""

from pathlib import Path
from typing import Any

import click

from flexform.cli import options
from flexform.cli.command import command
from flexform.cli.loading import Loader
from flexform.cli.output import (
    print_json,
    wrote,
)
from flexform.cli.paths import split_selector


@command(options.LABELS, options.FOR_SHAPES)
@options.inputs()
@options.output("Write the page here, not to report.html", ".html", ".htm", default="report.html")
@click.option(
    "-k", "--clusters", "k", type=options.POSITIVE, help="How many. [the best by silhouette]"
)
@click.option("--title", help="Of the page. [the input's name]")
@click.option(
    "--max-shapes",
    type=click.IntRange(min=10),
    default=1500,
    help="Beyond this many, statistics use a random sample. [1500]",
)
@options.seed
@options.as_json
def report(
    sources: tuple[str, ...],
    output: Path,
    k: int | None,
    title: str | None,
    max_shapes: int,
    seed: int,
    as_json: bool,
    **shared: Any,
) -> None:
    """Write a web page that describes a collection.

    It has a contact sheet, clusters and their means, the morphospace, modes of variation and
    outliers. With labels, it adds cross-validated accuracy and a test of group differences.
    Meshes that fit each other rigidly are compared by --method aligned.

    Examples:
      flexform report leaves/ -o report.html
      flexform report cells.tif -k 4 --title "Nuclei, day 3"
    """
    from flexform.report import write_report

    loader = Loader(shared)
    data = loader.read_usable(sources)
    loader.align_if_rigid(data)
    if title is None:
        first = Path(split_selector(sources[0])[0]).absolute()
        title = (first if len(sources) == 1 and first.exists() else first.parent).resolve().name
    analysis = write_report(
        output,
        data,
        loader.metric,
        title=title,
        n_clusters=k,
        max_shapes=max_shapes,
        seed=seed,
        n_jobs=loader.n_jobs,
    )
    wrote(output)
    if as_json:
        print_json(analysis.summary())
