"""``flexform report``."""

from pathlib import Path
from typing import Any

import click

from flexform.cli import options, study
from flexform.cli.command import command
from flexform.cli.options.metrics import MODELS
from flexform.cli.output import (
    print_json,
    wrote,
)
from flexform.cli.paths import split_selector


# The sparse codes have a --model too, which this command's own stands in for.
@command(options.LABELS, [option for option in options.FOR_SHAPES if option.name != "model"])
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
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="FORMULA",
    help="Also fit this, as 'flexform model' does. With --method codes or paper, it may be "
    "repeated to name the model of the codes.",
)
@study.groups
@options.seed
@options.as_json
def report(
    sources: tuple[str, ...],
    output: Path,
    k: int | None,
    title: str | None,
    max_shapes: int,
    models: tuple[str, ...],
    groups: tuple[str, ...],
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
      flexform report leaves/ --table leaves.csv --model "log(area) + label" --groups plant
    """
    from flexform.report import write_report

    of_codes = MODELS.choices if shared.get("method") in ("codes", "paper") else ()
    shared["model"] = next((name for name in models if name in of_codes), None)
    if len(formulas := [text for text in models if text not in of_codes]) > 1:
        raise click.UsageError("--model takes one formula")
    formula = formulas[0] if formulas else ""
    loader, data = study.read_specimens(shared, sources, groups, formula, averages=False)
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
        model=formula or None,
        groups=groups or None,
        seed=seed,
        n_jobs=loader.n_jobs,
    )
    wrote(output)
    if as_json:
        print_json(analysis.summary())
