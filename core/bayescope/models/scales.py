"""How large the data is, which the default prior and the placing of a basis follow."""

import math
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, Span, union
from bayescope.inference.observations import Observations, first_input

_REACH = 1 / 20  # of the range of x, on each side
_SPREADS_HELD = 10
_WILD = 100
"""In spreads. Under heavy tails, a y that lies further out, such as an overload code, says no more of the scale."""
_WILD_SHARE = 0.1
_FEW_WILD = 2


class InputRange(NamedTuple):
    """The range of one input. While it has had `only` one value, its `span` is a guess."""

    span: Span
    only: float | None = None

    @classmethod
    def of(cls, values: Array) -> "InputRange":
        """Values that do not vary lend their own size as its width."""
        low = float(values.min())
        high = float(values.max())
        if low < high:
            return cls((low, high))
        margin = (abs(low) or 1.0) / 2
        return cls((low - margin, low + margin), low)

    @property
    def seen(self) -> Span:
        """From the least value so far to the greatest."""
        return self.span if self.only is None else (self.only, self.only)

    def stretched_over(self, values: Array) -> "InputRange":
        """The range with these values too. The first that differs replaces a guess."""
        low, high = union([self.seen, (values.min(), values.max())])
        return self if low == high else InputRange((low, high))


@dataclass(frozen=True)
class Scales:
    """The range of x on which a basis is placed, and the centre and spread of y.

    While every x is `only_x`, or with `constant_y`, that scale is a guess which the first other value replaces.
    `others` are the ranges of any further inputs, and `only_others` is to them what `only_x` is to x, or else empty.
    """

    x_low: float = -1.0
    x_high: float = 1.0
    y_centre: float = 0.0
    y_spread: float = 1.0
    only_x: float | None = None
    constant_y: bool = False
    others: tuple[Span, ...] = ()
    only_others: tuple[float | None, ...] = ()

    def __post_init__(self) -> None:
        largest = max(map(abs, (self.x_low, self.x_high, self.y_centre, self.y_spread, self.only_x or 0.0)))
        largest = max([largest, *(abs(end) for span in self.others for end in span)])
        if len(self.only_others) not in (0, len(self.others)):
            raise ValueError("the scales disagree on the number of inputs")
        if not (largest < 1e100 and min(self.x_high - self.x_low, self.y_spread) > 1e-100):
            raise ValueError("x and y must be below 1e100 in size, and vary by more than 1e-100")

    @classmethod
    def of(cls, x: Array, y: Array, noise_sd: float = 0.0) -> "Scales":
        """Values that do not vary lend their own size as the scale, so that units never matter.

        Points may happen to lie closer together than a known `noise_sd`, which is then the spread.
        """
        constant_y = bool(y.min() == y.max())
        with np.errstate(over="ignore"):
            centre = y[0] if constant_y else y.mean()
            spread = (abs(centre) or 1.0) if constant_y else y.std()
        of_y = cls(y_centre=float(centre), y_spread=max(float(spread), noise_sd), constant_y=constant_y)
        return of_y._with_ranges([InputRange.of(values) for values in _by_input(x)])

    @classmethod
    def of_counts(cls, points: Observations) -> "Scales":
        """With the share or the rate of all the counts as the centre, which half a count keeps above 0."""
        size = len(points.y) if points.weight is None else float(points.weight.sum())
        total = float(points.y.sum() if points.weight is None else points.y @ points.weight)
        centre = (total or 0.5) / size
        scales = cls.of(points.x, points.y)
        spread = centre if scales.constant_y else scales.y_spread
        return replace(scales, y_centre=centre, y_spread=spread, constant_y=False)

    @property
    def domain(self) -> Span:
        """The range of x."""
        return self.x_low, self.x_high

    @property
    def ranges(self) -> list[InputRange]:
        """That of x, and then of each further input."""
        others = map(InputRange._make, zip_longest(self.others, self.only_others))
        return [InputRange(self.domain, self.only_x), *others]

    def _with_ranges(self, ranges: list[InputRange]) -> "Scales":
        ((low, high), only_x), *others = ranges
        spans = tuple(other.span for other in others)
        any_guessed = any(other.only is not None for other in others)
        only_others = tuple(other.only for other in others) if any_guessed else ()
        return replace(self, x_low=low, x_high=high, only_x=only_x, others=spans, only_others=only_others)

    @property
    def wide_domain(self) -> Span:
        """The range of x, with a margin on each side."""
        margin = (self.x_high - self.x_low) * _REACH
        return self.x_low - margin, self.x_high + margin

    @property
    def reach(self) -> Span:
        """Where a basis that was placed on the domain can still be trusted with data."""
        return self.wide_domain if self.only_x is None else (self.only_x, self.only_x)

    @property
    def hold(self) -> Span:
        """The y for which a prior on this centre and spread is still weak."""
        margin = 0.0 if self.constant_y else _SPREADS_HELD * self.y_spread
        return self.y_centre - margin, self.y_centre + margin

    def reaches(self, x: Array) -> bool:
        """Whether all these x lie within `reach`."""
        return _within(first_input(x), self.reach)

    def covers(self, x: Array) -> bool:
        """Whether these x lie within `reach`, and any further inputs within their ranges."""
        seen = (other.seen for other in self.ranges[1:])
        return self.reaches(x) and (x.ndim == 1 or all(map(_within, x.T[1:], seen)))

    def holds(self, y: Array) -> bool:
        """Whether all these y lie within `hold`."""
        return _within(y, self.hold)

    def spread_over(self, y: Array, noise_sd: float = 0.0) -> "Scales":
        """With a spread that holds these y too."""
        if self.holds(y):
            return self
        return replace(self, y_spread=max(float(np.abs(y - self.y_centre).max()), noise_sd), constant_y=False)

    def tamed(self, y: Array, earlier_count: int) -> Array:
        """Later y, with any wild ones moved in, unless they are too many to be outliers among all the points."""
        margin = _WILD * self.y_spread
        wild_count = np.count_nonzero(np.abs(y - self.y_centre) > margin)
        if self.constant_y or wild_count > max(_WILD_SHARE * (earlier_count + len(y)), _FEW_WILD):
            return y
        return np.clip(y, self.y_centre - margin, self.y_centre + margin)

    def stretched_over(self, x: Array, only_guesses: bool = False) -> "Scales":
        """With ranges that hold these x too. With `only_guesses`, the range of an input that has varied stays."""
        if not len(x):
            return self
        ranges = self.ranges
        for number, (own, values) in enumerate(zip(ranges, _by_input(x), strict=False)):
            if own.only is not None or not only_guesses:
                ranges[number] = own.stretched_over(values)
        return self if ranges == self.ranges else self._with_ranges(ranges)

    def y_size(self, centred: bool) -> float:
        """The unit of y: its spread or, for a basis with no constant to centre it, its root mean square."""
        return self.y_spread if centred else math.hypot(self.y_centre, self.y_spread)


def tamed(y: Array) -> Array:
    """With any y that are wild beside the middle 80% moved in."""
    low, median, high = np.quantile(y, [_WILD_SHARE, 0.5, 1 - _WILD_SHARE], method="nearest")
    margin = _WILD * (high - low)
    return np.clip(y, median - margin, median + margin) if margin else y


def _by_input(x: Array) -> Array:
    """(N,) or (N, inputs) values, with a row for each input."""
    return x[None] if x.ndim == 1 else x.T


def _within(values: Array, span: Span) -> bool:
    low, high = span
    return not values.size or bool(low <= values.min() and values.max() <= high)
