"""VTK's .vtk and .vtp files, through its own readers."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow, vtkStringOutputWindow
from vtkmodules.vtkFiltersCore import vtkTriangleFilter
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter
from vtkmodules.vtkIOLegacy import vtkDataSetReader
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

from flexform.base.meshes import Mesh
from flexform.io.limits import MAX_UNPACKED_BYTES, check_limit
from flexform.io.options import Options
from flexform.io.records import Found, NoShapesError


def read(path: Path, options: Options) -> Iterator[Found[Mesh]]:
    check_limit(path.stat().st_size, MAX_UNPACKED_BYTES, "bytes")
    is_legacy = path.suffix.lower() == ".vtk"
    reader: Any = vtkDataSetReader() if is_legacy else vtkXMLPolyDataReader()
    reader.SetFileName(str(path))
    with _complaints() as complaints:
        reader.Update()
    data = reader.GetOutput()
    if complaints.GetOutput() or data is None:
        raise ValueError("it is damaged, cut short, or not a VTK file")
    if not data.IsA("vtkPointSet"):
        raise NoShapesError("it holds no mesh; save a volume as NRRD or NIfTI")
    # The older format's reader does not complain if the file ends among its points.
    if not data.GetNumberOfPoints() or (is_legacy and not data.GetNumberOfCells()):
        raise ValueError("it is cut short, or has neither faces nor vertex cells")
    if data.IsA("vtkPolyData"):
        _check_cells(data, data.GetPolys(), data.GetStrips(), data.GetLines(), data.GetVerts())
        if data.GetNumberOfLines() and not data.GetNumberOfPolys() + data.GetNumberOfStrips():
            raise NoShapesError("it holds lines, and no surface")
    else:
        _check_cells(data, *[data.GetCells()] if data.IsA("vtkUnstructuredGrid") else [])
        data = filtered(vtkGeometryFilter(), data)
    yield Found(mesh_of(filtered(vtkTriangleFilter(), data)))


@contextmanager
def _complaints() -> Iterator[Any]:
    """VTK's readers print their errors, and return whatever they had read."""
    window, before = vtkStringOutputWindow(), vtkOutputWindow.GetInstance()
    vtkOutputWindow.SetInstance(window)
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
    try:
        yield window
    finally:
        vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_INFO)
        vtkOutputWindow.SetInstance(before)


def _check_cells(data: Any, *kinds: Any) -> None:
    """VTK's filters trust the indices, and a wrong one would end the process."""
    for cells in (cells for cells in kinds if cells is not None and cells.GetNumberOfCells()):
        corners = vtk_to_numpy(cells.GetConnectivityArray())
        if (
            not cells.IsValid()
            or (corners < 0).any()
            or (corners >= data.GetNumberOfPoints()).any()
        ):
            raise ValueError("a face has an index that is out of range")


def filtered(algorithm: Any, data: Any) -> Any:
    algorithm.SetInputData(data)
    algorithm.Update()
    return algorithm.GetOutput()


def mesh_of(triangles: Any) -> Mesh:
    points = np.array(vtk_to_numpy(triangles.GetPoints().GetData()), dtype=np.float64)
    corners = np.array(vtk_to_numpy(triangles.GetPolys().GetConnectivityArray()), dtype=np.int64)
    return points, corners.reshape(-1, 3) if len(corners) else None
