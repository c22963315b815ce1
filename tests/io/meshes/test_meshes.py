import struct

import numpy as np
import pytest
import trimesh
from scipy.io import savemat
from surfaces.meshes import blob, creature

import flexform as ff
from flexform.io import ReadError, ReadWarning
from flexform.io.meshes.reading import is_surface_source

# A square and a triangle, and a vertex that no face uses.
POINTS = np.array([[0, 0, 0], [9, 9, 9], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0.5, 2, 1.5]])
POLYGONS = [[0, 2, 3, 4], [4, 3, 5]]
TRIANGLES = np.array([[0, 2, 3], [0, 3, 4], [4, 3, 5]])


def rows(pattern, values=POINTS):
    return "".join(pattern.format(*row) + "\n" for row in values)


def ply(encoding, polygons=POLYGONS, newline="\n"):
    head = (
        f"ply\nformat {encoding} 1.0\ncomment by Müller\nelement vertex 6\nproperty uchar red\n"
        "property float x\nproperty float y\nproperty double z\n"
        f"element face {len(polygons)}\nproperty list uchar int vertex_indices\n"
        "property list uchar float texcoord\nend_header\n"
    )
    vertices = [("Bffd", 255, *point) for point in POINTS]
    faces = [(f"B{len(p)}iB2f", len(p), *p, 2, 0.5, 0.25) for p in polygons]
    if encoding == "ascii":
        body = "".join(" ".join(map(str, row[1:])) + "\n" for row in vertices + faces)
        return (head + body).replace("\n", newline).encode()
    order = ">" if "big" in encoding else "<"
    body = b"".join(struct.pack(order + layout, *row) for layout, *row in vertices + faces)
    return head.replace("\n", newline).encode("latin-1") + body


OBJ = rows("v {} {} {}") + "f 1 3 4 5\nf 5 4 6\n"
OFF = "OFF\n6 2 0\n" + rows("{} {} {}") + "4 0 2 3 4\n3 4 3 5\n"
MESH_FILES = {
    "plain.obj": OBJ,
    "windows.OBJ": b"\xef\xbb\xbf" + OBJ.replace("\n", "\r\n").encode(),
    "latin.obj": b"# Sch\xe4del\n" + OBJ.replace(" 4 5", " \\\n 4 5").encode(),
    "materials.obj": "mtllib gone.mtl\no one\n"
    + rows("v  {}\t{} {} 1 0 0", POINTS[:5])
    + "vt 0 0\nvt 1 1\nvn 0 0 1\nusemtl red\nf -5/1/1 -3/2/1 -2/1/1 -1/2/1\n"
    + "o two\nv 0.5 2 1.5 # tip\nusemtl blue\ns off\nl 1 2\nf 5//1 4//1 -1//1\n",
    "plain.off": OFF,
    "modelnet.off": OFF.replace("OFF\n", "OFF"),
    "colours.off": "# made by hand\nCOFF\n\n6 2 0\n"
    + rows("{} {} {} 9 9 9 255")
    + "4 0 2 3 4 0.1 0.2 0.3\n3 4 3 5 7\n",
    "text.ply": ply("ascii"),
    "windows.ply": ply("ascii", newline="\r\n"),
    "mixed.ply": ply("binary_little_endian"),
    "triangles.ply": ply("binary_big_endian", TRIANGLES),
}


