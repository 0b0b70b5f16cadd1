"""Find the rows whose numbers were worked out from other rows."""

from collections.abc import Iterator
from itertools import takewhile
from math import prod
from typing import Any, NamedTuple

import numpy as np

MOST_TRIES, LONGEST_GROUP, LONGEST_FOOTER, NEIGHBOURS = 2000, 20_000, 8, 100
# Rows are summaries if fewer than this share of records would match so well by chance.
COINCIDENCE = 0.001
# A later row of several, such as an sd after a mean, must be this unlikely by itself.
TELLING = 0.1
# How a row's label or place changes the odds that it is a summary.
IDENTIFIED, UNUSUAL, SET_APART = 0.2, 5, 1000


class Table(NamedTuple):
    numbers: list[Any]  # some of its columns
    labels: Any  # its first column, if that holds words
    doubt: Any  # how many times readier than usual we are to take each row for a summary
    found: Any  # the rows known not to be records


def mark_summaries(table: Table) -> None:
    """Add to `found` the rows that summarise those above them or, failing that, below."""
    turned = [column[::-1] for column in table.numbers], None, table.doubt[::-1], table.found[::-1]
    for way in (table, Table(*turned)):
        if _sweep(way):
            _sweep(way)  # one summary makes more likely, even above it
            break
    # A row of means is often followed by percentages or ranges, whose numbers prove nothing.
    size, plain = len(table.found), (table.doubt <= 1) & ~table.found
    for row in range(size - np.argmax(plain[::-1]), size):
        table.found[row] |= table.found[row - 1]


def _sweep(table: Table) -> bool:
    """Work down the table, starting a new group after each summary. Say whether any was found."""
    numbers, _, doubt, found = table
    size, start, before, odd = len(found), 0, found.sum(), (doubt > 1) | found
    suspects, seen = np.flatnonzero(odd), {True} if before else set()
    waiting = {*range(size)[-3:], *suspects[:10], *suspects[-10:], *_likely_rows(numbers, 0)}
    for _ in range(MOST_TRIES):
        if not (waiting := {row for row in waiting if start <= row < size}):
            break
        waiting.remove(row := min(waiting))
        if not (block := _block(table, odd, start, row)):
            continue
        # Among ordinary rows in the middle, there are many places for a match by chance.
        is_expected = odd[row] or row + len(block) == size
        places = 1 if is_expected else np.clip(row - start, 3, NEIGHBOURS) ** 2 / 3
        limit = 10 * COINCIDENCE if odd[row] in seen else COINCIDENCE / places
        if prod(block) * 3 ** (len(block) - 1) < limit:
            found[row : (start := row + len(block))] = True
            seen.add(odd[row])
            waiting |= {start, *suspects[suspects >= start][:3], *_likely_rows(numbers, start)}
    return bool(found.sum() > before)


def _likely_rows(numbers: list[Any], start: int) -> set[int]:
    """The first few rows at which a column equals its own sum, mean or count since `start`."""
    rows: set[int] = set()
    for column in numbers:
        values = column[start : start + LONGEST_GROUP]
        sums, counts = np.nancumsum(values), np.cumsum(~np.isnan(values)).clip(1)
        is_sum = np.isclose(values, sums / 2, rtol=1e-9) & (values != 0)
        is_mean = (abs(values - sums / counts) < 0.051) & (values != np.rint(values))
        for hits in (is_sum, is_mean, values == counts - 1):
            rows.update(np.flatnonzero(hits[2:])[:3] + start + 2)
    return rows


def _block(table: Table, odd: Any, start: int, first: int) -> list[float]:
    """The chances of the rows from `first` that seem to belong together, as n, mean and sd do."""
    chances = _chances(table, odd, start, first)
    if (opening := next(chances)) >= 1:
        return []
    rest = list(takewhile(lambda chance: chance < TELLING, chances))
    if odd[first] or not rest:
        return [opening, *rest]
    # With no label to go by, a record next to a summary must not be drawn in with it.
    if opening > COINCIDENCE and next(_chances(table, odd, start, first + 1)) <= 2 * rest[0]:
        return []
    is_last = first + 1 + len(rest) == len(odd)
    return [opening, *takewhile(lambda chance: is_last or chance < COINCIDENCE, rest)]


