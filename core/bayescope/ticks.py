"""Where axes are marked, and with what words."""

import math
from functools import lru_cache

from bayescope.arrays import Span
from bayescope.words import short, superscript

Ticks = tuple[tuple[float, str], ...]


def round_up(value: float) -> float:
    """The least of 1, 2 or 5 times a power of ten that is not below `value`."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value * (1 - 1e-9))


def multiples(span: Span, step: float) -> list[float]:
    return [k * step for k in range(math.ceil(span[0] / step - 1e-9), math.floor(span[1] / step + 1e-9) + 1)]


@lru_cache(maxsize=256)
def number_ticks(span: Span, least_step: float = 0.0) -> Ticks:
    largest = max(map(abs, span))
    step = round_up(max((span[1] - span[0]) / 7, least_step, largest * 1e-15, 1e-300))
    digits = max(1, math.floor(math.log10(max(largest, step))) - math.floor(math.log10(step) + 1e-9) + 1)
    return tuple((value, short(value, digits)) for value in multiples(span, step))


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
    powers = multiples((low, high), max(1, round_up((high - low) / 7)))
    return tuple((p, short(10.0**p) if abs(p) <= 3 else "10" + superscript(f"{p:.0f}")) for p in powers)
