"""What each variable of a linear model does to shape."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from flexform.stats.model import LinearModel

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_LEVELS = 12
_STEPS = 5


@dataclass(frozen=True, eq=False)
class Effect:
    """The predicted shapes at a factor's levels, or from end to end of a covariate."""

    variable: str
    is_factor: bool
    values: list[Any]
    shapes: Any

    def draw(self, ax: "Axes", closed: bool | None, amplify: float | None = None) -> None:
        from flexform import plot

        settings: dict[str, Any] = {"amplify": amplify, "closed": closed, "ax": ax}
        if self.is_factor:
            plot.group_means(self.shapes, self.values, **settings)
        else:
            plot.trend(self.shapes, self.values, self.variable, **settings)


def effects_of(model: LinearModel) -> list[Effect]:
    """Each with the other variables held equal, where the specimens allow that."""
    effects = []
    for variable in (*model.covariates, *model.factors):
        column, is_factor = model.table[variable], variable in model.factors
        if is_factor:
            values = column.drop_duplicates().sort_values().tolist()
        else:
            values = np.linspace(column.min(), column.max(), _STEPS).tolist()
        if len(values) <= MOST_LEVELS:
            with suppress(ValueError):  # It would need a combination that no specimen has.
                shapes = model.predict({variable: values})
                effects.append(Effect(variable, is_factor, values, shapes))
    return effects


def contrasts_of(
    model: LinearModel, most_levels: int = MOST_LEVELS
) -> tuple[pd.DataFrame, list[str]]:
    """The pairs of every factor in one table, and why any factor has none."""
    tables, causes = (
        [pd.DataFrame(columns=["factor", "a", "b", "distance", "f", "p", "p_holm"])],
        [],
    )
    for factor in model.factors:
        if (count := model.table[factor].nunique()) > most_levels:
            causes.append(f"{factor} has too many levels ({count}) to compare them in pairs")
            continue
        try:
            tables.append(model.contrasts(factor).assign(factor=factor)[tables[0].columns])
        except ValueError as error:
            causes.append(str(error))
    return pd.concat(tables[1:] or tables, ignore_index=True), causes
