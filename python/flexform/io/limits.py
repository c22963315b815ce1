"""How much one file may hold. docs/files.md lists the same figures."""

import struct
import zipfile
import zlib
from pathlib import Path

MAX_PIXELS = 150_000_000
MAX_STACK_PIXELS = 2_000_000_000
MAX_TEXT_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_ROI_SET_BYTES = 200_000_000
MAX_COLUMNS = 20_000
MAX_DEPTH = 100
MAX_SVG_ELEMENTS = 200_000


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise ValueError(f"it has {amount:,} {what}, and the limit is {limit:,}")


def check_archive(path: Path, limit: int = MAX_UNPACKED_BYTES) -> None:
    """Refuse a zip bomb. ``zipfile`` never unpacks more of a member than its stated size."""
    if not zipfile.is_zipfile(path):
        raise ValueError(f"it is damaged, or not a {path.suffix} file")
    with zipfile.ZipFile(path) as archive:
        check_limit(sum(member.file_size for member in archive.infolist()), limit, "unpacked bytes")


def check_mat(path: Path) -> None:
    """Refuse a MAT file that unpacks too far, or whose damage or depth would crash SciPy."""
    check_limit(path.stat().st_size, MAX_UNPACKED_BYTES, "bytes")
    data = path.read_bytes()
    if 0 in data[:4]:  # version 4 has neither compression nor nesting
        return
    if data[:10] == b"MATLAB 7.3":
        raise ValueError("it is a version 7.3 MAT file: save it again with the -v7 option")
    if data[126:128] not in (b"IM", b"MI"):
        raise ValueError("it is not a binary MAT file: save it again with the -v7 option")
    tag = struct.Struct("<II" if data[126:128] == b"IM" else ">II")
    matrix, compressed, unpacked = 14, 15, 0

    def walk(block: memoryview, depth: int) -> None:
        nonlocal unpacked
        check_limit(depth, MAX_DEPTH, "levels of nesting")
        start = 0
        while start + 8 <= len(block):
            kind, size = tag.unpack_from(block, start)
            if kind >> 16:  # a small element, held within its tag
                kind, size = kind & 0xFFFF, 0
            body = block[start + 8 : start + 8 + size]
            if kind not in {*range(1, 8), 9, *range(12, 19)} or len(body) < size:
                raise ValueError("it is damaged or cut short")
            if kind == compressed:
                stated = 8 + tag.unpack(zlib.decompressobj().decompress(body, 8))[1]
                unpacked += stated
                check_limit(unpacked, MAX_UNPACKED_BYTES, "unpacked bytes")
                walk(memoryview(zlib.decompressobj().decompress(body, stated)), depth + 1)
            elif kind == matrix:
                walk(body, depth + 1)
            start += 8 + size + (0 if kind == compressed else -size % 8)

    walk(memoryview(data)[128:], 0)
