"""``flexform align``."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from flexform.cli import options
from flexform.cli.command import command
from flexform.cli.loading import Loader
from flexform.cli.meshes import save_meshes, tell_of_maps
from flexform.cli.output import TABLES, count, named, output_table, say, wrote
from flexform.cli.paths import Output, is_inside

if TYPE_CHECKING:
    from flexform.base.collection import Collection


@command(options.LABELS, options.FOR_MESHES)
@options.inputs()
@click.option(
    "--meshes",
    type=click.Path(path_type=Path),
    metavar="PATH",
    help="Write the aligned meshes to a new folder of .ply files, or to one .npz.",
)
@click.option("--same-faces", is_flag=True, help="Write each on the faces of the mean.")
@click.option(
    "--landmarks",
    type=Output(".tps", ".mrk.json"),
    help="Carry the landmarks that some meshes have to the rest, and write them all.",
)
@options.output("Write the table", *TABLES)
@options.as_json
def align(
    sources: tuple[str, ...],
    meshes: Path | None,
    same_faces: bool,
    landmarks: Path | None,
    output: Path | None,
    as_json: bool,
    **shared: Any,
) -> None:
    """Lay meshes over each other, and carry landmarks between them.

    All take the pose, hand and size of the first. The table says of each whether it was mirrored,
    whether its map is reliable, its scale and its distance from the mean.

    A mesh has landmarks if a Slicer markups file has its name. The rest get the median of those
    carried from each such mesh, in their own coordinates.

    Examples:
      flexform align teeth/ --meshes aligned/
      flexform align skulls/ --landmarks landmarks.tps -o checks.csv
    """
    import numpy as np

    if meshes:
        _require_place_for_meshes(meshes, sources)
    elif same_faces:
        raise click.UsageError("--same-faces needs --meshes")
    loader = Loader(shared, averages=True)
    data = loader.load_meshes(sources)
    if landmarks:
        _require_landmarks(data)
    mean = loader.metric.mean(data, n_jobs=loader.n_jobs)
    tell_of_maps(data.names, mean)
    if landmarks:
        _save_landmarks(landmarks, data, mean)
    if meshes:
        laid = [mean.of_group(i) if same_faces else mean.laid_over(i) for i in range(len(data))]
        _save_all(meshes, dict(zip(data.names, laid, strict=True)), data.labels)
    columns = {
        "mirrored": mean.mirrored,
        "reliable": mean.reliable,
        "scale": np.linalg.norm(mean.transforms[:, 0, :3], axis=1),
        "distance": mean.distances,
    }
    output_table(named(data) | columns, output, as_json, transforms=mean.transforms)


def _require_place_for_meshes(path: Path, sources: tuple[str, ...]) -> None:
    if is_inside(path, sources):
        raise click.UsageError("--meshes must be outside the input, or it would be read too")
    if path.suffix.lower() == ".npz":
        Output(".npz").convert(path, None, None)
    elif path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise click.UsageError(f"{path} is not a new or empty folder")
    elif not path.resolve().parent.is_dir():
        raise click.UsageError(f"the folder {str(path.parent)!r} does not exist")


def _save_all(path: Path, meshes: dict[str, Any], labels: Any) -> None:
    """In a folder, each class has a subfolder."""
    from flexform.io import write_mesh

    if path.suffix.lower() == ".npz":
        save_meshes(path, meshes, labels)
        return
    taken: set[str] = set()
    for position, (name, mesh) in enumerate(meshes.items()):
        label = "" if labels is None else str(labels[position])
        parts = [label, name.removeprefix(f"{label}/")] if label else [name]
        # Names come from files, and may hold anything.
        stem = "/".join(re.sub(r"[^\w .+-]|^\.|^$", "_", part) for part in parts)
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        file = path / f"{stem}.ply"
        file.parent.mkdir(parents=True, exist_ok=True)
        write_mesh(file, mesh)
    say(f"Wrote {count(len(meshes), 'mesh')} to {path}")


def _require_landmarks(data: "Collection[Any]") -> None:
    if not data.landmarks:
        raise ValueError(
            "no mesh has landmarks to carry: save Slicer markups beside one, under its name"
        )
    first, *others = data.landmarks
    for name in others:
        if len(data.landmarks[name]) != len(data.landmarks[first]):
            raise ValueError(f"{first} and {name} have different numbers of landmarks")


def _save_landmarks(path: Path, data: "Collection[Any]", mean: Any) -> None:
    """A landmark that was placed stays as it is. One that every mesh lacks stays missing."""
    import numpy as np

    from flexform.base.errors import ShapeError
    from flexform.io import write_landmarks

    placed = {name: data.landmarks[name] for name in data.names if name in data.landmarks}
    on_mean = np.array(list(placed.values()))
    for row, (name, points) in zip(on_mean, placed.items(), strict=True):
        known = np.isfinite(points).all(axis=1)
        try:
            row[known] = mean.to_mean(points[known], data.names.index(name))
        except ValueError as error:
            raise ShapeError(name, f"among its landmarks, {error}") from None
    known = np.isfinite(on_mean).all(axis=2).any(axis=0)
    carried = np.full((len(data), *on_mean.shape[1:]), np.nan)
    carried[:, known] = mean.transfer(np.nanmedian(on_mean[:, known], axis=0))
    results = dict(zip(data.names, carried, strict=True))
    results |= {name: np.where(np.isnan(own), results[name], own) for name, own in placed.items()}
    write_landmarks(path, results)
    wrote(path)
