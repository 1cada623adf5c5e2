"""How large the data is, which the default prior and the placing of a basis follow."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bayescope.arrays import Array, Span, union
from bayescope.inference.observations import Observations, first_input

_REACH = 1 / 20  # of the range of x, on each side
_SPREADS_HELD = 10
_WILD = 100
"""In spreads. Under heavy tails, a y that lies further out, such as an overload code, says no more of the scale."""


@dataclass(frozen=True)
class Scales:
    """The range of x on which a basis is placed, and the centre and spread of y.

    While every x is `only_x`, or with `constant_y`, that scale is a guess which the first other value replaces.
    `others` are the ranges of any further inputs.
    """

    x_low: float = -1.0
    x_high: float = 1.0
    y_centre: float = 0.0
    y_spread: float = 1.0
    only_x: float | None = None
    constant_y: bool = False
    others: tuple[Span, ...] = ()

    def __post_init__(self) -> None:
        largest = max(map(abs, (self.x_low, self.x_high, self.y_centre, self.y_spread, self.only_x or 0.0)))
        largest = max([largest, *(abs(end) for span in self.others for end in span)])
        if not (largest < 1e100 and min(self.x_high - self.x_low, self.y_spread) > 1e-100):
            raise ValueError("x and y must be below 1e100 in size, and vary by more than 1e-100")

    @classmethod
    def of(cls, x: Array, y: Array, noise_sd: float = 0.0) -> "Scales":
        """Values that do not vary lend their own size as the scale, so that units never matter.

        Points may happen to lie closer together than a known `noise_sd`, which is then the spread.
        """
        first = first_input(x)
        low, high = _span_of(first)
        others = tuple(map(_span_of, x.T[1:])) if x.ndim > 1 else ()
        only_x = None if others or first.min() < first.max() else float(first[0])
        constant_y = bool(y.min() == y.max())
        with np.errstate(over="ignore"):
            centre = y[0] if constant_y else y.mean()
            spread = (abs(centre) or 1.0) if constant_y else y.std()
        return cls(low, high, float(centre), max(float(spread), noise_sd), only_x, constant_y, others)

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
        return self.reaches(x) and (x.ndim == 1 or all(map(_within, x.T[1:], self.others)))

    def holds(self, y: Array) -> bool:
        """Whether all these y lie within `hold`."""
        return _within(y, self.hold)

    def spread_over(self, y: Array, noise_sd: float = 0.0) -> "Scales":
        """With a spread that holds these y too."""
        if self.holds(y):
            return self
        return replace(self, y_spread=max(float(np.abs(y - self.y_centre).max()), noise_sd), constant_y=False)

    def tamed(self, y: Array) -> Array:
        """Later y, with any wild ones moved in."""
        margin = _WILD * self.y_spread
        return y if self.constant_y else np.clip(y, self.y_centre - margin, self.y_centre + margin)

    def stretched_over(self, x: Array) -> "Scales":
        """With ranges that hold these x too."""
        if not len(x):
            return self
        first = first_input(x)
        low, high = union([self.domain if self.only_x is None else self.reach, (first.min(), first.max())])
        others = self.others
        if x.ndim > 1:
            others = tuple(union([span, (own.min(), own.max())]) for span, own in zip(others, x.T[1:], strict=False))
        return self if low == high else replace(self, x_low=low, x_high=high, only_x=None, others=others)

    def y_size(self, centred: bool) -> float:
        """The unit of y: its spread or, for a basis with no constant to centre it, its root mean square."""
        return self.y_spread if centred else math.hypot(self.y_centre, self.y_spread)


def tamed(y: Array) -> Array:
    """With any y that are wild beside the middle 80% moved in."""
    low, median, high = np.quantile(y, [0.1, 0.5, 0.9], method="nearest")
    margin = _WILD * (high - low)
    return np.clip(y, median - margin, median + margin) if margin else y


def _span_of(values: Array) -> Span:
    """Values that do not vary lend their own size as its width."""
    low = float(values.min())
    high = float(values.max())
    margin = 0.0 if low < high else (abs(low) or 1.0) / 2
    return low - margin, high + margin


def _within(values: Array, span: Span) -> bool:
    low, high = span
    return not values.size or bool(low <= values.min() and values.max() <= high)
