"""Turn a text file into a grid of cells."""

import re
from collections import Counter
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from bs4.dammit import UnicodeDammit

from .grid import MOST_CELLS, NUMERAL, Grid, side_by_side

ENCODINGS = ("utf-8", "windows-1252", "utf-16le", "utf-16be")
SAMPLE_LINES, SAMPLE_CHARACTERS = 100, 10**6
LONGEST_ROW = 8 * 10**6
NO_SEPARATOR = "\x1f"  # splits nothing, for a file with one column
QUOTED = r'"(?:[^"]++|"")*+"'
# R's write.table puts a backslash before an inner quotation mark, and leaves a time unquoted.
ESCAPED = r'"(?:\\"|[^"\n])*"'
DATE_AND_TIME = r"\d{4}-\d\d-\d\d \d\d:\d\d:[\d.]+"


def read_text(data: bytes, encoding: str | None, separator: str | None, decimal: Any) -> Grid:
    text = _decode(data, encoding)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # The first lines are sized up with each quoted value shrunk to one mark.
    quoted = rf"(?<![^\n\t;|, ])(?:{QUOTED}|{ESCAPED})(?![^\n\t;|, ])"
    sample = text[:SAMPLE_CHARACTERS]
    sample = re.sub(quoted, '"', sample) if '"' in sample else sample
    lines = sample.split("\n", SAMPLE_LINES)[:SAMPLE_LINES]
    filled = [line for line in lines if line.strip()] or [""]
    separator = separator or _find_separator(filled, decimal)
    if len(separator.encode()) != 1 or separator in '"\r\n':
        raise ValueError('separator must be a single character, such as ";".')
    # Runs of spaces count as one, and the space inside a date and time as none.
    if separator == " " and re.search("  | \n|\n |^ |:", text):
        text = re.sub(rf"({ESCAPED})|^ +| +$|( ) +", r"\1\2", text, flags=re.MULTILINE)
        text = re.sub(rf"({ESCAPED})|{DATE_AND_TIME}", lambda m: m[1] or f'"{m[0]}"', text)
    width = Counter(line.count(separator) + 1 for line in filled).most_common(1)[0][0]
    prose = [
        n for n, s in enumerate(lines, 1) if 0 < s.count(separator) == s.count(f"{separator} ")
    ]
    if '"' in text:
        text = _regular_quotes(text, separator, width, spaced=len(prose) * 2 > len(filled))
    try:
        columns, lengths = _split(text if text[-1] == "\n" else text + "\n", separator, width)
    except pa.ArrowInvalid:
        raise ValueError(f"a row is over {LONGEST_ROW // 10**6} MB long. Is it a table?") from None
    columns = side_by_side(pc.utf8_trim_whitespace, columns)
    quoted_by_r = [line[:1] for line in lines[:2]] == ['"', '"']
    return Grid(columns, lengths, separator, quoted_by_r, text[-1] != "\n", prose)


def _decode(data: bytes, encoding: str | None) -> str:
    try:
        if encoding:
            text = data.decode(encoding).removeprefix("\ufeff")
        else:
            found = UnicodeDammit(data, user_encodings=ENCODINGS[:2])
            lost = found.contains_replacement_characters or found.original_encoding not in ENCODINGS
            text = "" if lost else found.unicode_markup or ""
    except (LookupError, UnicodeError):
        raise ValueError(f"it cannot be read with encoding={encoding!r}.") from None
    if not text or "\0" in text or text.startswith(("%PDF", "<!", "<html", "<?xml", "{")):
        raise ValueError("it is not a table in plain text. Check its kind, or give encoding=.")
    return text


