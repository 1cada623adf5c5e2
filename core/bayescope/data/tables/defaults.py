"""Which columns are x and y when the user does not say: the first ones that hold a quantity."""

import re
from collections.abc import Callable, Collection, Mapping
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

import numpy as np

from bayescope.data.tables.cells import VALUES, Kind, kind_of
from bayescope.data.tables.date_parts import (
    MOSTLY,
    Parts,
    find_calendar,
    find_time,
    holds,
    is_bare_clock,
    is_compact_date,
    part_named,
)
from bayescope.data.tables.dates import date_seconds
from bayescope.data.tables.header import bare
from bayescope.data.tables.layout import MOST_COLUMNS, Layout
from bayescope.data.tables.options import DATE_ORDERS
from bayescope.data.tables.shapes import as_cells

IDENTIFIER = r"(?:.+ )?(?:id|code)|idx|unnamed:? ?\d*|row ?names?|rowid|\.\.\.1"
COUNTER = (
    r"[#inj№]|n°|(?:.+ )?(?:no|nr|num|number|#|index)\.?|row|line|rec|record|entry|item|obs|observation|case|subject"
    r"|sample|reading|measurement|point|frame|scan|seq|sequence|counter|run|trial|rep|replicate"
)
_TIME = (
    r"(?:.+ )?(?:date|datum|timestamp|epoch|unix|millis|elapsed|week|weekday|mjd|jd|decimal)"
    r"|(?:(?:unix|epoch|elapsed|local|utc|system|relative) )?time"
)
_DAY_PARTS = ("year", "month", "day", "day of year")
_FEWEST_ROWS = 3
"""Fewer rows than this do not show that a column is constant, or counts."""
_FEWEST_EVEN_ROWS = 5
_FIRST_YEAR = 1600
_LAST_YEAR = 2200


class _Rank(IntEnum):
    """What a column seems to be, from the best x to the worst."""

    QUANTITY = 0
    DATE_PART = 1
    COUNTER = 2
    """Or an identifier."""
    CONSTANT = 3
    ASIDE = 4
    """Hidden, unreadable, or settings beside the table."""


class Selection(NamedTuple):
    """Where in the table x, y or sd lies."""

    column: int
    calendar: Parts
    """Empty unless x is joined from several columns, of which `column` is the year's."""


def default_columns(
    layout: Layout, taken: Mapping[str, Selection], others: Collection[int], suits_y: Callable[[int], bool]
) -> dict[str, Selection]:
    """Those of x and y that are not `taken`, as far as there are columns for them beside the `others` that are inputs.

    Of two columns that are otherwise as good, y is the one that `suits_y`.
    """
    if "x" in taken and "y" in taken:
        return {}
    used = [at for selection in taken.values() for at in (selection.column, *selection.calendar.values())]
    survey = _Survey(layout, [*used, *others])
    found: dict[str, Selection] = {}
    if "x" not in taken:
        if (x := survey.best_x(needs_y="y" not in taken)) is None:
            return found
        found["x"] = x
    if "y" not in taken and (y := survey.best_y(found.get("x") or taken["x"], suits_y)) is not None:
        found["y"] = Selection(y, {})
    return found


