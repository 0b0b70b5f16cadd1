"""A regression, described in the same way whichever package made it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

type Array = NDArray[np.float64]
type Positions = NDArray[np.intp]
type Evaluator = Callable[[pd.DataFrame], Array]

MEASURED = ("gaussian", "t")
COUNTED = ("poisson", "negativebinomial")
MOST_LEVELS = 12


@dataclass(frozen=True)
class Term:
    """One term of the formula: the data's columns that it uses, and its span of the matrix."""

    name: str
    columns: tuple[str, ...]
    labels: list[str]
    span: slice
    categorical: bool


@dataclass(frozen=True)
class GroupTerm:
    """An intercept or a slope for each group. `codes` gives each row's group."""

    factor: str
    factor_columns: tuple[str, ...]
    slope: str | None
    labels: list[str]
    columns: tuple[str, ...]
    codes: Positions
    span: slice


@dataclass(frozen=True)
class Outcome:
    """What is modelled. An event's `values` are 0 or 1, and grades are numbered from 0.

    `event` is None if the name is itself a condition, such as score > 10.
    """

    name: str
    columns: tuple[str, ...]
    values: Array
    event: Any = None
    non_events: list[Any] = field(default_factory=list)
    grades: list[Any] = field(default_factory=list)
    # If the outcome is a column's logarithm, this times `values` is its natural logarithm.
    log_scale: float | None = None


@dataclass(frozen=True)
class Regression:
    """`matrix` has a column for each coefficient, then the offset, then each group term's.

    `evaluators` make its parts from other rows: one for each term, the offset and each group term.
    `spread` is the matrix of a formula for sigma.
    """

    family: str
    formulas: list[str]
    data: pd.DataFrame
    used: Positions
    outcome: Outcome
    terms: list[Term]
    matrix: Array
    evaluators: list[Evaluator]
    classical: Any = None
    groups: list[GroupTerm] = field(default_factory=list)
    offsets: list[str] = field(default_factory=list)
    offset_columns: tuple[str, ...] = ()
    spread: Array | None = None
    spread_columns: tuple[str, ...] = ()

    @cached_property
    def rows(self) -> pd.DataFrame:
        return self.data.iloc[self.used][self.columns].reset_index(drop=True)

    @cached_property
    def labels(self) -> list[str]:
        return [label for term in self.terms for label in term.labels]

    @property
    def x(self) -> Array:
        return self.matrix[:, : len(self.labels)]

    @property
    def offset(self) -> Array:
        return self.matrix[:, len(self.labels)]

    @property
    def y(self) -> Array:
        return self.outcome.values

    @cached_property
    def middle_cut(self) -> int:
        """The grade of an ordered outcome that comes nearest to halving the rows."""
        cuts = range(1, len(self.outcome.grades))
        return min(cuts, key=lambda cut: abs((self.y >= cut).mean() - 0.5))

    @cached_property
    def predictors(self) -> list[str]:
        return list(dict.fromkeys(column for term in self.terms for column in term.columns))

    @cached_property
    def inputs(self) -> list[str]:
        """The columns that a prediction depends on."""
        grouped = [name for term in self.groups for name in term.factor_columns + term.columns]
        return list(dict.fromkeys([*self.predictors, *self.offset_columns, *grouped]))

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*self.outcome.columns, *self.inputs, *self.spread_columns]))

    @cached_property
    def slopes(self) -> list[int]:
        """The coefficients other than the intercept."""
        return [
            i for term in self.terms if term.columns for i in range(len(self.labels))[term.span]
        ]

    def terms_of(self, column: str) -> list[Term]:
        return [term for term in self.terms if column in term.columns]

    def row_name(self, position: int) -> str:
        if not self.data.index.is_unique:
            return f"the row data.iloc[{self.used[position]}]"
        return f"the row with index {self.data.index[self.used[position]]}"

    def matrix_for(
        self, positions: Positions | Sequence[int], changes: Mapping[str, Sequence[Any] | pd.Series]
    ) -> Array:
        """The matrix for copies of some rows, with a new value in each for some columns."""
        parts = [part for part in self._parts if not part[0] or part[0] & changes.keys()]
        rows = self.rows[list(set(changes).union(*(columns for columns, *_ in parts)))]
        changed = rows.iloc[np.asarray(positions)].reset_index(drop=True)
        for name, values in changes.items():
            categorical = isinstance(rows[name].dtype, pd.CategoricalDtype)
            changed[name] = pd.Series(values, dtype=rows[name].dtype if categorical else None).array
        # Real rows go with them, because some functions in a formula insist on seeing every
        # level, and because a function that depends on the other rows then gives itself away.
        both = pd.concat([changed, rows.iloc[self._anchors]], ignore_index=True)
        matrix, moved = self.matrix[positions], []
        for _, span, evaluate in parts:
            matrix[:, span], found = np.split(evaluate(both), [len(changed)])
            expected = self.matrix[self._anchors, span]
            if not np.isclose(found, expected, atol=1e-9 * abs(expected).max(axis=0)).all():
                moved.append(span)
        if moved:
            names = [term.name for term in self.terms if term.span in moved]
            raise ValueError(
                f"Predictions cannot be made from {' or '.join(names) or 'the formula'}, because "
                "its value in one row depends on the other rows, or the table has changed since "
                "the model was made. Use center(x) or standardize(x), write the number itself "
                "in the formula, or make the model again."
            )
        return matrix

    @cached_property
    def _parts(self) -> list[tuple[set[str], slice, Evaluator]]:
        """The columns that each part of the matrix is made from, its span, and what makes it."""
        places = [(term.columns, term.span) for term in self.terms]
        places.append((self.offset_columns, slice(len(self.labels), len(self.labels) + 1)))
        places += [(term.columns, term.span) for term in self.groups]
        pairs = zip(places, self.evaluators, strict=True)
        return [(set(columns), span, evaluate) for (columns, span), evaluate in pairs]

    @cached_property
    def _anchors(self) -> Positions:
        chosen = [np.array([0])]
        boxed = {column for term in self.terms if term.categorical for column in term.columns}
        boxed |= {column for term in self.groups for column in term.columns}
        for name in [*self.predictors, *self.offset_columns, *boxed]:
            column = self.rows[name]
            firsts = np.flatnonzero(~column.duplicated())
            if name not in boxed and len(firsts) > MOST_LEVELS:
                ranks = np.linspace(0, len(firsts) - 1, MOST_LEVELS).astype(int)
                firsts = firsts[column.iloc[firsts].argsort().to_numpy()[ranks]]
            chosen.append(firsts)
        return np.unique(np.concatenate(chosen))


def spans(widths: list[int], start: int = 0) -> list[slice]:
    ends = start + np.cumsum(widths, dtype=int)
    return [slice(int(end) - width, int(end)) for end, width in zip(ends, widths, strict=True)]
