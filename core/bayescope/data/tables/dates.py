"""Dates and times in their usual spellings."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.errors import AmbiguityError, TableError, quoted
from bayescope.data.tables.options import DATE_ORDERS, ReadOptions
from bayescope.data.tables.shapes import CELL_BYTES, as_cells, by_shape, shape_of

_MONTH_NAMES = (
    "january januar jänner janvier janv enero ene gennaio gen januari janeiro jan",
    "february februar février févr febrero febbraio februari fevereiro fev feb",
    "march märz mär mrz mars marzo maart mrt março mar",
    "april avril avr abril abr aprile apr",
    "may mai mayo maggio mag mei maio",
    "june juni juin junio giugno giu junho jun",
    "july juli juillet juil julio luglio lug julho jul",
    "august août agosto ago augustus aug",
    "september septembre septiembre settembre setembro set sept sep",
    "october oktober okt octobre octubre ottobre ott outubro out oct",
    "november novembre noviembre novembro nov",
    "december dezember dez décembre déc diciembre dicembre dic dezembro dec",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
# Only abbreviations that mean one offset the world over.
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9}
_ZONES |= {"est": -5, "edt": -4, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}

_YEAR, _ANY_YEAR = r"(?P<year>\d{4})", r"(?P<year>\d{4}|\d\d)"
_MONTH, _DAY = r"(?P<month>\d\d?)", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NAME, _GAP = r"(?P<name>[a-z\x80-\xff]{3,10})\.?", r"(?:[-/ ]|[.,] ?| de |  )?"
_SECONDS = r"(?P<second>\d\d)(?:(?:[.,]|:(?=\d{3}))(?P<fraction>\d{1,9})\d*)?"
_HALF = r"(?:(?: |\xe2\x80\xaf)?(?P<half>[ap])\.?m\.?)?"
_ANY_CLOCK = rf"(?P<hour>\d\d?)(?:(?P<tick>[-:.h]?)(?P<minute>\d\d)(?:(?P=tick){_SECONDS})?)?{_HALF}"
# After a space, 1530 or 15.30 could be a number, so only these are times: 15:30, 15h30, 15.30.00 and 3 PM.
_IS_CLOCK = r"(?=\d\d?(?:[:h]\d|[-.]\d\d[-.]\d| ?[ap]\.?m))"
_CLOCK = _IS_CLOCK + _ANY_CLOCK
_ZONE = rf"(?: ?(?P<zone>{'|'.join(_ZONES)}))?(?: ?(?P<sign>[-+])(?P<ahead>\d\d?)(?::?(?P<part>\d\d))?)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_TIME = rf"(?:(?:[t_]|(?:,? +| at | - |:){_IS_CLOCK}){_ANY_CLOCK}{_ZONE}|z)?"
_COMPACT = rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)"
_DAYS = (
    rf"{_WEEKDAY}{_YEAR}(?P<mark>[-/.]){_MONTH}(?P=mark){_DAY}",
    rf"{_WEEKDAY}(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<middle>\d\d?)(?P=mark) ?{_ANY_YEAR}",
    rf"{_WEEKDAY}{_DAY}{_GAP}{_NAME}{_GAP}{_ANY_YEAR}",
)
_SPELLINGS = (
    *(day + _TIME for day in _DAYS),
    rf"{_NAME}{_GAP}{_YEAR}",
    rf"{_WEEKDAY}{_NAME}{_GAP}{_DAY}(?:[-/ ]|, ?){_ANY_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_NAME} +{_DAY} {_CLOCK}{_ZONE} {_YEAR}",
    rf"{_YEAR}{_GAP}{_NAME}(?:{_GAP}{_DAY}{_TIME})?",
    rf"{_NAME}(?:-| ')(?P<year>\d\d)",
    rf"{_YEAR}(?:[-/]|[- ]?m){_MONTH}",
    rf"{_MONTH}[-/.]{_YEAR}",
    rf"{_YEAR}[- ]?q(?P<quarter>\d)",
    rf"q(?P<quarter>\d)[-/ ]?{_YEAR}",
    rf"{_YEAR}年{_MONTH}月(?:{_DAY}日{_TIME})?".encode().decode("latin-1"),
    rf"{_YEAR}(?P<month>\d\d)",
    rf"{_COMPACT}{_TIME}",
    rf"{_COMPACT}(?=\d\d| \d{{4}}) ?{_ANY_CLOCK}{_ZONE}",
    *(rf"(?=\d\d?:){_ANY_CLOCK}(?:,? +| - ){day}" for day in _DAYS),
)
_TIMES_OF_DAY = (rf"{_ANY_CLOCK}h?{_ZONE}",)
_DURATIONS = (
    rf"(?P<sign>-)?(?:(?P<days>\d{{1,5}}) days?,? )?(?P<hour>\d{{1,6}}):(?P<minute>\d\d)(?::{_SECONDS})?{_HALF}",
    r"(?P<sign>-)?(?P<minute>\d{1,4}):(?P<second>\d\d)[.,](?P<fraction>\d{1,9})",
)
_FIRST_SHORT_YEAR = 69


@cache
def _compiled(spelling: str) -> re.Pattern[bytes]:
    return re.compile(rf"\s*{spelling}\s*".encode("latin-1"))


@lru_cache(maxsize=4096)
def _match(shape: bytes, spellings: tuple[str, ...] = _SPELLINGS) -> re.Match[bytes] | None:
    if shape.count(b"1") < 2 or len(shape) >= CELL_BYTES:
        return None
    for spelling in spellings:
        match = _compiled(spelling).fullmatch(shape.lower())
        if match and ("name" not in match.re.groupindex or _named_month(match)):
            return match
    return None


def _named_month(match: re.Match[bytes]) -> int | None:
    return _MONTHS.get(match["name"].decode(errors="replace").lower())


def month_number(cell: bytes) -> float:
    """The number of a month's name, or of a period such as M03 or Q1. NaN for other text."""
    word = cell.decode(errors="replace").strip(" .").lower()
    return float(word[1:]) if re.fullmatch("[mq][0-9]{1,2}", word) else _MONTHS.get(word, np.nan)


