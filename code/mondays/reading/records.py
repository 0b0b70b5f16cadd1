"""Refuse rows that are not records: summaries, notes, and a header that comes again."""

import re
from collections import Counter
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import Cells, Layout
from .grid import NUMERAL, Column, matches, shape
from .summaries import IDENTIFIED, LONGEST_FOOTER, SET_APART, UNUSUAL, Table, mark_summaries

SUMMARY = r"(?:(?:grand |sub-? ?)?totals?|sum|mean|average|median)"
LABEL_COLUMNS, NUMBER_COLUMNS, SAMPLE_SIZE = 3, 12, 200


def check_records(cells: Cells, columns: list[Column], layout: Layout) -> None:
    """Every column is looked at, so that the answer is the same whichever ones are wanted."""
    doubted = ~np.isin(cells.rows, list(layout.keep_rows))
    doubt, found = _judge_labels(cells, columns)
    found |= _notes(cells, columns) | _repeated_headers(columns)
    found |= np.isin(cells.rows, list(cells.grid.merged))
    found &= doubted
    numbers = list(islice((c.numbers for c in columns if c.numbers is not None), NUMBER_COLUMNS))
    labels = columns[0].text if columns[0].plain is None else None
    with np.errstate(all="ignore"):  # a column may hold Inf
        mark_summaries(Table(numbers, labels, doubt * doubted, found))
    if rows := cells.rows[found].tolist():
        shown = ", ".join([text for c in columns if (text := c.text[found.argmax()].as_py())][:3])
        raise ValueError(
            f"row {rows[0]} ({shown}) looks like a summary, a note, a heading or a merged cell. "
            f"To leave out every such row, give skip_rows={[*layout.skip_rows, *rows]}. "
            f"If they are records, give keep_rows={[*layout.keep_rows, *rows]}."
        )
    if cells.grid.unended and doubted[-1] and _is_cut_short(cells, columns[-1]):
        raise ValueError(
            f"it seems to be cut short in row {cells.rows[-1]}. Save or download it again, or give "
            f"keep_rows={[*layout.keep_rows, int(cells.rows[-1])]} if that row is whole."
        )


def _is_cut_short(cells: Cells, last: Column) -> bool:
    if cells.short[-1]:
        return not cells.short[:-1].any()
    lengths = pc.utf8_length(last.text).to_numpy()
    is_code = lengths[-1] and not last.values[-1].is_valid
    return len(lengths) > 20 and not is_code and lengths[-1] < lengths[:-1].min()


def _judge_labels(cells: Cells, columns: list[Column]) -> tuple[Any, Any]:
    """The doubt that its label casts on each row, and the rows that it gives away outright."""
    first, doubt, found = columns[0], np.ones(len(cells.rows)), np.zeros(len(cells.rows), bool)
    identifier = next((c for c in columns[:LABEL_COLUMNS] if _identifies(c, c is first)), None)
    if identifier:
        odd = _unlike_the_rest(identifier)
        doubt = np.where(odd, _doubt(odd), IDENTIFIED)
        found |= odd.any() and odd & _captions_among_identifiers(identifier)
    else:
        if first.plain is None and (odd := _unlike_the_rest(first)).sum() <= min(50, len(odd) / 2):
            doubt[odd] = UNUSUAL
        if 0 < (odd := _unlabelled(columns[:LABEL_COLUMNS])).sum() <= 0.6 * len(odd):
            doubt[odd] = _doubt(odd)
        doubt[first.where(r"(?i)(min|max)(imum)?\.?")] = 100  # or they are people's names
        doubt[_footer(cells)] = SET_APART if len(columns) > 1 else UNUSUAL  # or it follows a gap
    for column in (c for c in columns[:LABEL_COLUMNS] if c is not identifier):
        captions = column.where(rf"(?i){SUMMARY}\PL*(?:\(.*)?")
        # Many such labels are a category, such as a total or partial knee replacement.
        if captions.sum() <= (max(1, len(found) / 3) if column is first else 1):
            found |= captions
    return doubt, found


def _doubt(odd: Any) -> Any:
    """The more stretches of rows stand out in the same way, the less it means."""
    stretches = np.count_nonzero(odd[1:] & ~odd[:-1]) + odd[0]
    return max(SET_APART / stretches**2 if odd[0] or odd[-1] else 0, UNUSUAL)


