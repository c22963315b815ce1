"""``flexform codes``."""

from pathlib import Path
from typing import Any

import click

from flexform.base.errors import naming_shapes
from flexform.base.files import atomic_path
from flexform.cli import options
from flexform.cli.command import command
from flexform.cli.loading import Loader
from flexform.cli.options.metrics import MODELS
from flexform.cli.output import (
    PICTURES,
    TABLES,
    picture,
    print_facts,
    print_json,
    save_table,
    wrote,
)
from flexform.cli.paths import Input, split_selector


@command(options.JOBS)
@options.one_input("mesh")
@options.output("Write the codes, or a picture", ".npz", *TABLES, *PICTURES)
@click.option("--model", type=MODELS, default="affine", help="[affine]")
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


def _one_mesh(source: str) -> Any:
    from flexform.io.meshes.reading import is_surface_source

    if (path := Path(split_selector(source)[0])).exists() and not is_surface_source(path):
        raise ValueError(f"'codes' is for meshes and point clouds, and {path} has none")
    return Loader({}).read_one(source)[0]
