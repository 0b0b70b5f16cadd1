"""Whether a table's rows can be counted as separate cases."""

import re
from collections.abc import Hashable, Sequence
from math import prod

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..validation import listing

PEOPLE = "patient|participant|person|respondent|volunteer|client|child|student|employee"
CASES = f"{PEOPLE}|subject|subj|sub|ppt|pt|pat|record|case|study|user|worker|animal|mouse|rat"
SUFFIXES = "id|identifier|no|nr|num|number|code|name"
# A bare "case", "study" or "child" is as likely to be a yes-or-no column, or a group.
IDENTIFIER = re.compile(
    rf"({CASES}|nhs|hospital)({SUFFIXES})|patient|participant|person|respondent|subject|subj|ppt"
    r"|id|ids|identifier|pid|uid|sid|mrn|seqn|usubjid|prolificpid|responseid"
)
PERSON = re.compile(rf"({PEOPLE})({SUFFIXES})?")
OTHER_IDENTIFIER = re.compile(r"(.*[\W_](?i:id)|.*[a-z]I[Dd]|(?i:id)[\W_].*)")
OCCASION = re.compile(
    rf"(date|time|timepoint|hour|day|week|month|year|visit|wave|session|trial|period)s?({SUFFIXES})?"
)
TALLY = re.compile(
    r"n|(n|no|num|number)?(of)?(counts?|freq|frequency|total|number|people|patients|cases)"
)


def check_independence(
    data: pd.DataFrame,
    columns: Sequence[Hashable],
    *,
    person: Hashable | None = None,
    independent: bool = False,
    groupings: Sequence[ArrayLike] = (),
    clusters: Sequence[ArrayLike] = (),
    remedy: str = "Keep one row for each",
) -> Hashable | None:
    """Stop if an identifier repeats, or if the rows are a table of counts.

    Parameters
    ----------
    data
        The whole table, with any columns that the analysis does not use.
    columns
        Those that it does use. Rows with a gap in one are ignored.
    person
        The column that identifies a person. By default it is sought by its name or its pattern.
    independent
        True vouches that each row is a separate case, and nothing is stopped.
    groupings, clusters
        The groups that the model has terms for, and those that its standard errors allow for.
        Each is a label for every complete row.
    remedy
        What the error advises. `{}` stands for the identifier.

    Returns
    -------
    str or None
        The identifier, if there is one.

    Examples
    --------
    >>> visits = pd.DataFrame({"patient": [1, 1, 2], "fell": [1, 1, 0]})
    >>> check_independence(visits, ["fell"])
    Traceback (most recent call last):
    ValueError: 'patient' repeats: the 3 rows have only 2 different values...
    """
    rows = with_index(data).dropna(subset=list(columns))
    if person is not None and person not in rows:
        raise ValueError(f"There is no column {person!r}. Give person= one of {listing(rows)}.")
    candidates = [person] if person is not None else _identifiers(rows, columns)
    allowed = [pd.factorize(np.asarray(labels))[0] for labels in groupings]
    repeating = [name for name in candidates if rows[name].dropna().duplicated().any()]
    if independent:
        return person
    for name in repeating:
        inside = any(_lies_within(rows[name], labels) for labels in clusters)
        if not inside and not any(_allows_for(codes, rows[name]) for codes in allowed):
            raise ValueError(
                f"{name!r} repeats: the {len(rows):,} rows have only {rows[name].nunique():,} "
                "different values of it. Counting them as separate cases would overstate the "
                f"evidence. {remedy.format(in_formula(name))}. If another column identifies a "
                "person, name it with person=. If every row really is a separate case, pass "
                "independent=True."
            )
    if person is None:
        _check_not_tallied(rows, columns)
    return next(iter(repeating + candidates), None)


def with_index(data: pd.DataFrame) -> pd.DataFrame:
    """The table, numbered from 0, with any named index as columns."""
    named = [name for name in data.index.names if name is not None and name not in data]
    return (data.reset_index(named) if named else data).reset_index(drop=True)