def read(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return ff.read_surfaces(folder / name)[0]


def assert_is_the_mesh(shape):
    np.testing.assert_array_equal(shape[0], POINTS, strict=True)
    np.testing.assert_array_equal(shape[1], TRIANGLES, strict=True)


@pytest.mark.parametrize("name", MESH_FILES)
def test_meshes_keep_the_files_vertex_order(name, tmp_path):
    assert_is_the_mesh(read(tmp_path, name, MESH_FILES[name]))


CLOUD_FILES = {
    "plain.xyz": rows("{} {} {}"),
    "cloudcompare.xyz": "//X,Y,Z,R\n6\n" + rows("{},{},{},255"),
    "spaced.xyz": "x, y, z\n" + rows("{}, {}, {}, 1, 2"),
    "german.xyz": rows("{};{};{}").replace(".", ","),
    "german_tabs.xyz": rows("{}\t{}\t{}").replace(".", ","),
    "points.obj": rows("v {} {} {}"),
    "points.off": "OFF\n6 0 0\n" + rows("{} {} {}"),
    "points.ply": ply("binary_little_endian", []),
}


@pytest.mark.parametrize("name", CLOUD_FILES)
def test_files_without_faces_are_point_clouds(name, tmp_path):
    points, faces = read(tmp_path, name, CLOUD_FILES[name])
    np.testing.assert_array_equal(points, POINTS)
    assert faces is None


def test_triangle_strips(tmp_path):
    head = "ply\nformat ascii 1.0\nelement vertex 6\n" + rows("property float {}", "xyz")
    head += "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
    _, faces = read(tmp_path, "strips.ply", head + rows("{} {} {}") + "8 2 0 3 4 -1 4 3 5\n")
    np.testing.assert_array_equal(np.sort(faces), np.sort(TRIANGLES))


@pytest.mark.parametrize("kind", ["obj", "off", "ply", "stl", "stl_ascii", "glb"])
def test_what_trimesh_writes_is_the_same_shape(kind, tmp_path):
    content = trimesh.Trimesh(*creature(), process=False).export(file_type=kind)
    if kind == "stl":
        content = b"solid, but binary".ljust(80) + content[80:]
    points, faces = read(tmp_path, f"horse.{kind[:3]}", content)
    np.testing.assert_allclose(points[faces], creature()[0][creature()[1]], atol=1e-6)
    assert ff.SurfaceMetric().distance((points, faces), creature()) < 1e-5


def test_a_scene_is_placed_and_its_seams_close(tmp_path):
    points, faces = creature()
    scene = trimesh.Scene()
    scene.add_geometry(trimesh.Trimesh(points, faces[:500], process=False))
    shift = trimesh.transformations.translation_matrix([0.3, 0, 0])
    half = trimesh.Trimesh(points - [0.3, 0, 0], faces[500:], process=False)
    scene.add_geometry(half, transform=shift)
    shape = read(tmp_path, "scene.glb", scene.export(file_type="glb"))
    np.testing.assert_allclose(shape[0], np.vstack([points, points]), atol=1e-6)
    assert ff.SurfaceMetric().distance(shape, creature()) < 1e-5


@pytest.mark.parametrize(
    "content",
    [
        {"surface": {**dict(zip("XYZ", POINTS.T, strict=True)), "TRIV": TRIANGLES + 1.0}},
        {"fv": {"vertices": POINTS, "faces": TRIANGLES + 1}},
        {"V": POINTS.T, "F": (TRIANGLES + 1).astype(np.uint16)},
    ],
)
def test_matlab_layouts(content, tmp_path):
    savemat(tmp_path / "mesh.mat", content)
    assert_is_the_mesh(ff.read_surfaces(tmp_path / "mesh.mat")[0])
    assert is_surface_source(tmp_path)


def test_a_vert_file_takes_the_tri_file_beside_it(tmp_path):
    (tmp_path / "cat.vert").write_text(rows("{} {} {}"))
    with pytest.raises(ReadError, match=r"cat\.tri"):
        ff.read_surfaces(tmp_path)
    (tmp_path / "cat.tri").write_text(rows("{} {} {}", TRIANGLES + 1))
    for source in (tmp_path, tmp_path / "cat.tri", sorted(tmp_path.iterdir())):
        (shape,) = ff.read_surfaces(source)
        assert_is_the_mesh(shape)


def test_packed_meshes(tmp_path):
    arrays = {
        "vertices": np.vstack([POINTS, blob()[0]]),
        "vertex_offsets": [0, 6, 86],
        "faces": TRIANGLES,
        "face_offsets": [0, 3, 3],
        "names": ["roof", "egg"],
        "labels": ["made", "grown"],
    }
    np.savez(tmp_path / "set.npz", **arrays)
    data = ff.read_surfaces(tmp_path / "set.npz")
    assert_is_the_mesh(data[0])
    assert data[1][1] is None
    assert (data.names, data.labels.tolist()) == (["roof", "egg"], ["made", "grown"])
    np.savez(tmp_path / "set.npz", **{**arrays, "vertex_offsets": [0, 6, 80]})
    with pytest.raises(ReadError, match="vertex_offsets"):
        ff.read_surfaces(tmp_path / "set.npz")


def exported(kind):
    return trimesh.Trimesh(*blob(), process=False).export(file_type=kind)


BAD_FILES = {
    "range.obj": (OBJ + "f 1 2 7\n", "index 7, out of the range 1 to 6"),
    "zero.obj": (OBJ + "f 0 1 2\n", "index 0"),
    "nan.obj": (OBJ + "v nan 0 0\n" * 6, "6 of its 12 vertices are NaN"),
    "short_vertex.obj": (OBJ + "v 1 2\n", "three numbers"),
    "short_face.obj": (OBJ + "f 1 2", "fewer than 3"),
    "compiled.obj": (bytes(range(256)), "no vertices"),
    "cut.off": (OFF[:-8], "cut short"),
    "huge.off": ("OFF\n999999999999 1 0\n", "cut short"),
    "range.off": (OFF.replace("3 4 3 5", "3 4 3 6"), "index 6"),
    "cut.ply": (ply("binary_little_endian")[:-9], "cut short"),
    "cut_text.ply": (ply("ascii")[:-20], "cut short"),
    "huge.ply": (ply("ascii").replace(b"vertex 6", b"vertex 99999999999"), "cut short"),
    "cut.stl": (exported("stl")[:-70], "cut short"),
    "cut_text.stl": (exported("stl_ascii").rsplit("facet normal", 1)[0], "cut short"),
    "cut.glb": (exported("glb")[:-70], "cut short"),
    "water.xyz": ("3\nwater\nO 0 0 0\nH 0 1 0\nH 1 0 0\n", "molecule"),
    "flat.xyz": (rows("{} {}"), "three numbers"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_with_the_cause(name, tmp_path):
    content, cause = BAD_FILES[name]
    with pytest.raises(ReadError, match=f"{name}.*{cause}"):
        read(tmp_path, name, content)


def test_folders_give_labels_and_bad_files_can_be_skipped(tmp_path):
    for name, content in [("cat/a.obj", OBJ), ("dog/b.off", OFF), ("dog/c.off", OFF[:-8])]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    (tmp_path / "cat" / "fur.png").write_bytes(b"a texture")
    with pytest.warns(ReadWarning):
        data = ff.read_surfaces(tmp_path, skip_bad=True)
    assert data.labels.tolist() == ["cat", "dog"]
    assert list(data.skipped) == ["cat/fur.png", "dog/c.off"]
    assert is_surface_source(tmp_path)


def test_curves_are_not_taken_for_surfaces(tmp_path):
    np.savez(tmp_path / "curves.npz", points=POINTS, offsets=[0, 6])
    savemat(tmp_path / "curves.mat", {"curve": POINTS})
    (tmp_path / "curve.csv").write_text(rows("{},{},{}"))
    assert not any(map(is_surface_source, [tmp_path, *tmp_path.iterdir()]))


@pytest.mark.real_data
def test_tosca_files_agree(data_dir):
    folder = data_dir / "files" / "meshes"
    mat, vert = (ff.read_surfaces(folder / name)[0] for name in ("cat0.mat", "cat0.vert"))
    np.testing.assert_allclose(mat[0], vert[0], atol=1e-5)
    np.testing.assert_array_equal(mat[1], vert[1])
    assert len(ff.read_surfaces(folder)) == 7