def _find_separator(lines: list[str], decimal: Any) -> str:
    """The character that is in the most lines running, and then the most evenly."""

    def score(mark: str) -> tuple[int, int]:
        counts = [line.count(mark) for line in lines]
        run = max((len(list(run)) for has, run in groupby(counts, bool) if has), default=0)
        even = max(Counter(filter(None, counts)).values(), default=0)
        return (run, even) if run > 1 or counts[0] else (0, 0)

    unclear = ValueError(
        'its separator is unclear. Give separator=" " or ",", or ";" for one column.'
    )
    words = [re.sub(DATE_AND_TIME, "0", line).split() for line in lines]
    extra = {len(row) - len(words[0]) for row in words[1:]}
    if not re.search(r"[\t;|]|\D,|,\D", "\n".join(lines)) and "," not in lines[0]:
        even = extra in ({0}, {1}) and len(words[0]) > 1
        if set(words[0]) == {'"'} and (len(words[0]) > 1 or extra == {1}):
            return " "
        if even and any(NUMERAL.fullmatch(word) for row in words[1:] for word in row):
            return " "
        if even:
            raise unclear
        if decimal == ",":
            return NO_SEPARATOR
    best = max("\t;|,", key=score)
    if not score(best)[0]:
        return NO_SEPARATOR
    if best == "," and "," not in lines[0] and not re.search(r",\S", "\n".join(lines)):
        raise unclear  # one column of "Lee, Ann", or a title above two
    return best


def _regular_quotes(text: str, separator: str, width: int, spaced: bool) -> str:
    """Respell odd quoting as Arrow expects it, and refuse a mark that would swallow rows."""
    sep = re.escape(separator)
    end, pad = rf"(?![^{sep}\n])", "" if separator == " " else " *"
    regular = re.compile(rf'(?:[^"]++|(?<![^{sep}\n])"[^"\n]*+"{end})*+')
    spellings = re.compile(
        rf"{pad}(?:(?P<quoted>{QUOTED})|(?P<escaped>{ESCAPED})){pad}{end}"
        rf'|{pad}(?:"[^"{sep}\n]*"|[^" ])[^{sep}\n]*'
    )
    pieces, done = [], 0
    while (mark := regular.match(text, done).end()) < len(text):  # type: ignore[union-attr]
        start = max(done, text.rfind(separator, done, mark) + 1, text.rfind("\n", done, mark) + 1)
        field = spellings.match(text, start)
        value = field and (field["quoted"] or (field["escaped"] or "").replace('\\"', '""'))
        if value and "\n" in value and '""' not in value[1:-1]:
            # A sentence puts a space after its commas, and a swallowed row does not.
            inner = value if spaced or separator == "\t" else value.replace(f"{separator} ", "")
            place = text.count(separator, text.rfind("\n", 0, start) + 1, start)
            closes_in_column = 0 < place == inner.rpartition("\n")[2].count(separator)
            if separator != " " and (closes_in_column or inner.count(separator) >= width - 1):
                field = None
        if not field:
            line = text.count("\n", 0, mark) + 1
            raise ValueError(
                f"a quotation mark in line {line} does not close on its own row. Remove it, and "
                "check that the file is not cut short. If it is meant, save the file as .xlsx."
            )
        pieces += [text[done:start], value or '"' + field[0].replace('"', '""') + '"']
        done = field.end()
    return "".join([*pieces, text[done:]])


def _split(text: str, separator: str, width: int) -> tuple[list[pa.ChunkedArray], Any]:
    """Every row's values, and how many it has. Arrow wants even rows, so the rest are padded."""
    uneven: list[Any] = []

    def set_aside(row: Any) -> str:
        uneven.append(row)
        return "skip"

    def parse(text: str, width: int) -> pa.Table:
        names = list(map(str, range(width)))
        types = dict.fromkeys(names, pa.large_string())
        return pyarrow.csv.read_csv(
            # Arrow's own copy: its threads can outlive Python, and must hold nothing of Python's.
            pa.BufferReader(pa.scalar(text, pa.large_string()).as_buffer()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=LONGEST_ROW),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values='"' in text,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=types, check_utf8=False),
        )

    table = parse(text, width)
    lengths = np.full(len(table) + len(uneven), width)
    if uneven:
        places = [row.number - 1 for row in uneven]
        lengths[places] = [row.actual_columns for row in uneven]
        widest = max(width, lengths.max())
        if widest * len(lengths) > MOST_CELLS:
            raise ValueError(f"row {lengths.argmax() + 1} takes it past {MOST_CELLS:,} cells.")
        padded = (row.text + separator * (widest - row.actual_columns) + "\n" for row in uneven)
        parts = [table, parse("".join(padded), widest)]
        order = np.r_[np.flatnonzero(lengths == width), places].argsort(kind="stable")
        table = pa.concat_tables(parts, promote_options="default").take(order)
    return [column.fill_null("") for column in table.columns], lengths