class _Survey:
    """Ranks the columns of values that are not `used` yet."""

    def __init__(self, layout: Layout, used: Collection[int]) -> None:
        self._layout = layout
        self._used = used
        valued = (at for at in range(layout.grid.width) if layout.kind(at) in VALUES)
        columns = list(islice(valued, MOST_COLUMNS))
        self._free = [at for at in columns if at not in used]
        self._numbers = [at for at in self._free if layout.kind(at) is Kind.NUMBER]
        self._calendar = find_calendar(layout, used)
        if not set(self._numbers) - set(self._calendar.values()) and not used:
            self._calendar = {}
        self._times = [at for at in columns if layout.kind(at) is not Kind.NUMBER or is_compact_date(layout, at)]

    def best_x(self, needs_y: bool) -> Selection | None:
        wanted = 2 if needs_y else 1
        ranked = sorted(self._free, key=self._rank)
        dates = [at for at in ranked if at in self._times and self._layout.kind(at) is not Kind.CLOCK]
        if self._calendar and not (dates and self._rank(dates[0]) is _Rank.QUANTITY):
            date = Selection(self._calendar["year"], self._calendar)
            # Two quantities that come before the date are the likelier pair.
            before = [at for at in ranked if at < min(self._calendar.values()) and self._rank(at) is _Rank.QUANTITY]
            if len(before) < wanted and self._date_varies(date):
                return date
        if not ranked:
            return None
        pair = ranked[:wanted]
        times = [at for at in pair if at in self._times]
        first = self._free[0]
        if dates and self._rank(dates[0]) is _Rank.QUANTITY:
            time = self._time_of(Selection(dates[0], {}))
            if set(pair) & {dates[0], *time.values()} or part_named(self._layout.names[first]):
                return Selection(dates[0], {})
        return Selection(min(times or pair), {})

    def best_y(self, x: Selection, suits: Callable[[int], bool]) -> int | None:
        free = [at for at in self._numbers if at != x.column and at not in x.calendar.values()]
        is_date = bool(x.calendar) or x.column in self._times
        is_time = is_date or part_named(self._layout.names[x.column]) in ("hour", "minute")
        time = self._time_of(x).values() if is_date else ()

        def rank(index: int) -> _Rank:
            name = self._layout.names[index]
            part = part_named(name)
            # Min may be a minimum, and mm millimetres.
            is_part = part not in (None, "clock") and bare(name) not in ("min", "mm")
            names_day = is_part and part in _DAY_PARTS and holds(self._layout, index, part)
            names_time = is_time and (is_part or re.fullmatch(_TIME, bare(name)) is not None)
            starts_with_year = (row.cells[index].startswith(row.cells[x.column] + ".") for row in self._layout.sample)
            is_decimal_year = bool(x.calendar) and all(starts_with_year)
            of_date = index in (*self._times, *time) or names_day or names_time or is_decimal_year
            return _Rank.DATE_PART if of_date else self._rank(index)

        # A steady reading is a better y than a counter, though a worse x.
        order = [_Rank.QUANTITY, _Rank.CONSTANT, _Rank.DATE_PART, _Rank.COUNTER, _Rank.ASIDE]
        return min(free, key=lambda at: (at in time, order.index(rank(at)), not suits(at)), default=None)

    def _date_varies(self, date: Selection) -> bool:
        return any(map(self._varies, (date.column, *date.calendar.values(), *self._time_of(date).values())))

    def _time_of(self, date: Selection) -> Parts:
        return find_time(self._layout, list(date.calendar.values()) or [date.column], self._used)

    def _rank(self, index: int) -> _Rank:
        layout = self._layout
        if index in layout.markup.hidden_columns or self._is_setting(index) or self._only_resembles_dates(index):
            return _Rank.ASIDE
        if bare(layout.names[index]) in ("x", "y"):
            return _Rank.QUANTITY
        if not self._varies(index):
            is_date = index in self._times and layout.kind(index) is not Kind.CLOCK
            return _Rank.QUANTITY if is_date and self._date_varies(Selection(index, {})) else _Rank.CONSTANT
        if index in self._calendar.values():
            return _Rank.DATE_PART
        return _Rank.COUNTER if index not in self._times and self._counts(index) else _Rank.QUANTITY

    def _only_resembles_dates(self, index: int) -> bool:
        """Whether a column holds spans of years such as 1960-64, or the like."""
        if self._layout.kind(index) is not Kind.DATE or is_bare_clock(self._layout, index):
            return False
        cells = as_cells(self._layout.cells(index))
        return not any(np.isfinite(date_seconds(cells, order)).any() for order in DATE_ORDERS)

    def _varies(self, index: int) -> bool:
        cells = [*self._layout.cells(index), *(cells[index] for cells in self._layout.later)]
        different = set(cells)
        values = list(islice((cell for cell in different if kind_of(cell) in VALUES), 2))
        return len(cells) < _FEWEST_ROWS or len(values or different) > 1

    def _counts(self, index: int) -> bool:
        """Whether a column numbers the rows or identifies them."""
        layout = self._layout
        cells = [cell for cell in layout.cells(index) if kind_of(cell) is Kind.NUMBER]
        if not all(re.fullmatch(r"\d{1,18}(?:[.,]0)?", cell) for cell in cells):
            return False
        name = bare(layout.names[index])
        if re.fullmatch(IDENTIFIER, name):
            return True
        numbers = np.array([float(cell.replace(",", ".")) for cell in cells])
        are_years = numbers.min() >= _FIRST_YEAR and numbers.max() <= _LAST_YEAR
        if layout.header and not name and not index and all(map(str.isdecimal, cells)):
            return not are_years and len(set(cells)) == len(cells)
        if len(cells) < _FEWEST_ROWS:
            return False
        counts_on = np.diff(numbers) == 1
        if np.mean(counts_on) < MOSTLY:
            # Replicates go 1, 2, 3, 1, 2, 3.
            starts_again = counts_on.any() and np.mean(counts_on | (numbers[1:] == 1)) >= MOSTLY
            return bool(starts_again and len(name) > 1 and re.fullmatch(COUNTER, name))
        beside_date = any(at <= index + 1 for at in (*self._times, *self._calendar.values()))
        if beside_date or re.fullmatch(COUNTER, name):
            return True
        return not (are_years or name == "t" or part_named(name)) and self._is_evenly_spaced(index + 1)

    def _is_evenly_spaced(self, index: int) -> bool:
        try:
            steps = np.diff([float(cell.replace(",", ".")) for cell in self._layout.cells(index)])
        except (ValueError, IndexError):
            return False
        return len(steps) + 1 >= _FEWEST_EVEN_ROWS and bool(steps[0]) and np.allclose(steps, steps[0], atol=0)

    def _is_setting(self, index: int) -> bool:
        """Whether a column holds the values of labels, in a list that stands beside the table."""
        layout = self._layout
        if not index or layout.kind(index - 1) is not Kind.TEXT:
            return False
        last_row = layout.sample[-1].cells
        if not last_row[index - 1] and not last_row[index]:
            return any(last_row[at] for at in self._free)
        after = next((at for at in range(index + 1, layout.grid.width) if layout.kind(at) is not Kind.TEXT), index)
        set_apart = not layout.names[after] and not any(layout.cells(after))
        return set_apart and sum(at > after for at in self._free) > 1
