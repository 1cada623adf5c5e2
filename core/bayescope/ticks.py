"""Where axes are marked, with what labels, and which labels give way when there is little room."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from bayescope.arrays import Span
from bayescope.words import short, superscript

Tick = tuple[float, str]
"""A position along an axis, and its label."""
Ticks = tuple[Tick, ...]

_MOST_INTERVALS = 7
_ROUNDING = 1e-9
"""A value that misses a round number by this share is taken to be that number."""
_FINEST_RELATIVE_STEP = 1e-15
"""Below this share of a value, floats cannot tell two ticks apart."""
_SMALLEST_STEP = 1e-300
_LARGEST_EXPONENT = 300
_LINEAR_DECADES = 0.8
"""A narrower logarithmic axis might hold fewer than two of 1, 2 and 5, so it gets the ticks of a linear one."""
_SUBDIVIDED_DECADES = 2.2
"""A wider logarithmic axis holds enough powers of ten to do without 2 and 5."""
_LARGEST_PLAIN_EXPONENT = 3


def round_up(value: float) -> float:
    """Return the least of 1, 2 or 5 times a power of ten that is not below `value`, which must be positive."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value * (1 - _ROUNDING))


def multiples(span: Span, step: float) -> list[float]:
    """Return the whole multiples of `step` within `span`, ends included, in rising order."""
    low, high = span
    first = math.ceil(low / step - _ROUNDING)
    last = math.floor(high / step + _ROUNDING)
    return [k * step for k in range(first, last + 1)]


@lru_cache(maxsize=256)
def number_ticks(span: Span, least_step: float = 0.0) -> Ticks:
    """Return ticks at round numbers, at least `least_step` apart, with just enough digits to differ."""
    low, high = span
    largest = max(abs(low), abs(high))
    step = round_up(max((high - low) / _MOST_INTERVALS, least_step, largest * _FINEST_RELATIVE_STEP, _SMALLEST_STEP))
    first_place = math.floor(math.log10(max(largest, step)))
    last_place = math.floor(math.log10(step) + _ROUNDING)
    digits = max(1, first_place - last_place + 1)
    return tuple((value, short(value, digits)) for value in multiples(span, step))


def count_ticks(span: Span) -> Ticks:
    """Return ticks at round whole numbers from zero up, with commas between thousands."""
    return tuple((value, f"{value:,.0f}") for value, _ in number_ticks(span, 1.0) if value >= 0)


@lru_cache(maxsize=64)
def log_ticks(span: Span) -> Ticks:
    """Return ticks for an axis that holds log₁₀ of a quantity, labelled with the quantity itself."""
    low = max(span[0], -_LARGEST_EXPONENT)
    high = min(span[1], _LARGEST_EXPONENT)
    decades = high - low
    if not decades > 0:
        return ()
    if decades < _LINEAR_DECADES:
        return tuple((math.log10(value), label) for value, label in number_ticks((10**low, 10**high)) if value > 0)
    if decades < _SUBDIVIDED_DECADES:
        values = [step * 10.0**power for power in range(math.floor(low), math.ceil(high)) for step in (1, 2, 5)]
        return tuple((math.log10(value), short(value)) for value in values if low <= math.log10(value) <= high)
    exponents = multiples((low, high), max(1, round_up(decades / _MOST_INTERVALS)))
    return tuple((exponent, _power_label(exponent)) for exponent in exponents)


def _power_label(exponent: float) -> str:
    if abs(exponent) <= _LARGEST_PLAIN_EXPONENT:
        return short(10.0**exponent)
    return "10" + superscript(f"{exponent:.0f}")


def thinned(ticks: Sequence[Tick], lengths: Sequence[float]) -> list[Tick]:
    """Return every n-th tick, for the least n at which no two labels touch.

    Parameters
    ----------
    ticks
        In rising order of position.
    lengths
        The room that each label needs along the axis, in the unit of the positions. Labels are centred on their ticks.

    Returns
    -------
    list of Tick
        Of the n ways to take every n-th tick, the one that tells the reader most.
    """

    def apart(indices: range) -> bool:
        return all(positions[j] - positions[i] >= (lengths[i] + lengths[j]) / 2 for i, j in pairwise(indices))

    positions = [position for position, _ in ticks]
    if apart(range(len(ticks))):
        return list(ticks)
    for stride in range(2, len(ticks) + 1):
        starts = [start for start in range(stride) if apart(range(start, len(ticks), stride))]
        if starts:
            return max((list(ticks[start::stride]) for start in starts), key=_merit)
    return []


class _Merit(NamedTuple):
    """How much a choice of ticks tells the reader. Earlier fields count for more."""

    gives_scale: bool
    has_zero: bool
    most_words: int
    """Among dates, the label with most words names its day or year."""
    brevity: float
    """Round numbers have short labels."""


def _merit(ticks: Sequence[Tick]) -> _Merit:
    labels = [label for _, label in ticks]
    return _Merit(
        gives_scale=len(labels) >= 2,
        has_zero="0" in labels,
        most_words=max(label.count(" ") for label in labels),
        brevity=-sum(map(len, labels)) / len(labels),
    )
