"""``flexform index``."""

from pathlib import Path
from typing import Any

from flexform.cli import options
from flexform.cli.command import command
from flexform.cli.loading import Loader
from flexform.cli.output import (
    print_json,
    wrote,
)


@command(options.FOR_SHAPES)
@options.inputs()
@options.output("Write the index, under any name", required=True)
@options.as_json
def index(sources: tuple[str, ...], output: Path, as_json: bool, **shared: Any) -> None:
    """Prepare a collection for fast searches.

    The file keeps the options for comparing, and 'flexform search' uses them.

    Examples:
      flexform index herbarium/ -o herbarium.index --mirror
    """
    from flexform.search.index import Index

    loader = Loader(shared)
    data = loader.load(sources)
    Index(loader.metric).add(data, n_jobs=loader.n_jobs).save(output)
    wrote(output)
    if as_json:
        print_json({"shapes": len(data), "output": str(output)})
