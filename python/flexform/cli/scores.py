"""Retrieval scores, as the commands print them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from flexform.cli.output import count, print_columns, print_json, say

if TYPE_CHECKING:
    from flexform.base.collection import Collection
    from flexform.search.scores import RetrievalScores

_SCORES = {
    "nearest_neighbour": "Nearest neighbour",
    "map": "Mean average precision",
    "bulls_eye": "Bull's eye",
}
_RANKS_SHOWN = 12


def tell_unscored(data: "Collection[Any]", scored: int) -> None:
    """Say how many of the shapes were left out of a score, and why."""
    unlabelled = int((~data.labelled).sum())
    if unlabelled:
        say(f"Left out of the score: {count(unlabelled, 'shape')} without a label")
    if copies := len(data) - unlabelled - scored:
        say(f"Left out of the score: {count(copies, 'shape')} that repeat others")


def print_scores(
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
        title = f"Hits by rank, {name}" if len(scores) > 1 else "Hits by rank"
        click.echo(f"{title}: {hits}{more}")
