"""Dates that are not one plain cell: bare digits such as 202207, and parts in columns of their own."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.cells import Kind, kind_of
from bayescope.data.tables.dates import DAY, HOUR, Stamps, date_seconds, full_year, midnights, times_of_day
from bayescope.data.tables.header import bare
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.numbers import read_numbers
from bayescope.data.tables.options import DATE_ORDERS
from bayescope.data.tables.shapes import as_cells
from bayescope.data.tables.spellings import lacks_day_field, month_number

Parts = dict[str, int]
"""The column of each part of a date. The keys are those of `_NAMES`."""

_NAMES = {
    "year": "year|yr|yyyy|yy|jahr|année|annee|año|ano|anno|jaar|år|rok|год|年",
    "month": "month|mon|mo|mn|mth|mnth|mm|monat|mois|mes|mês|mese|maand|månad|месяц|月",
    "day": "day|dy|da|dd|day of month|tag|jour|día|dia|giorno|dag|день|日",
    "day of year": "doy|day of year|dayofyear|yday|jday|julian day",
    "quarter": "quarter|qtr|quartal|trimestre",
    "hour": "hour|hr|hh|stunde|heure|hora|ora|uur|時",
    "minute": "minute|min|mi|mn|mm|minuto|分",
    "second": "second|sec|ss|sekunde|秒",
    "clock": r"(?:\w+ )?time(?: of day| \w{2,5})?|hhmm(?:ss)?|hrmn|utc|gmt|zeit|uhrzeit|heure|hora|ora|tijd|tid|時刻",
}
_RANGES = {"month": (1, 12), "day": (1, 31), "day of year": (1, 366), "quarter": (1, 4)}
_RANGES |= {"hour": (0, 24), "minute": (0, 59), "second": (0, 60)}
_SECONDS = {"hour": HOUR, "minute": 60, "second": 1}
_YEAR = r"(?:1[6-9]|2[01])\d\d"
_MIDNIGHT = r"[ T]0?0:00(?::00)?$"
_DATE_NAME = re.compile(r"date|datum|fecha|\bday\b|month|monat|period|when|time|yyyymm", re.IGNORECASE)
_PACKED_NAME = re.compile(r"\b(?:date|datum|fecha)\b|mmdd|ddmm")
_DURATION_NAME = r"(?i)duration|elapsed|dauer|[(\[](?:m?s|secs?|mins?|mm?:ss)[)\]]"
_SMALL_NUMBER = re.compile(r"-?[0-9]{1,5}(?:\.[0-9]+)?")
MOSTLY = 0.9
"""The share of a column's cells that must agree, since a few may be slips or codes."""


def is_named_as_date(name: str) -> bool:
    """Whether a column's name suggests that it holds dates."""
    return _DATE_NAME.search(name.replace("_", " ")) is not None


def part_named(name: str) -> str | None:
    """Which part of a date a column of this name would hold."""
    return next((part for part in _NAMES if _is_named(name, part)), None)


def _is_named(name: str, part: str) -> bool:
    return re.fullmatch(_NAMES[part], bare(name)) is not None


def _mostly(flags: Sequence[object] | Array) -> bool:
    return len(flags) > 0 and sum(map(bool, flags)) >= MOSTLY * len(flags)


def bare_digits(cells: Array) -> Array:
    """Cells with each whole number in plain digits, since 20210314 may come back from a program as 20210314.0."""
    rows = np.flatnonzero(~np.strings.isdigit(cells))
    values = read_numbers(cells[rows], ".,").values
    whole = (values == np.floor(values)) & (np.abs(values) < 2**53)
    cells = cells.copy()
    cells[rows[whole]] = values[whole].astype(np.int64)
    return cells


def is_compact_date(layout: Layout, index: int) -> bool:
    """Whether a column's numbers are dates: yyyymm, and so on to yyyymmddhhmmss."""
    name = layout.names[index]
    texts = [cell for cell in layout.cells(index) if kind_of(cell) is Kind.NUMBER]
    # This spares most columns the rest.
    if not is_named_as_date(name) and not _mostly([not _SMALL_NUMBER.fullmatch(text) for text in texts]):
        return False
    numbers = as_cells(texts)
    if not len(numbers) or np.strings.str_len(numbers).max() < len("yyyymm"):
        return False
    cells = [cell.decode(errors="replace") for cell in bare_digits(numbers).tolist()]
    digits = r"(?:1[89]|2[01])\d{4}(?:\d\d|\d{6}|\d{8})?|(?:19|20)\d{8}"
    if is_named_as_date(name):
        digits += rf"|\d\d\.{_YEAR}"
    # A few impossible dates are slips or codes, but only among numbers that are all as long as dates.
    if len(set(map(len, cells))) != 1 or not _mostly([re.fullmatch(digits, cell) for cell in cells]):
        return False
    exist = np.isfinite(date_seconds(as_cells(cells), None))
    if len(cells[0]) == len("yyyymm"):
        return bool(exist.all()) and not re.search("(?i)week|woche|ww", name)
    return _mostly(exist)


