import numpy as np
import pytest
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation
from surfaces.meshes import (
    CUSPS,
    creature,
    crown,
    crown_at,
    disguised,
    grid,
    joined,
    sphere_points,
    unwelded,
)

import flexform as ff
from flexform.surfaces import fit_rigidly

ALIGNED = ff.SurfaceMetric("aligned")
OTHER_FORM = {"heights": (0.3, 0.55, 0.2, 0.4)}


def mirrored(mesh):
    return mesh[0] * [1, -1, 1], mesh[1]


SHAPES = {
    "open": crown(),
    "closed": creature(),
    "cloud": (crown()[0], None),
    "two pieces": joined(creature(), (creature(3)[0] + 4, creature(3)[1])),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_disguised_or_mirrored_copy_is_at_no_distance(name, rng):
    copies = [disguised(mesh, rng)[0] for mesh in (SHAPES[name], mirrored(SHAPES[name]))]
    assert ALIGNED.pairwise([SHAPES[name]], copies).max() < ALIGNED.resolution


def test_the_matrix_is_symmetric_whatever_the_threads_and_poses(rng):
    shapes = [crown(), crown(1, shift=0.1), crown(2, **OTHER_FORM), creature()]
    prepared = ALIGNED.prepare(shapes)
    matrix = ALIGNED.pairwise(prepared, n_jobs=1)
    np.testing.assert_array_equal(ALIGNED.pairwise(prepared, prepared, n_jobs=3), matrix)
    moved = [disguised(mesh, rng)[0] for mesh in shapes]
    np.testing.assert_allclose(ALIGNED.pairwise(moved), matrix, atol=2e-3)


def test_the_mesh_matters_far_less_than_the_shape(rng):
    forms = [crown(1, 5000), unwelded(crown(2)), (crown(3, 3000)[0], None), crown(**OTHER_FORM)]
    *same, other = ALIGNED.pairwise([crown()], [disguised(mesh, rng)[0] for mesh in forms])[0]
    assert max(same) < 0.4 * other


def test_without_mirror_left_and_right_differ():
    handed = ff.SurfaceMetric("aligned", mirror=False)
    assert handed.distance(crown(), mirrored(crown(1))) > 2 * handed.distance(crown(), crown(1))
    assert not handed.match(crown(), mirrored(crown())).mirrored


def test_with_keep_size_spheres_are_their_gap_apart():
    sized, ball = ff.SurfaceMetric("aligned", keep_size=True), sphere_points(4000)
    assert sized.distance(10 * ball, 13 * ball) == pytest.approx(3, rel=0.03)
    assert sized.distance(1e-6 * ball, 1.3e-6 * ball) == pytest.approx(3e-7, rel=0.03)
    assert np.isfinite(sized.distance(1e-30 * ball, 1e30 * ball))


def test_the_distance_is_the_documented_energy():
    # Two ellipsoids, whose best pose and normals are known.
    ball, radii = sphere_points(20_000), np.array([[1.5, 1, 0.7], [1.5, 1.3, 0.5]])
    sides = []
    for axes in radii:
        normals = ball / axes
        weights = np.linalg.norm(normals, axis=1)
        size = np.average(((ball * axes) ** 2).sum(axis=1), weights=weights) ** 0.5
        sides.append((ball * axes / size, normals / weights[:, None], weights))
    energy = 0
    for (points, normals, weights), (others, their_normals, _) in (sides, sides[::-1]):
        gaps, nearest = cKDTree(others).query(points)
        turns = ((normals - their_normals[nearest]) ** 2).sum(axis=1)
        energy += np.average(gaps**2 + 0.1 * turns, weights=weights) / 2
    turned = Rotation.from_rotvec([1, 2, 3]).apply(ball[::3] * radii[1])
    assert ALIGNED.distance(ball[::3] * radii[0], turned) == pytest.approx(energy**0.5, rel=0.1)


def test_flat_and_round_shapes_are_no_trouble():
    matrix = ALIGNED.pairwise([grid(12, 9), grid(23, 17), sphere_points(900), sphere_points(1200)])
    assert max(matrix[0, 1], matrix[2, 3]) < 0.1 * matrix[0, 2]


def test_landmarks_decide_the_pose_and_survive_an_index(tmp_path):
    marks = crown_at(CUSPS)
    right, crossed = (
        ff.with_landmarks(crown(1), points) for points in (marks, marks[[2, 3, 0, 1]])
    )
    index = ff.Index(ALIGNED).add([right, crossed, crown(1)])
    index.save(tmp_path / "crowns.index")
    query = [ff.with_landmarks(crown(), marks)]
    distances, positions = ff.Index.load(tmp_path / "crowns.index").query(query, k=3)
    np.testing.assert_array_equal(distances, index.query(query, k=3)[0])
    assert positions[0, 2] == 1
    assert distances[0, 2] > 2 * distances[0, 1]


def test_descriptors_ignore_the_pose_and_the_hand(rng):
    shapes = [crown(), disguised(mirrored(crown()), rng)[0], crown(shift=0.2)]
    own, copy, other = ALIGNED.descriptors(ALIGNED.prepare(shapes), None)
    assert np.linalg.norm(own - copy) < 1e-3 * np.linalg.norm(own - other)


def test_rigid_specimens_are_told_from_posed_bodies():
    assert fit_rigidly([crown(seed, shift=0.05 * seed) for seed in range(4)])
    assert not fit_rigidly(ff.datasets.make_surfaces(4, 1))


@pytest.mark.real_data
def test_real_teeth_find_their_genus(data_dir, rng):
    teeth = ff.read_surfaces(data_dir / "surfaces" / "primate_teeth.npz")
    teeth = teeth[np.flatnonzero(~np.isin(teeth.labels, ["", "NA"]))[::2]]
    matrix = ALIGNED.pairwise([disguised(mesh, rng)[0] for mesh in teeth])
    assert ff.retrieval_scores(matrix, teeth.labels).map > 0.9