def full_year(year: Array) -> Array:
    return np.asarray(year + np.where(year < _FIRST_SHORT_YEAR, 2000, 1900))


def is_date(cell: str) -> bool:
    return _match(shape_of(cell)) is not None


def is_clock(cell: str) -> bool:
    return ":" in cell and _match(shape_of(cell), _DURATIONS) is not None


def depends_on_order(cell: str) -> bool:
    match = _match(shape_of(cell))
    return match is not None and "first" in match.re.groupindex


def lacks_day_field(cell: str) -> bool:
    match = _match(shape_of(cell))
    return match is None or not (match.groupdict().get("day") or match.groupdict().get("first"))


def has_short_year(cell: str) -> bool:
    match = _match(shape_of(cell))
    return match is not None and len(match["year"]) == 2


class _Fields:
    """The fields of the cells of one shape."""

    def __init__(self, match: re.Match[bytes], codes: Array) -> None:
        self.match = match
        self.text = {name: text for name, text in match.groupdict().items() if text}
        self._codes = codes

    def number(self, name: str, default: int = 0) -> Array:
        if name not in self.text:
            return np.full(len(self._codes), default)
        value = np.zeros(len(self._codes), np.int64)
        for place in range(*self.match.span(name)):
            value = value * 10 + (self._codes[:, place] - 48)
        return value

    def day_number(self, order: str | None) -> Array:
        """Each day as the number yyyymmdd, whether or not it exists."""
        year = self.number("year", 1970)
        month = self.number("month", 1)
        day = self.number("day", 1)
        short_year = len(self.text.get("year", b"")) == 2
        if "name" in self.text:
            month = month * _named_month(self.match)
        elif "quarter" in self.text:
            month = 3 * self.number("quarter") - 2
        elif "first" in self.text:
            day, month = self.number("first"), self.number("middle")
            if order is None:
                day = day * (day == month)
            elif order == "mdy":
                day, month = month, day
            elif order == "ymd":
                year, day = day, year * (short_year and len(self.text["first"]) == 2)
        if short_year:
            year = full_year(year)
        return np.asarray(year * 10_000 + month * 100 + day)

    def time(self, longest: float) -> tuple[Array, Array]:
        """Whole seconds since midnight, NaN for a time that does not exist, and fractions of a second."""
        hour, minute, second = self.number("hour"), self.number("minute"), self.number("second")
        exists = (minute < 60) & (second <= 60)
        if "half" in self.text:
            exists &= hour <= 12
            hour = hour % 12 + 12 * (self.text["half"] == b"p")
        whole = 3600 * hour + 60 * minute + second
        if "days" in self.text:
            whole += 86_400 * self.number("days")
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
        named = _ZONES[self.text.get("zone", b"z").decode()]
        ahead: Array = 3600 * self.number("ahead") + 60 * self.number("part")
        return np.asarray(3600 * named + self.sign * ahead)


