"""How each column enters the model, and which of its values are worth comparing."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from .regression import MOST_LEVELS, Regression
from .words import level

PERCENTILES = (0.1, 0.5, 0.9)
FEW_VALUES = 5


@dataclass(frozen=True)
class Predictor:
    """`shape` is levels, line, curve or steps. `partners` share a term with it.

    `values` are a category's levels, or typical values of a measurement. Where the formula
    cuts a measurement into steps, `ranges` says what each value stands for.
    """

    name: str
    shape: str
    values: list[Any]
    reference: Any
    partners: list[str]
    ranges: dict[Any, str] = field(default_factory=dict)

    def label(self, value: Any) -> str:
        return self.ranges.get(value) or level(value)

    @property
    def measured(self) -> bool:
        return self.shape != "levels"

    @property
    def others(self) -> list[Any]:
        return [value for value in self.values if value != self.reference]


def read_predictors(regression: Regression) -> dict[str, Predictor]:
    # Patsy puts categories first, and an author would keep her own order.
    written = regression.formulas[0].partition("~")[2]
    names = sorted(regression.predictors, key=lambda name: _place(name, written))
    return {name: _read(regression, name) for name in names}


def _place(name: str, formula: str) -> int:
    found = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", formula)
    return found.start() if found else len(formula)


def _read(regression: Regression, name: str) -> Predictor:
    column, terms = regression.rows[name], regression.terms_of(name)
    partners = list(dict.fromkeys(c for term in terms for c in term.columns if c != name))
    distinct = column.drop_duplicates().sort_values()
    values = distinct.tolist()
    positions = [i for term in terms for i in range(len(regression.labels))[term.span]]

    # The terms' columns as this one runs through its values, with the others held still.
    typical = int(np.argmax((regression.x[:, positions] != 0).sum(axis=1)))
    coded = regression.matrix_for([typical] * len(values), {name: distinct})[:, positions]
    starts = np.flatnonzero(np.diff(coded, axis=0).any(axis=1)) + 1
    boxed = any(term.categorical and len(term.columns) == 1 for term in terms)

    if (
        not is_numeric_dtype(column)
        or len(values) <= 2
        or (boxed and len(starts) + 1 == len(values))
    ):
        zeros = [value for value, row in zip(values, coded, strict=True) if not row.any()]
        return Predictor(name, "levels", values, (zeros or values)[0], partners)
    if 0 < len(starts) < min(len(values) - 1, MOST_LEVELS):
        steps = {
            step[len(step) // 2].item(): " to ".join(map(level, np.unique(step[[0, -1]])))
            for step in np.split(np.array(values), starts)
        }
        return Predictor(name, "steps", list(steps), next(iter(steps)), partners, steps)
    line = np.column_stack([np.ones(len(values)), np.array(values) - np.mean(values)])
    misses = coded - line @ np.linalg.lstsq(line, coded)[0]
    straight = (abs(misses).max(axis=0) <= 1e-8 * abs(coded).max(axis=0)).all()
    if len(values) > FEW_VALUES:
        values = _typical(column)
    reference = values[0] if straight or len(values) != 3 else values[1]
    return Predictor(name, "line" if straight else "curve", values, reference, partners)


def _typical(column: pd.Series) -> list[Any]:
    values = column.quantile(list(PERCENTILES), interpolation="nearest").unique().tolist()
    if len(values) < 2:
        values = [column.min(), column.max()]
    places = 1 - int(np.floor(np.log10(np.diff(values).min())))
    low, high = column.min(), column.max()
    return [rounded if low <= (rounded := round(v, places)) <= high else v for v in values]
