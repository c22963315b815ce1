"""``flexform evaluate``."""

from pathlib import Path
from typing import Any

import click

from flexform.cli import options
from flexform.cli.command import command
from flexform.cli.loading import Loader, require_labels
from flexform.cli.output import picture
from flexform.cli.scheduler import connected
from flexform.cli.scores import print_scores, tell_unscored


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

    Each shape in turn is a query, and the others are ranked by their distance from it. Copies
    and shapes without a label are left out.

    Examples:
      flexform evaluate masks/ --mirror
      flexform evaluate wings.csv --closed --labels species.csv --json
    """
    import numpy as np

    from flexform.base.copies import distinct, resolution
    from flexform.search.scores import retrieval_scores

    loader = Loader(shared)
    with connected(scheduler) as client:
        everything, kept = loader.load_scorable(sources)
        _require_classes(everything[kept])
        # Of all the shapes, so that a store serves other commands too.
        matrix = loader.metric.pairwise(
            everything, n_jobs=loader.n_jobs, store=store, client=client
        )
    kept = distinct(matrix, resolution(loader.metric, matrix), among=kept)
    data = everything[kept]
    tell_unscored(everything, len(data))
    labels = _require_classes(data)
    if not kept.all():
        matrix = matrix[np.ix_(kept, kept)]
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


def _require_classes(data: Any) -> Any:
    labels = require_labels(data)
    if len(set(labels)) in (0, 1, len(labels)):
        raise ValueError(
            "scoring needs two classes or more, and one with several shapes that differ"
        )
    return labels
