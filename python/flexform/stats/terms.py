"""From a formula and a table to the columns of each term."""

import ast
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from flexform.base.types import Floats, Ints
from flexform.stats.specimens import check_complete, require_columns

Encoder = Callable[[pd.DataFrame], Any]
"""From a table to a sparse matrix with a row for each of its rows."""

_CONSTANT = 1e-12  # a column's spread, as a share of its size
_MANY_LEVELS = 5
_MOST_NUMBERS = 200_000_000  # in the columns of one term


@dataclass(frozen=True, eq=False)
class Term:
    """One term of a formula, such as ``stock`` or ``log(area):sex``."""

    name: str
    factors: frozenset[str]
    """The parts between its colons."""
    variables: frozenset[str]
    """The columns of the table that it reads."""
    columns: Floats
    """Centred and of unit length. There is one for every level, so they may repeat each other."""
    cells: Ints | None
    """The number of each specimen's combination of levels; None if there is a covariate in it."""
    nested: bool
    """Whether its cells are units, such as plants, that earlier terms are tested against."""
    encode: Encoder
    present: Ints
    """Which of its columns any specimen has."""
    centre: Floats
    scale: Floats

    def is_constant_within(self, groups: Ints) -> bool:
        first = np.unique(groups, return_index=True)[1]
        return bool(np.abs(self.columns - self.columns[first[groups]]).max() < _CONSTANT)

    def at(self, table: pd.DataFrame) -> Floats:
        """As ``columns``, for the rows of another table."""
        values = _finite(self.name, self.encode(table), table)
        known = values[:, self.present]
        if known.count_nonzero() < values.count_nonzero():
            raise ValueError(f"no specimen has that combination of {self.name}")
        return np.asarray((known.toarray() - self.centre) / self.scale)


def terms_of(formula: str, table: pd.DataFrame) -> list[Term]:
    """In the order of R: main effects as they are written, and then interactions."""
    terms: list[Term] = []
    parsed = _parsed(formula)
    margins = {frozenset(factor.expr for factor in term.factors) for term in parsed}
    for each in parsed:
        term = _term(each, table)
        is_crossed = all(term.factors - {factor} in margins for factor in term.factors)
        if not is_crossed and len(term.factors) > 1:
            _refuse_codes(term, table)
        if not is_crossed and (cells := term.cells) is not None:
            term = replace(term, nested=any(t.is_constant_within(cells) for t in terms))
        terms.append(term)
    return terms


def factor_term(name: str, numbers: Ints) -> Term:
    """For groups that are given by number, and not through a formula."""
    table = pd.DataFrame({"group": pd.Categorical(numbers)})
    return _encoded(name, ["group"], ["group"], partial(_plain_values, ["group"]), table)


def variables_of(formula: str, table: pd.DataFrame) -> list[str]:
    """The columns of the table that the formula reads."""
    names = (name for term in _parsed(formula) for name in _variables(term, table))
    return list(dict.fromkeys(names))


def joined_columns(terms: Iterable[Term], count: int) -> Floats:
    return np.hstack([np.empty((count, 0)), *(term.columns for term in terms)])


def _parsed(formula: str) -> list[Any]:
    import formulaic

    if not isinstance(formula, str):
        raise TypeError(f"a formula is text such as 'length + stock', not {type(formula).__name__}")
    try:
        parsed = formulaic.Formula(formula)
    except (formulaic.errors.FormulaicError, SyntaxError) as error:
        cause = str(error).splitlines()[0]
        raise ValueError(f"cannot read the formula {formula!r}: {cause}") from None
    terms = getattr(parsed, "rhs", parsed)  # "shape ~ length" is the same as "length"
    if not isinstance(terms, formulaic.SimpleFormula):
        raise ValueError(f"the formula {formula!r} has parts; give nested specimens as strata")
    if not (terms := [term for term in terms if term.degree]):
        raise ValueError(f"the formula {formula!r} has no terms")
    return terms


def _variables(term: Any, table: pd.DataFrame) -> list[str]:
    names = []
    for factor in term.factors:
        if factor.eval_method.value == "lookup":
            require_columns(table, [factor.expr])
            names.append(factor.expr)
        else:  # Python, where backticks quote the names that have spaces
            parts = factor.expr.split("`")
            nodes = list(ast.walk(ast.parse("_".join(parts[::2]))))
            called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
            words = [n.id for n in nodes if isinstance(n, ast.Name) and id(n) not in called]
            names += [name for name in [*words, *parts[1::2]] if name in table]
    return names


