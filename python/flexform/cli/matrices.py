"""Commands on the whole distance matrix: pairwise, evaluate and demo."""

import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from flexform.base.errors import needs_extra
from flexform.base.files import atomic_path
from flexform.cli import options
from flexform.cli.loading import Loader, describe, require_labels
from flexform.cli.output import TABLES, picture, print_columns, print_json, say, wrote
from flexform.cli.paths import Input

if TYPE_CHECKING:
    from flexform.base.collection import Collection
    from flexform.base.types import Floats
    from flexform.search.scores import RetrievalScores

_SECONDS_TO_CONNECT = 10
_SCORES = {
    "nearest_neighbour": "Nearest neighbour",
    "map": "Mean average precision",
    "bulls_eye": "Bull's eye",
}
_RANKS_SHOWN = 12

_store = click.option(
    "--store",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Compute on disk, tile by tile. The same command resumes from it.",
)
_scheduler = click.option("--scheduler", metavar="ADDRESS", help="Compute on this Dask cluster.")


@options.command(options.LABELS, options.FOR_SHAPES)
@options.inputs()
@options.output("Write the matrix", ".npy", ".npz", *TABLES)
@click.option("--against", type=Input(), multiple=True, help="Other shapes, as the columns.")
@click.option("--rerank", is_flag=True, help="Give re-ranked distances instead.")
@_store
@_scheduler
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
    with _cluster(scheduler) as client:
        rows = loader.load(sources)
        others = loader.load(against, labelled=False) if against else None
        matrix = loader.metric.pairwise(rows, others, loader.n_jobs, store=store, client=client)
    if rerank:
        matrix = _reranked(matrix)
        say("These are re-ranked distances: each depends on the whole collection")
    names = {"names": rows.names} | ({"other_names": others.names} if others else {})
    if output or not as_json:
        _write_matrix(output, matrix, names)
    if as_json:
        where = {"output": str(output)} if output else {"distances": matrix}
        print_json({**names, "reranked": rerank, **where})


@options.command(options.LABELS, options.FOR_SHAPES)
@options.inputs()
@click.option("--rerank", is_flag=True, help="Also score the re-ranked distances.")
@options.plot("the precision-recall curve")
@_store
@_scheduler
@options.as_json
def evaluate(
    sources: tuple[str, ...],
    rerank: bool,
    plot: Path | None,
    store: Path | None,
    scheduler: str | None,
    as_json: bool,
    **shared: Any,
) -> None:
    """Score how well the distance separates known classes.

    Each shape in turn is a query, and the others are ranked by their distance from it.

    Examples:
      flexform evaluate masks/ --mirror
      flexform evaluate wings.csv --closed --labels species.csv --json
    """
    from flexform.search.scores import retrieval_scores

    loader = Loader(shared)
    with _cluster(scheduler) as client:
        data = loader.load(sources)
        labels = require_labels(data)
        if len(set(labels)) in (1, len(labels)):
            raise ValueError("scoring needs two classes or more, and one with several shapes")
        matrix = loader.metric.pairwise(data, n_jobs=loader.n_jobs, store=store, client=client)
    scores = {"pairwise": retrieval_scores(matrix, labels)}
    if rerank:
        scores["re-ranked"] = retrieval_scores(_reranked(matrix), labels)
    if plot:
        from flexform.plot import precision_recall

        with picture(plot, 5, 4) as figure:
            axes = figure.subplots()
            for name, found in scores.items():
                precision_recall(found.recall, found.precision, label=name, ax=axes)
    _print_scores(data, scores, as_json)


@options.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Also save the outlines as images in a new folder, to try the other commands on.",
)
@options.as_json
def demo(output: Path | None, as_json: bool) -> None:
    """Compare built-in outlines, to see that everything works.

    Examples:
      flexform demo
      flexform demo -o shapes/
    """
    from flexform.curves.metric import CurveMetric, vector_path
    from flexform.datasets import make_outlines
    from flexform.io import write_masks
    from flexform.search.scores import retrieval_scores

    if output and output.exists() and any(output.iterdir()):
        raise ValueError(f"{output} is not empty: choose a new folder")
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
    _print_scores(data, {"pairwise": retrieval_scores(matrix, require_labels(data))}, as_json)


@contextmanager
def _cluster(address: str | None) -> Iterator[Any]:
    if address is None:
        yield None
        return
    with needs_extra("dask"):
        from distributed import Client
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OSError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            say("The cluster has no workers yet, so the work will wait for one")
        yield client


def _reranked(matrix: "Floats") -> "Floats":
    from flexform.search.reranking import rerank

    return rerank(matrix)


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
            elif isinstance(matrix, np.memmap):  # a store's: it may be larger than memory
                with Path(str(matrix.filename)).open("rb") as stored:
                    shutil.copyfileobj(stored, file)
            else:
                np.save(file, matrix)
    if path:
        wrote(path)


def _print_scores(
    data: "Collection[Any]", scores: Mapping[str, "RetrievalScores"], as_json: bool
) -> None:
    queries = scores["pairwise"].queries
    if queries < len(data):
        say(f"Only {queries} shapes were queries, as the others are alone in their class")
    if as_json:
        plain, *reranked = (
            {field: getattr(found, field) for field in (*_SCORES, "hits_by_rank")}
            for found in scores.values()
        )
        sizes = {"shapes": len(data), "queries": queries}
        print_json(plain | sizes | ({"reranked": reranked[0]} if reranked else {}))
        return
    rows = [
        [title, *(f"{getattr(found, field):.2%}" for found in scores.values())]
        for field, title in _SCORES.items()
    ]
    print_columns([["", *scores], *rows] if len(scores) > 1 else rows)
    for name, found in scores.items():
        hits = " ".join(f"{hits:g}" for hits in found.hits_by_rank[:_RANKS_SHOWN])
        more = " ..." if len(found.hits_by_rank) > _RANKS_SHOWN else ""
        click.echo(f"Hits by rank{f', {name}' * (len(scores) > 1)}: {hits}{more}")
