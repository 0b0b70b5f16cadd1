"""A file's cells as text, before anything is known about what they mean."""

import re
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

MISSING = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", ".")
NUMERAL = re.compile(r"[+-]?\d+([.,]\d+)?")
MOST_CELLS = 5 * 10**8


class Grid(NamedTuple):
    columns: list[pa.ChunkedArray]
    lengths: NDArray[np.intp]  # how many values each row was written with
    separator: str | None = None
    quoted: bool = False  # the first two rows open with a quotation mark
    unended: bool = False  # the last row has no line break
    prose: Collection[int] = ()  # opening rows that put a space after every separator
    merged: Collection[int] = ()  # rows with a cell that spans columns


@dataclass
class Column:
    name: str
    text: pa.ChunkedArray
    gaps: Collection[str] = MISSING
    has_commas: bool = False  # found out with `plain`

    def __post_init__(self) -> None:
        # Where values repeat, each is looked at once, and `_places` leads back to the rows.
        self._written, self._places = self.text, slice(None)
        if len(self.text[:5000].unique()) < min(2500, len(self.text)):
            coded = self.text.dictionary_encode().combine_chunks()
            self._written, self._places = coded.dictionary, coded.indices.to_numpy()
        gaps = pc.is_in(self._written, pa.array(self.gaps, self.text.type))
        self.spellings = self._written  # each value at least once, as most questions need no more
        self.values, self.blank = self.text, self._spread(gaps)
        if self.blank.any():
            self.spellings = self._written.filter(pc.invert(gaps))
            self._written = pc.if_else(gaps, None, self._written)
            self.values = pc.if_else(self.blank, None, self.text)
        self.plain = self._as_numbers()

    def _spread(self, answers: Any) -> Any:
        return np.asarray(answers)[self._places]

    @cached_property
    def marked(self) -> Any:
        """The spellings that are more than a run of digits."""
        marked = pc.invert(pc.ascii_is_decimal(self.spellings))
        return self.spellings if pc.all(marked).as_py() else self.spellings.filter(marked)

    def _as_numbers(self) -> NDArray[np.float64] | None:
        """The values as numbers, if they all are once any comma is taken for a point."""
        for commas in (False, True):
            with suppress(pa.ArrowInvalid):
                for part in (self._written[:100], self._written):  # a cast never stops early
                    numbers = (pc.replace_substring(part, ",", ".") if commas else part).cast("f8")
                self.has_commas = commas
                return self._spread(numbers)
        return None

    @cached_property
    def numbers(self) -> NDArray[np.float64] | None:
        """Whichever values are numbers, if most of the first are."""
        number = rf"{NUMERAL.pattern}|\d{{1,3}}(,\d{{3}})+\.\d+"
        share = pc.mean(matches(self.values[:100], number)).as_py() or 0
        if self.plain is not None or share < 0.5:
            return self.plain if len(self.spellings) else None
        text = pc.if_else(self.where(number), self.text, "")
        return Column("", pc.replace_substring_regex(text, r",(\d{3})\b", r"\1")).plain

    @property
    def times(self) -> Any:
        """How many rows share each row's value."""
        return 1 if isinstance(self._places, slice) else self._spread(np.bincount(self._places))

    def where(self, pattern: str) -> Any:
        """The rows that match, unless the column is all numbers."""
        if self.plain is not None:
            return np.zeros_like(self.blank)
        return self._spread(matches(self._written, pattern).fill_null(False))


def side_by_side[Each, Result](
    work: Callable[[Each], Result], items: Iterable[Each]
) -> list[Result]:
    """Arrow lets other threads run, so columns can use every core. The first error is raised."""
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(work, items))


def matches(values: Any, pattern: str) -> Any:
    return pc.match_substring_regex(values, f"^(?:{pattern})$")


def some(values: Any, pattern: str) -> bool:
    return any(pc.any(matches(part, pattern)).as_py() for part in (values[:100], values))


def every(values: Any, pattern: str) -> bool:
    return all(pc.all(matches(p, pattern), min_count=0).as_py() for p in (values[:100], values))


@lru_cache(4096)
def shape(text: str) -> str:
    """A pattern for values built like this one: P1 and Q25 share theirs, and Total has another."""
    runs = re.findall(r"(\d+)|([^\W\d_]+)|(.)", text, re.DOTALL)
    return "".join(
        r"\d+" if n else r"\pL+" if word else rf"\x{{{ord(c):x}}}" for n, word, c in runs
    )
