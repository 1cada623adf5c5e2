"""Periods, widths and lengths along x, which for dates are written with a unit of time."""

import re

from bayescope.models.clock import time_unit_for
from bayescope.models.columns import SECONDS, Columns
from bayescope.words import parse_number, to_digits

_TIME_SUFFIXES = {"s": "second", "min": "minute", "h": "hour", "d": "day", "y": "year"}


def parse_length(text: str, noun: str, columns: Columns) -> float:
    """A length as it is typed, in the units that x counts."""
    for suffix, unit in _TIME_SUFFIXES.items():
        if match := re.fullmatch(rf"(.*[\d.])(?:{suffix}|{unit}s?)", text):
            if not columns.time_unit:
                raise ValueError(f"x holds numbers and not dates, so the {noun} has no unit: write {match[1]}")
            return parse_number(match[1]) * SECONDS[unit] / SECONDS[columns.time_unit]
    if not columns.time_unit:
        return parse_number(text)
    number = match[0] if (match := re.match(r"[\d.]+", text)) else "2"
    examples = f"{number}y, {number}d, {number}h, {number}min or {number}s"
    raise ValueError(
        f"x is a date, so the {noun} needs a unit: {examples}" + ("" if number == text else f", not “{text}”")
    )


def round_length_text(length: float, columns: Columns) -> str:
    """A length to one digit. For dates, it is in the longest unit of which it holds two."""
    if not columns.time_unit:
        return f"{to_digits(length, 1):g}"
    seconds = length * SECONDS[columns.time_unit]
    suffix, unit = next(pair for pair in _TIME_SUFFIXES.items() if pair[1] == time_unit_for(seconds))
    return round_length_text(seconds / SECONDS[unit], Columns()) + suffix


def length_text(length: float, columns: Columns) -> str:
    """The inverse of `parse_length`, to three digits."""
    return f"{length:.3g}{columns.time_unit or ''}"
