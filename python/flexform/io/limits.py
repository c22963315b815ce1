"""How much one file may hold. docs/reference/formats.md lists the same figures."""

import zipfile
from pathlib import Path

MAX_PIXELS = 150_000_000
MAX_STACK_PIXELS = 2_000_000_000
MAX_TEXT_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_ROI_SET_BYTES = 200_000_000
MAX_CHAIN_CODE_BYTES = 100_000_000
MAX_VOXELS = 1_000_000_000
MAX_COLUMNS = 20_000
MAX_CONCAVE_CORNERS = 2_000
MAX_RINGS = 50_000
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
