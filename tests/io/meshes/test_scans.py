"""VTK files, label volumes, concave faces and landmarks."""

import nibabel
import nrrd
import numpy as np
import pytest
import shapely
import trimesh
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkAppendFilter
from vtkmodules.vtkFiltersSources import vtkSphereSource
from vtkmodules.vtkIOLegacy import vtkDataSetWriter
from vtkmodules.vtkIOXML import vtkXMLPolyDataWriter

import flexform as ff
from flexform.io import ReadError, write_landmarks, write_mesh, write_surfaces


def sphere(path, binary, grid=False):
    source = vtkSphereSource()
    source.Update()
    points = vtk_to_numpy(source.GetOutput().GetPoints().GetData())
    joiner = vtkAppendFilter()
    joiner.SetInputConnection(source.GetOutputPort())
    writer = vtkXMLPolyDataWriter() if path.suffix == ".vtp" else vtkDataSetWriter()
    writer.SetInputConnection((joiner if grid else source).GetOutputPort())
    writer.SetFileName(str(path))
    if path.suffix == ".vtk":
        writer.SetFileType(1 + binary)
    elif not binary:
        writer.SetDataModeToAscii()
    writer.Write()
    return points


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize(("name", "grid"), [("a.vtk", False), ("a.vtk", True), ("a.vtp", False)])
def test_vtk(tmp_path, capfd, name, binary, grid):
    points = sphere(tmp_path / name, binary, grid)
    (mesh,) = ff.read_surfaces(tmp_path / name)
    np.testing.assert_allclose(np.sort(mesh[0], axis=0), np.sort(points, axis=0), atol=1e-6)
    assert grid or np.allclose(mesh[0], points, atol=1e-6)
    assert trimesh.Trimesh(*mesh).is_watertight
    content = (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(content[: len(content) // 3])
    with pytest.raises(ReadError, match="cut short"):
        ff.read_surfaces(tmp_path / name)
    assert capfd.readouterr().err == ""


def balls():
    """Of radius 12 and 6, in voxels of 1 x 1 x 2."""
    x, y, z = np.mgrid[:56, :32, :32:2]
    large, small = (np.sqrt((x - c) ** 2 + (y - 16) ** 2 + (z - 16) ** 2) for c in (16, 44))
    return np.uint8((large < 12) + 7 * (small < 6))


@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz", "a.nrrd"])
@pytest.mark.parametrize("way", [1, -1])
def test_a_surface_for_each_label_in_real_units(tmp_path, name, way):
    axes = np.diag([way, 1.0, 2])
    if name == "a.nrrd":
        nrrd.write(
            str(tmp_path / name), balls(), {"space directions": axes, "space origin": [0, 0, 9]}
        )
    else:
        affine = nibabel.affines.from_matvec(axes, [0, 0, 9])
        nibabel.save(nibabel.Nifti1Image(balls(), affine), tmp_path / name)
    data = ff.read_surfaces(tmp_path / name)
    assert (data.names, data.notes) == (["1", "7"], {})
    ball = trimesh.Trimesh(*data[0])
    assert ball.volume == pytest.approx(4 / 3 * np.pi * 12**3, rel=0.04)
    assert ball.area == pytest.approx(4 * np.pi * 12**2, rel=0.04)
    np.testing.assert_allclose(ball.center_mass, [16 * way, 16, 25], atol=0.05)


def test_a_scan_needs_a_threshold(read, tmp_path, rng):
    nrrd.write(
        str(tmp_path / "a.nrrd"), np.int16(900.0 * (balls() > 0) + rng.normal(0, 20, balls().shape))
    )
    with pytest.raises(ReadError, match=read.spelt("threshold")):
        read.surfaces(tmp_path / "a.nrrd")
    assert read.surfaces(tmp_path / "a.nrrd", threshold=450).notes == {
        "a": "it is the largest of 2 objects"
    }


def test_any_simple_polygon_keeps_its_area(write, rng):
    for _ in range(60):
        count = rng.integers(4, 30)
        angles = (np.arange(count) + rng.random(count) / 2) * 2 * np.pi / count
        ring = rng.uniform(0.1, 1, (count, 1)) * np.c_[np.cos(angles), np.sin(angles)]
        points = ring @ np.linalg.qr(rng.normal(size=(3, 3)))[0][:2]
        lines = [f"OFF\n{count} 1 0", *(" ".join(map(str, p)) for p in points)]
        path = write("a.off", "\n".join([*lines, " ".join(map(str, [count, *range(count)]))]))
        mesh = trimesh.Trimesh(*ff.read_surfaces(path)[0], process=False)
        assert mesh.area == pytest.approx(shapely.Polygon(ring).area)


@pytest.mark.parametrize("name", ["bone.mrk.json", "marks/bone.fcsv"])
@pytest.mark.parametrize("system", [[1, 1, 1], [-1, -1, 1]], ids=["the same", "the other"])
def test_landmarks_stay_with_their_mesh(read, tmp_path, meshes, name, system):
    (tmp_path / "f/marks").mkdir(parents=True)
    vertices, faces = meshes[0][0] + [5, 0, 0], meshes[0][1]
    write_mesh(tmp_path / "f/bone.ply", (vertices, faces))
    write_landmarks(tmp_path / "f" / name, vertices[::50] * system)
    data = read.surfaces(tmp_path / "f")
    assert data.skipped == {}
    np.testing.assert_array_equal(data.landmarks["bone"], vertices[::50])
    write_surfaces(tmp_path / "a.npz", read.surfaces(tmp_path / "f", match_landmarks=True)[:1])
    np.testing.assert_array_equal(ff.read_surfaces(tmp_path / "a.npz")[0].landmarks, vertices[::50])
