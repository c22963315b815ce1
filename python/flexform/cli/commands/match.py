"""``flexform match``."""

from pathlib import Path
from typing import Any

from flexform.cli import options
from flexform.cli.command import command
from flexform.cli.loading import Loader
from flexform.cli.meshes import require_mesh_file, save_meshes
from flexform.cli.output import (
    PICTURES,
    TABLES,
    picture,
    print_facts,
    print_json,
    save_table,
    say,
)


@command(options.FOR_SHAPES)
@options.one_input("a")
@options.one_input("b")
@options.output(
    "Write the matched points, A warped onto B, or a picture", *TABLES, ".ply", *PICTURES
)
@options.plot("the correspondence")
@options.as_json
def match(
    a: str, b: str, output: Path | None, plot: Path | None, as_json: bool, **shared: Any
) -> None:
    """Find which points of two shapes correspond.

    For curves, the table has both points in the pose of A, and their positions along the inputs
    from 0 to 1. For meshes, it has the place on B of each vertex of A, and the vertex nearest to
    it, counting from 0.

    Examples:
      flexform match oak.png elm.png --plot match.png
      flexform match cat0.off cat1.off -o vertices.csv
    """
    loader = Loader(shared)
    first, second = loader.load_one(a), loader.load_one(b)
    if loader.has_meshes:
        found = loader.metric.match(first.prepared, second.prepared, loader.n_jobs)
        facts = ["distance", "mirrored", "reliable", "distortion"]
        columns: dict[str, Any] = {
            "a_vertex": range(len(found.target_of)),
            "b_vertex": found.target_of,
        }
        columns |= {f"b_{axis}": x for axis, x in zip("xyz", found.warped[0].T, strict=True)}
        arrays = ["target_of", "rotation"]
        if found.reliable is False:
            say("Warning: this map is doubtful: look at --plot, or guide it by --match-landmarks")
    else:
        require_mesh_file(output, 1, has_meshes=False)
        found = loader.metric.match(first.prepared, second.prepared)
        facts = ["distance", "geodesic_length", "mirrored", "reversed"]
        columns = {"a_position": found.a_position, "b_position": found.b_position}
        dimension = found.a.shape[1]
        axes = "xyz" if dimension <= 3 else [f"x{i + 1}" for i in range(dimension)]
        for side, points in (("a", found.a), ("b", found.b)):
            columns |= {f"{side}_{axis}": x for axis, x in zip(axes, points.T, strict=False)}
        arrays = ["a", "b", "a_position", "b_position", "rotation"]
    if output and output.suffix.lower() == ".ply":
        save_meshes(output, {"warped": found.warped})
    elif output:
        save_table(output, columns)
    if plot:
        _draw_match(plot, loader, first.as_read, second.as_read, found)
    if as_json:
        print_json({name: getattr(found, name) for name in facts + arrays})
    else:
        print_facts({name: getattr(found, name) for name in facts})


def _draw_match(path: Path, loader: Loader, a: Any, b: Any, found: Any) -> None:
    from flexform.plot import correspondence, cost_table, mesh_correspondence

    with picture(path, 11, 4.2) as figure:
        if loader.has_meshes:
            mesh_correspondence(a, b, found.target_of, ax=figure.subplots())
        else:
            left, right = figure.subplots(1, 2, width_ratios=[1.7, 1])
            correspondence(found.a, found.b, closed=loader.metric.closed, ax=left)
            cost_table(a, b, found, closed=loader.metric.closed, ax=right)
