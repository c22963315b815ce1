"""``flexform classify``."""

from dataclasses import replace
from pathlib import Path
from typing import Any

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
    gives the leave-one-out accuracy.

    Examples:
      flexform classify herbarium/ new_leaves/ -o species.csv
      flexform classify herbarium/ -k 3
    """
    from flexform.learn.neighbors import KNeighborsClassifier

    loader = Loader(shared)
    training = loader.load([known])
    labels = require_labels(training)
    asked = loader.load(queries, labelled=False) if queries else training
    voters = len(training) if queries else len(training) - 1
    if k > voters:
        raise ValueError(f"-k is {k}, but only {count(voters, 'shape')} can vote")
    model = KNeighborsClassifier(loader.metric, k, n_jobs=loader.n_jobs).fit(training, labels)
    distances, positions = model.kneighbors(asked if queries else None)
    predicted = model.vote(distances, positions)
    # File names such as scan-12 look like labels too, so only known classes count as the truth.
    if asked.labels is not None and not set(asked.labels) & set(labels):
        asked = replace(asked, labels=None)
    summary = {}
    if asked.labels is not None:
        summary["accuracy"] = accuracy = float((asked.labels == predicted).mean())
        say(f"{'Accuracy' if queries else 'Leave-one-out accuracy'}: {accuracy:.2%}")
    nearest = {"nearest": [training.names[i] for i in positions[:, 0]], "distance": distances[:, 0]}
    output_table(named(asked) | {"predicted": predicted} | nearest, output, as_json, **summary)
