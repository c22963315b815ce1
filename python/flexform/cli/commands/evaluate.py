"""``flexform evaluate``."""

from pathlib import Path
from typing import Any

import click

from flexform.cli import options
from flexform.cli.command import command
from flexform.cli.loading import Loader, require_labels
from flexform.cli.output import picture
from flexform.cli.scheduler import connected
from flexform.cli.scores import print_scores


@command(options.LABELS, options.FOR_SHAPES)
@options.inputs()
@click.option("--rerank", is_flag=True, help="Also score the re-ranked distances.")
@options.plot("the precision-recall curve")
@options.store
@options.scheduler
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
    with connected(scheduler) as client:
        data = loader.load(sources)
        labels = require_labels(data)
        if len(set(labels)) in (1, len(labels)):
            raise ValueError("scoring needs two classes or more, and one with several shapes")
        matrix = loader.metric.pairwise(data, n_jobs=loader.n_jobs, store=store, client=client)
    scores = {"pairwise": retrieval_scores(matrix, labels)}
    if rerank:
        from flexform.search import reranking

        scores["re-ranked"] = retrieval_scores(reranking.rerank(matrix), labels)
    if plot:
        from flexform.plot import precision_recall

        with picture(plot, 5, 4) as figure:
            axes = figure.subplots()
            for name, found in scores.items():
                precision_recall(found.recall, found.precision, label=name, ax=axes)
    print_scores(data, scores, as_json)