def _term(parsed: Any, table: pd.DataFrame) -> Term:
    factors, variables = [factor.expr for factor in parsed.factors], _variables(parsed, table)
    name = ":".join(factors)
    check_complete(table, variables)
    for variable in set(variables) & set(factors):
        _refuse_stray_text(table[variable])
    if factors == variables:
        return _encoded(name, factors, variables, partial(_plain_values, factors), table)
    import formulaic

    spec = formulaic.ModelSpec(
        formulaic.Formula([parsed]), ensure_full_rank=False, na_action="ignore", output="sparse"
    )
    fitted = _computed_values(name, spec, table).model_spec  # which remembers means and levels
    return _encoded(name, factors, variables, partial(_computed_values, name, fitted), table)


def _encoded(
    name: str, factors: list[str], variables: list[str], encode: Encoder, table: pd.DataFrame
) -> Term:
    values = _finite(name, encode(table), table)
    present = np.unique(values.nonzero()[1])
    if len(present) * len(table) > _MOST_NUMBERS:
        raise ValueError(f"{name} has {len(present)} levels, too many for a term: use it as strata")
    columns = values[:, present].toarray()
    is_factor = bool(np.isin(columns, (0, 1)).all() and (columns.sum(axis=1) == 1).all())
    centre = columns.mean(axis=0)
    scale = np.linalg.norm(columns - centre, axis=0)
    scale[scale <= _CONSTANT * np.linalg.norm(columns, axis=0)] = np.inf
    if np.isinf(scale).all():
        raise ValueError(f"{name} is the same for every specimen")
    return Term(
        name=name,
        factors=frozenset(factors),
        variables=frozenset(variables),
        columns=(columns - centre) / scale,
        cells=columns.argmax(axis=1) if is_factor else None,
        nested=False,
        encode=encode,
        present=present,
        centre=centre,
        scale=scale,
    )


def _plain_values(names: Sequence[str], table: pd.DataFrame) -> csr_array:
    """For columns as they are. formulaic visits every combination of levels, and most are empty."""
    values, cells, width = np.ones(len(table)), np.zeros(len(table), dtype=np.int64), 1
    for column in (table[name].array for name in names):
        if isinstance(column, pd.Categorical):
            cells = cells * len(column.categories) + column.codes
            width *= len(column.categories)
        else:
            values = values * column.to_numpy(np.float64)
    if width > _MOST_NUMBERS:
        raise ValueError(f"{':'.join(names)} has too many combinations of levels")
    return csr_array((values, cells, np.arange(len(table) + 1)), shape=(len(table), width))


def _computed_values(name: str, spec: Any, table: pd.DataFrame) -> Any:
    """A sparse matrix that carries its ``model_spec``."""
    from formulaic.errors import FormulaicError

    try:
        with np.errstate(all="ignore"):
            return spec.get_model_matrix(table.reset_index(drop=True), context={})
    except (FormulaicError, TypeError) as error:
        raise ValueError(f"cannot compute {name}: {str(error).splitlines()[0]}") from None


def _finite(name: str, values: Any, table: pd.DataFrame) -> Any:
    entries = values.tocoo()
    if len(bad := entries.row[~np.isfinite(entries.data)]):
        raise ValueError(f"{name} is not a finite number for {table.index[bad.min()]!r}")
    return values


def _refuse_codes(term: Term, table: pd.DataFrame) -> None:
    """In ``species/plant``, plants that are numbered would be read as a slope."""
    for name in sorted(term.factors & term.variables):
        if pd.api.types.is_numeric_dtype(table[name]) and (table[name] % 1 == 0).all():
            raise ValueError(
                f"in {term.name}, {name} has whole numbers: write C({name}) if they name groups, "
                f"or I({name}) if they measure something"
            )


def _refuse_stray_text(column: pd.Series) -> None:
    """One cell such as "12?" would make a measurement into a factor with a level for each value."""
    if column.dtype != "category" or len(levels := column.cat.categories) < _MANY_LEVELS:
        return
    is_text = pd.to_numeric(levels.astype(str), errors="coerce").isna()
    if 0 < is_text.mean() <= 1 / _MANY_LEVELS:
        raise ValueError(
            f"{column.name} has numbers, but also {levels[is_text][0]!r}: correct that, "
            f"or write C({column.name}) if they name groups"
        )
