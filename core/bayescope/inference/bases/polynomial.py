"""Powers of x."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.caching import cached_property
from bayescope.inference.bases.basis import Anchor, Basis, after_one, check_size
from bayescope.inference.fields import checked_number, checked_span, set_intercept, set_whole
from bayescope.words import superscript


@dataclass(frozen=True)
class Polynomial(Basis):
    """1, x, x², … up to a degree.

    Parameters
    ----------
    degree : int
    intercept : bool
        Whether the constant is among the functions.
    domain : (float, float), optional
        The range of x. The arithmetic then runs on Chebyshev polynomials over it, which round less.
        The weights are still those of the powers.
    origin, unit : float
        The powers are those of (x − origin) / unit, so the first weight is the level at `origin`.
        Without a constant the curve passes through 0, and `origin` has no effect.
    """

    degree: int
    intercept: bool = True
    domain: Span | None = None
    origin: float = 0.0
    unit: float = 1.0

    def __post_init__(self) -> None:
        set_whole(self, "degree", 0)
        set_intercept(self)
        check_size(self.degree + self.intercept)
        if self.domain is not None:
            object.__setattr__(self, "domain", checked_span(self.domain))
        object.__setattr__(self, "origin", checked_number(self.origin, "the origin"))
        object.__setattr__(self, "unit", checked_number(self.unit, "the unit"))
        if not (abs(self.origin) < 1e100 and 1e-100 < self.unit < 1e100):
            raise ValueError("the origin must be below 1e100 in size, and the unit between 1e-100 and 1e100")

    def labels(self, variable: str) -> tuple[str, ...]:
        powers = [variable + superscript(str(power)) for power in range(2, self.degree + 1)]
        return after_one(self.intercept, [variable, *powers] if self.degree else [])

    def _terms(self, x: Any, one: Any) -> list[Any]:
        """The features, for x a number, an array or a NumPy polynomial."""
        if self.domain is None:
            terms = [one if self.intercept else x]
            for _ in range(self.size - 1):
                terms.append(terms[-1] * x)
            return terms
        low, high = self.domain
        u = (x - (low + high) / 2) / ((high - low) / 2)
        terms = [one if self.intercept else x / max(abs(low), abs(high))]
        terms.append(terms[0] * u)
        twice = 2 * u
        for _ in range(self.size - 2):
            terms.append(twice * terms[-1] - terms[-2])
        return terms[: self.size]

    def features(self, x: Array) -> Array:
        return np.array(self._terms(x, np.ones_like(x))).T

    def row(self, x: Any) -> Array:
        return np.array(self._terms(x, 1.0))

    def design(self, x: Array, origin: float | None = None) -> Array:
        shift = self._shift(self.origin if origin is None else origin)
        return Polynomial(self.degree, self.intercept).features((x - shift) / self.unit)

    def _shift(self, origin: float) -> float:
        """Without a constant the curve passes through 0, so its origin cannot move."""
        return origin if self.intercept else 0.0

    @property
    def anchor(self) -> Anchor | None:
        if not self.degree:
            return None
        return Anchor(self.origin if self.intercept else None, self.unit)

    def about(self, origin: float, unit: float = 1.0) -> Basis:
        return replace(self, origin=self._shift(origin), unit=unit) if self.degree else self

    @property
    def powers(self) -> Array:
        return np.arange(1.0 - self.intercept, self.degree + 1)

    def conversion(self, origin: float | None = None) -> Array:
        return self._conversion if origin is None else replace(self, origin=origin).conversion()

    @cached_property
    def _conversion(self) -> Array:
        x = np.polynomial.Polynomial([self._shift(self.origin), self.unit])
        matrix = np.zeros((self.degree + 1, self.size))
        with np.errstate(all="ignore"):
            for column, term in enumerate(self._terms(x, x**0)):
                matrix[: len(term.coef), column] = term.coef
        matrix.flags.writeable = False
        return matrix[1 - self.intercept :]

    @property
    def largest_input(self) -> float:
        unit = min(1.0, self.domain[1] - self.domain[0]) if self.domain else 1.0
        return unit * math.pow(10, 100 / max(self.degree, 1)) / 4
