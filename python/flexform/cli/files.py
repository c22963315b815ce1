"""Commands that turn files into other files: outlines, codes and report."""

from pathlib import Path
from typing import Any

import click

from flexform.base.errors import naming_shapes
from flexform.base.files import atomic_path
from flexform.cli import options
from flexform.cli.loading import Loader, describe
from flexform.cli.output import (
    CURVES,
    PICTURES,
    TABLES,
    give_table,
    named,
    picture,
    print_facts,
    print_json,
    save_curves,
    save_table,
    say,
    wrote,
)
from flexform.cli.paths import Input, split_selector

_MOST_ON_A_SHEET = 1500


@options.command(options.LABELS, options.READING)
@options.inputs()
@options.output("Write the curves, or a picture", *CURVES, *PICTURES)
@options.plot("a contact sheet", "--sheet", "--contact-sheet")
@options.as_json
def outlines(
    sources: tuple[str, ...], output: Path | None, plot: Path | None, as_json: bool, **shared: Any
) -> None:
    """Trace images, and check or export the outlines.

    With no output, it lists each curve with its label, its length and the reader's notes. Every
    command reads the exported file, which saves tracing again.

    Examples:
      flexform outlines photos/ --sheet check.png
      flexform outlines cells.tif -o cells.csv
    """
    import numpy as np

    data = Loader(shared, curves_only=bool(output)).read(sources)
    say(f"Read {describe(data)}")
    if output:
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
        give_table(table, None, as_json, closed=data.closed, skipped=data.skipped)


@options.command(options.JOBS)
@options.one_input("mesh")
@options.output("Write the codes, or a picture", ".npz", *TABLES, *PICTURES)
@click.option("--model", type=options.MODELS, default="affine", help="[affine]")
@click.option("--solver", type=click.Choice(["exact", "lbfgs"]), default="exact", help="[exact]")
@click.option("--penalty", type=float, default=1.0, help="Scales the model's λ. [1]")
@click.option("--deformed", type=Input(), help="The same mesh, with its vertices moved.")
@options.plot("the mesh, coloured by each vertex's objective or deformation")
@options.as_json
def codes(
    mesh: str,
    output: Path | None,
    deformed: str | None,
    plot: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Compute the sparse codes of a mesh or point cloud.

    Each vertex is written as a combination of a few others. Vertices count from 0, in the file's
    order. An .npz file is for scipy.sparse.load_npz, with the code of vertex i in column i.

    With --deformed, the result is instead how far the code of each vertex moves.

    Examples:
      flexform codes cat.off -o codes.npz
      flexform codes before.ply --deformed after.ply -o change.csv --plot change.png
    """
    from scipy.sparse import save_npz

    from flexform.surfaces import code_distance, sparse_codes

    if deformed and output and output.suffix.lower() not in TABLES:
        raise click.UsageError("with --deformed, the output is a .csv or .tsv table")
    meshes = {path: _one_mesh(path) for path in filter(None, (mesh, deformed))}
    with naming_shapes([mesh]):
        found = sparse_codes(meshes[mesh], **settings)
    entries = found.matrix.tocoo()
    table = {"vertex": entries.col, "source": entries.row, "weight": entries.data}
    label, values = "Objective", found.objectives
    facts = {"vertices": len(values), "nonzeros": entries.nnz, "objective": found.objective}
    facts["converged"] = found.converged
    if deformed:
        with naming_shapes([deformed]):
            other = sparse_codes(meshes[deformed], **settings)
        change = code_distance(found, other)
        label, values = "Deformation", change.terms
        table = {"vertex": range(len(values)), "deformation": values}
        facts |= {"converged": found.converged and other.converged, "distance": change.distance}
    if output and output.suffix.lower() in TABLES:
        save_table(output, table)
    elif output:
        with atomic_path(output) as scratch, scratch.open("wb") as file:
            save_npz(file, found.matrix)
        wrote(output)
    if plot:
        from flexform.plot import mesh as draw

        with picture(plot) as figure:
            draw(meshes[mesh], values, label=label, ax=figure.subplots())
    if as_json:
        print_json(facts)
    else:
        print_facts(facts)


@options.command(options.LABELS, options.FOR_SHAPES)
@options.inputs()
@options.output("Write the page here, not to report.html", ".html", ".htm", default="report.html")
@click.option(
    "-k", "--clusters", "k", type=options.POSITIVE, help="How many. [the best by silhouette]"
)
@click.option("--title", help="Of the page. [the input's name]")
@click.option(
    "--max-shapes",
    type=click.IntRange(min=10),
    default=1500,
    help="Beyond this many, statistics use a random sample. [1500]",
)
@options.seed
@options.as_json
def report(
    sources: tuple[str, ...],
    output: Path,
    k: int | None,
    title: str | None,
    max_shapes: int,
    seed: int,
    as_json: bool,
    **shared: Any,
) -> None:
    """Write a web page that describes a collection.

    It has a contact sheet, clusters and their means, the morphospace, modes of variation and
    outliers. With labels, it adds cross-validated accuracy and a test of group differences.

    Examples:
      flexform report leaves/ -o report.html
      flexform report cells.tif -k 4 --title "Nuclei, day 3"
    """
    from flexform.report import write_report

    loader = Loader(shared)
    data = loader.read_usable(sources)
    if title is None:
        first = Path(split_selector(sources[0])[0]).absolute()
        title = (first if len(sources) == 1 and first.exists() else first.parent).resolve().name
    analysis = write_report(
        output,
        data,
        loader.metric,
        title=title,
        n_clusters=k,
        max_shapes=max_shapes,
        seed=seed,
        n_jobs=loader.n_jobs,
    )
    wrote(output)
    if as_json:
        print_json(analysis.summary())


def _one_mesh(source: str) -> Any:
    from flexform.io.surfaces import is_surface_source

    if (path := Path(split_selector(source)[0])).exists() and not is_surface_source(path):
        raise ValueError(f"'codes' is for meshes and point clouds, and {path} has none")
    return Loader({}).read_one(source)[0]
