"""``flexform difference``."""

from pathlib import Path
from typing import Any

from flexform.cli import options
from flexform.cli.command import command
from flexform.cli.loading import Loader
from flexform.cli.meshes import tell_of_maps
from flexform.cli.output import PICTURES, picture, print_facts, print_json, wrote


@command(options.FOR_MESHES)
@options.one_input("a")
@options.one_input("b")
@options.output("Write the mean mesh with the values, or a picture", ".ply", *PICTURES)
@options.plot("the values on the mean mesh")
@options.as_json
def difference(
    a: str, b: str, output: Path | None, plot: Path | None, as_json: bool, **shared: Any
) -> None:
    """Map where one mesh or group of meshes lies outside another.

    Each vertex of the mean of them all gets how far B lies outside A there, or inside if it is
    negative. The units are those of the first mesh. Sizes are made equal, unless --keep-size.

    Examples:
      flexform difference before.stl after.stl --keep-size -o change.ply
      flexform difference skulls/wild/ skulls/mutant/ --plot difference.png
    """
    import numpy as np

    loader = Loader(shared, averages=True)
    first, second = (loader.load_meshes([source]) for source in (a, b))
    mean = loader.metric.mean([*first, *second], n_jobs=loader.n_jobs)
    names = [
        f"{side} ({name})"
        for side, data in zip("AB", (first, second), strict=True)
        for name in data.names
    ]
    tell_of_maps(names, mean)
    in_second = np.arange(len(mean.aligned)) >= len(first)
    values = mean.difference(~in_second, in_second)
    if output:
        _save_difference(output, mean.shape, values)
    if plot:
        from flexform.plot import mesh_difference

        with picture(plot, 10, 4.5) as figure:
            label = "B inside A (blue), or outside (orange)"
            mesh_difference(mean.shape, values, label=label, ax=figure.subplots())
    facts = {
        "root_mean_square": float(np.sqrt(np.mean(values**2))),
        "least": float(values.min()),
        "greatest": float(values.max()),
        "reliable": bool(mean.reliable.all()),
    }
    if as_json:
        print_json({**facts, "values": values})
    else:
        print_facts(facts)


def _save_difference(path: Path, mesh: Any, values: Any) -> None:
    from flexform.base.colours import signed_colours
    from flexform.io import write_mesh

    write_mesh(path, mesh, values={"quality": values}, colours=signed_colours(values))
    wrote(path)
