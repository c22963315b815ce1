"""``flexform asymmetry``."""

from pathlib import Path
from typing import Any

import click

from flexform.cli import options, study
from flexform.cli.command import command
from flexform.cli.output import PICTURES, TABLES, picture, print_json


@command(options.LABELS, options.FOR_SHAPES)
@options.inputs()
@click.option("--individuals", metavar="COLUMN", help="Of each shape's individual. [its own]")
@click.option("--sides", metavar="COLUMN", help="Of left and right. [each shape has both]")
@click.option(
    "--reflect/--no-reflect", default=None, help="Mirror one side to match the other. [yes]"
)
@study.groups
@options.output("Write each individual's fluctuating asymmetry, or a picture", *TABLES, *PICTURES)
@options.plot("the directional asymmetry")
@study.permutations
@options.seed
@options.as_json
def asymmetry(
    sources: tuple[str, ...],
    individuals: str | None,
    sides: str | None,
    reflect: bool | None,
    groups: tuple[str, ...],
    output: Path | None,
    plot: Path | None,
    permutations: int,
    seed: int,
    as_json: bool,
    **shared: Any,
) -> None:
    """Measure directional and fluctuating asymmetry.

    Without --sides, each shape is compared with its own mirror image. Fluctuating asymmetry is
    tested against the error of measurement, so that needs shapes that were measured twice.

    Examples:
      flexform asymmetry leaves/ -o asymmetry.csv
      flexform asymmetry wings/ --table flies.csv --individuals fly --sides side --plot wings.png
    """
    from flexform import stats

    if sides and not individuals:
        raise click.UsageError("--sides needs --individuals")
    columns = [column for column in (individuals, sides, *groups) if column]
    loader, data = study.read_specimens(shared, sources, columns)
    found = stats.asymmetry(
        data,
        individuals,
        sides,
        loader.metric,
        reflect=reflect,
        strata=groups or None,
        permutations=permutations,
        seed=seed,
        n_jobs=loader.n_jobs,
    )
    if plot:
        from flexform.plot import group_means

        names = sorted(set(data.table[sides])) if sides else ["as it is", "mirrored"]
        with picture(plot) as figure:
            group_means(found.sides, names, closed=data.closed, ax=figure.subplots())
    study.save_frame(output, each := found.fluctuating.to_frame())
    if as_json:
        tables = {"terms": study.records_of(found.anova), "rows": study.records_of(each)}
        print_json({"directional": found.directional, **tables})
    else:
        study.print_frame(found.anova)
