"""``flexform variates``."""

from pathlib import Path
from typing import Any

from flexform.cli import options, study
from flexform.cli.command import command
from flexform.cli.output import PICTURES, TABLES, output_table, picture, say


@command(options.LABELS, options.FOR_SHAPES)
@options.inputs()
@study.by
@study.groups
@options.output("Write the scores, or a picture", *TABLES, *PICTURES)
@options.plot("the first two variates")
@options.seed
@options.as_json
def variates(
    sources: tuple[str, ...],
    by: str,
    groups: tuple[str, ...],
    output: Path | None,
    plot: Path | None,
    seed: int,
    as_json: bool,
    **shared: Any,
) -> None:
    """Find the canonical variates, which best separate the classes.

    Each shape is scored on axes that were found without it, so chance separates nothing.

    Examples:
      flexform variates leaves/ -o scores.csv --plot variates.png
      flexform variates leaves/ --table leaves.csv --by site --groups plant
    """
    from flexform.stats import canonical_variates

    loader, data = study.read_specimens(shared, sources, (by, *groups))
    found = canonical_variates(
        data, by, loader.metric, strata=groups or None, seed=seed, n_jobs=loader.n_jobs
    )
    say(f"Cross-validated accuracy: {found.accuracy:.2%}")
    labels = data.table[by].tolist()
    if plot:
        from flexform.plot import ellipses

        with picture(plot) as figure:
            settings: dict[str, Any] = {"of": "specimens", "axis": "CV", "ax": figure.subplots()}
            ellipses(found.scores, labels, explained=found.explained, **settings)
    columns = {"name": data.names, "label": labels, "predicted": found.predicted}
    columns |= {f"CV{i + 1}": column for i, column in enumerate(found.scores.T)}
    output_table(columns, output, as_json, accuracy=found.accuracy, explained=found.explained)
