"""``flexform pairwise``."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from flexform.base.files import atomic_path
from flexform.cli import options
from flexform.cli.command import command
from flexform.cli.loading import Loader
from flexform.cli.output import TABLES, print_json, say, wrote
from flexform.cli.paths import Input
from flexform.cli.scheduler import connected

if TYPE_CHECKING:
    from flexform.base.types import Floats


@command(options.LABELS, options.FOR_SHAPES)
@options.inputs()
@options.output("Write the matrix", ".npy", ".npz", *TABLES)
@click.option("--against", type=Input(), multiple=True, help="Other shapes, as the columns.")
@click.option("--rerank", is_flag=True, help="Give re-ranked distances instead.")
@options.store
@options.scheduler
@options.as_json
def pairwise(
    sources: tuple[str, ...],
    output: Path | None,
    against: tuple[str, ...],
    rerank: bool,
    store: Path | None,
    scheduler: str | None,
    as_json: bool,
    **shared: Any,
) -> None:
    """Compute the distance between every two shapes.

    Tables and .npz files have the shapes' names. An .npy file has the bare matrix, in the order
    of the names that --json prints.

    Examples:
      flexform pairwise leaves/ -o distances.csv
      flexform pairwise scans/*.ply -o distances.npy
      flexform pairwise cells.tif -o distances.npy --store tiles/
    """
    if rerank and against:
        raise click.UsageError("--rerank needs a square matrix, so it cannot go with --against")
    loader = Loader(shared)
    with connected(scheduler) as client:
        rows = loader.load(sources)
        others = loader.load(against, labelled=False) if against else None
        matrix = loader.metric.pairwise(rows, others, loader.n_jobs, store=store, client=client)
    if rerank:
        from flexform.search import reranking

        matrix = reranking.rerank(matrix)
        say("These are re-ranked distances: each depends on the whole collection")
    names = {"names": rows.names} | ({"other_names": others.names} if others else {})
    if output or not as_json:
        _write_matrix(output, matrix, names)
    if as_json:
        where = {"output": str(output)} if output else {"distances": matrix}
        print_json({**names, "reranked": rerank, **where})


def _write_matrix(path: Path | None, matrix: "Floats", names: Mapping[str, list[str]]) -> None:
    import numpy as np

    from flexform.io import write_table

    if path is None or path.suffix.lower() in TABLES:
        rows = ([name, *row.tolist()] for name, row in zip(names["names"], matrix, strict=True))
        write_table(path or sys.stdout, ["name", *names.get("other_names", names["names"])], rows)
    else:
        with atomic_path(path) as scratch, scratch.open("wb") as file:
            if path.suffix.lower() == ".npz":
                arrays: dict[str, Any] = {"distances": matrix, **names}
                np.savez(file, **arrays)
            else:
                np.save(file, matrix)
    if path:
        wrote(path)
