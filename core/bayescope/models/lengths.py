"""Periods, widths and lengths along x, which for dates are written with a unit of time."""

import re

from bayescope.models.columns import SECONDS, Columns
from bayescope.words import parse_number

_TIME_SUFFIXES = {"s": "second", "min": "minute", "h": "hour", "d": "day", "y": "year"}


def parse_length(text: str, noun: str, columns: Columns) -> float:
    """A length as it is typed, in the units that x counts."""
    if not columns.time_unit:
        return parse_number(text)
    for suffix, unit in _TIME_SUFFIXES.items():
        if match := re.fullmatch(rf"(.*[\d.])(?:{suffix}|{unit}s?)", text):
            return parse_number(match[1]) * SECONDS[unit] / SECONDS[columns.time_unit]
    raise ValueError(f"x is a date, so the {noun} needs a unit: {text}y, {text}d, {text}h, {text}min or {text}s")


def length_text(length: float, columns: Columns) -> str:
    """The inverse of `parse_length`, to three digits."""
    return f"{length:.3g}{columns.time_unit or ''}"