def holds(layout: Layout, index: int, part: str) -> bool:
    """Whether a column's cells could be this part of a date."""
    cells = [cell for cell in layout.cells(index) if cell]
    if part == "year":
        digits = rf"{_YEAR}|\d\d" if bare(layout.names[index]) == "yy" else _YEAR
        return _mostly([re.fullmatch(rf"(?:{digits})(?:\.0)?", cell) for cell in cells])
    low, high = _RANGES[part]
    values = _numbers(as_cells(cells))
    whole = (values == np.floor(values)) | (part == "second")
    return _mostly(whole & (low <= values) & (values <= high))


def _named_part(layout: Layout, part: str, taken: Collection[int]) -> int | None:
    named = (at for at, name in enumerate(layout.names) if at not in taken and _is_named(name, part))
    return next((at for at in named if holds(layout, at, part)), None)


def find_calendar(layout: Layout, taken: Collection[int]) -> Parts:
    """The columns that give a year and its month, day or quarter. Empty if there are none."""
    if layout.header is None:
        return _unnamed_calendar(layout, taken)
    for wanted in (("month", "day"), ("day of year",), ("month",), ("quarter",)):
        parts: Parts = {}
        for part in ("year", *wanted):
            if (index := _named_part(layout, part, [*taken, *parts.values()])) is None:
                break
            parts[part] = index
        else:
            return parts
    return {}


def _unnamed_calendar(layout: Layout, taken: Collection[int]) -> Parts:
    """Without names, only the first columns count, and only if they put the rows in order."""
    years = layout.cells(0)
    for names in (("year", "month"), ("year", "month", "day")):
        parts = {part: at for at, part in enumerate(names)}
        if len(parts) >= layout.grid.width or set(taken) & set(parts.values()) or len(set(years)) == len(years):
            break
        if all(holds(layout, at, part) for part, at in parts.items()):
            cells = {at: as_cells(layout.cells(at)) for at in parts.values()}
            if _mostly(np.diff(calendar_seconds(parts, cells)) > 0):
                return parts
    return {}


def calendar_of(layout: Layout, indices: Sequence[int]) -> Parts:
    """The parts in columns that the user joined: as their names say, or else year, month and day."""
    named = [part_named(layout.names[at]) or "" for at in indices]
    if sorted(named) in (["day", "month", "year"], ["month", "year"], ["day of year", "year"], ["quarter", "year"]):
        return dict(zip(named, indices, strict=True))
    return dict(zip(("year", "month", "day"), indices, strict=False))


def find_time(layout: Layout, dates: Sequence[int], taken: Collection[int]) -> Parts:
    """The columns that give the time of day of the dates in these columns."""
    lacks_day = len(dates) == 2 and all(part_named(layout.names[at]) != "day of year" for at in dates)
    if len(dates) == 1 and not packed_digits(layout, dates[0]):
        lacks_day = all(lacks_day_field(cell.removesuffix(".0")) for cell in layout.cells(dates[0]))
    if lacks_day:
        return {}
    has_own_time = any(":" in cell and not re.search(_MIDNIGHT, cell) for cell in layout.cells(dates[0]))
    if has_own_time:
        return {}
    days = list(zip(*map(layout.cells, dates), strict=True))
    repeated = len(set(days)) < len(days)
    named = [at for at, name in enumerate(layout.names) if _is_named(name, "clock")]
    beside = [max(dates) + 1, min(dates) - 1] if repeated or layout.header is None else []
    for at in (*named, *beside):
        free = 0 <= at < layout.grid.width and at not in (*taken, *dates)
        if free and not re.search(_DURATION_NAME, layout.names[at]) and _holds_times(layout, at, at in named, repeated):
            return {"clock": at}
    parts: Parts = {}
    for part in ("hour", "minute", "second"):
        if (index := _named_part(layout, part, [*taken, *dates, *parts.values()])) is None:
            break
        parts[part] = index
    return parts


def _holds_times(layout: Layout, index: int, named: bool, repeated: bool) -> bool:
    cells = [cell for cell in layout.cells(index) if cell]
    if not _mostly([":" in cell for cell in cells]):
        numbers = [cell for cell in cells if kind_of(cell) is Kind.NUMBER]
        padded = any(re.match(r"0\d", cell) for cell in numbers)
        decimal_hours = {cell.partition(".")[2] for cell in numbers} in ({"00", "50"}, {"00", "25", "50", "75"})
        just_hours = all(len(cell) <= 2 for cell in cells) and _is_named(layout.names[index], "hour")
        if not named or decimal_hours or just_hours or (numbers and not (repeated or padded)):
            return False
    return _mostly(_are_times(cells))


