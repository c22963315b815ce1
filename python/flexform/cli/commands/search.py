"""``flexform search``."""

from pathlib import Path
from typing import Any

import click

from flexform.cli import options
from flexform.cli.command import command
from flexform.cli.loading import Loader
from flexform.cli.output import (
    PICTURES,
    TABLES,
    count,
    output_table,
    picture,
    say,
)

_MOST_DRAWN = 20


@command(options.FOR_SHAPES)
@options.one_input("index")
@options.inputs("queries", "QUERY...")
@click.option("-k", "--top", "k", type=options.POSITIVE, default=10, help="Results a query. [10]")
@options.output("Write the results, or a picture", *TABLES, *PICTURES)
@click.option("--exact", is_flag=True, help="Compare with every shape, not only a shortlist.")
@options.plot("each query beside its results")
@options.as_json
def search(
    index: str,
    queries: tuple[str, ...],
    k: int,
    output: Path | None,
    exact: bool,
    plot: Path | None,
    as_json: bool,
    **shared: Any,
) -> None:
    """Find the indexed shapes nearest to each query.

    INDEX is a file from 'flexform index'. Options for comparing, if given, must agree with it.

    Examples:
      flexform search herbarium.index new_leaf.jpg -k 5
      flexform search herbarium.index new_leaves/ -o found.csv --plot found.png
    """
    from flexform.search.index import Index

    if (path := Path(index).expanduser()).is_dir():
        raise ValueError(f"{index} is a folder: make an index of it with 'flexform index'")
    stored = Index.load(path)
    loader = Loader(shared)
    loader.adopt(stored.metric, "the index")
    if plot and loader.has_meshes and stored[0].vertices is None:
        raise ValueError("the index keeps the spectra of its meshes only, so they cannot be drawn")
    asked = loader.load(queries)
    distances, positions = stored.query(asked, k, exact=exact, n_jobs=loader.n_jobs)
    names = [[stored.names[position] for position in row] for row in positions]
    if plot:
        from flexform.plot import retrieval

        rows, columns = (min(size, _MOST_DRAWN) for size in positions.shape)
        if (rows, columns) != positions.shape:
            say(f"The picture has {count(columns, 'result')} for the first {rows} of the queries")
        results = [[stored[position] for position in row] for row in positions[:rows, :columns]]
        with picture(plot, 1.1 * (columns + 1), 1.3 * rows) as figure:
            captions = [row[:columns] for row in names[:rows]]
            near = distances[:rows, :columns]
            retrieval(asked[:rows], results, near, names=captions, ax=figure.subplots())
    found = positions.shape[1]
    table = {
        "query": [name for name in asked.names for _ in range(found)],
        "rank": list(range(1, found + 1)) * len(asked),
        "name": [name for row in names for name in row],
        "distance": distances.ravel(),
    }
    output_table(table, output, as_json)
