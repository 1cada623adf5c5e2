"""Cells that hold dates and times, read into seconds."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.errors import AmbiguityError, TableError, quoted
from bayescope.data.tables.options import DATE_ORDERS, ReadOptions
from bayescope.data.tables.shapes import as_cells, by_shape
from bayescope.data.tables.spellings import DATES, DURATIONS, TIMES_OF_DAY, ZONES, Spelling, match_shape, named_month

DAY = 86_400
HOUR = 3600
"""In seconds."""
_FIRST_SHORT_YEAR = 69
"""Two-digit years from this one on are in the 1900s, as POSIX has it."""


def full_year(year: Array) -> Array:
    """Two-digit years as years from 1969 to 2068."""
    return np.asarray(year + np.where(year < _FIRST_SHORT_YEAR, 2000, 1900))


class _Fields:
    """The fields of the cells of one shape."""

    def __init__(self, match: re.Match[bytes], codes: Array) -> None:
        self.match = match
        self.text = {name: text for name, text in match.groupdict().items() if text}
        self._codes = codes

    def number(self, name: str, default: int = 0) -> Array:
        """The value of a named group in each cell, or `default` if the spelling has no such group."""
        if name not in self.text:
            return np.full(len(self._codes), default)
        value = np.zeros(len(self._codes), np.int64)
        for place in range(*self.match.span(name)):
            value = value * 10 + (self._codes[:, place] - ord("0"))
        return value

    def day_number(self, order: str | None) -> Array:
        """Each day as the number yyyymmdd, whether or not it exists."""
        year = self.number("year", 1970)
        month = self.number("month", 1)
        day = self.number("day", 1)
        short_year = len(self.text.get("year", b"")) == 2
        if "name" in self.text:
            month = month * named_month(self.match)
        elif "quarter" in self.text:
            month = 3 * self.number("quarter") - 2
        elif "first" in self.text:
            day = self.number("first")
            month = self.number("middle")
            # Day 0 exists in no month, so it marks the cells that cannot be read.
            if order is None:
                day = np.where(day == month, day, 0)
            elif order == "mdy":
                day, month = month, day
            elif order == "ymd":
                year, day = day, year
                if not short_year or len(self.text["first"]) != 2:
                    day = np.zeros_like(day)
        if short_year:
            year = full_year(year)
        return np.asarray(year * 10_000 + month * 100 + day)

    def time(self, longest: float) -> tuple[Array, Array]:
        """Whole seconds since midnight, NaN for a time that does not exist, and fractions of a second."""
        hour = self.number("hour")
        minute = self.number("minute")
        second = self.number("second")
        exists = (minute < 60) & (second <= 60)
        if "half" in self.text:
            exists &= hour <= 12
            hour = hour % 12 + (12 if self.text["half"] == b"p" else 0)
        whole = HOUR * hour + 60 * minute + second
        if "days" in self.text:
            whole += DAY * self.number("days")
        fraction = self.number("fraction") / 10 ** len(self.text.get("fraction", b""))
        return np.where(exists & (whole <= longest), whole, np.nan), fraction

    @property
    def sign(self) -> int:
        return -1 if self.text.get("sign") == b"-" else 1

    @property
    def has_one_colon(self) -> bool:
        """Whether it could be hours and minutes, or minutes and seconds."""
        return not self.text.keys() & {"second", "half", "days"}

    @property
    def has_zone(self) -> bool:
        return "zone" in self.text or "ahead" in self.text

    def offset(self) -> Array:
        """The seconds that each cell's zone is ahead of UTC."""
        named = ZONES[self.text.get("zone", b"z").decode()]
        ahead: Array = HOUR * self.number("ahead") + 60 * self.number("part")
        return np.asarray(HOUR * named + self.sign * ahead)


def _matched(cells: Array, spellings: tuple[Spelling, ...]) -> Iterator[tuple[Array | slice, _Fields]]:
    for shape, rows, codes in by_shape(cells):
        if match := match_shape(shape, spellings):
            yield rows, _Fields(match, codes)


class Stamps(NamedTuple):
    """The moments in a column of cells."""

    seconds: Array
    """Since 1970 in UTC. NaN where a cell holds no date, or needs an order and has none."""
    utc_offsets: Array | None
    """In seconds, and NaN where a cell names no zone. None if no cell does."""


def date_seconds(cells: Array, order: str | None) -> Array:
    """The `seconds` of `read_stamps`."""
    return read_stamps(cells, order).seconds


def times_of_day(cells: Array) -> Stamps:
    """Times as moments on the first day of 1970."""
    return read_stamps(cells, None, TIMES_OF_DAY)


