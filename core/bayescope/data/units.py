"""Values of x as users read and type them: numbers, or dates counted in a readable unit and shown in their zone."""

from datetime import datetime, timedelta

from bayescope.models.scales import SECONDS, Columns
from bayescope.models.zone import offset_text
from bayescope.words import parse_number

_EPOCH = datetime(1970, 1, 1)
EARLIEST, LATEST = -62_000_000_000.0, 253_000_000_000.0
"""Seconds from 1970 that stay within the years 1 to 9999."""


def time_unit_for(seconds: float) -> str:
    """The longest unit that fits twice into this span of time."""
    return next((unit for unit in reversed(SECONDS) if seconds >= 2 * SECONDS[unit]), "second" if seconds else "day")


def _seconds(x: float, columns: Columns) -> float:
    return round(min(max(x * columns.unit_seconds, EARLIEST), LATEST), 3)


def _offset(x: float, columns: Columns) -> float:
    return float(columns.zone.offset_at(_seconds(x, columns))) if columns.zone else 0.0


def to_date(x: float, columns: Columns) -> datetime:
    """What calendars and clocks in the data's zone show at x, to the millisecond."""
    return _EPOCH + timedelta(seconds=_seconds(x, columns) + _offset(x, columns))


def from_date(date: datetime, columns: Columns) -> float:
    """The inverse of `to_date`."""
    return _from_clock((date - _EPOCH).total_seconds(), columns)


def _from_clock(seconds: float, columns: Columns) -> float:
    return (float(columns.zone.to_utc(seconds)) if columns.zone else seconds) / columns.unit_seconds


def format_x(x: float, columns: Columns, digits: int = 12) -> str:
    """A number with this many significant digits, or a date in ISO 8601 with its offset from UTC if it has one."""
    if not columns.time_unit:
        return f"{x:.{digits}g}"
    date = to_date(x, columns)
    text = date.isoformat(" ", "milliseconds" if date.microsecond else "seconds")
    return text + offset_text(_offset(x, columns)) if columns.zone else text.removesuffix(" 00:00:00")


def parse_x(text: str, columns: Columns, date_order: str | None = None) -> float:
    """A typed number or date. A time that names no zone is in that of the data."""
    if not columns.time_unit:
        return parse_number(text)
    from bayescope.data.tables import parse_stamp

    stamp = parse_stamp(text, date_order)
    return _from_clock(stamp.seconds, columns) if stamp.utc_offset is None else stamp.seconds / columns.unit_seconds


def x_label(columns: Columns) -> str:
    """The name of x, with the zone in which an axis shows it."""
    if not columns.zone:
        return columns.x
    offsets = sorted(set(columns.zone.offsets))
    return f"{columns.x} (UTC{' or '.join(map(offset_text, offsets))})" if len(offsets) <= 2 else f"{columns.x} (local)"
