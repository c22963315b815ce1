"""What a part of a benchmark yields, and how it reads as Markdown."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from math import isfinite
from pathlib import Path
from typing import Any, Literal

Row = Sequence[Any]


def two_decimals(number: float) -> str:
    return f"{number:.2f}" if isinstance(number, float) else str(number)


def significant(number: float) -> str:
    """Three significant digits, with an exponent only for what is far below any timing."""
    if not isinstance(number, float) or not isfinite(number):
        return f"{number:,}"
    if 0 < abs(number) < 1e-5:
        return f"{number:.1e}"
    exponent = int(f"{number:.2e}".partition("e")[2])
    return f"{round(number, 2 - exponent):,.{max(0, 2 - exponent)}f}"


@dataclass
class Table:
    """The rows that a part yields after a table join it, and are printed as they come."""

    header: Row
    title: str = ""
    numbers: Callable[[float], str] = two_decimals
    rows: list[Row] = field(default_factory=list)

    def column(self, name: str) -> list[Any]:
        return [row[self.header.index(name)] for row in self.rows]

    def markdown(self) -> str:
        """A new row only adds a line to this, as the first row decides the alignment."""
        if not self.rows:
            return ""
        rule = ["---" if isinstance(cell, str) else "--:" for cell in self.rows[0]]
        rows = [map(str, self.header), rule, *(map(self._text, row) for row in self.rows)]
        title = f"{self.title}:\n\n" if self.title else ""
        return title + "".join(f"| {' | '.join(row)} |\n" for row in rows)

    def _text(self, cell: Any) -> str:
        if cell is None:
            return ""
        if isinstance(cell, bool):
            return "yes" if cell else "NO"
        return cell if isinstance(cell, str) else self.numbers(cell)


@dataclass(frozen=True)
class Target:
    name: str
    measured: float
    side: Literal["at least", "at most"]
    bound: float

    @property
    def met(self) -> bool:
        if self.side == "at least":
            return bool(self.measured >= self.bound)
        return bool(self.measured <= self.bound)


def verdicts(targets: Sequence[Target]) -> Table:
    rows: list[Row] = [
        [t.name, t.measured, f"{t.side} {t.bound:,g}", "met" if t.met else "MISSED"]
        for t in targets
    ]
    return Table(["Figure", "Measured", "Target", "Result"], "Targets", significant, rows)


@dataclass(frozen=True)
class Picture:
    """A matplotlib figure, named as in docs/images."""

    name: str
    figure: Any
    colours: int | None = None  # a palette keeps a line drawing's file small

    def save(self, folder: Path) -> Path:
        from PIL import Image

        path = folder / f"{self.name}.png"
        self.figure.savefig(drawn := BytesIO())
        with Image.open(drawn) as image:
            small = image.convert("RGB").quantize(self.colours) if self.colours else image
            small.save(path, optimize=True)
        return path


Results = Iterator[Table | Row | Target | Picture]
