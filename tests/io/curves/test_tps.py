import pytest

import flexform as ff
from flexform.io import ReadError, ReadWarning

TEXT = """LM=2
1 1
2 2
CURVES=2
POINTS=3
0.00000 0.00000
4.00000 0.00000
4.00000 2.00000
POINTS=2
6.00000 6.00000
8.00000 6.00000
IMAGE=C:\\scans\\wing one.jpg
ID=first
SCALE=0.5
COMMENT=left side
"""
FIRST = [[0, 0], [2, 0], [2, 1]]


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.lower(),
        TEXT.replace("\n", " \r\n"),
        TEXT.replace(".", ","),
        TEXT.replace("=", " = "),
    ],
)
def test_curves_are_scaled(write, text):
    data = ff.read_curves(write("a.tps", text), closed=False)
    assert data.names == ["first/1", "first/2"]
    assert [curve.tolist() for curve in data] == [FIRST, [[3, 3], [4, 3]]]


def test_one_curve_of_each_specimen(write):
    path = write("a.tps", TEXT + TEXT.replace("first", "second").replace("SCALE=0.5\n", ""))
    data = ff.read_curves(path, closed=False, curve=1)
    assert (data.names, data[0].tolist(), data[1].max()) == (["first", "second"], FIRST, 4)
    assert list(data.notes) == ["second"]
    assert ff.read_curves(path, closed=False, curve=0)[1].tolist() == [[1, 1], [2, 2]]


def test_only_outlines_say_that_they_are_closed(write):
    assert ff.read_curves(write("a.tps", TEXT.replace("CURVES", "OUTLINES"))).closed is True
    with pytest.raises(ReadError, match="closed=True or closed=False"):
        ff.read_curves(write("a.tps", TEXT))


def test_landmarks_serve_only_in_a_file_without_curves(write):
    landmarks = "LM3=3\n0 0 1\n1 0 2\n1 1 3\nID=bare\n"
    assert ff.read_curves(write("a.tps", landmarks), closed=False)[0][:, 2].tolist() == [1, 2, 3]
    with pytest.warns(ReadWarning, match="bare: it has no curves"):
        assert len(ff.read_curves(write("a.tps", landmarks + TEXT), closed=False)) == 2


def test_a_table_may_name_the_image(write):
    labels = write("t.csv", "file,sex\nwing one.jpg,f\n")
    data = ff.read_curves(write("a.tps", TEXT), closed=False, labels=labels)
    assert data.labels.tolist() == ["f", "f"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("POINTS=3", "POINTS=4", "line 5: POINTS=4 needs 8 coordinates, but 6 follow"),
        ("POINTS=3", "POINTS=999999999", "but 6 follow"),
        ("CURVES=2", "CURVES=3", "states 3 curves"),
        ("4.00000 0.00000", "4.0 NA", "line 7: 'NA' is not a number"),
        ("4.00000 0.00000", "-1 -1", "marked missing"),
        ("SCALE=0.5", "SCALE=0", "not a positive number"),
    ],
)
def test_a_damaged_specimen_is_named_and_can_be_skipped(write, old, new, cause):
    path = write("a.tps", TEXT.replace(old, new) + TEXT.replace("first", "second"))
    with pytest.raises(ReadError, match=f"'first': .*{cause}"):
        ff.read_curves(path, closed=False)
    with pytest.warns(ReadWarning):
        data = ff.read_curves(path, closed=False, skip_bad=True)
    assert (data.names, list(data.skipped)) == (["second/1", "second/2"], ["first"])
