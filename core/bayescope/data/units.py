"""Values of x as users read and type them: numbers, or dates counted in a readable unit."""

from datetime import datetime, timedelta

from bayescope.inference.scales import SECONDS, Columns
from bayescope.words import parse_number

_EPOCH = datetime(1970, 1, 1)
EARLIEST, LATEST = -62_000_000_000.0, 253_000_000_000.0
"""Seconds from 1970 that stay within the years 1 to 9999."""


def time_unit_for(seconds: float) -> str:
    """The longest unit that fits twice into this span of time."""
    return next((unit for unit in reversed(SECONDS) if seconds >= 2 * SECONDS[unit]), "second" if seconds else "day")


def to_date(x: float, unit: str) -> datetime:
    return _EPOCH + timedelta(seconds=round(min(max(x * SECONDS[unit], EARLIEST), LATEST), 3))


def from_date(date: datetime, unit: str) -> float:
    return (date - _EPOCH).total_seconds() / SECONDS[unit]


def format_x(x: float, columns: Columns, digits: int = 12) -> str:
    if not columns.time_unit:
        return f"{x:.{digits}g}"
    date = to_date(x, columns.time_unit)
    return date.isoformat(" ", "milliseconds" if date.microsecond else "seconds").removesuffix(" 00:00:00")


def parse_x(text: str, columns: Columns, date_order: str | None = None) -> float:
    if not columns.time_unit:
        return parse_number(text)
    from bayescope.data.tables import parse_date

    return parse_date(text, date_order) / SECONDS[columns.time_unit]