def _unlabelled(columns: list[Column]) -> Any:
    """The rows that are in none of the usual categories or, if there are none, have no name."""
    worded, outside = [column for column in columns if column.plain is None], []
    for column in worded:
        times = column.times * ~column.blank
        if (usual := np.median(times[:SAMPLE_SIZE])) > 1:
            outside.append(times <= min(2, usual / 2))
    return np.all(outside or [column.blank for column in worded] or [[False]], axis=0)


def _unlike_the_rest(column: Column) -> Any:
    return column.blank if column.plain is not None else ~column.where(_usual(column)[0])


def _usual(column: Column) -> tuple[str, list[str]]:
    """The commonest shape among a column's first values, and those that have it."""
    sample = column.values[:SAMPLE_SIZE].drop_null().to_pylist()
    usual, times = (Counter(map(shape, sample)).most_common(1) or [("", 0)])[0]
    return usual, [text for text in sample if shape(text) == usual and 2 * times >= len(sample)]


def _identifies(column: Column, is_first: bool) -> bool:
    """Distinct codes do. So does a first column of numbers that count up, or are equally long."""
    usual, alike = _usual(column)
    if r"\d" not in usual or not len(set(alike)) == len(alike) > 1:
        return False
    if column.numbers is None:
        return True
    if not is_first or usual != r"\d+" or len(alike) < 3:
        return False
    steps, lengths = np.diff(np.array(alike, float)), set(map(len, alike))
    return (steps.min() > 0 and np.median(steps) == 1) or (len(lengths) == 1 and min(lengths) > 3)


def _captions_among_identifiers(column: Column) -> Any:
    """Words in place of an identifier, and gaps if they all come at the end."""
    words = column.where(r"\D{3,}" if _usual(column)[0] == r"\d+" else r"\D+")
    gaps = column.blank & column.blank[-column.blank.sum() :].all()
    return words | gaps | column.where(rf"(?i).*\b{SUMMARY}\b.*")


def _footer(cells: Cells) -> slice:
    """The few rows that an empty row sets apart at the end."""
    starts, size = np.flatnonzero(np.diff(cells.rows) > 1) + 1, len(cells.rows)
    has_one = 0 < len(starts) < size / 2 and size - starts[-1] <= min(LONGEST_FOOTER, starts[0])
    return slice(starts[-1] if has_one else size, size)


def _notes(cells: Cells, columns: list[Column]) -> Any:
    """Rows that end early or hold one value, and open with words unlike the rest of the column."""
    lone, notes = (cells.filled == 1) & (len(columns) > 1), np.zeros_like(cells.short)
    sparse = cells.short | lone
    notes[_footer(cells)] = lone[_footer(cells)].all()
    if len(columns) > 2 and lone[0] and columns[0].plain is None:
        # Sections: from the top, each of several names stands alone above a few full rows.
        names = columns[0].values.filter(lone)
        lengths = np.diff(np.flatnonzero(np.r_[lone, True]))
        is_unique = pc.sum(pc.is_in(columns[0].text, names)).as_py() == len(names)
        notes |= lone & (is_unique and len(lengths) > 1 and lengths.min() > 2)
    for place, column in enumerate(columns if sparse.any() else []):
        others = column.values.filter(~sparse).drop_null()[:SAMPLE_SIZE].to_pylist()
        if column.plain is not None or not (others or place):
            continue
        suspects, shapes = lone if place else sparse, set(map(shape, others))
        texts = column.values.filter(suspects)
        strange = pc.invert(matches(texts, "|".join([*shapes, NUMERAL.pattern])))
        if not all(r"\d" in each for each in shapes):  # names vary, so more is needed
            long = pc.greater(pc.utf8_length(texts), max(15, 1.5 * max(map(len, others))))
            strange = pc.and_(strange, pc.or_(long, matches(texts, r"(?s)\PL.*|.*[:=].*")))
        notes[suspects] |= strange.fill_null(False).to_numpy()
    return notes


def _repeated_headers(columns: list[Column]) -> Any:
    names = [re.sub(r" \(column \d+\)$", "", column.name) for column in columns]
    spellings = pa.array({spell(n) for n in names for spell in (str, str.lower, str.title)})
    worded, needed = [c for c in columns[:50] if c.plain is None], 0.66 * len(columns[:50])
    again = [pc.is_in(c.text, spellings).to_numpy() for c in worded if len(worded) > needed]
    return sum(again, np.zeros(len(columns[0].text), np.int8)) > needed
