"""Shapes with their names and labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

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
    covariates : dict
        The user's columns of ``table``, each an array of numbers or of text.
    """

    shapes: list[Shape]
    names: list[str]
    labels: NDArray[Any] | None = None
    closed: bool | None = None
    notes: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    landmarks: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    unit: str | None = None
    covariates: dict[str, NDArray[Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        columns = ((f"values of {name}", cells) for name, cells in self.covariates.items())
        for what, values in (("names", self.names), ("labels", self.labels), *columns):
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
            covariates={name: cells[chosen] for name, cells in self.own_columns().items()},
        )

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A DataFrame with a row for each shape, by name: its label, covariates and sizes.

        The sizes are ``centroid_size`` (the root-mean-square distance from the centroid), ``area``,
        ``perimeter`` or ``arc_length``, and ``greatest_length``, where they have a meaning and no
        covariate has the name. Columns that you set follow slicing and saving.

        Examples
        --------
        >>> import flexform as ff
        >>> data = ff.Collection([[(0, 0), (4, 0), (4, 3), (0, 3)]], ["box"], closed=True)
        >>> data.table.loc["box", ["area", "perimeter", "greatest_length"]].round(9).tolist()
        [12.0, 14.0, 5.0]
        """
        from flexform.base.tables import new_table

        table = new_table(self.shapes, self.names, self.labels, self.closed, self.covariates)
        self.__dict__["_derived"] = table.drop(columns=list(self.covariates)).copy()
        return table

    def with_table(self, table: Any) -> Self:
        """The collection with more covariates, from a DataFrame or a dict of columns.

        Its index or one of its columns must have the shapes' names. Other rows are left out.
        """
        import pandas as pd

        from flexform.base.tables import plain_columns, rows_named

        if (rows := rows_named(pd.DataFrame(table), self.names)) is None:
            raise ValueError(
                f"no column of the table has the names as text, such as {self.names[0]!r}"
            )
        return replace(self, covariates=self.own_columns() | plain_columns(rows))

    def own_columns(self) -> dict[str, NDArray[Any]]:
        """The covariates, with any changes that were made through ``table``."""
        if "table" not in self.__dict__:
            return {name: np.asarray(cells) for name, cells in self.covariates.items()}
        from flexform.base.tables import plain_columns

        table, derived = self.table, self.__dict__["_derived"]
        if not table.index.equals(derived.index):
            raise ValueError("the rows of the table were changed in place: select shapes instead")
        unchanged = [
            name for name in derived if name in table and table[name].equals(derived[name])
        ]
        return plain_columns(table.drop(columns=unchanged))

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
