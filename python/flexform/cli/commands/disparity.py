"""``flexform disparity``."""

from pathlib import Path
from typing import Any

import click

from flexform.cli import options, study
from flexform.cli.command import command
from flexform.cli.output import TABLES, print_json


@command(options.LABELS, options.FOR_SHAPES)
@options.inputs()
@study.by
@click.option("--after", metavar="FORMULA", help="Covariates whose effects do not count.")
@study.groups
@options.output("Write the tests of each two classes", *TABLES)
@study.permutations
@options.seed
@options.as_json
def disparity(
    sources: tuple[str, ...],
    by: str,
    after: str | None,
    groups: tuple[str, ...],
    output: Path | None,
    permutations: int,
    seed: int,
    as_json: bool,
    **shared: Any,
) -> None:
    """Test whether some classes vary more than others.

    Examples:
      flexform disparity leaves/
      flexform disparity otoliths/ --table fish.csv --by stock --after length_cm
    """
    from flexform import stats

    loader, data = study.read_specimens(shared, sources, (by, *groups), after or "")
    found = stats.disparity(
        data,
        by,
        loader.metric,
        covariates=after,
        strata=groups or None,
        permutations=permutations,
        seed=seed,
        n_jobs=loader.n_jobs,
    )
    variances = found.variances.to_frame()
    study.save_frame(output, found.pairs)
    if as_json:
        tables = {"variances": study.records_of(variances), "pairs": study.records_of(found.pairs)}
        print_json({"p": found.p, **tables})
        return
    study.print_frame(variances)
    click.echo(f"\nThat all vary equally: F = {found.f:.4g}, p = {found.p:.4g}\n")
    study.print_frame(found.pairs)
