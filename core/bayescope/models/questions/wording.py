"""Values of x in sentences."""

import math
from datetime import datetime, timedelta

from bayescope.models.clock import Clock
from bayescope.models.columns import SECONDS, Columns
from bayescope.words import short

_LEAST_DIGITS = 3
_MOST_DIGITS = 11
_CLOCK_PARTS = (("day", 10), ("hour", 16), ("minute", 16), ("second", 19))
"""A date is written to the first of these units that its doubt reaches, with so many characters."""


def place_text(x: float, doubt: float, columns: Columns) -> str:
    """A value of x's own, with as many digits, or parts of a date, as tell values that are `doubt` apart."""
    if columns.time_unit:
        seconds = doubt * SECONDS[columns.time_unit]
        unit, length = next((part for part in _CLOCK_PARTS if seconds >= SECONDS[part[0]]), ("", None))
        date = Clock(columns.time_unit, columns.zone).to_date(x)
        if unit not in ("", "day"):  # a moment belongs to the day that it falls on, and not to the nearest midnight
            step = timedelta(seconds=SECONDS[unit])
            date = datetime.min + round((date - datetime.min) / step) * step
        text = date.isoformat(" ", "milliseconds")[:length]
        return text if unit else text.removesuffix(".000").removesuffix(" 00:00:00")
    doubt = max(doubt, 1e-300)
    digits = math.floor(math.log10(abs(x))) - math.floor(math.log10(doubt)) + 2 if x and doubt < math.inf else 0
    return short(x, min(max(digits, _LEAST_DIGITS), _MOST_DIGITS))


def chance_text(chance: float) -> str:
    """A percentage that never claims to be certain."""
    if chance < 0.001:
        return "under 0.1%"
    if chance > 0.999:
        return "over 99.9%"
    return f"{100 * chance:.{0 if 0.1 <= chance <= 0.9 else 1}f}%"
