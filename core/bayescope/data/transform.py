"""Between values of x as users read and type them, and the plain numbers that models and axes work in."""

import math
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.models.warp import Warp, tidied
from bayescope.ticks import Ticks, log_ticks, number_ticks, round_up
from bayescope.words import parse_number, short

_WARPED_PARTS = 6
_NEARLY_EVEN = 3.0
"""If no part of an axis covers so many times more than another, evenly spaced values suit it."""
_LARGE = 100  # from here up, a place on an axis is given more digits


class Transform(ABC):
    """One kind of x. A subclass is a frozen dataclass."""

    @abstractmethod
    def forward(self, values: Array) -> Array:
        """The model's x for values as the table reader gives them."""

    @abstractmethod
    def parse(self, text: str, date_order: str | None = None) -> float:
        """The model's x for a typed value.

        Parameters
        ----------
        text : str
        date_order : {"dmy", "mdy", "ymd"}, optional
            Settles dates like 03/04/2021.

        Raises
        ------
        ValueError
            If the text gives no value.
        """

    @abstractmethod
    def format(self, x: float, digits: int = 12) -> str:
        """Text that `parse` takes back. A number is given this many significant `digits`."""

    @abstractmethod
    def brief(self, x: float) -> str:
        """Shorter text, for a label."""

    @abstractmethod
    def json(self, x: float) -> float | str:
        """The value in JSON output."""

    @abstractmethod
    def column(self, x: Array) -> Array:
        """The values in an exported table: numbers, NumPy dates, or text."""

    @abstractmethod
    def ticks(self, span: Span) -> Ticks:
        """Round values within a range of the model's x, with their labels."""

    def label(self, name: str) -> str:
        """The title of an axis for the column of this name."""
        return name


@dataclass(frozen=True)
class Numbers(Transform):
    """x as it is."""

    def forward(self, values: Array) -> Array:
        return values

    def parse(self, text: str, date_order: str | None = None) -> float:
        return parse_number(text)

    def format(self, x: float, digits: int = 12) -> str:
        return f"{x:.{digits}g}"

    def brief(self, x: float) -> str:
        return short(x, 6 if abs(x) > _LARGE else 3)

    def json(self, x: float) -> float:
        return x

    def column(self, x: Array) -> Array:
        return x

    def ticks(self, span: Span) -> Ticks:
        return number_ticks(span)


@dataclass(frozen=True)
class Warped(Transform):
    """Numbers that are fitted through a formula, and are shown in their own units."""

    warp: Warp
    name: str

    def forward(self, values: Array) -> Array:
        return self.warp.forward(values, self.name)

    def parse(self, text: str, date_order: str | None = None) -> float:
        return float(self.forward(np.array(parse_number(text))))

    def format(self, x: float, digits: int = 12) -> str:
        return Numbers().format(self.json(x), digits)

    def brief(self, x: float) -> str:
        return Numbers().brief(self.json(x))

    def json(self, x: float) -> float:
        return float(self.column(np.array(x)))

    def column(self, x: Array) -> Array:
        return tidied(self.warp.inverse(x))

    def ticks(self, span: Span) -> Ticks:
        return _warped_ticks(self.warp, span)

    def label(self, name: str) -> str:
        return name if self.warp.log_base else f"{name}, spaced as {self.warp.formula}"


@lru_cache(maxsize=64)
def _warped_ticks(warp: Warp, span: Span) -> Ticks:
    """Round values in the column's own units, at their places on the axis."""
    low, high = span
    if warp.log_base:
        per_decade = math.log(10, warp.log_base)
        return tuple((power * per_decade, text) for power, text in log_ticks((low / per_decade, high / per_decade)))
    edges = warp.inverse(np.linspace(low, high, _WARPED_PARTS + 1))
    gaps = np.abs(np.diff(edges))
    if gaps.max() < _NEARLY_EVEN * gaps.min():
        labelled = dict(number_ticks((edges.min(), edges.max())))
    else:
        middles = warp.inverse(low + (high - low) * (np.arange(_WARPED_PARTS) + 0.5) / _WARPED_PARTS)
        steps = [
            round_up(min(gap, abs(middle) or gap) / 3) if gap else 0.0
            for middle, gap in zip(middles, gaps, strict=True)
        ]
        values = (round(middle / step) * step for middle, step in zip(middles, steps, strict=True) if step)
        labelled = {value: short(value, 6) for value in values}
    ticks = []
    for value, text in labelled.items():
        with suppress(ValueError):
            ticks.append((float(warp.forward(value)), text))
    return tuple(sorted(tick for tick in ticks if low <= tick[0] <= high))
