"""B-splines."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.caching import cached_property
from bayescope.inference.bases.basis import Basis, check_size
from bayescope.inference.bases.polynomial import Polynomial
from bayescope.inference.fields import checked_span, set_intercept, set_whole


@dataclass(frozen=True)
class Spline(Basis):
    """B-splines on evenly spaced knots.

    Parameters
    ----------
    count : int
        Their number, at least `degree` + 1.
    domain : (float, float)
        Where the knots are clamped. Outside it the end pieces continue as polynomials.
    degree : int
    intercept : bool
        The splines sum to 1, which is this basis's constant. False leaves the first one out.
    """

    count: int
    domain: Span
    degree: int = 3
    intercept: bool = True

    def __post_init__(self) -> None:
        set_whole(self, "degree", 0)
        set_whole(self, "count", self.degree + 1, f"the number of splines of degree {self.degree}")
        set_intercept(self)
        check_size(self.count - 1 + self.intercept)
        object.__setattr__(self, "domain", checked_span(self.domain))

    def labels(self, variable: str) -> tuple[str, ...]:
        return tuple(f"spline {i + 1}" for i in range(1 - self.intercept, self.count))

    @cached_property
    def _splines(self) -> Any:
        from scipy.interpolate import BSpline

        knots = np.pad(np.linspace(0, 1, self.count - self.degree + 1), self.degree, mode="edge")
        return BSpline(knots, np.eye(self.count)[:, 1 - self.intercept :], self.degree)

    def features(self, x: Array) -> Array:
        low, high = self.domain
        values: Array = self._splines((x - low) / (high - low))
        return values

    @property
    def constant(self) -> Array:
        return np.full(self.size, float(self.intercept))

    @property
    def largest_input(self) -> float:
        return Polynomial(self.degree, domain=self.domain).largest_input

    @property
    def local(self) -> bool:
        return True
