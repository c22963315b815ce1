"""``flexform demo``."""

import time
from pathlib import Path

import click

from flexform.cli import options
from flexform.cli.command import command
from flexform.cli.loading import describe, require_labels
from flexform.cli.output import print_columns, wrote
from flexform.cli.scores import print_scores


@command()
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Also save the outlines as images in a new folder, to try the other commands on.",
)
@click.option(
    "--study", is_flag=True, help="With -o, save only a made-up study: images and table.csv."
)
@options.as_json
def demo(output: Path | None, study: bool, as_json: bool) -> None:
    """Compare built-in outlines, to see that everything works.

    Examples:
      flexform demo
      flexform demo -o shapes/
      flexform demo --study -o leaves/
    """
    from flexform.curves.metric import CurveMetric, vector_path
    from flexform.datasets import make_outlines
    from flexform.io import write_masks
    from flexform.search.scores import retrieval_scores

    if output and output.exists() and any(output.iterdir()):
        raise ValueError(f"{output} is not empty: choose a new folder")
    if study:
        _write_study(output)
        return
    data = make_outlines(n_classes=6, per_class=12, variation=1.5)
    if output:
        write_masks(output, data, size=384)
        wrote(output)
    started = time.perf_counter()
    matrix = CurveMetric(closed=True).pairwise(data)
    seconds = time.perf_counter() - started
    if not as_json:
        pairs = len(data) * (len(data) - 1) // 2
        click.echo(f"{describe(data)}, each bent, turned and scaled at random")
        click.echo(f"{pairs} distances in {seconds:.2f} s ({vector_path()})\n")
        nearest = matrix.argsort(axis=1)[:, 1:4]
        print_columns(
            [
                data.names[i],
                "is nearest to",
                *(f"{data.names[j]} ({matrix[i, j]:.2f})" for j in row),
            ]
            for i, row in list(enumerate(nearest))[::12]
        )
        click.echo()
    print_scores(data, {"pairwise": retrieval_scores(matrix, require_labels(data))}, as_json)


def _write_study(folder: Path | None) -> None:
    from flexform.datasets import make_study
    from flexform.io import write_masks, write_table

    if folder is None:
        raise click.UsageError("--study needs -o")
    data = make_study()
    images = [path.name for path in write_masks(folder, data, size=768)]
    rows = zip(images, *(cells.tolist() for cells in data.covariates.values()), strict=True)
    write_table(folder / "table.csv", ["image", *data.covariates], rows)
    wrote(folder)
