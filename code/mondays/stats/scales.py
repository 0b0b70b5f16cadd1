"""A questionnaire's total, from the answers to its items."""

from collections.abc import Hashable, Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from ..validation import listing, numbers


def score_scale(
    items: pd.DataFrame,
    *,
    low: float,
    high: float,
    reverse: Iterable[Hashable] = (),
    most_missing: int = 0,
) -> pd.Series:
    """Add up each row's answers to a questionnaire, without counting a gap as zero.

    Parameters
    ----------
    items
        A column for each item, and no other columns. An answer may fall between whole numbers,
        as a mark on a line does.
    low, high
        The lowest and highest answers that the questionnaire offers for one item.
    reverse
        The names of the items that are worded the other way round. Each of their answers is
        scored as `low + high - answer`.
    most_missing
        How many items a row may lack and still have a total. Its total is then prorated: the
        mean of its answers times the number of items, unrounded.

    Returns
    -------
    Series
        Each row's total, with the index of `items`. It is missing where there are too many gaps.

    Raises
    ------
    ValueError
        If an answer is a word or is out of range, as a code such as 99 for "refused" would be.

    Examples
    --------
    >>> answers = pd.DataFrame({"sad": [3, 1, None], "tired": [2, None, None], "calm": [0, 1, 2]})
    >>> score_scale(answers, low=0, high=3, reverse=["calm"], most_missing=1).tolist()
    [8.0, 4.5, nan]
    """
    _check_items(items)
    ends = numbers([low, high], "Each of low and high")
    if ends.shape != (2,) or ends[0] >= ends[1]:
        raise ValueError("low must be below high. Give one item's lowest and highest answers.")
    low, high = ends
    size = items.shape[1]
    if not isinstance(most_missing, Integral) or not 0 <= most_missing < size:
        raise ValueError(
            f"most_missing is a number of items, so give a whole number from 0 to {size - 1}."
        )
    turned = _reversed_items(items.columns, reverse)

    answers = np.column_stack([_answers(column, low, high) for _, column in items.items()])
    scores = np.where(turned, low + high - answers, answers)
    answered = np.isfinite(scores).sum(axis=1)
    enough = np.where(answered >= size - most_missing, answered, np.nan)
    return pd.Series(np.nansum(scores, axis=1) * size / enough, items.index, name="total")


def _check_items(items: Any) -> None:
    if not isinstance(items, pd.DataFrame) or items.shape[1] == 0:
        raise ValueError("Give a table with a column for each item, as in survey[['q1', 'q2']].")
    if items.columns.has_duplicates:
        twice = items.columns[items.columns.duplicated()].unique()
        raise ValueError(f"The items have {listing(twice)} more than once. Give each item once.")


def _reversed_items(columns: pd.Index, reverse: Any) -> list[bool]:
    names = list(reverse) if pd.api.types.is_list_like(reverse) else [reverse]
    # True and False would otherwise pass for the columns named 1 and 0.
    unknown = [n for n in names if pd.api.types.is_bool(n) or n not in list(columns)]
    if unknown:
        raise ValueError(
            f"reverse has {listing(unknown)}, but no item has such a name. "
            f"Use the columns' names: {listing(columns)}."
        )
    if twice := [name for name in columns if names.count(name) > 1]:
        raise ValueError(f"reverse has {listing(twice)} more than once. Name each item once.")
    return [name in names for name in columns]


def _answers(column: pd.Series, low: float, high: float) -> Any:
    """One item's answers as numbers. A category counts as its label, never as its position."""
    given = column if pd.api.types.is_numeric_dtype(column) else column.astype(object)
    values = pd.to_numeric(given, errors="coerce").to_numpy(float, na_value=np.nan)
    if len(words := given[given.notna().to_numpy() & np.isnan(values)].unique()):
        raise ValueError(
            f"The item {column.name!r} has answers that are not numbers: {listing(words)}. "
            "Give each its score, or None if it is no answer, as in "
            "items.astype(object).replace({'Never': 0, 'Sometimes': 1, 'Refused': None})."
        )
    if strays := np.unique(values[(values < low) | (values > high)]).tolist():
        codes = [int(stray) if stray.is_integer() else stray for stray in strays]
        raise ValueError(
            f"The item {column.name!r} has answers outside {low:g} to {high:g}: {listing(codes)}. "
            "Check low and high, and that the column is an item. If these are codes for no answer, "
            f"make them gaps with items.astype(float).replace({codes[:8]}, float('nan'))."
        )
    return values
