"""``flexform outlines``."""

from pathlib import Path
from typing import Any

from flexform.cli import options
from flexform.cli.command import command
from flexform.cli.loading import Loader, describe
from flexform.cli.output import (
    CURVES,
    PICTURES,
    named,
    output_table,
    picture,
    save_curves,
    say,
    wrote,
)

_MOST_ON_A_SHEET = 1500


@command(options.LABELS, options.READING)
@options.inputs()
@options.output("Write the shapes, or a picture", *CURVES, ".ply", *PICTURES)
@options.plot("a contact sheet", "--sheet", "--contact-sheet")
@options.as_json
def outlines(
    sources: tuple[str, ...], output: Path | None, plot: Path | None, as_json: bool, **shared: Any
) -> None:
    """Trace images, and check or export the outlines.

    With no output, it lists each curve with its label, its length and the reader's notes. Every
    command reads the exported file, which saves tracing again. Meshes go to .npz, or one to .ply.

    Examples:
      flexform outlines photos/ --sheet check.png
      flexform outlines cells.tif -o cells.csv
    """
    import numpy as np

    data = Loader(shared).read(sources)
    say(f"Read {describe(data)}")
    if output and data.closed is None:
        _save_meshes(output, data)
    elif output:
        save_curves(output, data)
    if plot:
        from flexform.plot import contact_sheet
        from flexform.plot.sheets import evenly, sheet_columns

        shown = data[evenly(len(data), _MOST_ON_A_SHEET)]
        if len(shown) < len(data):
            say(f"The sheet has {len(shown)} of them, evenly chosen")
        columns = sheet_columns(len(shown))
        side = float(np.clip(10 / columns, 1, 2))
        with picture(plot, side * columns, 1.22 * side * -(-len(shown) // columns)) as figure:
            contact_sheet(shown, ax=figure.subplots())
    if as_json or not (output or plot):
        table = named(data)
        if data.closed is None:
            table["vertices"] = [len(vertices) for vertices, _ in data]
        else:
            steps = (np.diff(x, axis=0, append=x[:1] if data.closed else x[-1:]) for x in data)
            table["points"] = [len(curve) for curve in data]
            table["length"] = [float(np.linalg.norm(step, axis=1).sum()) for step in steps]
        table["note"] = [data.notes.get(name, "") for name in data.names]
        output_table(table, None, as_json, closed=data.closed, skipped=data.skipped)


def _save_meshes(path: Path, meshes: Any) -> None:
    from flexform.io import write_mesh, write_surfaces

    if path.suffix.lower() == ".ply" and len(meshes) == 1:
        write_mesh(path, meshes[0])
    else:
        write_surfaces(path, meshes)
    wrote(path)
