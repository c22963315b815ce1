"""Shapes with their names and labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

Shape = TypeVar("Shape")


@dataclass(frozen=True, eq=False, repr=False)
class Collection(Sequence[Shape], Generic[Shape]):
    """A sequence of shapes, as the readers and data sets return it.

    A slice, a list of positions or a boolean mask selects a smaller collection.

    Attributes
    ----------
    shapes : list
        ``(points, dimension)`` arrays for curves, ``(vertices, faces)`` pairs for surfaces.
    names : list of str
        One for each shape.
    labels : array or None
        The class of each shape, where the source gives them. It is "" for a shape without one.
    closed : bool or None
        Whether the curves are closed; None for surfaces.
    notes : dict
        What the reader noticed about a shape, by name, such as a cut by the image border.
    skipped : dict
        The cause for each file or shape that was left out.
    landmarks : dict
        The ``(landmarks, dimension)`` array that came with a shape, by name. A missing one is NaN.
    unit : str or None
        Of the coordinates, such as "µm", where the files give it.
    """

    shapes: list[Shape]
    names: list[str]
    labels: NDArray[Any] | None = None
    closed: bool | None = None
    notes: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    landmarks: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    unit: str | None = None

    def __post_init__(self) -> None:
        for what, values in (("names", self.names), ("labels", self.labels)):
            if values is not None and len(values) != len(self.shapes):
                raise ValueError(f"there are {len(self.shapes)} shapes but {len(values)} {what}")

    def __len__(self) -> int:
        return len(self.shapes)

    def __iter__(self) -> Iterator[Shape]:
        return iter(self.shapes)

    @overload
    def __getitem__(self, key: int) -> Shape: ...
    @overload
    def __getitem__(self, key: slice | Sequence[int] | NDArray[Any]) -> Self: ...
    def __getitem__(self, key: int | slice | Sequence[int] | NDArray[Any]) -> Shape | Self:
        if isinstance(key, int | np.integer):
            return self.shapes[key]
        chosen = np.arange(len(self))[key]
        names = [self.names[i] for i in chosen]
        return replace(
            self,
            shapes=[self.shapes[i] for i in chosen],
            names=names,
            labels=None if self.labels is None else np.asarray(self.labels)[chosen],
            notes={name: self.notes[name] for name in names if name in self.notes},
            landmarks={name: self.landmarks[name] for name in names if name in self.landmarks},
        )

    @property
    def labelled(self) -> NDArray[np.bool_]:
        """Which shapes have a label. ``data[data.labelled]`` has only those."""
        if self.labels is None:
            return np.zeros(len(self), bool)
        return np.array([not is_missing_label(label) for label in self.labels], bool)

    def __repr__(self) -> str:
        kind = {True: "closed curves", False: "open curves", None: "shapes"}[self.closed]
        classes = "" if self.labels is None else f" in {len(set(self.labels) - {''})} classes"
        return f"<Collection of {len(self)} {kind}{classes}>"


def is_missing_label(label: Any) -> bool:
    try:
        return label is None or bool(label != label) or label == ""  # NaN and NaT differ from all
    except TypeError:  # pandas' NA has no truth value
        return True


def names_of(shapes: object) -> list[str] | None:
    """The names of a Collection. Other sequences of shapes have none."""
    return shapes.names if isinstance(shapes, Collection) else None


def labels_of(shapes: object) -> NDArray[Any] | None:
    return shapes.labels if isinstance(shapes, Collection) else None


def closure_of(shapes: object) -> bool | None:
    return shapes.closed if isinstance(shapes, Collection) else None
