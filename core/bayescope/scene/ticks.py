"""Where axes are marked, and with what words."""

import math
from datetime import datetime, timedelta
from functools import lru_cache

from bayescope.arrays import Span
from bayescope.data.units import from_date, to_date
from bayescope.models.scales import SECONDS, Columns

Ticks = tuple[tuple[float, str], ...]
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def round_up(value: float) -> float:
    """The least of 1, 2 or 5 times a power of ten that is not below `value`."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value * (1 - 1e-9))


def short(value: float, digits: int = 3) -> str:
    """A number for a label, with a true minus sign."""
    text = f"{float(f'{value:.{digits}g}') + 0.0:.{max(digits, 6)}g}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def _multiples(span: Span, step: float) -> list[float]:
    return [k * step for k in range(math.ceil(span[0] / step - 1e-9), math.floor(span[1] / step + 1e-9) + 1)]


@lru_cache(maxsize=256)
def number_ticks(span: Span, least_step: float = 0.0) -> Ticks:
    largest = max(map(abs, span))
    step = round_up(max((span[1] - span[0]) / 7, least_step, largest * 1e-15, 1e-300))
    digits = max(1, math.floor(math.log10(max(largest, step))) - math.floor(math.log10(step) + 1e-9) + 1)
    return tuple((value, short(value, digits)) for value in _multiples(span, step))


def count_ticks(span: Span) -> Ticks:
    return tuple((value, f"{value:,.0f}") for value, _ in number_ticks(span, 1.0) if value >= 0)


@lru_cache(maxsize=64)
def log_ticks(span: Span) -> Ticks:
    """For an axis that holds log₁₀ of the quantity."""
    low, high = max(span[0], -300), min(span[1], 300)
    if high - low < 0.8:
        return (
            tuple((math.log10(value), text) for value, text in number_ticks((10**low, 10**high)) if value > 0)
            if low < high
            else ()
        )
    if high - low < 2.2:
        values = [step * 10.0**power for power in range(math.floor(low), math.ceil(high)) for step in (1, 2, 5)]
        return tuple((math.log10(value), short(value)) for value in values if low <= math.log10(value) <= high)
    powers = _multiples((low, high), max(1, round_up((high - low) / 7)))
    return tuple((p, short(10.0**p) if abs(p) <= 3 else "10" + f"{p:.0f}".translate(_SUPERSCRIPTS)) for p in powers)


@lru_cache(maxsize=64)
def date_ticks(span: Span, columns: Columns) -> Ticks:
    """At round times on the clocks of the data's zone."""
    first, last = (to_date(end, columns) for end in span)
    low, high = ((date - datetime(1970, 1, 1)).total_seconds() for date in (first, last))
    wanted = (high - low) / 6
    dated: list[tuple[datetime, str]] = []
    if wanted > 180 * 86400:
        years = _multiples((first.year, last.year), max(1, round_up(wanted / SECONDS["year"] * 0.85)))
        dated = [(datetime(int(year), 1, 1), f"{year:.0f}") for year in years]
    elif wanted > 14 * 86400:
        step = next(months for months in (1, 2, 3, 6) if months * 30.5 * 86400 >= wanted)
        months = _multiples((first.year * 12 + first.month - 1, last.year * 12 + last.month - 1), step)
        dated = [(datetime(int(m // 12), int(m % 12) + 1, 1), f"{_MONTHS[int(m % 12)]} {m // 12:.0f}") for m in months]
    elif wanted > 0:
        steps = (0.001, 0.01, 0.1, 0.5, 1, 5, 15, 30, 60, 300, 900, 1800, 3600, 10800, 21600, 43200)
        gap = next(gap for gap in (*steps, *(days * 86400 for days in (1, 2, 7, 14))) if gap >= wanted)
        for seconds in _multiples((low, high), gap):
            date = datetime(1970, 1, 1) + timedelta(seconds=round(seconds, 3))
            day, clock = (
                f"{date.day} {_MONTHS[date.month - 1]}",
                f"{date:%H:%M:%S.%f}"[: 5 if gap >= 60 else 8 if gap >= 1 else 12],
            )
            if gap >= 86400:
                dated.append((date, day if dated else f"{day} {date.year}"))
            else:
                dated.append((date, clock if dated and dated[-1][0].date() == date.date() else f"{day} {clock}"))
    ticks = ((from_date(date, columns), date, text) for date, text in dated)
    # A time that the clocks skip in spring has no place.
    return tuple((x, text) for x, date, text in ticks if span[0] <= x <= span[1] and to_date(x, columns) == date)
