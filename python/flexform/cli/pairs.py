"""Commands on two or three single shapes: distance, match, geodesic and transfer."""

from pathlib import Path
from typing import Any

import click

from flexform.cli import options
from flexform.cli.loading import Loader
from flexform.cli.output import (
    CURVES,
    PICTURES,
    TABLES,
    give_curves,
    picture,
    print_facts,
    print_json,
    save_table,
)


@options.command(options.FOR_SHAPES)
@options.one_input("a")
@options.one_input("b")
@options.as_json
def distance(a: str, b: str, as_json: bool, **shared: Any) -> None:
    """Print the distance between two shapes.

    A and B are files of one shape each. FILE::NAME picks a shape from a file or folder of several.

    Examples:
      flexform distance oak.png elm.png --mirror
      flexform distance cells.tif::17 cells.tif::42
      flexform distance cat.off lion.obj
    """
    loader = Loader(shared)
    first, second = loader.load_one(a), loader.load_one(b)
    found = loader.metric.distance(first.prepared, second.prepared)
    if as_json:
        print_json({"a": first.name, "b": second.name, "distance": found})
    else:
        click.echo(found)


@options.command(options.FOR_SHAPES)
@options.one_input("a")
@options.one_input("b")
@options.output("Write the matched points, or a picture", *TABLES, *PICTURES)
@options.plot("the correspondence")
@options.as_json
def match(
    a: str, b: str, output: Path | None, plot: Path | None, as_json: bool, **shared: Any
) -> None:
    """Find which points of two shapes correspond.

    For curves, the table has both points in the pose of A, and their positions along the inputs
    from 0 to 1. For meshes, it has a vertex of B for each vertex of A, counting from 0.

    Examples:
      flexform match oak.png elm.png --plot match.png
      flexform match cat0.off cat1.off -o vertices.csv
    """
    loader = Loader(shared)
    first, second = loader.load_one(a), loader.load_one(b)
    if loader.has_meshes:
        found = loader.metric.match(first.prepared, second.prepared, loader.n_jobs)
        facts = ["distance", "mirrored", "distortion"]
        columns = {"a_vertex": range(len(found.target_of)), "b_vertex": found.target_of}
        arrays = ["target_of"]
    else:
        found = loader.metric.match(first.prepared, second.prepared)
        facts = ["distance", "geodesic_length", "mirrored", "reversed"]
        columns = {"a_position": found.a_position, "b_position": found.b_position}
        dimension = found.a.shape[1]
        axes = "xyz" if dimension <= 3 else [f"x{i + 1}" for i in range(dimension)]
        for side, points in (("a", found.a), ("b", found.b)):
            columns |= {f"{side}_{axis}": x for axis, x in zip(axes, points.T, strict=False)}
        arrays = ["a", "b", "a_position", "b_position", "rotation"]
    if output:
        save_table(output, columns)
    if plot:
        _draw_match(plot, loader, first.as_read, second.as_read, found)
    if as_json:
        print_json({name: getattr(found, name) for name in facts + arrays})
    else:
        print_facts({name: getattr(found, name) for name in facts})


@options.command(options.FOR_CURVES)
@options.one_input("a")
@options.one_input("b")
@options.output("Write the curves, or a picture", *CURVES, *PICTURES)
@click.option(
    "--steps", type=click.IntRange(2, 1000), default=7, metavar="N", help="Curves to give. [7]"
)
@options.plot("the curves in a strip")
@options.as_json
def geodesic(
    a: str, b: str, output: Path | None, steps: int, plot: Path | None, as_json: bool, **shared: Any
) -> None:
    """Morph one curve into another by the shortest way.

    Examples:
      flexform geodesic fish.png bird.png --plot morph.png
      flexform geodesic young.csv adult.csv --closed --steps 11 -o stages.csv
    """
    from flexform.base.collection import Collection

    loader = Loader(shared, curves_only=True)
    first, second = loader.load_one(a), loader.load_one(b)
    path = loader.metric.geodesic(first.prepared, second.prepared, steps)
    if plot:
        from flexform.plot import geodesic as draw

        with picture(plot, min(1.4 * steps, 60), 1.6) as figure:
            draw(path, closed=loader.metric.closed, ax=figure.subplots())
    names = [f"step-{i}" for i in range(steps)]
    give_curves(Collection(list(path), names, closed=loader.metric.closed), output, plot, as_json)


@options.command(options.FOR_CURVES)
@options.one_input("source")
@options.one_input("deformed")
@options.one_input("target")
@options.output("Write the curve, or a picture", *CURVES, *PICTURES)
@options.plot("the four curves")
@options.as_json
def transfer(
    source: str,
    deformed: str,
    target: str,
    output: Path | None,
    plot: Path | None,
    as_json: bool,
    **shared: Any,
) -> None:
    """Deform a curve in the way that another is deformed.

    The result is to TARGET as DEFORMED is to SOURCE.

    Examples:
      flexform transfer standing.png jumping.png other.png --plot jump.png
    """
    from flexform.base.collection import Collection

    loader = Loader(shared, curves_only=True)
    given = [loader.load_one(path) for path in (source, deformed, target)]
    before, after, other = (single.prepared for single in given)
    result = loader.metric.transfer(before, after, other)
    if plot:
        from flexform.plot import contact_sheet

        shapes = [before, loader.metric.match(before, after).b, other, result]
        names = ["source", "deformed", "target", "result"]
        with picture(plot, 6, 2) as figure:
            axes = figure.subplots()
            contact_sheet(shapes, names, [0, 0, 1, 1], closed=loader.metric.closed, ax=axes)
    give_curves(
        Collection([result], [given[2].name], closed=loader.metric.closed), output, plot, as_json
    )


def _draw_match(path: Path, loader: Loader, a: Any, b: Any, found: Any) -> None:
    from flexform.plot import correspondence, cost_table, mesh_correspondence

    with picture(path, 11, 4.2) as figure:
        if loader.has_meshes:
            mesh_correspondence(a, b, found.target_of, ax=figure.subplots())
        else:
            left, right = figure.subplots(1, 2, width_ratios=[1.7, 1])
            correspondence(found.a, found.b, closed=loader.metric.closed, ax=left)
            cost_table(a, b, found, closed=loader.metric.closed, ax=right)
