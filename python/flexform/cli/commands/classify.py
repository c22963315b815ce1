"""``flexform classify``."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import click

from flexform.cli import options
from flexform.cli.command import command
from flexform.cli.loading import Loader, require_labels
from flexform.cli.output import (
    TABLES,
    count,
    named,
    output_table,
    say,
)
from flexform.cli.scores import tell_unscored


@command(options.LABELS, options.FOR_SHAPES)
@options.one_input("known")
@options.inputs("queries", "[QUERY]...", required=False)
@click.option(
    "-k",
    "--neighbours",
    "--neighbors",
    "k",
    type=options.POSITIVE,
    default=1,
    help="How many vote. [1]",
)
@options.output("Write the predictions", *TABLES)
@options.as_json
def classify(
    known: str, queries: tuple[str, ...], k: int, output: Path | None, as_json: bool, **shared: Any
) -> None:
    """Name shapes after their nearest labelled ones.

    KNOWN has the labelled shapes. Without a QUERY, each of them is classified by the others, which
    gives the leave-one-out accuracy. Copies neither vote nor count in the accuracy.

    Examples:
      flexform classify herbarium/ new_leaves/ -o species.csv
      flexform classify herbarium/ -k 3
    """
    loader = Loader(shared)
    data, voters = loader.load_scorable([known])
    if queries:
        asked = loader.load(queries, labelled=False)
        # File names such as scan-12 look like labels too, so only known classes count as the truth.
        if asked.labels is not None and not set(asked.labels) & set(require_labels(data)):
            asked = replace(asked, labels=None)
        ballot = _vote(loader, data, voters, asked, k)
        new = _are_new(loader.as_read([known], data), loader.as_read(queries, asked))
        scored = asked.labelled & new & (ballot.distances > ballot.resolution)
    else:
        asked, (ballot, scored) = data, _leave_one_out(loader, data, voters, k)
    summary: dict[str, float | None] = {}
    if asked.labels is not None:
        tell_unscored(asked, int(scored.sum()))
        right = (asked.labels == ballot.predicted)[scored]
        summary["accuracy"] = accuracy = float(right.mean()) if len(right) else None
        if accuracy is not None:
            say(f"{'Accuracy' if queries else 'Leave-one-out accuracy'}: {accuracy:.2%}")
    nearest = {"nearest": [data.names[i] for i in ballot.nearest], "distance": ballot.distances}
    output_table(
        named(asked) | {"predicted": ballot.predicted} | nearest, output, as_json, **summary
    )


class _Ballot(NamedTuple):
    predicted: Any
    nearest: Any
    distances: Any
    resolution: float


def _are_new(known: Any, queries: Any) -> Any:
    """Which queries are not copies of known shapes, or of earlier queries."""
    import numpy as np

    from flexform.base.copies import find_copies

    copies = find_copies([*known, *queries], known.closed)
    return ~np.isin(len(known) + np.arange(len(queries)), list(copies))


def _leave_one_out(loader: Loader, data: Any, voters: Any, k: int) -> tuple[_Ballot, Any]:
    """The vote, and the voters less any that prove to be turned or enlarged copies."""
    from flexform.base.copies import distinct

    ballot = _vote(loader, data, voters, None, k)
    if not (twins := voters & (ballot.distances <= ballot.resolution)).any():
        return ballot, voters
    matrix = loader.metric.pairwise(data[twins], n_jobs=loader.n_jobs)
    voters = voters.copy()
    voters[twins] = distinct(matrix, ballot.resolution, among=voters[twins])
    return _vote(loader, data, voters, None, k), voters


def _vote(loader: Loader, data: Any, voters: Any, queries: Any, k: int) -> _Ballot:
    """The vote on each query, or without any, on each shape of ``data`` by the other voters."""
    import numpy as np

    from flexform.base.copies import resolution
    from flexform.learn.neighbors import KNeighborsClassifier

    if k > (able := int(voters.sum()) - (queries is None)):
        raise ValueError(f"-k is {k}, but only {count(max(able, 0), 'shape')} can vote")
    model = KNeighborsClassifier(loader.metric, k, n_jobs=loader.n_jobs).fit(data[voters])
    distances, positions = model.kneighbors(queries)
    if queries is None and not voters.all():
        rest = model.kneighbors(data[~voters])
        order = np.argsort(np.argsort(~voters, kind="stable"))
        distances, positions = (
            np.vstack([distances, rest[0]])[order],
            np.vstack([positions, rest[1]])[order],
        )
    nearest = np.flatnonzero(voters)[positions[:, 0]]
    return _Ballot(
        model.vote(distances, positions),
        nearest,
        distances[:, 0],
        resolution(loader.metric, distances),
    )
