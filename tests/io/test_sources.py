import pytest
from drawing import mask, save

import flexform as ff
from flexform.io import ReadError, ReadWarning

CURVE = "x,y,closed\n0,0,true\n1,0,true\n1,2,true\n"


@pytest.fixture
def folder(write, tmp_path):
    def folder(*names):
        for name in names:
            write(f"data/{name}", CURVE)
        return tmp_path / "data"

    return folder


def test_natural_order_and_stray_files(folder):
    strays = [".DS_Store", "._a.csv", "README.txt", "Thumbs.db", "__MACOSX/a.csv", ".git/a.csv"]
    data = ff.read_curves(folder("oak-10.csv", "oak-2.CSV", "Elm-1.csv", "~$a.xlsx", *strays))
    assert data.names == ["Elm-1", "oak-2", "oak-10"]
    assert data.labels.tolist() == ["Elm", "oak", "oak"]
    assert data.skipped == {}


@pytest.mark.parametrize("names", [("IMG_1", "IMG_2"), ("a-1", "a-2", "b"), ("1-1", "1-2", "2-1")])
def test_names_that_give_no_classes(folder, names):
    assert ff.read_curves(folder(*(f"{name}.csv" for name in names))).labels is None


def test_subfolders_give_labels_and_tell_names_apart(folder):
    root = folder("oak/1.csv", "elm/1.csv", "elm/1.txt")
    (root / "oak" / "up").symlink_to(root)
    data = ff.read_curves(root)
    assert data.names == ["elm/1.csv", "elm/1.txt", "oak/1"]
    assert data.labels.tolist() == ["elm", "elm", "oak"]


def test_globs_and_lists(folder):
    root = folder("a[1].csv", "b.txt", "deep/c.csv")
    assert ff.read_curves(f"{root}/**/*.csv").names == ["a[1]", "c"]
    assert ff.read_curves([root / "b.txt", str(root / "a[1].csv")]).names == ["b", "a[1]"]
    with pytest.raises(FileNotFoundError, match="nothing"):
        ff.read_curves(root / "nothing")


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("name,kind\n007,oak\nb,elm\n", None),
        ("B.CSV;elm\n7;oak\nextra;ash\n", None),
        ('"","file","mass","species"\n"1","scans\\b.jpg",2,"elm"\n"2","007.jpg",3,"oak"\n', None),
        ("Trees\n\nsite\tid\ttree\nx\tb\telm\ny\t007\toak\n", "Tree"),
    ],
)
def test_a_table_of_labels_inside_the_folder(folder, write, table, column):
    path = write("data/table.csv", table)
    data = ff.read_curves(folder("007.csv", "b.csv"), labels=path, label_column=column)
    assert (data.labels.tolist(), data.skipped) == (["oak", "elm"], {})


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("name,kind\na,oak\n", "no label for 'b'"),
        ("name,kind\na,oak\nb,elm\na,ash\n", "'a' has the labels 'oak', 'ash'"),
        ("name,site,sex\na,x,f\nb,y,m\n", "label_column=: one of 'site', 'sex'"),
    ],
)
def test_faults_in_a_table_of_labels(folder, write, table, cause):
    with pytest.raises(ReadError, match=cause):
        ff.read_curves(folder("a.csv", "b.csv"), labels=write("t.csv", table))


def test_labels_given_directly(folder):
    root = folder("a.csv", "b.csv")
    for labels, expected in ({"b": 2, "a": 1}, [1, 2]), ([3, 4], [3, 4]), ("files", ["a", "b"]):
        assert ff.read_curves(root, labels=labels).labels.tolist() == expected
    with pytest.raises(ValueError, match="2 shapes but 1 labels"):
        ff.read_curves(root, labels=[1])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("b.png", "text", "not an image"), ("b.csv", "", "empty"), ("b.csv", "x,y", "no points")],
)
def test_a_bad_file_stops_the_run_unless_skipped(folder, write, name, content, cause):
    write(f"data/{name}", content)
    root = folder("a.csv", "c.csv")
    with pytest.raises(ReadError, match=f"{name}: .*{cause}"):
        ff.read_curves(root)
    with pytest.warns(ReadWarning, match=name):
        data = ff.read_curves(root, skip_bad=True)
    assert (data.names, list(data.skipped)) == (["a", "c"], [name])


def test_a_table_of_specimens_beside_images_is_listed(write, tmp_path):
    save(tmp_path / "a.png", mask())
    write("specimens.csv", "file,site\na.png,x\n")
    with pytest.warns(ReadWarning, match=r"specimens\.csv"):
        assert ff.read_curves(tmp_path).names == ["a"]


def test_a_format_that_knows_decides_closedness(tmp_path):
    with pytest.warns(UserWarning, match="read as closed"):
        assert ff.read_curves(save(tmp_path / "a.png", mask()), closed=False).closed is True


def test_a_format_that_is_not_supported_is_listed(folder):
    with pytest.warns(ReadWarning, match=r"b\.dng: flexform does not read \.dng files"):
        assert ff.read_curves(folder("a.csv", "b.dng", "analysis.py")).names == ["a"]


def test_results_saved_beside_the_shapes_are_not_read_as_shapes(folder, write):
    from matplotlib.figure import Figure

    root = folder("a.csv", "b.csv")
    write("data/distances.csv", "name,1,2\n1,0,0.5\n2,0.5,0\n")
    write("data/scores.csv", "name,pc1,pc2\n1,0.1,0.5\n2,0.5,0.3\n3,0.2,0.2\n")
    figure = Figure(figsize=(1, 1))
    figure.subplots().fill([0, 1, 1], [0, 0, 1])
    figure.savefig(root / "plot.png", metadata={"Software": "flexform"})
    figure.savefig(root / "plot.svg", metadata={"Creator": "flexform"})
    with pytest.warns(ReadWarning):
        data = ff.read_curves(root)
    assert (data.names, len(data.skipped)) == (["a", "b"], 4)
