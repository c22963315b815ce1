"""Inputs that can be read in two ways, and files that could be dropped without a word."""

import json

import numpy as np
import pytest
from drawing import blob, coverage, gap, mask, save
from PIL import Image

import flexform as ff
from flexform.io import ReadError

RING = np.round(blob(count=40), 2)
ON_SCREEN = RING * [1, -1]


def text(rows, header=""):
    return header + "".join(",".join(map(str, row)) + "\n" for row in rows)


def labelme(picture):
    shape = {"label": "fish", "points": ON_SCREEN.tolist()}
    return json.dumps({"version": "5", "imagePath": picture, "shapes": [shape]})


@pytest.mark.parametrize("name", ["note-1", "notes", "citation-1", "readme-1", "license_plate"])
def test_a_name_like_a_documents_is_read(read, write, tmp_path, name):
    write("f/clef-1.txt", text(RING))
    write(f"f/{name}.txt", text(2 * RING))
    assert set(read.curves(tmp_path / "f", closed=True).names) == {"clef-1", name}


def test_every_file_is_read_or_listed(read, write, tmp_path):
    others = {"notes.txt": "Dear all,\nsee 2 and 3.\n", "run.py": "1", "data": "1", "m/a.off": "1"}
    for name, content in {**others, "a.csv": text(RING), "README": "1", "LICENSE.md": "1"}.items():
        write(f"f/{name}", content)
    data = read.curves(tmp_path / "f", closed=True)
    assert (data.names, set(data.skipped)) == (["a"], set(others))


def test_the_error_for_an_unknown_suffix_is_short(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ReadError, match=r"docs/reference/formats\.md") as error:
        ff.read_curves(write("a.czi", "1").name)
    assert len(str(error.value)) < 160


@pytest.mark.parametrize("with_its_image", [True, False])
def test_an_annotation_hides_only_its_own_image(read, write, tmp_path, with_its_image):
    write("f/fish/0.json", labelme("0.png"))
    save(tmp_path / "f/bird/0.png", mask(1))
    if with_its_image:
        save(tmp_path / "f/fish/0.png", mask())
    data = read.curves(tmp_path / "f")
    assert (data.labels.tolist(), len(data.skipped)) == (["bird", "fish"], with_its_image)


def test_annotations_apart_from_their_images(read, write, tmp_path):
    write("f/notes/0.json", labelme("..\\images\\0.png"))
    save(tmp_path / "f/images/0.png", mask())
    assert list(read.curves(tmp_path / "f").skipped) == ["images/0.png"]


