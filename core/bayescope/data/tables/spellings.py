"""The spellings of dates and times, as patterns that match the shape of a cell (see `shapes`)."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from bayescope.data.tables.shapes import CELL_BYTES, shape_of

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
ZONES = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9}
ZONES |= {"est": -5, "edt": -4, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
"""Hours ahead of UTC, for those abbreviations that mean one offset the world over."""

_YEAR = r"(?P<year>\d{4})"
_ANY_YEAR = r"(?P<year>\d{4}|\d\d)"
_MONTH = r"(?P<month>\d\d?)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NAME = r"(?P<name>[a-z\x80-\xff]{3,10})\.?"
_GAP = r"(?:[-/ ]|[.,] ?| de |  )?"
_SECONDS = r"(?P<second>\d\d)(?:(?:[.,]|:(?=\d{3}))(?P<fraction>\d{1,9})\d*)?"
_HALF = r"(?:(?: |\xe2\x80\xaf)?(?P<half>[ap])\.?m\.?)?"
_ANY_CLOCK = rf"(?P<hour>\d\d?)(?:(?P<tick>[-:.h]?)(?P<minute>\d\d)(?:(?P=tick){_SECONDS})?)?{_HALF}"
# After a space, 1530 or 15.30 could be a number, so only these are times: 15:30, 15h30, 15.30.00 and 3 PM.
_IS_CLOCK = r"(?=\d\d?(?:[:h]\d|[-.]\d\d[-.]\d| ?[ap]\.?m))"
_CLOCK = _IS_CLOCK + _ANY_CLOCK
_ZONE = rf"(?: ?(?P<zone>{'|'.join(ZONES)}))?(?: ?(?P<sign>[-+])(?P<ahead>\d\d?)(?::?(?P<part>\d\d))?)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_TIME = rf"(?:(?:[t_]|(?:,? +| at | - |:){_IS_CLOCK}){_ANY_CLOCK}{_ZONE}|z)?"
_COMPACT = rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)"
_DAYS = (
    rf"{_WEEKDAY}{_YEAR}(?P<mark>[-/.]){_MONTH}(?P=mark){_DAY}",
    rf"{_WEEKDAY}(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<middle>\d\d?)(?P=mark) ?{_ANY_YEAR}",
    rf"{_WEEKDAY}{_DAY}{_GAP}{_NAME}{_GAP}{_ANY_YEAR}",
)


class Spelling(NamedTuple):
    """A pattern in two parts.

    A pattern with a time of day in it takes milliseconds to compile, so that is put off until a cell has its start.
    """

    start: str
    rest: str = ""


DATES = (
    *(Spelling(day, _TIME) for day in _DAYS),
    Spelling(_NAME, _GAP + _YEAR),
    Spelling(_WEEKDAY + _NAME + _GAP + _DAY, rf"(?:[-/ ]|, ?){_ANY_YEAR}{_TIME}"),
    Spelling(rf"{_WEEKDAY}{_NAME} +{_DAY} ", rf"{_CLOCK}{_ZONE} {_YEAR}"),
    Spelling(_YEAR + _GAP + _NAME, rf"(?:{_GAP}{_DAY}{_TIME})?"),
    Spelling(_NAME, r"(?:-| ')(?P<year>\d\d)"),
    Spelling(_YEAR, rf"(?:[-/]|[- ]?m){_MONTH}"),
    Spelling(_MONTH, rf"[-/.]{_YEAR}"),
    Spelling(_YEAR, r"[- ]?q(?P<quarter>\d)"),
    Spelling("q", rf"(?P<quarter>\d)[-/ ]?{_YEAR}"),
    Spelling(rf"{_YEAR}年", rf"{_MONTH}月(?:{_DAY}日{_TIME})?"),
    Spelling(_YEAR, r"(?P<month>\d\d)"),
    Spelling(_COMPACT, _TIME),
    Spelling(_COMPACT, rf"(?=\d\d| \d{{4}}) ?{_ANY_CLOCK}{_ZONE}"),
    *(Spelling(r"(?=\d\d?:)", rf"{_ANY_CLOCK}(?:,? +| - ){day}") for day in _DAYS),
)
"""The first one that matches counts."""
TIMES_OF_DAY = (Spelling("", rf"{_ANY_CLOCK}h?{_ZONE}"),)
DURATIONS = (
    Spelling(
        r"(?P<sign>-)?(?:(?P<days>\d{1,5}) days?,? )?(?P<hour>\d{1,6}):", rf"(?P<minute>\d\d)(?::{_SECONDS})?{_HALF}"
    ),
    Spelling(r"(?P<sign>-)?(?P<minute>\d{1,4}):", r"(?P<second>\d\d)[.,](?P<fraction>\d{1,9})"),
)


@cache
def _compiled(pattern: str) -> re.Pattern[bytes]:
    return re.compile(rf"\s*{pattern}".encode())


@lru_cache(maxsize=4096)
def match_shape(shape: bytes, spellings: tuple[Spelling, ...] = DATES) -> re.Match[bytes] | None:
    """The match of the first of `spellings` that fits a shape. Its groups tell where each field's digits lie."""
    if shape.count(b"1") < 2 or len(shape) >= CELL_BYTES:
        return None
    shape = shape.lower()
    text = shape.decode(errors="replace").lower()
    names_month = any(name in text for name in _MONTHS)
    for start, rest in spellings:
        if (_NAME in start and not names_month) or not _compiled(start).match(shape):
            continue
        match = _compiled(rf"{start}{rest}\s*").fullmatch(shape)
        if match and ("name" not in match.re.groupindex or named_month(match)):
            return match
    return None


def named_month(match: re.Match[bytes]) -> int | None:
    """The number, from 1, of the month that a match names. None if the word is no month."""
    return _MONTHS.get(match["name"].decode(errors="replace").lower())


def month_number(cell: bytes) -> float:
    """The number of a month's name, or of a period such as M03 or Q1. NaN for other text."""
    word = cell.decode(errors="replace").strip(" .").lower()
    return float(word[1:]) if re.fullmatch("[mq][0-9]{1,2}", word) else _MONTHS.get(word, np.nan)


def is_date(cell: str) -> bool:
    """Whether a cell is spelled like a date, whether or not that day exists."""
    return match_shape(shape_of(cell)) is not None


def is_clock(cell: str) -> bool:
    """Whether a cell is spelled like a time of day or a duration, with a colon."""
    return ":" in cell and match_shape(shape_of(cell), DURATIONS) is not None


def depends_on_order(cell: str) -> bool:
    """Whether a cell is a date like 03/04/2021, which may have the day or the month first."""
    match = match_shape(shape_of(cell))
    return match is not None and "first" in match.re.groupindex


def lacks_day_field(cell: str) -> bool:
    """Whether a cell gives no day of the month, as 2021-03 does not."""
    match = match_shape(shape_of(cell))
    return match is None or not (match.groupdict().get("day") or match.groupdict().get("first"))


def has_short_year(cell: str) -> bool:
    """Whether a cell is a date with a two-digit year."""
    match = match_shape(shape_of(cell))
    return match is not None and len(match["year"]) == 2
