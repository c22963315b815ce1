"""MAT files, through SciPy. It trusts their structure, so a check keeps it from crashing."""

import math
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flexform.io.limits import MAX_DEPTH, MAX_UNPACKED_BYTES, check_limit

# The codes of MathWorks' "MAT-File Format": the types of elements, then the classes of arrays.
_MATRIX, _COMPRESSED, _PLAIN = 14, 15, {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _STRUCT, _OBJECT, _CHARACTERS, _SPARSE, _FUNCTION, _OPAQUE = 1, 2, 3, 4, 5, 16, 17
_COMPLEX = 0x800
_DAMAGED = "it is damaged or cut short"


def load_mat(path: Path, simplify_cells: bool = False) -> dict[str, Any]:
    from scipy.io import loadmat

    _check(path)
    variables = loadmat(path, simplify_cells=simplify_cells)
    return {name: value for name, value in variables.items() if not name.startswith("__")}


def _check(path: Path) -> None:
    """Refuse a file that is damaged, nests too deeply or unpacks too far."""
    check_limit(path.stat().st_size, MAX_UNPACKED_BYTES, "bytes")
    data = path.read_bytes()
    if 0 in data[:4]:  # version 4 has neither compression nor nesting
        return
    if data.startswith(b"MATLAB 7.3") or data[126:128] not in (b"IM", b"MI"):
        raise ValueError("it is not a MAT file of version 4 to 7: save it with the -v7 option")
    order = "<" if data[126:128] == b"IM" else ">"
    unpacked = 0
    for kind, body in _elements(memoryview(data)[128:], order):
        variables = [(kind, body)]
        if kind == _COMPRESSED:
            size = 8 + struct.unpack(f"{order}II", zlib.decompressobj().decompress(body, 8))[1]
            unpacked += size
            check_limit(unpacked, MAX_UNPACKED_BYTES, "unpacked bytes")
            content = zlib.decompressobj().decompress(body, size)
            variables = list(_elements(memoryview(content), order))
        for inner_kind, matrix in variables:
            if inner_kind != _MATRIX:
                raise ValueError(_DAMAGED)
            _check_matrix(matrix, order, 1)


def _elements(block: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    start = 0
    while start < len(block):
        kind, size = struct.unpack_from(f"{order}II", block, start)
        if kind >> 16:  # a small element, held within its tag
            yield kind & 0xFFFF, block[start + 4 : start + 8][: kind >> 16]
            start += 8
            continue
        if start + 8 + size > len(block):
            raise ValueError(_DAMAGED)
        yield kind, block[start + 8 : start + 8 + size]
        start += 8 + size + (0 if kind == _COMPRESSED else -size % 8)


def _check_matrix(body: memoryview, order: str, depth: int) -> None:
    """A matrix is a few plain elements, then a matrix for each of its cells or fields."""
    check_limit(depth, MAX_DEPTH, "levels of nesting")
    elements = list(_elements(body, order))
    if not elements:
        return
    flags, _ = struct.unpack(f"{order}II", elements[0][1])
    array_class, imaginary = flags & 0xFF, bool(flags & _COMPLEX)
    plain = {
        **{_CELL: 3, _STRUCT: 5, _OBJECT: 6, _CHARACTERS: 4, _FUNCTION: 3, _OPAQUE: 4},
        _SPARSE: 6 + imaginary,
    }.get(array_class, 4 + imaginary)
    if len(elements) < plain or any(kind not in _PLAIN for kind, _ in elements[:plain]):
        raise ValueError(_DAMAGED)
    nested = int(array_class in (_FUNCTION, _OPAQUE))
    if array_class != _OPAQUE:
        sides = [side for (side,) in struct.iter_unpack(f"{order}I", elements[1][1])]
        if not 2 <= len(sides) <= 32:
            raise ValueError(_DAMAGED)
        if array_class in (_CELL, _STRUCT, _OBJECT, _CHARACTERS):
            check_limit(math.prod(sides), MAX_UNPACKED_BYTES // 8, "cells in an array")
        if array_class == _CELL:
            nested = math.prod(sides)
        elif array_class in (_STRUCT, _OBJECT):
            (name_length,) = struct.unpack(f"{order}I", elements[plain - 2][1])
            nested = math.prod(sides) * (len(elements[plain - 1][1]) // max(name_length, 1))
    if len(elements) != plain + nested or any(kind != _MATRIX for kind, _ in elements[plain:]):
        raise ValueError(_DAMAGED)
    for _, matrix in elements[plain:]:
        _check_matrix(matrix, order, depth + 1)