def test_masks_beside_meshes_are_listed(read, write, tmp_path):
    write("f/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    save(tmp_path / "f/b.png", mask())
    assert list(read.surfaces(tmp_path / "f").skipped) == ["b.png"]
    assert list(ff.read_curves([tmp_path / "f/b.png"]).skipped) == []


@pytest.mark.parametrize("name", ["b.csv", "b.json"])
def test_pixel_tables_beside_images(asks, write, tmp_path, name):
    save(tmp_path / "f/a.png", mask())
    points = blob(count=800) * [1, -1]
    write(f"f/{name}", text(points) if name == "b.csv" else json.dumps(points.tolist()))
    assert gap(*asks(tmp_path / "f", "y_axis", "down", closed=True)) < 0.7


@pytest.mark.parametrize("first", [np.arange(30), np.arange(30.0) + 1, np.arange(30) // 10])
def test_a_first_column_that_may_count(asks, write, first):
    points = np.c_[first, np.cos(np.arange(30) / 3), np.sin(np.arange(30) / 3)]
    path = write("a.xyz", text([[x, *rest] for x, (_, *rest) in zip(first, points, strict=True)]))
    np.testing.assert_array_equal(asks(path, "columns", "1,2,3", closed=False), [points])
    assert ff.read_curves(path, closed=False, columns=[2, 3], layout="points,axes")[0].shape[1] == 2


def test_numbered_curves_without_a_header(write):
    path = write("a.txt", text([[k, *point] for k in (1, 2) for point in k * RING]))
    for settings in ({"columns": "2,3"}, {"name_column": "1"}):
        assert ff.read_curves(path, closed=True, **settings).names == ["1", "2"]


@pytest.mark.parametrize(
    "rest",
    [
        [[10, 1], [10, 2], [11, 3], [10, 4], [9, 5], [8, 5], [7, 6], [6, 5], [5, 5], [4, 4]],
        [[0, -1], *([round(np.sin(a), 3), round(-np.cos(a), 3)] for a in np.arange(1, 15) / 5)],
    ],
)
def test_a_polygon_that_starts_at_0_1(read, write, rest):
    assert read.curves(write("a.csv", text([[0, 1], *rest])), closed=True)[0].tolist() == [
        [0, 1],
        *rest,
    ]


def test_column_numbers_above_an_open_curve(asks, write):
    path = write("a.csv", text(RING[:20], "0,1\n"))
    np.testing.assert_array_equal(asks(path, "header", True, closed=False), [RING[:20]])
    assert len(asks(path, "header", False, closed=False)[0]) == 21


@pytest.mark.parametrize(
    "content",
    [
        text(RING, "40,2\n"),
        text(RING) + "\n" + text([RING.mean(axis=0).round(1)]),
        text(RING, "x,y\n") + ",\n" + text([RING.mean(axis=0), RING.std(axis=0)]),
        text(RING, "x,y\n") + text([RING.sum(axis=0)]),
        text([["a", *p] for p in RING], "id,x,y\n") + "\n" + text([["", *RING.mean(axis=0)]]),
    ],
    ids=["size", "mean", "mean and deviation", "sum", "mean without a name"],
)
def test_rows_that_are_not_points(read, write, content):
    np.testing.assert_array_equal(read.curves(write("a.csv", content), closed=True), [RING])


def test_another_row_that_stands_apart_is_not_a_point(write):
    with pytest.raises(ReadError, match="line 42 is a curve of one point"):
        ff.read_curves(write("a.csv", text(RING) + "\n5,5\n"), closed=True)


def test_a_blank_line_within_a_curve(asks, write):
    path = write("a.csv", text(RING[:15]) + "\n" + text(RING[15:]))
    np.testing.assert_array_equal(asks(path, "layout", "points,axes", closed=False), [RING])
    assert len(asks(path, "layout", "curves,points,axes", closed=False)) == 2


@pytest.mark.parametrize("heading", ["frame", "t", "Time (s)"])
def test_rows_are_ordered_by_their_times(read, write, heading):
    rows = sorted(([str(i), *point] for i, point in enumerate(RING)), key=lambda row: row[0])
    path = write("a.csv", text(rows, f"{heading},x,y\n"))
    np.testing.assert_array_equal(read.curves(path, closed=False), [RING])


@pytest.mark.parametrize("heading", ["second", "depth"])
def test_a_stepwise_column_does_not_cut_tracks(read, write, heading, rng):
    tracks = [RING, np.cumsum(rng.normal(0.5, 1, (40, 2)), axis=0)]
    rows = [[k, *p, i // 4] for k, track in enumerate(tracks) for i, p in enumerate(track)]
    data = read.curves(write("a.csv", text(rows, f"id,x,y,{heading}\n")), closed=False)
    np.testing.assert_array_equal(data, tracks)


def test_outlines_frame_by_frame_and_tracks_that_take_turns(write):
    rows = [["c", frame, *p] for frame in range(3) for p in RING + frame]
    assert len(ff.read_curves(write("a.csv", text(rows, "cell,frame,x,y\n")), closed=True)) == 3
    rows = [[i, k, *(k * p)] for i, p in enumerate(RING) for k in (1, 2)]
    data = ff.read_curves(write("a.csv", text(rows, "frame,gull,x,y\n")), closed=False)
    np.testing.assert_array_equal(data, [RING, 2 * RING])


def test_a_column_that_may_name_parts_of_one_curve(asks, write):
    path = write("a.csv", text([["ab"[i // 20], *p] for i, p in enumerate(RING)], "side,x,y\n"))
    assert asks(path, "name_column", "side", closed=False).names == ["a", "b"]
    assert len(asks(path, "layout", "points,axes", closed=False)) == 1


@pytest.mark.parametrize("kind", ["edge", "area", "shuffled"])
def test_points_out_of_order(tmp_path, rng, kind):
    edge = mask() & ~(np.roll(mask(), 1, 0) & np.roll(mask(), -1, 0) & np.roll(mask(), 1, 1))
    points = {
        "edge": np.argwhere(edge),
        "area": np.argwhere(mask()),
        "shuffled": rng.permutation(RING),
    }
    np.save(tmp_path / "a.npy", points[kind])
    with pytest.raises(ReadError, match="not in order"):
        ff.read_curves(tmp_path / "a.npy", closed=True)


def test_ragged_curves_are_in_order(tmp_path, rng):
    angles = np.arange(60) * np.pi / 30
    star = np.c_[np.cos(angles), np.sin(angles)] * np.tile([1, 0.5], 30)[:, None]
    signal = np.c_[np.arange(300) / 300, rng.normal(size=300)]
    np.savez(tmp_path / "a.npz", signal, np.cumsum(rng.normal(size=(500, 2)), axis=0), star)
    assert len(ff.read_curves(tmp_path / "a.npz", closed=False)) == 3


@pytest.mark.parametrize("dtype", ["i8", "u1"])
def test_whole_numbers_in_eight_columns(asks, tmp_path, dtype):
    array = np.round(100 + 50 * np.sin(np.arange(100)[:, None] / 9 + np.arange(8))).astype(dtype)
    np.save(tmp_path / "a.npy", array)
    np.testing.assert_array_equal(
        asks(tmp_path / "a.npy", "layout", "points,axes", closed=False), [array]
    )


def test_a_picture_in_fractions(asks, tmp_path):
    np.save(tmp_path / "a.npy", 0.9 - coverage()[..., None] * [0.7, 0.4, 0.8])
    assert gap(asks(tmp_path / "a.npy", "layout", "rows,columns,rgb", closed=True)[0], blob()) < 1


def test_a_picture_reduced_to_a_few_colours(asks, tmp_path, rng):
    grey = 230 - coverage() * (120 + 9 * rng.normal(size=(180, 200)) + np.linspace(-60, 60, 200))
    Image.fromarray(grey.astype("u1")).quantize(4).save(tmp_path / "a.gif")
    assert gap(asks(tmp_path / "a.gif", "image", "photo")[0], blob()) < 1.5


def test_a_threshold_chooses_between_nested_objects(read, tmp_path):
    inner = np.hypot(*np.mgrid[-90:90, -100:100]) < 15
    path = save(tmp_path / "a.jpg", (20 + 100 * coverage() + 120 * inner).astype("u1"))
    assert gap(read.curves(path, threshold=70)[0], blob()) < 1
    assert np.ptp(read.curves(path, threshold=180)[0], axis=0) == pytest.approx([30, 30], abs=1.5)


@pytest.fixture
def leaves(write):
    rows = [[name, *p] for k, name in enumerate("abcde", 1) for p in RING * [1, k]]
    return write("leaves.csv", text(rows, "id,x,y\n"))


def test_missing_labels_are_no_class(read, write, leaves):
    labels = write("t.csv", "id,tree\na,oak\nb,NA\nc,\nd,elm\ne,oak\n")
    data = read.curves(leaves, closed=True, labels=labels)
    assert (data[data.labelled].labels.tolist(), list(data.notes)) == (
        ["oak", "elm", "oak"],
        ["b", "c"],
    )
    with pytest.raises(ValueError, match=r"data\[data\.labelled\]"):
        ff.KNeighborsClassifier(ff.CurveMetric(closed=True)).fit(data)


@pytest.mark.parametrize("cells", [[1.5, 2.5, 2.5, 4, 9], [31, 35, 28, 40, 31]])
def test_measurements_as_labels(asks, write, leaves, cells):
    labels = write("t.csv", text(list(zip("abcde", cells, strict=True)), "id,length\n"))
    assert len(set(asks(leaves, "label_column", "length", closed=True, labels=labels).labels)) == 4


def test_case_has_meaning_in_genotypes(write, leaves):
    genotypes = ["AA", "Aa", "aa", "AaBb", "aabb"]
    labels = write("t.csv", text(list(zip("abcde", genotypes, strict=True)), "id,type\n"))
    assert ff.read_curves(leaves, closed=True, labels=labels).labels.tolist() == genotypes


def test_a_vertex_that_is_not_a_number(read, write):
    path = write("a.obj", "v 0 0 0\nv 1 0 0\nv nan nan nan\nv 0 1 0\nf 1 2 4\nf 1 2 3\n")
    data = read.surfaces(path)
    assert (data[0][1].tolist(), len(data[0][0])) == ([[0, 1, 3]], 4)
    assert "left out" in data.notes["a"]


def test_lack_of_memory_is_not_damage(read, tmp_path, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr("flexform.io.images.stacks.outlines", exhausted)
    save(tmp_path / "f/a.png", mask())
    save(tmp_path / "f/b.png", mask(1))
    with pytest.raises((MemoryError, ReadError)) as error:
        read.curves(tmp_path / "f", skip_bad=True)
    assert error.type is MemoryError or "not enough memory" in str(error.value)


def test_a_ring_is_not_a_disc_without_a_word(read, tmp_path):
    radii = np.hypot(*np.mgrid[-40:40, -40:40])
    save(tmp_path / "f/disc.png", radii < 31)
    save(tmp_path / "f/ring.png", (radii < 30) & (radii > 15))
    assert read.curves(tmp_path / "f").notes == {
        "ring": "it has holes, which its outline leaves out"
    }


@pytest.mark.parametrize(
    "header",
    [
        " ,Area,Mean,Min,Max",
        " ,Mean,Min,Max,IntDen",
        "label,area,centroid-0,centroid-1",
        "label,centroid-0,centroid-1",
        " ,X,Y,Circ.,Feret",
        "Frame,Area,X,Y",
        "Centroid X µm,Centroid Y µm,Nucleus: Area",
        "ImageNumber,ObjectNumber,AreaShape_Area,AreaShape_Compactness",
    ],
)
def test_results_beside_images_are_listed(write, tmp_path, rng, header):
    save(tmp_path / "f/a.png", mask())
    cells = rng.uniform(1, 99, (12, header.count(","))).round(2)
    numbers = np.arange(12) // (4 if header.startswith(("Frame", "Image")) else 1) + 1
    write("f/Results.csv", text(zip(numbers, *cells.T, strict=True), f"{header}\n"))
    with pytest.warns(ff.io.ReadWarning):
        assert list(ff.read_curves(tmp_path / "f").skipped) == ["Results.csv"]


def test_prose_beside_tables_is_listed(write, tmp_path):
    write("f/a.txt", text(RING))
    write(
        "f/notes.txt",
        "Scanned in 2019 at 300 dpi.\nSee\nLeaves 3 and 4 were torn, as were 7 and 9.\n",
    )
    with pytest.warns(ff.io.ReadWarning, match="notes.txt: it has no columns"):
        assert ff.read_curves(tmp_path / "f", closed=True).names == ["a"]


def test_pixels_listed_row_by_row(write):
    with pytest.raises(ReadError, match="not in order"):
        ff.read_curves(write("a.csv", text(np.argwhere(mask()), "row,col\n")), closed=True)


def test_a_picture_with_its_colours_first(asks, tmp_path, rng):
    np.save(tmp_path / "a.npy", np.uint8(200 - 150 * coverage() + rng.normal(0, 3, (3, 180, 200))))
    assert gap(asks(tmp_path / "a.npy", "layout", "rgb,rows,columns", closed=True)[0], blob()) < 1


def test_each_curves_own_area_does_not_make_a_table_of_results(write):
    rows = [[k, *p, 9 * k if i == 0 else ""] for k in (1, 2) for i, p in enumerate(k * RING)]
    assert len(ff.read_curves(write("a.csv", text(rows, "id,x,y,area\n")), closed=True)) == 2