def _matched(cells: Array, spellings: tuple[str, ...]) -> Iterator[tuple[Array | slice, _Fields]]:
    for shape, rows, codes in by_shape(cells):
        if match := _match(shape, spellings):
            yield rows, _Fields(match, codes)


class Stamps(NamedTuple):
    seconds: Array
    """Since 1970 in UTC. NaN where a cell holds no date, or needs an order and has none."""
    utc_offsets: Array | None
    """In seconds, and NaN where a cell names no zone. None if no cell does."""


def date_seconds(cells: Array, order: str | None) -> Array:
    return read_stamps(cells, order).seconds


def times_of_day(cells: Array) -> Stamps:
    """Times as moments on the first day of 1970."""
    return read_stamps(cells, None, _TIMES_OF_DAY)


def read_stamps(cells: Array, order: str | None, spellings: tuple[str, ...] = _SPELLINGS) -> Stamps:
    utc_offsets = None
    days = np.zeros(len(cells), np.int64)
    whole, fraction = np.zeros((2, len(cells)))
    for rows, fields in _matched(cells, spellings):
        days[rows] = fields.day_number(order)
        time, fraction[rows] = fields.time(longest=86_400)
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
    return np.where(exists, 86_400.0 * dates.astype(np.int64), np.nan)[which]


class Durations(NamedTuple):
    seconds: Array
    """NaN where a cell holds no time."""
    one_colon: Array
    """Where the reading depends on the clock."""


def read_durations(cells: Array, clock: str | None) -> Durations:
    """Times of day or durations. One colon parts hours from minutes, unless `clock` is mm:ss."""
    seconds = np.full(len(cells), np.nan)
    one_colon = np.zeros(len(cells), bool)
    for rows, fields in _matched(cells, _DURATIONS):
        whole, fraction = fields.time(longest=np.inf)
        one_colon[rows] = fields.has_one_colon
        if clock == "mm:ss" and fields.has_one_colon:
            whole = whole / 60
        seconds[rows] = fields.sign * (whole + fraction)
    return Durations(seconds, one_colon)


def order_question(cell: str, orders: Sequence[str], line: int | None = None) -> AmbiguityError:
    readings = (
        f"{np.datetime64(int(seconds), 's').astype('datetime64[D]')} ({DATE_ORDERS[order]})"
        for order in orders
        if np.isfinite(seconds := date_seconds(as_cells([cell]), order)[0])
    )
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
    """
    ReadOptions(date_order=date_order)
    text = text.strip()
    cells = as_cells([f"{text}-01" if re.fullmatch(r"\d{4}", text) else text])
    orders = ["dmy"] if re.match(r"\d\d?\. ?\d\d?\. ?\d{4}", text) else list(DATE_ORDERS)
    seconds = {order: float(date_seconds(cells, order)[0]) for order in ([date_order] if date_order else orders)}
    possible = {order: value for order, value in seconds.items() if np.isfinite(value)}
    if not possible:
        raise TableError(f"{quoted(text)} is not a date. Write it like 2021-03-04 or 2021-03-04 15:30.")
    if len(set(possible.values())) > 1:
        raise order_question(text, list(possible))
    stamps = read_stamps(cells, next(iter(possible)))
    utc_offset = None if stamps.utc_offsets is None else float(stamps.utc_offsets[0])
    return Stamp(float(stamps.seconds[0]), utc_offset)
