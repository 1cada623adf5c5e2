"""How large the data is, which the default prior and the placing of a basis follow."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bayescope.arrays import Array, Span


@dataclass(frozen=True)
class Scales:
    """The range of x on which a basis is placed, and the centre and spread of y.

    While every x is `only_x`, or with `constant_y`, that scale is a guess which the first other value replaces.
    """

    x_low: float = -1.0
    x_high: float = 1.0
    y_centre: float = 0.0
    y_spread: float = 1.0
    only_x: float | None = None
    constant_y: bool = False

    def __post_init__(self) -> None:
        largest = max(map(abs, (self.x_low, self.x_high, self.y_centre, self.y_spread, self.only_x or 0.0)))
        if not (largest < 1e100 and min(self.x_high - self.x_low, self.y_spread) > 1e-100):
            raise ValueError("x and y must be below 1e100 in size, and vary by more than 1e-100")

    @classmethod
    def of(cls, x: Array, y: Array, noise_sd: float = 0.0) -> "Scales":
        """Values that do not vary lend their own size as the scale, so that units never matter.

        Points may happen to lie closer together than a known `noise_sd`, which is then the spread.
        """
        low, high, only_x, constant_y = float(x.min()), float(x.max()), None, bool(y.min() == y.max())
        if low == high:
            only_x, low, high = low, low - (abs(low) or 1.0) / 2, high + (abs(high) or 1.0) / 2
        with np.errstate(over="ignore"):
            centre, spread = (y[0], abs(y[0]) or 1.0) if constant_y else (y.mean(), y.std())
        return cls(low, high, float(centre), max(float(spread), noise_sd), only_x, constant_y)

    @property
    def domain(self) -> Span:
        return self.x_low, self.x_high

    @property
    def reach(self) -> Span:
        """Where bumps and splines placed on the domain can still be trusted."""
        margin = (self.x_high - self.x_low) / 20
        return (self.x_low - margin, self.x_high + margin) if self.only_x is None else (self.only_x, self.only_x)

    @property
    def hold(self) -> Span:
        """The y for which a prior on this centre and spread is still weak."""
        margin = 0.0 if self.constant_y else 10 * self.y_spread
        return self.y_centre - margin, self.y_centre + margin

    def reaches(self, x: Array) -> bool:
        return _within(x, self.reach)

    def holds(self, y: Array) -> bool:
        return _within(y, self.hold)

    def spread_over(self, y: Array, noise_sd: float = 0.0) -> "Scales":
        """With a spread that holds these y too."""
        if self.holds(y):
            return self
        return replace(self, y_spread=max(float(np.abs(y - self.y_centre).max()), noise_sd), constant_y=False)

    def stretched_over(self, x: Array) -> "Scales":
        """With a range that holds these x too."""
        low, high = self.domain if self.only_x is None else self.reach
        low, high = min(low, float(x.min(initial=np.inf))), max(high, float(x.max(initial=-np.inf)))
        return self if low == high else replace(self, x_low=low, x_high=high, only_x=None)

    def y_size(self, centred: bool) -> float:
        return self.y_spread if centred else math.hypot(self.y_centre, self.y_spread)


def _within(values: Array, span: Span) -> bool:
    return not values.size or bool(span[0] <= values.min() and values.max() <= span[1])