def read_stamps(cells: Array, order: str | None, spellings: tuple[Spelling, ...] = DATES) -> Stamps:
    """Read cells as moments in time.

    Parameters
    ----------
    cells : ndarray of bytes, shape (N,)
    order : {"dmy", "mdy", "ymd"} or None
        How to read dates like 03/04/21. With None, only those whose day equals their month are read.
    spellings : tuple of Spelling
        Those to try, in order.
    """
    utc_offsets = None
    days = np.zeros(len(cells), np.int64)
    whole, fraction = np.zeros((2, len(cells)))
    for rows, fields in _matched(cells, spellings):
        days[rows] = fields.day_number(order)
        time, fraction[rows] = fields.time(longest=DAY)
        whole[rows] = time
        if fields.has_zone:
            if utc_offsets is None:
                utc_offsets = np.full(len(cells), np.nan)
            utc_offsets[rows] = fields.offset()
            whole[rows] -= utc_offsets[rows]
    return Stamps(midnights(days) + whole + fraction, utc_offsets)


def midnights(days: Array) -> Array:
    """Seconds since 1970 at the start of each day yyyymmdd, NaN if it does not exist."""
    import pandas as pd

    which, distinct = pd.factorize(days)
    year = distinct // 10_000
    month = distinct // 100 % 100
    months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    dates = months.astype("datetime64[D]") + (distinct % 100 - 1)
    exists = (year >= 1) & (month >= 1) & (month <= 12) & (dates.astype("datetime64[M]") == months)
    return np.where(exists, float(DAY) * dates.astype(np.int64), np.nan)[which]


class Durations(NamedTuple):
    """The times of day or durations in a column of cells."""

    seconds: Array
    """NaN where a cell holds no time."""
    one_colon: Array
    """Where the reading depends on the clock."""


def read_durations(cells: Array, clock: str | None) -> Durations:
    """Times of day or durations. One colon parts hours from minutes, unless `clock` is mm:ss."""
    seconds = np.full(len(cells), np.nan)
    one_colon = np.zeros(len(cells), bool)
    for rows, fields in _matched(cells, DURATIONS):
        whole, fraction = fields.time(longest=np.inf)
        one_colon[rows] = fields.has_one_colon
        if clock == "mm:ss" and fields.has_one_colon:
            whole = whole / 60
        seconds[rows] = fields.sign * (whole + fraction)
    return Durations(seconds, one_colon)


def order_question(cell: str, orders: Sequence[str], line: int | None = None) -> AmbiguityError:
    """The error that asks which of these orders a date has, and shows the day that each would give."""
    readings = []
    for order in orders:
        seconds = date_seconds(as_cells([cell]), order)[0]
        if np.isfinite(seconds):
            day = np.datetime64(int(seconds), "s").astype("datetime64[D]")
            readings.append(f"{day} ({DATE_ORDERS[order]})")
    place = f"Line {line}: " if line else ""
    return AmbiguityError(f"{place}{quoted(cell)} could be {' or '.join(readings)}.", "date_order", orders)


class Stamp(NamedTuple):
    """A moment, and the zone in which it was written."""

    seconds: float
    """Since 1970 in UTC. A stamp without a zone is taken as UTC."""
    utc_offset: float | None
    """Seconds ahead of UTC, or None if the stamp names no zone."""


def parse_stamp(text: str, date_order: str | None = None) -> Stamp:
    """Read a typed date, with or without a time and a zone.

    Parameters
    ----------
    text : str
        In any spelling that a table may use. A bare year is its first day.
    date_order : {"dmy", "mdy", "ymd"}, optional
        Settles dates like 03/04/2021, which otherwise raise `AmbiguityError`.

    Raises
    ------
    TableError
        If the text is no date.
    """
    ReadOptions(date_order=date_order)  # refuses an unknown order
    text = text.strip()
    cells = as_cells([f"{text}-01" if re.fullmatch(r"\d{4}", text) else text])
    if date_order:
        orders = [date_order]
    elif re.match(r"\d\d?\. ?\d\d?\. ?\d{4}", text):
        orders = ["dmy"]  # as is usual with dots
    else:
        orders = list(DATE_ORDERS)
    seconds = {order: float(date_seconds(cells, order)[0]) for order in orders}
    possible = {order: value for order, value in seconds.items() if np.isfinite(value)}
    if not possible:
        raise TableError(f"{quoted(text)} is not a date. Write it like 2021-03-04 or 2021-03-04 15:30.")
    if len(set(possible.values())) > 1:
        raise order_question(text, list(possible))
    stamps = read_stamps(cells, next(iter(possible)))
    utc_offset = None if stamps.utc_offsets is None else float(stamps.utc_offsets[0])
    return Stamp(float(stamps.seconds[0]), utc_offset)
