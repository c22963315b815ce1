"""What the columns of a table mean, from their headings and their values."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from flexform.io.labels import LABEL_HEADINGS
from flexform.io.text import is_number

Column = Sequence[str]

_CURVE_WORDS = {
    *("id", "name", "specimen", "curve", "shape", "contour", "outline", "object", "cell"),
    *("sample", "individual", "file", "filename", "image", "track", "trajectory", "roi", "fid"),
}
_POINT_WORDS = {"point", "pt", "coord", "vertex", "landmark", "lm", "node", "order", "seq"}
_COUNTING_WORDS = {"id", "index", "idx", "no", "nr", "num", "number"}
_OTHER_AXES = {
    "geographic": ({"lon", "long", "lng", "longitude"}, {"lat", "latitude"}),
    "screen": ({"col", "column", "axis 1"}, {"row", "axis 0"}),
}


def words(heading: str) -> list[str]:
    """``PosX (mm)`` gives pos and x."""
    bare = re.sub(r"[(\[].*", "", heading[:200])
    return [word.casefold() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", bare)]


def named_axes(header: Sequence[str]) -> tuple[str, list[list[int]]] | None:
    """The kind of coordinates that a header names, and the columns that may be each axis."""
    split = [words(heading) for heading in header]
    axes = [
        [i for i, found in enumerate(split) if axis in found and len(found) <= 3] for axis in "xyz"
    ]
    if axes[0] and axes[1] and not set(axes[0]) & set(axes[1]):
        bare = [[i for i in columns if len(split[i]) == 1] for columns in axes]
        axes = bare if len(bare[0]) == len(bare[1]) == 1 and len(axes[0]) > 1 else axes
        if len(axes[0]) == 1:  # a z that is spelt unlike x, such as z_score, is something else
            like_x = [["z" if word == "x" else word for word in split[axes[0][0]]], ["z"]]
            axes[2] = [i for i in axes[2] if split[i] in like_x]
        return "plain", [columns for columns in axes if columns]
    numbered = [i for i, heading in enumerate(header) if re.fullmatch(r"x\d+", heading)]
    if numbered[1:] and all(header[i] == f"x{n}" for n, i in enumerate(numbered, 1)):
        return "plain", [[i] for i in numbered]
    for kind, names in _OTHER_AXES.items():
        axes = [[i for i, found in enumerate(split) if " ".join(found) in axis] for axis in names]
        if all(axes) and ["axis", "2"] not in split:
            return kind, axes
    return None


def names_curves(heading: str) -> bool:
    return bool(_CURVE_WORDS.intersection(words(heading))) and not orders_points(heading)


def orders_points(heading: str) -> bool:
    rest = [word for word in words(heading) if word not in _COUNTING_WORDS]
    return len(rest) == 1 and rest[0] in _POINT_WORDS


def holds_labels(heading: str) -> bool:
    return heading.casefold() in LABEL_HEADINGS


def is_numeric(column: Column) -> bool:
    sample = column[:: max(1, len(column) // 200)]
    return 2 * sum(map(is_number, sample)) > len(sample)


def counts_rows(column: Column) -> bool:
    """Whether the column counts up from 0 or 1, perhaps starting again for each curve."""
    if len(column) < 3 or column[0] not in ("0", "1"):
        return False
    expected = 0
    for row, cell in enumerate(column):
        if cell == column[0] and (row == 0 or column[row - 1] != cell):
            expected = int(cell)
        if cell != str(expected):
            return False
        expected += 1
    return True


def in_blocks(column: Column) -> bool:
    """Whether values come in runs, as they do when they belong to curves and not to points."""
    runs = [sum(1 for _ in run) for _, run in groupby(column)]
    return len(column) >= 3 * len(runs) and runs.count(1) <= len(runs) // 10


def filled_down(column: Column) -> list[str]:
    """Merged cells, and people, give a name only on its first row."""
    filled = list(column)
    for row in range(1, len(filled)):
        filled[row] = filled[row] or filled[row - 1]
    return filled


def key_columns(header: Sequence[str], columns: dict[int, Column]) -> list[int]:
    """The fewest columns that tell the curves apart, those with a telling heading first."""

    def may_be_key(i: int) -> bool:
        column = columns[i]
        if names_curves(header[i]) and 2 * len(set(column)) <= len(column):
            return True
        if not column[0] or orders_points(header[i]):
            return False
        if is_numeric(column):
            return in_blocks(column)
        counts = set(Counter(column).values())  # equal, if the curves' rows take turns
        return in_blocks(column) or (len(counts) == 1 and min(counts) > 2)

    def rank(i: int) -> tuple[bool, bool, int]:
        return not names_curves(header[i]), holds_labels(header[i]), -len(set(columns[i]))

    keys: list[int] = []
    groups = 0
    for i in sorted(filter(may_be_key, columns), key=rank):
        combined = list(zip(*(columns[k] for k in [*keys, i]), strict=True))
        count = len(set(combined))
        if groups > 1 and not names_curves(header[i]) and sum(1 for _ in groupby(combined)) > count:
            continue  # it comes and goes along a curve, as a pen's pressure does
        if count > max(groups, 0 if names_curves(header[i]) else 1):
            keys, groups = [*(keys if groups > 1 else []), i], count
    return sorted(keys)
