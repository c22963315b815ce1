"""Text files and the rows of tables."""

import csv
import io
import re
from pathlib import Path

from flexform.io.limits import MAX_TEXT_BYTES, check_limit


def read_text(path: Path, encoding: str) -> str:
    check_limit(path.stat().st_size, MAX_TEXT_BYTES, "bytes")
    try:
        return path.read_text(encoding=encoding)
    except UnicodeError:
        raise ValueError(
            f"it is not {encoding.removesuffix('-sig').upper()} text: save it as UTF-8, "
            'or give its encoding, such as encoding="cp1252" or "utf-16"'
        ) from None


def read_rows(path: Path, encoding: str) -> list[list[str]]:
    text = read_text(path, encoding)
    delimiter = max("\t;,", key=text[:4096].count)
    return [[c.strip() for c in row] for row in csv.reader(io.StringIO(text), delimiter=delimiter)]


_FORMULA = re.compile(r"['\s]*[=+\-@]|'*[\t\r]")


def protect(cell: str) -> str:
    """Keep text from being a formula in a spreadsheet."""
    return f"'{cell}" if _FORMULA.match(cell) else cell
