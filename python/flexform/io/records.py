"""What a reader reports about a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeAlias, TypeVar

Shape = TypeVar("Shape")


@dataclass(frozen=True)
class Found(Generic[Shape]):
    """One shape, with whatever its file says about it."""

    shape: Shape
    name: str | None = None
    label: str | None = None
    closed: bool | None = None
    note: str | None = None
    picture: str | None = None
    """The stem of the image on which the shape was drawn."""


@dataclass(frozen=True)
class LeftOut:
    """A part of a file that gives no shape. A ``bad`` one stops the run without ``skip_bad``."""

    cause: str
    name: str | None = None
    bad: bool = False

    def describe(self) -> str:
        return f"{self.name!r}: {self.cause}" if self.name else self.cause


OWN_PICTURE = LeftOut("it is a picture that flexform drew")

Record: TypeAlias = Found[Shape] | LeftOut


class ReadError(ValueError):
    """A file cannot be read. ``path`` is the file and ``cause`` is why."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"cannot read {self.path}: {self.cause}"


class NoShapesError(ValueError):
    """A sound file that serves another purpose, such as a table of specimens."""


class ReadWarning(UserWarning):
    """Something was left out. ``Collection.skipped`` has the full list."""


def some_of(items: Sequence[str], separator: str = ", ", most: int = 4) -> str:
    """The first few items, for a message."""
    more = [f"and {len(items) - most} more"] if len(items) > most else []
    return separator.join([*items[:most], *more])
