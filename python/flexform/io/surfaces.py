"""Meshes and point clouds from files."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from flexform.base.collection import Collection
from flexform.base.meshes import Mesh, core_surface
from flexform.io.curves.reading import CURVE_SUFFIXES
from flexform.io.labels import Labels
from flexform.io.meshes import glb, mat, npz, obj, off, ply, stl, vert, xyz
from flexform.io.records import LeftOut, ReadError, Record
from flexform.io.sources import Source, find_files, read_collection

_READERS = {
    ".obj": obj.read_obj,
    ".off": off.read_off,
    ".xyz": xyz.read_xyz,
    ".vert": vert.read_vert,
    ".ply": ply.read_ply,
    ".stl": stl.read_stl,
    ".glb": glb.read_glb,
    ".npz": npz.read_npz,
    ".mat": mat.read_mat,
}
SURFACE_SUFFIXES = tuple(_READERS)


def read_surfaces(
    source: Source,
    *,
    labels: Labels = None,
    label_column: str | None = None,
    skip_bad: bool = False,
    encoding: str = "utf-8-sig",
    n_jobs: int | None = None,
) -> Collection[Mesh]:
    """Read meshes and point clouds: OBJ, OFF, PLY, STL, GLB, XYZ, .vert + .tri, .mat and .npz.

    Vertices keep the file's own order, repeated and unused ones included. Polygons are cut into
    triangles. docs/reference/formats.md describes each format.

    Parameters
    ----------
    source : path or list of paths
        Files, folders (with their subfolders) or glob patterns.
    labels, label_column, skip_bad, n_jobs
        As for ``read_curves``.
    encoding : str
        Of the table of labels.

    Returns
    -------
    Collection
        Of ``(vertices, faces)`` pairs. Faces count from 0, and are None for a point cloud.

    Raises
    ------
    flexform.io.ReadError
        A ValueError that names the file and the cause.
    """
    return read_collection(
        _by_vert_files(source),
        dict.fromkeys(_READERS, _read_file),
        labels=labels,
        label_column=label_column,
        skip_bad=skip_bad,
        encoding=encoding,
        n_jobs=n_jobs,
    )


def is_surface_source(source: Source) -> bool:
    """Whether the source is for ``read_surfaces`` rather than ``read_curves``.

    It is if it has any mesh file, since textures and tables often lie beside meshes. An .npz or
    .mat file counts if it holds a mesh, and .xyz is a point cloud.
    """
    try:
        files = find_files(_by_vert_files(source), {*SURFACE_SUFFIXES, *CURVE_SUFFIXES})
    except ReadError:
        return False
    peeks = {".npz": npz.npz_holds_surfaces, ".mat": mat.mat_meshes}
    candidates = [file for file in files if file.suffix.lower() in _READERS]
    if any(file.suffix.lower() not in peeks for file in candidates):
        return True
    for file in candidates:
        with suppress(Exception):  # the reader will name what is wrong with it
            if file.is_file() and peeks[file.suffix.lower()](file):
                return True
    return False


def _by_vert_files(source: Source) -> Source:
    """A .tri file stands for the .vert file beside it, so that ``cat0.*`` names one mesh."""
    items = [source] if isinstance(source, str | os.PathLike) else list(source)
    return [
        Path(item).with_suffix(".vert")
        if isinstance(item, str | os.PathLike) and Path(item).suffix == ".tri"
        else item
        for item in items
    ]


def _read_file(path: Path) -> Iterator[Record[Mesh]]:
    for found in _READERS[path.suffix.lower()](path):
        try:
            surface = core_surface(found.shape)
        except ValueError as error:
            yield LeftOut(str(error), found.name, bad=True)
            continue
        faces = surface.faces.astype(np.int64) if len(surface.faces) else None
        yield replace(found, shape=(surface.vertices.copy(), faces))
