"""The surfaces of the objects in a NIfTI or NRRD volume, in the file's own space."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D, vtkWindowedSincPolyDataFilter

from flexform.base.meshes import Mesh
from flexform.base.types import Floats
from flexform.io.limits import MAX_VOXELS, check_limit
from flexform.io.meshes.vtk import filtered, mesh_of
from flexform.io.options import Options
from flexform.io.records import Found

_SPECK = 0.05  # of the largest piece's volume
_FLAT = 0.3  # the share of a label's voxels that equal the next one, at least


class _Volume(NamedTuple):
    voxels: NDArray[Any]
    axes: Floats
    """The step in space along each axis of ``voxels``, in a row."""
    origin: Floats
    unit: str | None
    names: dict[str, str]
    """Of the labels, by their values."""


def read(path: Path, options: Options) -> Iterator[Found[Mesh]]:
    volume = _nrrd(path) if path.suffix.lower() == ".nrrd" else _nifti(path)
    labels, values = _labels(volume.voxels, options)
    if not len(values):
        raise ValueError("the volume is blank")
    for label, window in enumerate(ndimage.find_objects(labels), 1):
        value = str(values[label - 1])
        name = volume.names.get(value, value) if len(values) > 1 else None
        pieces, _ = ndimage.label(labels[window] == label)
        sizes = np.bincount(pieces.ravel())[1:]
        large = np.flatnonzero(sizes >= _SPECK * sizes.max())
        chosen = large if options.objects == "all" else [sizes.argmax()]
        for number, piece in enumerate(chosen, 1):
            found = _surface(pieces == piece + 1, [side.start for side in window], volume)
            if len(chosen) < len(large):
                found = found.noting(f"it is the largest of {len(large)} objects")
            part = "/".join(filter(None, [name, str(number) if len(chosen) > 1 else None]))
            yield replace(found, name=part or None)


def _nifti(path: Path) -> _Volume:
    import nibabel

    image: Any = nibabel.load(path)
    _check_shape(image.shape)
    unit = image.header.get_xyzt_units()[0]
    voxels = np.asanyarray(image.dataobj).reshape(image.shape[:3])
    return _Volume(
        voxels, image.affine[:3, :3].T, image.affine[:3, 3], None if unit == "unknown" else unit, {}
    )


def _nrrd(path: Path) -> _Volume:
    import nrrd

    with path.open("rb") as file:
        header = nrrd.read_header(file)
        if {"data file", "datafile"} & header.keys():
            raise ValueError("its voxels are in another file: save it as one .nrrd")
        _check_shape(header["sizes"].tolist())
        voxels = nrrd.read_data(header, file).reshape(header["sizes"][:3])
    spacings = np.nan_to_num(header.get("spacings", np.ones(3))[:3], nan=1)
    names = {  # Slicer's segments
        str(header.get(key.replace("_Name", "_LabelValue"))): str(name)
        for key, name in header.items()
        if key.startswith("Segment") and key.endswith("_Name")
    }
    axes = np.asarray(header.get("space directions", np.diag(spacings))[:3], dtype=np.float64)
    unit = header.get("space units", [None])[0]
    return _Volume(voxels, axes, header.get("space origin", np.zeros(3)), unit, names)


def _check_shape(sides: Any) -> None:
    check_limit(math.prod(sides), MAX_VOXELS, "voxels")
    if len(sides) < 3 or math.prod(sides[3:]) > 1:
        raise ValueError(f"it has the shape {tuple(sides)}: save one volume of labels in each file")


def _labels(voxels: NDArray[Any], options: Options) -> tuple[NDArray[Any], NDArray[Any]]:
    """The volume with its labels renumbered from 1, and their values."""
    if options.threshold is not None:
        voxels = (voxels > options.threshold).view(np.uint8)
    inside = voxels != 0
    values = np.unique(voxels[inside])
    flat = np.count_nonzero(inside[1:] & (voxels[1:] == voxels[:-1])) >= _FLAT * inside.sum()
    whole = np.isfinite(values).all() and (values % 1 == 0).all() and (values > 0).all()
    if (len(values) > 1 and not (flat and whole)) or inside.all():
        raise ValueError("it holds grey levels, not labels: pass the object's least as threshold=")
    if options.objects == "largest" or len(values) == 1:
        return inside.view(np.uint8), values[:1]
    labels = np.zeros(voxels.shape, np.min_scalar_type(len(values)))
    labels[inside] = np.searchsorted(values, voxels[inside]) + 1
    return labels, values.astype(np.int64)


def _surface(piece: NDArray[Any], corner: list[int], volume: _Volume) -> Found[Mesh]:
    solid = ndimage.binary_fill_holes(piece)
    grid = vtkImageData()
    grid.SetDimensions(*(side + 2 for side in solid.shape))
    grid.GetPointData().SetScalars(numpy_to_vtk(np.pad(solid, 1).ravel("F").view(np.uint8), True))
    contour: Any = vtkFlyingEdges3D()
    contour.SetValue(0, 0.5)
    contour.ComputeNormalsOff()
    # This removes the voxels' stairs without shrinking the object or cutting its thin parts.
    smoother: Any = vtkWindowedSincPolyDataFilter()
    smoother.SetNumberOfIterations(30)
    smoother.SetPassBand(0.05)
    smoother.NormalizeCoordinatesOn()
    stairs = filtered(contour, grid)
    places = mesh_of(stairs)[0] - 1 + corner
    points, faces = mesh_of(filtered(smoother, stairs))
    if faces is not None and np.linalg.det(volume.axes) < 0:
        faces = faces[:, ::-1]
    found = Found(((points - 1 + corner) @ volume.axes + volume.origin, faces), unit=volume.unit)
    if (places < 0).any() or (places > np.subtract(volume.voxels.shape, 1)).any():
        found = found.noting("it touches the border of the volume, and may be cut")
    if solid.sum() > 1.01 * piece.sum():
        found = found.noting("it has cavities, which its surface leaves out")
    return found