def _chances(table: Table, odd: Any, start: int, first: int) -> Iterator[float]:
    """For each row from `first` on, how often a record would match the rows above so well."""
    numbers, labels, doubt, found = table
    runs: list[Any] = [slice(start, first)]  # or all the records above, or those since an odd row
    if start or odd[:first].any():
        runs.append(np.flatnonzero(~(odd | found)[:first]))
        runs += [slice(above + 1, first) for above in np.flatnonzero(odd[:first])[-1:]]
    is_range = 3 < first == len(odd) - 2 and all(map(_ends_in_its_range, numbers))
    so_far, last = 1.0, None
    for row in takewhile(lambda row: odd[row] == odd[first], range(first, len(odd))):
        same_label = []
        if labels is not None and len(odd) - 3 <= row < LONGEST_GROUP:
            same_label = [np.flatnonzero(labels[:first].to_numpy() == labels[row].as_py())]
        in_footer = so_far < COINCIDENCE and row >= len(odd) - LONGEST_FOOTER
        is_suspect = is_range or in_footer or doubt[row] > UNUSUAL
        chance = min(_chance(numbers, row, run, is_suspect) for run in runs + same_label)
        repeats = last == (last := [str(column[row]) for column in numbers])
        chance = 0 if found[row] else 1 if repeats or chance >= 1 else chance / doubt[row]
        so_far *= chance
        yield chance


def _ends_in_its_range(column: Any) -> bool:
    return sorted(column[-2:]) == [np.fmin.reduce(column[:-2]), np.fmax.reduce(column[:-2])]


def _chance(numbers: list[Any], row: int, run: Any, is_suspect: bool) -> float:
    """Roughly how often a record would agree so well with some summary of a run of rows."""
    given = [column for column in numbers if np.isfinite(column[row])]
    agreeing: dict[str, list[tuple[float, Any]]] = {}
    for place, column in enumerate(given):
        if place - max(map(len, agreeing.values()), default=0) > len(given) / 2:
            break  # half the columns must agree, and too few are left
        value, values = column[row], column[run]
        values = values[~np.isnan(values)] if np.isnan(values.sum()) else values
        rounding = 0.501 * 10.0 ** -_decimals(value) + 1e-9 * abs(value)
        for kind, results in _summaries(values, is_suspect).items() if len(values) > 1 else []:
            if any(abs(result - value) <= rounding for result in results):
                # People give the same answer to many questions, so such a value counts once.
                key = value if value % 1 == 0 and value <= max(5, values.max()) else (place,)
                rarity = _rarity(value, values, is_suspect or kind == "count")
                agreeing.setdefault(kind, []).append((rarity, key))
    chance = 1.0
    for found in agreeing.values():
        rarities = {key: rarity for rarity, key in sorted(found, key=lambda pair: -pair[0])}
        if (others := len(given) - len(found)) <= len(found):
            chance = min(chance, prod(rarities.values()) * 10**others)
    return chance


def _summaries(values: Any, is_suspect: bool) -> dict[str, list[float]]:
    total, n = values.sum(), len(values)
    kinds = {"total or mean": [total, total / n]}
    if is_suspect or n > 4:
        sd = np.sqrt((np.einsum("i,i", values, values) - total**2 / n) / (n - 1))
        kinds |= {"count": [n], "spread": [sd, sd / n**0.5]}
    if is_suspect:  # ordinary rows match these too often, above all in a sorted table
        kinds |= {"least": [values.min()], "most": [values.max()]}
    if is_suspect or 3 < n < LONGEST_GROUP:
        kinds["median"] = [np.median(values)]
    return kinds


def _rarity(value: float, others: Any, is_suspect: bool) -> float:
    """The chance that the next record has just this value, from a t distribution."""
    others = others[-NEIGHBOURS:]
    n, share = len(others), np.mean(others == value)
    counts_on = value - others[-1] == others[-1] - others[-2] != 0
    if counts_on or share > (0.9 if is_suspect else 0.05):
        return 1  # a counter, or a common answer, would match in column after column
    step = 10.0 ** -_decimals(value)
    is_finer = step < 1 and (others.round(_decimals(value) - 1) == others).all()
    spread, df = max(others.std(ddof=1) * (1 + 1 / n) ** 0.5, 0.7 * step), min(n - 1, 8)
    density = 0.4 / spread * (1 + ((value - others.mean()) / spread) ** 2 / df) ** (-(df + 1) / 2)
    if is_finer:  # a record seldom has more decimals than the rest, though it may have a half
        density /= n**2 if value % 0.5 == 0 and value > 1 else 10 * n**2
    return float(max(step * density, share - 1 / n))


def _decimals(value: float) -> int:
    return len(np.format_float_positional(value).partition(".")[2])
