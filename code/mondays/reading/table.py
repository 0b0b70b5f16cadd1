"""Read a table of a reader's own, from whichever program saved it."""

from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .cells import TEXT_SUFFIXES, WORKBOOK_SUFFIXES, Layout, naming_file, read_cells, spelling_of
from .grid import MISSING, Column, side_by_side
from .records import check_records
from .statistics_packages import READERS, decode, read_stored, without_codes
from .types import typed

FOR_CELLS = {"text", "day_first", "header_row", "skip_rows", "keep_rows", "decimal"}
OPTIONS = (
    dict.fromkeys(TEXT_SUFFIXES, FOR_CELLS | {"separator", "encoding"})
    | dict.fromkeys(WORKBOOK_SUFFIXES, FOR_CELLS | {"sheet", "hidden_rows"})
    | dict.fromkeys(READERS, {"labels", "encoding"})
)


def read_table(
    path: str | PathLike[str],
    *,
    columns: Collection[str] | None = None,
    missing: Collection[Any] | Mapping[str, Collection[Any]] = (),
    text: Collection[str] = (),
    labels: bool | Mapping[str, bool] = True,
    day_first: bool | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    skip_rows: Collection[int] = (),
    keep_rows: Collection[int] = (),
    hidden_rows: bool | None = None,
    separator: str | None = None,
    decimal: str | Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, Stata, SPSS or SAS file of up to 1 GB.

    It passes over a title, a survey tool's extra header rows, empty rows and spaces around
    values. Where a file could mean two things, it stops and names the argument that settles
    the matter. The file is never changed.

    Parameters
    ----------
    path
        The file.
    columns
        Read only these columns, whatever their letter case in the file.
    missing
        Words or numbers that mean missing, besides a blank, NA, N/A, #N/A, NaN, NULL and a dot.
        A list applies to every column, and a dictionary such as `{"age": [99]}` to some.
    text
        Columns to keep exactly as they are written, in a text file or workbook.
    labels
        Whether the category codes in a Stata or SPSS file become their labels. A dictionary
        such as `{"age": False}` keeps a column as numbers, even those that have a label.
    day_first
        Whether 01/02/2024 is the first of February.
    sheet
        The name of the sheet, if a workbook has several.
    header_row
        The row of column names, counting from 1.
    skip_rows, keep_rows
        Rows to leave out, such as notes or totals, and rows that are records although they look
        like something else. Both count from 1.
    hidden_rows
        Whether to read the rows that a workbook hides, as a filter does.
    separator, encoding
        The character between values, and an encoding other than UTF-8, UTF-16 and Windows-1252.
    decimal
        The decimal mark. A text file can have one for each column, as in `{"dose": ","}`.

    Returns
    -------
    DataFrame
        Numbers, dates and true/false values have their own types. Digits with a leading zero
        stay text.

    Raises
    ------
    ValueError
        If the file is missing, damaged or ambiguous, or an option does not apply to its format.
    """
    path, text = Path(path).expanduser(), _as_list(text)
    suffix, mark = path.suffix.lower(), None if isinstance(decimal, Mapping) else decimal
    skipped, kept = _as_list(skip_rows), _as_list(keep_rows)
    layout = Layout(sheet, header_row, skipped, kept, hidden_rows, separator, mark, encoding)
    given: dict[str, Any] = dict(vars(layout), text=text, day_first=day_first, decimal=decimal)
    given["labels"] = None if labels is True else labels
    if not {*(decimal.values() if isinstance(decimal, Mapping) else [mark])} <= {None, ".", ","}:
        raise ValueError('decimal must be "." or ",".')
    if not all(map(pd.api.types.is_integer, [*skipped, *kept, header_row or 1])):
        raise ValueError("header_row, skip_rows and keep_rows take whole numbers, counted from 1.")
    with naming_file(path):
        for option, value in given.items():
            if np.size(value) and value is not None and option not in OPTIONS.get(suffix, given):
                raise ValueError(f"{option}= does not apply to a {suffix} file. Leave it out.")
        if suffix in WORKBOOK_SUFFIXES and isinstance(decimal, Mapping):
            raise ValueError('a workbook has one decimal mark. Give decimal="." or decimal=",".')
        if suffix in READERS:
            table = _from_package(path, encoding, columns, missing, labels)
        else:
            table = _from_cells(path, layout, columns, missing, text, decimal, day_first)
        if table.empty:
            raise ValueError("it has no rows of data.")
    return table


def _from_package(path: Path, encoding: Any, wanted: Any, missing: Any, labels: Any) -> Any:
    names = read_stored(path, encoding, metadataonly=True)[1].column_names
    wanted, use = _chosen(wanted, names), _by_column(labels, names, True)
    if isinstance(labels, Mapping):
        use = {name: use[name] or None for name in names}
    stored, about = read_stored(path, encoding, usecols=wanted)
    return decode(stored[wanted], about, path.suffix.lower(), _codes(missing, names), use)


def _from_cells(
    path: Path, layout: Layout, wanted: Any, missing: Any, text: Any, decimal: Any, day_first: Any
) -> pd.DataFrame:
    cells = read_cells(path, layout)
    if not len(cells.rows):
        return pd.DataFrame()
    wanted, text = _chosen(wanted, cells.columns), _chosen(text, cells.columns)
    codes, marks = _codes(missing, cells.columns), _by_column(decimal, cells.columns, None)

    def scan(name: str) -> Column:
        return Column(name, cells.columns[name], [*MISSING, *map(str, codes[name])])

    def convert(name: str) -> pd.Series:
        if name in text:
            column = pd.Series(cells.columns[name], dtype="str").where(lambda cell: cell != "")
        else:
            column = pd.Series(typed(columns[name], cells, marks[name], day_first), copy=False)
        return without_codes(column, codes[name]) if codes[name] else column

    columns = {column.name: column for column in side_by_side(scan, cells.columns)}
    # pandas does not promise to be safe in several threads, so it stays in this one.
    with ThreadPoolExecutor(1) as beside:
        check = beside.submit(check_records, cells, list(columns.values()), layout)
        try:
            return pd.DataFrame({name: convert(name) for name in wanted}, copy=False)
        finally:
            check.result()  # a total's row is the likelier cause of any word among numbers


def _chosen(wanted: Any, names: Collection[str]) -> list[str]:
    wanted = names if wanted is None else _as_list(wanted)
    return list(dict.fromkeys(spelling_of(str(name), names) for name in wanted))


def _by_column(option: Any, names: Collection[str], default: Any) -> dict[str, Any]:
    """An option's value for each column, whether it was given for all of them or for some."""
    if not isinstance(option, Mapping):
        return dict.fromkeys(names, option)
    return dict.fromkeys(names, default) | {spelling_of(str(n), names): option[n] for n in option}


def _codes(missing: Any, names: Collection[str]) -> dict[str, list[Any]]:
    return {name: _as_list(codes) for name, codes in _by_column(missing, names, ()).items()}


def _as_list(values: Any) -> list[Any]:
    return list(values) if pd.api.types.is_list_like(values) else [values]
