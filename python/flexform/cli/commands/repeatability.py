"""``flexform repeatability``."""

from pathlib import Path
from typing import Any

import click

from flexform.cli import options, study
from flexform.cli.command import command
from flexform.cli.output import TABLES, print_facts, print_json


@command(options.LABELS, options.FOR_SHAPES)
@options.inputs()
@click.option(
    "--individuals", default="label", metavar="COLUMN", help="Of what was repeated. [the labels]"
)
@options.output("Write each individual's error, largest first", *TABLES)
@options.as_json
def repeatability(
    sources: tuple[str, ...], individuals: str, output: Path | None, as_json: bool, **shared: Any
) -> None:
    """Find how much of the variation is error of measurement.

    Some specimens must have been photographed or traced more than once.

    Examples:
      flexform repeatability photos/ --table photos.csv --individuals fish
    """
    from flexform import stats

    loader, data = study.read_specimens(shared, sources, [individuals])
    found = stats.repeatability(data, individuals, loader.metric, n_jobs=loader.n_jobs)
    study.save_frame(output, errors := found.errors.to_frame())
    facts = {
        "repeatability": found.repeatability,
        "variance_among_individuals": found.among,
        "variance_of_error": found.error,
    }
    if as_json:
        print_json({**facts, "rows": study.records_of(errors)})
    else:
        print_facts(facts)
