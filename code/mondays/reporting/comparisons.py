"""Predictions for changed copies of the rows, averaged, and the differences between them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import batched
from typing import Any

import numpy as np
import pandas as pd

from ..validation import listing
from .draws import Draws, Estimate
from .predictors import Predictor
from .regression import COUNTED, MEASURED, MOST_LEVELS, Array, Positions, Regression

type Setting = dict[str, Any]

# Few enough to stay in the processor's cache.
MOST_CELLS = 64_000
MOST_ROWS_AT_ONCE = 100_000


def averages(
    regression: Regression, draws: Draws, settings: list[Setting], among: Positions | None = None
) -> Array:
    """The rows' average outcome under each setting, shaped (setting, draw, grade).

    An outcome that is not ordered has one grade.
    """
    among = np.arange(len(regression.y)) if among is None else among
    others = [name for name in regression.inputs if name not in settings[0]]
    positions, weights = _distinct(regression.rows, among, others)
    # Each term's effects are centred, so that the average is for the population of groups, with
    # that population's uncertainty, and not for the few groups that happened to be studied.
    effects = [(e - e.mean(axis=2, keepdims=True)).transpose(1, 2, 0).copy() for e in draws.effects]
    found = []
    for batch in batched(settings, max(1, MOST_ROWS_AT_ONCE // len(positions))):
        changes = {
            name: pd.Series([setting[name] for setting in batch]).repeat(len(positions))
            for name in batch[0]
        }
        matrices = regression.matrix_for(np.tile(positions, len(batch)), changes)
        for matrix in np.split(matrices, len(batch)):
            found.append(_average(regression, draws, effects, matrix, positions, weights))
    return np.array(found)


def _distinct(rows: pd.DataFrame, among: Positions, columns: list[str]) -> tuple[Positions, Array]:
    """One of each kind of row, and its share. Rows that are alike have the same prediction."""
    kinds = np.zeros(len(among), np.intp)
    for name in columns:
        if kinds.max() + 1 == len(among):
            break
        kinds = pd.factorize(kinds * len(among) + pd.factorize(rows[name].iloc[among])[0])[0]
    _, firsts, sizes = np.unique(kinds, return_index=True, return_counts=True)
    return among[firsts], sizes / sizes.sum()


def _average(
    regression: Regression,
    draws: Draws,
    effects: list[Array],
    matrix: Array,
    positions: Positions,
    weights: Array,
) -> Array:
    """Each group term's `effects` are shaped (column, group, draw)."""
    # The offset is a column whose coefficient is 1.
    coefficients = np.vstack([draws.coefficients.T, np.ones(len(draws.coefficients))])
    width, size = coefficients.shape
    if regression.family in MEASURED:
        mean = (weights @ matrix[:, :width] @ coefficients)[:, None]
        scale = regression.outcome.log_scale
        return mean if scale is None else np.exp(mean * scale)

    # An event is being above a threshold of 0.
    thresholds = np.zeros((size, 1)) if draws.thresholds is None else draws.thresholds
    cuts = np.exp(thresholds.clip(-300, 300)).T.copy()
    total = np.zeros(cuts.shape)
    step = max(1, MOST_CELLS // size)
    for start in range(0, len(matrix), step):
        part = slice(start, start + step)
        predictor = matrix[part, :width] @ coefficients
        for term, blocks in zip(regression.groups, effects, strict=True):
            for column, block in zip(matrix[part, term.span].T, blocks, strict=True):
                predictor += block[term.codes[positions[part]]] * column[:, None]
        growth = np.exp(predictor.clip(-300, 300))
        if regression.family in COUNTED:
            total += weights[part] @ growth
        else:
            total += [weights[part] @ (growth / (growth + cut)) for cut in cuts]
    return total.T if draws.thresholds is None else np.diff(-total.T, prepend=-1, append=0, axis=1)


@dataclass(frozen=True)
class Contrast:
    """Draws of the average outcome at one value of a column, and at its reference."""

    value: Any
    reference: Any
    within: Any
    average: Array
    reference_average: Array


def contrasts(
    regression: Regression,
    draws: Draws,
    column: str,
    reference: Any,
    values: Sequence[Any],
    by: Predictor | None = None,
) -> list[Contrast]:
    found = []
    for within in by.values if by else [None]:
        among, fixed = subgroup(regression, by, within)
        settings = [{column: value, **fixed} for value in [reference, *values]]
        base, *others = averages(regression, draws, settings, among)
        found.append(
            [Contrast(v, reference, within, a, base) for v, a in zip(values, others, strict=True)]
        )
    return [contrast for same_value in zip(*found, strict=True) for contrast in same_value]


def subgroup(
    regression: Regression, by: Predictor | None, value: Any
) -> tuple[Positions | None, Setting]:
    """A category picks out its own rows. A measurement is set to the value in every row."""
    if by is None:
        return None, {}
    if by.measured:
        return None, {by.name: value}
    return np.flatnonzero(regression.rows[by.name] == value), {}


def ratio_of(regression: Regression, draws: Draws, average: Array, base: Array) -> Estimate:
    """A ratio of means says nothing about an outcome that can be negative."""
    signed = regression.y.min() < 0 and regression.outcome.log_scale is None
    defined = not signed and min(np.quantile(average, 0.01), np.quantile(base, 0.01)) >= 0
    return draws.summarise(average / base if defined else average * np.nan, ratio=True)


def comparison_table(
    regression: Regression,
    draws: Draws,
    predictors: dict[str, Predictor],
    column: str,
    reference: Any,
    by: str | None,
    levels: Sequence[Any] | None,
) -> pd.DataFrame:
    for name in [column] if by is None else [column, by]:
        if not isinstance(name, Hashable) or name not in predictors:
            raise ValueError(
                f"{name!r} is not a predictor in the model, whose predictors are "
                f"{listing(predictors) or 'none'}. Name one column, as the table spells it."
            )
    if by == column:
        raise ValueError(f"by must be another column than {column!r}.")
    predictor, within = predictors[column], None if by is None else predictors[by]
    if levels is None:
        levels = _all_or_typical(regression, predictor)
    reference, *levels = (
        _known(regression, predictor, v)
        for v in [reference, *np.atleast_1d(np.array(levels, dtype=object))]
    )
    levels = [value for value in dict.fromkeys(levels) if value != reference]
    if not levels:
        raise ValueError("levels must hold at least one value other than the reference.")
    if within:
        within = replace(within, values=_all_or_typical(regression, within))

    tables, grades = [], regression.outcome.grades
    for found in contrasts(regression, draws, column, reference, levels, within):
        difference = draws.summarise(found.average - found.reference_average)
        ratio = ratio_of(regression, draws, found.average, found.reference_average)
        table = {column: found.value} | ({by: found.within} if by else {})
        keys = pd.DataFrame(table, index=range(len(difference.estimate)))
        if grades:
            keys.insert(keys.shape[1], regression.outcome.name, grades)
        numbers = {
            "estimate": difference.estimate,
            "low": difference.low,
            "high": difference.high,
            "average": draws.summarise(found.average).estimate,
            "reference_average": draws.summarise(found.reference_average).estimate,
            "ratio": ratio.estimate,
            "ratio_low": ratio.low,
            "ratio_high": ratio.high,
        } | ({} if difference.p is None else {"p": difference.p})
        tables.append(pd.DataFrame(numbers, index=keys.set_index(list(keys)).index))
    return pd.concat(tables)


def _all_or_typical(regression: Regression, predictor: Predictor) -> list[Any]:
    column = regression.rows[predictor.name]
    if predictor.measured and column.nunique() <= MOST_LEVELS:
        return sorted(column.unique().tolist())
    return predictor.values


def _known(regression: Regression, predictor: Predictor, value: Any) -> Any:
    if not predictor.measured:
        if value not in predictor.values:
            raise ValueError(
                f"{predictor.name!r} has no level {value!r} in the rows used. "
                f"Use one of {listing(predictor.values)}."
            )
        return predictor.values[predictor.values.index(value)]
    low, high = regression.rows[predictor.name].agg(["min", "max"])
    if not isinstance(value, int | float | np.number) or not low <= value <= high:
        raise ValueError(
            f"{predictor.name!r} runs from {low:g} to {high:g} in the rows used, so the model "
            f"cannot speak for {value!r}. Use a number in that range."
        )
    return value
