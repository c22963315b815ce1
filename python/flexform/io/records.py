"""What a reader reports about a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Generic, Literal, Self, TypeAlias, TypeVar

from flexform.base.types import Floats

Shape = TypeVar("Shape")


@dataclass(frozen=True)
class Found(Generic[Shape]):
    """One shape, with whatever its file says about it."""

    shape: Shape
    name: str | None = None
    label: str | None = None
    closed: bool | None = None
    notes: tuple[str, ...] = ()
    landmarks: Floats | None = None
    scale: float | None = None
    """What the shape and its landmarks are still to be multiplied by, to be in ``unit``."""
    unit: str | None = None
    facts: Mapping[str, str] = field(default_factory=dict)
    """Further columns or properties, from which the user may choose a label or a scale."""
    picture: str | None = None
    """The image on which the shape was drawn, as the file spells its path."""
    alias: str | None = None
    """Another name by which a table of labels may know it."""
    origin: Literal["screen", "numbers", "saved", "other"] = "other"
    """Drawn on a screen and turned y up; bare numbers, whose y may point down; or flexform's."""

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=tuple(dict.fromkeys([*self.notes, *notes]))) if notes else self


@dataclass(frozen=True)
class LeftOut:
    """A part of a file that gives no shape. A ``bad`` one stops the run without ``skip_bad``."""

    cause: str
    name: str | None = None
    bad: bool = False

    def describe(self) -> str:
        return f"{self.name!r}: {self.cause}" if self.name else self.cause


Record: TypeAlias = Found[Shape] | LeftOut
CurveRecord: TypeAlias = Record[Floats]

BINDING = "its landmarks bind its matches"  # a note, so that saving in any format keeps it
OWN_PICTURE = LeftOut("it is a picture that flexform drew")


@dataclass(frozen=True)
class Entry(Generic[Shape]):
    """A shape under its final name, which is unique, with the file that it came from."""

    name: str
    path: Path
    found: Found[Shape]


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


def hole_notes(count: int) -> tuple[str, ...]:
    holes = "a hole" if count == 1 else f"{count} holes"
    return (f"it has {holes}, which its outline leaves out",) if count else ()


def saved_notes(text: Any) -> tuple[str, ...]:
    """The inverse of ``joined_notes``."""
    return tuple(filter(None, str(text or "").split("; ")))


def joined_notes(notes: Iterable[str]) -> str:
    return "; ".join(notes)
