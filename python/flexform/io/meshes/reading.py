"""``read_surfaces``, and what all meshes must satisfy, whatever their format."""

import zipfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from flexform.base.collection import Collection
from flexform.base.files import PathLike
from flexform.base.meshes import Mesh, as_indices, core_surface
from flexform.base.types import Floats
from flexform.io.curves.slicer import RAS_TO_LPS
from flexform.io.finding import Source, stem_of, suffix_of
from flexform.io.formats import CURVE_FORMATS, SURFACE_FORMATS, read_file
from flexform.io.labels import Labels
from flexform.io.meshes.mat import meshes_in
from flexform.io.options import Objects, Options
from flexform.io.records import Found, LeftOut, Record
from flexform.io.sources import Contents, read_contents, source_files

_MARKUPS = (".mrk.json", ".fcsv")


def read_surfaces(
    source: Source,
    *,
    labels: Labels = None,
    label_column: str | None = None,
    table: PathLike | None = None,
    skip_bad: bool = False,
    scale: float | str | None = None,
    match_landmarks: bool = False,
    objects: Objects = "auto",
    threshold: float | None = None,
    encoding: str = "utf-8-sig",
    n_jobs: int | None = None,
) -> Collection[Mesh]:
    """Read meshes, point clouds, and the surfaces of the objects in label volumes.

    Vertices keep the file's own order, repeated and unused ones included. Polygons are cut into
    triangles. Slicer markups with the name of a mesh are its landmarks. docs/reference/formats.md
    describes each format.

    Parameters
    ----------
    source : path or list of paths
        Files, folders (with their subfolders) or glob patterns.
    labels, label_column, table, skip_bad, scale, match_landmarks, n_jobs
        As for ``read_curves``.
    objects : "auto", "largest" or "all"
        Of a volume. "auto" is the largest piece of each label, and "largest" merges the labels.
    threshold : float, optional
        Needed for a volume of grey levels: the object is what lies above it.
    encoding : str
        Of the table of labels, and of markups.

    Returns
    -------
    Collection
        Of ``(vertices, faces)`` pairs. Faces count from 0, and are None for a point cloud.

    Raises
    ------
    flexform.io.ReadError
        A ValueError that names the file and the cause.
    """
    options = Options(
        label_column=label_column or "",
        skip_bad=skip_bad,
        scale="" if scale is None else scale,
        match_landmarks=match_landmarks,
        objects=objects,
        threshold=threshold,
        encoding=encoding,
    )
    files = source_files(source, labels, table)
    markups = _markups_by_mesh(files)
    taken = set(markups.values())
    contents = read_contents([f for f in files if f not in taken], SURFACE_FORMATS, options, n_jobs)
    contents.revise(_checked)
    _add_landmarks(contents, markups)
    return contents.collection(labels, table)


def is_surface_source(source: Source, *, expect_curves: bool = False) -> bool:
    """Whether the source is for ``read_surfaces`` rather than ``read_curves``.

    It is if it has any mesh file, since textures and tables often lie beside meshes. An .npz or
    .mat file counts if it holds a mesh. With ``expect_curves``, any file that may hold curves
    decides for them, as an .xyz file then does.
    """
    with suppress(ValueError):  # the reader will name what is wrong
        files = source_files(source, None)
        meshes = [file for file in files if suffix_of(file) in SURFACE_FORMATS]
        meshes.sort(key=lambda file: suffix_of(file) in CURVE_FORMATS)
        if expect_curves:
            rivals = [file for file in files if suffix_of(file) in CURVE_FORMATS]
            if any(suffix_of(file) not in (".npz", ".mat") for file in rivals):
                return False
        return any(map(_holds_surfaces, meshes))
    return False


def _holds_surfaces(file: Path) -> bool:
    with suppress(Exception):
        if suffix_of(file) == ".npz":
            return file.is_file() and "vertices.npy" in zipfile.ZipFile(file).namelist()
        return suffix_of(file) != ".mat" or (file.is_file() and bool(meshes_in(file)))
    return False


def _checked(found: Found[Mesh]) -> Record[Mesh]:
    try:
        found = _without_missing_vertices(found)
        surface = core_surface(found.shape)
    except ValueError as error:
        return LeftOut(str(error), bad=True)
    faces = surface.faces.astype(np.int64) if len(surface.faces) else None
    return replace(found, shape=(surface.vertices.copy(), faces))


def _without_missing_vertices(found: Found[Mesh]) -> Found[Mesh]:
    """Scanners and decimation leave the odd NaN. Such a vertex keeps its number, but no face."""
    points, faces = found.shape
    if points.ndim != 2 or points.dtype.kind != "f" or np.isfinite(points).all():
        return found
    sound = np.asarray(np.isfinite(points).all(axis=1))
    count = np.count_nonzero(~sound)
    if 2 * count >= len(points):
        raise ValueError(f"{count} of its {len(points)} vertices are NaN or infinite")
    what = "a vertex that is" if count == 1 else f"{count} vertices that are"
    if faces is None or len(faces) == 0:
        return replace(found, shape=(points[sound], None)).noting(f"it had {what} not finite")
    faces = as_indices(faces)
    faces = faces[~np.isin(faces, np.flatnonzero(~sound)).any(axis=1)]
    points = np.where(sound[:, None], points, points[sound][0])
    note = f"the faces at {what} not finite were left out"
    return replace(found, shape=(points, faces)).noting(note)


def _markups_by_mesh(files: Sequence[Path]) -> dict[Path, Path]:
    """The markups with a mesh's name: those beside it, or else the only such ones."""
    meshes: dict[str, list[Path]] = defaultdict(list)
    markups: dict[str, list[Path]] = defaultdict(list)
    for file in files:
        if suffix_of(file) in (*SURFACE_FORMATS, *_MARKUPS):
            (markups if suffix_of(file) in _MARKUPS else meshes)[stem_of(file)].append(file)
    pairs = {}
    for stem, namesakes in meshes.items():
        for mesh in namesakes:
            beside = [file for file in markups[stem] if file.parent == mesh.parent]
            if beside or len(namesakes) == len(markups[stem]) == 1:
                pairs[mesh] = (beside or markups[stem])[-1]
    return pairs


def _add_landmarks(contents: Contents[Mesh], markups: dict[Path, Path]) -> None:
    for position, entry in enumerate(contents.entries):
        if (path := markups.get(entry.path)) is None:
            continue
        records = read_file(path, CURVE_FORMATS, contents.options)
        if lists := [record for record in records if isinstance(record, Found)]:
            own = [f.landmarks if f.landmarks is not None else f.shape for f in lists][:1]
            points = _in_frame_of(entry.found.shape[0], own[0])
            contents.entries[position] = replace(
                entry, found=replace(entry.found, landmarks=points)
            )
        for record in records:
            if not lists or record is not lists[0]:
                extra = record if isinstance(record, LeftOut) else LeftOut("it is a further markup")
                contents.leave_out(f"{path.name}/{record.name or ''}".rstrip("/"), path, extra)


def _in_frame_of(vertices: Floats, landmarks: Floats) -> Floats:
    """A mesh may be in LPS or RAS without saying so. In the right one, its landmarks lie on it."""
    probes = landmarks[np.isfinite(landmarks).all(axis=1)]
    probes = probes[:: 1 + len(probes) // 8]

    def gap(points: Floats) -> float:
        return sum(float(np.linalg.norm(vertices - point, axis=1).min()) for point in points)

    return landmarks * RAS_TO_LPS + 0.0 if gap(probes * RAS_TO_LPS) < gap(probes) / 2 else landmarks
