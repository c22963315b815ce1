"""What the commands say and write about meshes."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from flexform.cli.output import count, say, wrote

MESHES = (".ply", ".npz")
ADVICE_ON_DOUBT = "check it with 'flexform match --plot', or guide it by --match-landmarks"

_MOST_REPAIRS_TOLD = 5


def tell_repairs(names: Sequence[str], prepared: Sequence[Any]) -> None:
    mended = {name: shape.notes for name, shape in zip(names, prepared, strict=True) if shape.notes}
    for name, notes in list(mended.items())[:_MOST_REPAIRS_TOLD]:
        say(f"Note on {name}: {'; '.join(notes)}")
    if len(mended) > _MOST_REPAIRS_TOLD:
        say(f"The same was needed for {count(len(mended) - _MOST_REPAIRS_TOLD, 'other mesh')}")


def tell_of_maps(names: Sequence[str], mean: Any) -> None:
    """Which specimens a mean has mirrored, and which it is unsure of."""
    from flexform.io.records import some_of

    if mirrored := [name for name, flag in zip(names, mean.mirrored, strict=True) if flag]:
        say(f"Mirrored {count(len(mirrored), 'mesh')} to match {names[0]}: {some_of(mirrored)}")
    if doubtful := [name for name, flag in zip(names, mean.reliable, strict=True) if not flag]:
        say(f"Warning: the map to {some_of(doubtful)} is doubtful: {ADVICE_ON_DOUBT}")


def require_mesh_file(path: Path | None, meshes: int, has_meshes: bool = True) -> None:
    """Before the long work: the file must suit this many meshes, or else curves."""
    if path is None:
        return
    suffix = path.suffix.lower()
    if not has_meshes:
        if suffix == ".ply":
            raise click.UsageError(f"{path} is for meshes, but these are curves")
    elif suffix != ".npz" and (suffix != ".ply" or meshes > 1):
        formats = ".ply or .npz" if meshes == 1 else ".npz"
        raise click.UsageError(f"{path} cannot hold {count(meshes, 'mesh')}: use {formats}")


def save_meshes(path: Path, meshes: Mapping[str, Any], labels: Any = None) -> None:
    from flexform.base.collection import Collection
    from flexform.io import write_mesh, write_surfaces

    if path.suffix.lower() == ".ply":
        write_mesh(path, *meshes.values())
    else:
        write_surfaces(path, Collection(list(meshes.values()), list(meshes), labels))
    wrote(path)