def _are_times(cells: Sequence[str]) -> Array:
    stamps = _clock_stamps(as_cells(cells), clock_digits(cells))
    return np.asarray(np.isfinite(stamps.seconds))


def is_bare_clock(layout: Layout, index: int) -> bool:
    """Whether a column that is named as a time holds times without colons: 0930, 093000 or 09.30.00."""
    name = layout.names[index]
    cells = [cell for cell in layout.cells(index) if cell]
    if not cells or not ("hhmm" in name.lower() or _is_named(name, "clock")) or re.search(_DURATION_NAME, name):
        return False
    dotted = all(re.fullmatch(r"\d\d?\.\d\d\.\d\d", cell) for cell in cells)
    # Padded numbers that start from 0 are more likely a count of seconds.
    padded = set(map(len, cells)) in ({4}, {6}) and any(cell[0] == "0" for cell in cells) and bool(cells[0].strip("0"))
    bare_time = all(map(str.isdecimal, cells)) and (padded or "hhmm" in name.lower())
    if not (dotted or bare_time):
        return False
    return bool(_are_times(cells).all())


def packed_digits(layout: Layout, index: int) -> int:
    """6 or 8 if a column that is named as a date holds the likes of yymmdd or ddmmyyyy, and otherwise 0."""
    cells = [cell for cell in layout.cells(index) if kind_of(cell) is Kind.NUMBER]
    digits = max(map(len, cells), default=0)
    if not _PACKED_NAME.search(bare(layout.names[index])) or digits not in (6, 8) or not all(map(str.isdecimal, cells)):
        return 0
    spelled = as_cells([with_slashes(cell, digits) for cell in cells])
    return digits if any(np.isfinite(date_seconds(spelled, order)).all() for order in DATE_ORDERS) else 0


def with_slashes(cell: str, digits: int) -> str:
    """A date of `packed_digits`, in a spelling whose order can be settled like any other."""
    if not digits or not cell.strip().isdecimal():
        return cell
    cell = cell.strip().zfill(digits)
    return f"{cell[:2]}/{cell[2:4]}/{cell[4:]}"


def clock_digits(cells: Sequence[str]) -> int:
    """The full length of times that are bare digits and may have lost their zeros, as 0030 does. 0 for others."""
    longest = max((len(cell) for cell in cells if cell.isdecimal()), default=0)
    return longest + longest % 2


def _clock_stamps(cells: Array, digits: int) -> Stamps:
    if digits:
        cells = np.strings.strip(cells)
        cells = np.where(np.strings.isdigit(cells), np.strings.rjust(cells, digits, b"0"), cells)
    return times_of_day(cells)


def _numbers(cells: Array) -> Array:
    """Parts as numbers, whether they are written 3, March, M03 or Q3."""
    if cells.dtype == np.float64:
        return cells
    values = read_numbers(cells, ".,").values
    if len(rows := np.flatnonzero(np.isnan(values))):
        words, which = np.unique(cells[rows], return_inverse=True)
        values[rows] = np.array([month_number(word) for word in words.tolist()])[which]
    return values


def _part(part: str, parts: Parts, cells: Mapping[int, Array]) -> Array:
    values = _numbers(cells[parts[part]])
    low, high = _RANGES.get(part, (0, 9999))
    return np.where((low <= values) & (values < high + 1), values, np.nan)


def calendar_seconds(parts: Parts, cells: Mapping[int, Array]) -> Array:
    """Seconds since 1970 at the start of each row's day, NaN where there is no such day."""
    year = _part("year", parts, cells)
    month = _part("month", parts, cells) if "month" in parts else 1
    day = _part("day", parts, cells) if "day" in parts else 1
    if "quarter" in parts:
        month = 3 * _part("quarter", parts, cells) - 2
    year = np.where(year < 100, full_year(year), year)
    packed = np.floor(year) * 10_000 + np.floor(month) * 100 + np.floor(day)
    seconds = midnights(np.nan_to_num(packed).astype(np.int64))
    if "day of year" in parts:
        seconds += DAY * (_part("day of year", parts, cells) - 1)
        next_year = midnights(np.nan_to_num(packed + 10_000).astype(np.int64))
        seconds[seconds >= next_year] = np.nan
    return seconds


def with_time(days: Stamps, parts: Parts, cells: Mapping[int, Array], digits: int) -> Stamps:
    """These days, each at the time that its row gives. `digits` is from `clock_digits`."""
    if "clock" in parts:
        times = _clock_stamps(cells[parts["clock"]], digits)
        return Stamps(days.seconds + times.seconds, times.utc_offsets)
    seconds = days.seconds
    for part, unit in _SECONDS.items():
        if part in parts:
            seconds = seconds + unit * _part(part, parts, cells)
    return Stamps(seconds, days.utc_offsets)
