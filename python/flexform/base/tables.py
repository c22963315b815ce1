"""DataFrames with a row for each shape."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from flexform.base.errors import ShapeError
from flexform.base.sizes import sizes_of


def rows_named(table: pd.DataFrame, names: Sequence[Any]) -> pd.DataFrame | None:
    """The rows for these names, which are the index or else a column. None if neither has them."""
    wanted = pd.Index(names)
    candidates = [(None, table.index), *((key, pd.Index(cells)) for key, cells in table.items())]
    for heading, keys in candidates:
        # Numbers might be only positions, which a sorted table would have lost.
        if keys.inferred_type != "string" or 2 * (found := wanted.isin(keys)).sum() <= len(wanted):
            continue
        if not found.all():
            raise ValueError(f"the table has no row for {wanted[found.argmin()]!r}")
        rows = table[used := keys.isin(wanted)].set_axis(keys[used])
        if rows.index.has_duplicates:
            raise ValueError(
                f"the table has two rows for {rows.index[rows.index.duplicated()][0]!r}"
            )
        return rows.loc[wanted].drop(columns=[] if heading is None else heading)
    return None


def plain_columns(table: pd.DataFrame) -> dict[str, NDArray[Any]]:
    """Numbers with NaN for a gap, or else text with "" for one."""

    def plain(column: Any) -> NDArray[Any]:
        column = column.infer_objects()
        if column.dtype.kind in "iuf":
            return np.array(column.astype(float) if column.hasnans else column.tolist())
        return np.array(column.astype(object).where(column.notna(), "").tolist(), dtype=str)

    return {str(heading): plain(column) for heading, column in table.items()}


def new_table(
    shapes: Sequence[Any],
    names: Sequence[str],
    labels: NDArray[Any] | None,
    closed: bool | None,
    columns: Mapping[str, NDArray[Any]],
) -> pd.DataFrame:
    """The labels, the columns, and then those measures of size whose names they leave free."""

    def measured(name: str, shape: Any) -> dict[str, float]:
        try:
            return sizes_of(shape, closed)
        except ValueError as error:
            raise ShapeError(name, str(error)) from None

    index = pd.Index(names, name="name")
    # Classes may be numbered, and are still no measurement.
    first = {} if labels is None else {"label": pd.Categorical(pd.Series(labels).replace("", None))}
    table = pd.DataFrame({**first, **columns}, index)
    table = table.mask(table == "")
    sizes = pd.DataFrame(map(measured, names, shapes), index)
    return table.assign(**{name: sizes[name].to_numpy() for name in sizes if name not in table})