def names_people(column: Hashable) -> bool:
    return bool(PERSON.fullmatch(_letters(column)))


def in_formula(column: Hashable) -> str:
    return str(column) if str(column).isidentifier() else f"`{column}`"


def _letters(column: Hashable) -> str:
    return re.sub(r"[\W_]", "", str(column).lower())


def _identifiers(rows: pd.DataFrame, used: Sequence[Hashable]) -> list[Hashable]:
    named = [
        name
        for name in rows
        if IDENTIFIER.fullmatch(_letters(name)) and not _is_yes_or_no(rows[name])
    ]
    if named:
        return sorted(named, key=lambda name: not names_people(name))
    # An arm_id or a sex_id has few values.
    levels = rows.nunique()
    others = [name for name in rows if name not in used and levels[name] >= 5]
    if named := [name for name in others if OTHER_IDENTIFIER.fullmatch(str(name))]:
        return [max(named, key=lambda name: levels[name])]
    others = [name for name in others if not OCCASION.fullmatch(_letters(name))]
    return [name for name in others if _has_occasions(rows, name, levels)][:1]


def _is_yes_or_no(column: pd.Series) -> bool:
    return {str(value).lower() for value in column.dropna().unique()[:3]} in (
        {"0", "1"},
        {"0.0", "1.0"},
        {"false", "true"},
        {"no", "yes"},
    )


def _has_occasions(rows: pd.DataFrame, name: Hashable, levels: pd.Series) -> bool:
    """Whether another column counts off this one's repeats, as visits do a patient's."""
    sizes = rows[name].value_counts()
    sizes = sizes[sizes > 0]
    pairs = (sizes * (sizes - 1) / 2).sum()
    if sizes[sizes > 1].sum() < len(rows) / 2:
        return False
    for other, occasions in levels.drop(name).items():
        # Only its name can tell the occasion where there are more occasions than people.
        most = np.inf if OCCASION.fullmatch(_letters(other)) else len(sizes)
        # By chance alone, about pairs / occasions of the rows would share both values.
        if (
            sizes.max() <= occasions <= min(most, 2 * sizes.max())
            and pairs / occasions >= 8
            and not rows.duplicated([name, other]).any()
        ):
            return True
    return False


def _allows_for(codes: np.ndarray, identifier: pd.Series) -> bool:
    """Whether the groups are the identifier's, or finer, as when each site numbers from 1."""
    return _lies_within(codes, identifier) and len(np.unique(codes)) < len(codes)


def _lies_within(smaller: ArrayLike, larger: ArrayLike) -> bool:
    pairs = pd.DataFrame({"smaller": np.asarray(smaller), "larger": np.asarray(larger)})
    return pairs.dropna().drop_duplicates()["smaller"].is_unique


def _check_not_tallied(rows: pd.DataFrame, used: Sequence[Hashable]) -> None:
    numeric = rows.select_dtypes("number")
    keys = [name for name in rows if name in used or name not in numeric]
    if not keys or rows.duplicated(keys).any():
        return
    levels = rows[keys].nunique()
    cells = prod(levels.tolist())  # Python's integers cannot overflow
    if cells > 4 * len(rows) or (levels.max() > len(rows) / 2 + 1 and len(rows) > 6):
        return
    for name in numeric.columns.difference(keys, sort=False):
        values = numeric[name].dropna()
        whole = len(values) and (values >= 0).all() and (values % 1 == 0).all() and values.max() > 1
        numbers_the_rows = (values.diff().dropna() == 1).all()
        every_combination = cells == len(rows) and len(keys) > 1 and len(keys) + 1 == rows.shape[1]
        if (
            whole
            and not numbers_the_rows
            and (TALLY.fullmatch(_letters(name)) or every_combination)
        ):
            raise ValueError(
                f"The {len(rows):,} rows look like a table of counts, in which {name!r} says how "
                f"many cases each stands for ({values.sum():,.0f} in all). Make a row for each "
                f"case with data.loc[data.index.repeat(data[{name!r}])]. If every row really is "
                "one case, pass independent=True."
            )
