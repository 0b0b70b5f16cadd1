"""Decide what a column of text holds: numbers, dates, truth values or words."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .cells import Cells
from .dates import as_dates
from .grid import Column, every, matches, some

EXACT_DIGITS = 15
SPACES = r" \x{a0}\x{202f}"
# A number with each decimal mark. The other mark, or a space, may stand between thousands.
# A bare 12E3 is more often a code than a number.
NUMBER = {
    mark: rf"[+\-−]?((\d+|[1-9]\d{{0,2}}([{other}{SPACES}]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+"
    rf"|\d+([{mark}]\d+[eE][+-]?|[eE][+-])\d+|[Ii]nf)"
    for mark, other in (".,", ",.")
}
ANY_NUMBER = "|".join(NUMBER.values())
EITHER_MARK = r"[+\-−]?[1-9]\d{0,2}[.,]\d{3}"
TICKED_BOXES = r"([1-9]|1\d)(,([1-9]|1\d))*"
ADDRESS = r"\d+(\.\d+){3}"
ERROR = r"#[¡¿]?[\p{Lu}/0]{3,}[!?]|Err:\d+|#{4,}"


def typed(column: Column, cells: Cells, decimal: str | None, day_first: bool | None) -> Any:
    values = column.values
    if column.plain is None:
        if every(column.spellings, "(?i)true|false"):
            truths = pc.equal(pc.utf8_lower(values), "true")
            return pd.Series(truths, dtype="boolean" if values.null_count else bool)
        if (dates := as_dates(column.name, values, cells.rows, day_first)) is not None:
            return dates
        if not some(column.spellings, f"{ERROR}|{ANY_NUMBER}"):
            return pd.Series(values, dtype="str")
        if len(errors := column.marked.filter(matches(column.marked, ERROR)).unique()):
            raise _stray_words(column, cells, errors, "a spreadsheet's errors: row")
    numbers = _as_numbers(column, cells, decimal)
    return pd.Series(values, dtype="str") if numbers is None else whole_if_possible(numbers)


def whole_if_possible(values: Any) -> Any:
    whole = (values == np.rint(values)).all() and (np.abs(values) < 10**EXACT_DIGITS).all()
    # Arrow may lend memory that is read-only, which a DataFrame must not be.
    return np.require(values, np.int64 if whole else None, requirements="W")


def read_seconds(text: pa.ChunkedArray, rows: Any) -> Any:
    """A time is never in the thousands, so any point or comma in one is its decimal mark."""
    column = Column("seconds", text)
    if column.plain is None:
        row = pc.index(matches(column.values, r"[+-]?\d*[.,]?\d+"), False).as_py()
        raise ValueError(f"in row {rows[row]}, {text[row].as_py()!r} is not a number of seconds.")
    return column.plain


def _is_numeric(column: Column, cells: Cells) -> bool:
    """Whether a column is meant to hold numbers, even if a few words have strayed into it."""
    values = column.values
    numeric = matches(values, ANY_NUMBER)
    words, numbers = values.filter(pc.invert(numeric)), values.filter(numeric)
    # jsPsych keeps every kind of trial's answer in one column.
    may_mix = "trial_type" in cells.columns and column.name in ("response", "stimulus")
    if len(words) and (may_mix or every(values, TICKED_BOXES) or every(values, ADDRESS)):
        return False
    return len(words) <= len(numbers) or len(words.unique()) == 1 < len(numbers.unique())


def _as_numbers(column: Column, cells: Cells, given: str | None) -> Any:
    values, marked, is_plain = column.values, column.marked, column.plain is not None
    if column.plain is not None and len(marked):  # Arrow also reads 12E3 and INF as whole numbers
        is_plain = every(values.filter(column.plain == np.rint(column.plain)).unique(), ANY_NUMBER)
    if not (is_plain or _is_numeric(column, cells)) or _holds_codes(column.spellings):
        return None
    if not (mark := given or _decimal_mark(column, cells)):
        return None
    other = "," if mark == "." else "."
    if is_plain and not (column.has_commas if mark == "." else some(marked, r".*\..*")):
        if not given and cells.grid.separator:
            _refuse_merged_codes(column, cells, mark)
        return column.plain
    distinct = values.unique().drop_null()
    if len(words := distinct.filter(pc.invert(matches(distinct, NUMBER[mark])))):
        if every(distinct, NUMBER[other]):
            raise _unclear(column, cells, f"{column.name!r} has {words[0]}", other)
        raise _stray_words(column, cells, words, "numbers, but row")
    # Only a value such as 1.234,5 or 1.234.567 shows that the other mark stands for thousands.
    grouped = distinct.filter(pc.match_substring(distinct, other))
    if len(grouped) and not given and every(grouped, EITHER_MARK):
        doubt = f"{column.name!r} mixes marks: correct {grouped[0]} unless it is in the thousands"
        raise _unclear(column, cells, doubt, mark)
    bare = pc.replace_substring_regex(distinct, f"[{other}{SPACES}]", "")
    bare = pc.replace_substring(pc.replace_substring(bare, mark, "."), "−", "-")
    return bare.cast(pa.float64()).take(pc.index_in(values, distinct)).to_numpy()


def _holds_codes(values: pa.ChunkedArray) -> bool:
    """Digits that would be damaged as a number: 007, 042.1, or more than a float can hold."""
    zeros = pc.and_(pc.greater_equal(values, "00"), pc.less(values, "0:"))  # ":" follows "9"
    long = pc.and_(pc.greater(pc.binary_length(values), EXACT_DIGITS), pc.ascii_is_decimal(values))
    return pc.any(pc.or_(zeros, long)).as_py()


def _shown_mark(column: Column) -> str | None:
    """The decimal mark, if some value can be read with that one alone."""
    for part in (column.marked[:100], column.marked):
        point, comma = matches(part, NUMBER["."]), matches(part, NUMBER[","])
        grouped = matches(part, r"\d+(\.\d{3})+")  # or an address, or a code
        for mark, only in (".", pc.and_not(point, comma)), (",", pc.and_not(comma, point)):
            if pc.any(only if mark == "." else pc.and_not(only, grouped)).as_py():
                return mark
    return None


def _decimal_mark(column: Column, cells: Cells) -> str | None:
    """A column's own values must show its mark, or its file's. None if it holds lists."""
    marked, separator, mark = column.marked, cells.grid.separator, _shown_mark(column)
    allows_commas = separator not in (",", None)

    def unclear(pattern: str, reason: str, marks: str = ".,") -> ValueError:
        value = marked.filter(matches(marked, pattern))[0]
        return _unclear(column, cells, f"{value} in {column.name!r} could be {reason}", marks)

    if mark == "," and every(column.values, TICKED_BOXES):
        if not allows_commas:
            return None
        pairs = [list(map(int, pair.split(","))) for pair in marked.unique().to_pylist()]
        like_ticks = len(marked) < len(column.spellings) and all(a < b for a, b in pairs)
        if like_ticks or _mark_of_file(cells, "," if separator == ";" else None) != ",":
            raise unclear(".*", "a decimal or a list", ",")
    elif mark == "," and not allows_commas:
        raise unclear(".*,.*", "a decimal or a list", ",")
    elif not mark and some(marked, EITHER_MARK):
        mark = "," if some(marked, ".*,.*") else "."
        usual = mark == "." and separator in (",", " ", None)
        if not (usual or (allows_commas and _mark_of_file(cells, None) == mark)):
            raise unclear(EITHER_MARK, "a decimal or be in the thousands")
    elif not mark and some(marked, r"\d+ \d+"):
        raise unclear(r"\d+ \d+", "one number or two")
    return mark or "."


def _mark_of_file(cells: Cells, default: str | None) -> str | None:
    """The one decimal mark that the columns of plain numbers show, or `default` if none does."""
    columns = (Column(name, text) for name, text in cells.columns.items())
    numeric = (c for c in columns if c.plain is not None and not every(c.values, TICKED_BOXES))
    marks = set(map(_shown_mark, numeric)) - {None} or {default}
    return marks.pop() if len(marks) == 1 else None


def _refuse_merged_codes(column: Column, cells: Cells, mark: str) -> None:
    """296.2 and 296.20 are one number, but two diagnoses."""
    padded = column.marked.filter(pc.ends_with(column.marked, "0")).unique()
    padded = padded.filter(matches(padded, rf"\d+[{mark}]\d\d+"))
    if len(padded):
        shorter = pc.replace_substring_regex(padded, rf"([{mark}]\d+?)0+$", r"\1")
        for value in padded.filter(pc.is_in(shorter, column.marked))[:1]:
            doubt = f"{column.name!r} has {value} with and without its last 0, as codes might"
            raise _unclear(column, cells, doubt, mark)


def _unclear(column: Column, cells: Cells, doubt: str, marks: str) -> ValueError:
    given = (f"decimal={ {column.name: m} if cells.grid.separator else m!r}" for m in marks)
    return ValueError(
        f"{doubt}. If it holds numbers, give their decimal mark with {' or '.join(given)}. "
        f"If not, give text=[{column.name!r}]."
    )


def _stray_words(column: Column, cells: Cells, words: pa.Array, holds: str) -> ValueError:
    row = cells.rows[pc.index(column.text, words[0]).as_py()]
    return ValueError(
        f"the column {column.name!r} holds {holds} {row} has {words[0].as_py()!r}. Correct it, or "
        f"give text=[{column.name!r}], or missing={ {column.name: words[:8].to_pylist()} } "
        "if nothing was recorded there."
    )
