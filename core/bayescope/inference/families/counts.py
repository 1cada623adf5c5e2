"""Counts along a function: successes with the logit link, and events with the log link.

A point's weight is its size, in trials or in exposure, and its y is its count over its size.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.families.outcomes import Events, OutcomeFamily, Trials
from bayescope.inference.families.smooth import Derivatives, SmoothFamily
from bayescope.inference.observations import Observations

_LARGEST_LOG = 230.0
"""Of a rate or of odds. The squares of larger ones would overflow."""
_LINEAR_BEYOND = 36.0
"""Above this, ln(1 + eˣ) is x to within rounding."""
_ROUNDING = 4 * np.finfo(float).eps
_LARGEST_EXACT = 2.0**52


def least_count(reaches: Callable[[Array, Array], Array], guess: Array, step: Array) -> Array:
    """For each guess, the least whole number from 0 at which a rising condition holds.

    `reaches(counts, which)` tests counts for the entries with those indices. The search leaves each guess in
    doubling strides and then bisects, until the answer is known to within its `step`.
    """
    low = np.full(len(guess), -1.0)
    high = np.full(len(guess), np.inf)
    trial = np.clip(np.round(guess), 0, _LARGEST_EXACT)
    stride = step.copy()
    which = np.arange(len(guess))
    while len(which):
        holds = reaches(trial[which], which) | (trial[which] >= _LARGEST_EXACT)
        high[which[holds]] = trial[which[holds]]
        low[which[~holds]] = trial[which[~holds]]
        middle = np.floor((low + high) / 2)
        trial = np.where(low < 0, np.maximum(high - stride, middle), np.minimum(low + stride, middle))
        stride *= 2
        which = np.flatnonzero(high - low > step)
    return high


@dataclass(frozen=True)
class CountFamily(SmoothFamily):
    """Whole numbers whose expected value, for each unit of size, is a rising function of η.

    Attributes
    ----------
    sized : bool
        Whether each point carries a size of its own. Otherwise that is 1.
    outcomes : OutcomeFamily
        The same counts about one unknown.
    """

    sized: bool = False

    outcomes: ClassVar[OutcomeFamily]
    concave = True
    whole = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "extra", self.outcomes.size_name if self.sized else None)

    def weight_of(self, extra: Array) -> Array | None:
        return extra if self.sized else None

    def weight_of_sd(self, sd: Array) -> Array:
        raise ValueError(f"{self.name} data scatters by chance alone, so a point cannot have its own sd")

    def counted(self, y: Array, extra: Array | float) -> Array:
        return np.asarray(np.round(y * extra)) if self.sized else y

    def placed(self, count: Array, extra: Array | float) -> Array:
        return np.asarray(count / extra) if self.sized else count

    def nearest(self, y: float, extra: float) -> float:
        size = extra if self.sized else 1.0
        return float(min(max(round(y * size), 0), self.outcomes.largest_total(size)) / size)

    def check(self, points: Observations) -> None:
        if points.weight is None:
            self.outcomes.check(points)
            return
        counts = points.y * points.weight
        whole = np.round(counts)
        counts = np.where(np.abs(counts - whole) <= _ROUNDING * whole, whole, counts)
        self.outcomes.check(Observations(points.x, counts, None if (points.weight == 1).all() else points.weight))

    def log_constants(self, y: Array, weight: Array) -> Array:
        return self.outcomes.log_constants(np.round(y * weight), weight)

    def quantile(self, share: Array, expected: Array, weight: Array | float, u: Any) -> Array:
        size = np.broadcast_to(weight, share.shape)

        def reaches(counts: Array, which: Array) -> Array:
            return self.outcomes.count_cdf(counts, expected[which], size[which]) >= share[which]

        return np.asarray(least_count(reaches, expected * size, np.ones(len(share))) / size)


def _softplus(eta: Array) -> Array:
    """ln(1 + eˣ), several times as quickly as `logaddexp`."""
    values: Array = np.minimum(eta, _LINEAR_BEYOND)
    np.log1p(np.exp(values, out=values), out=values)
    return np.maximum(values, eta, out=values)


def _chances(eta: Array) -> tuple[Array, Array]:
    """Those of a success and of a failure, each to full precision."""
    odds = np.exp(np.clip(eta, -_LARGEST_LOG, _LARGEST_LOG))
    failure = 1 / (1 + odds)
    return odds * failure, failure


@dataclass(frozen=True)
class Binomial(CountFamily):
    """count ~ Binomial(size, 1 / (1 + exp(−η)))."""

    name = "binomial"
    link = "log odds"
    support = (0.0, 1.0)
    outcomes = Trials()

    @property
    def shows_scatter(self) -> bool:
        return False

    def expected(self, linear: Array) -> Array:
        success, _ = _chances(linear)
        return success

    def linear(self, expected: Array) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(expected) - np.log1p(-expected))

    def log_likelihood(self, eta: Array, y: Array, weight: Array, u: Any) -> Array:
        logs: Array = y * eta
        logs -= _softplus(eta)
        logs *= weight
        return logs

    def derivatives(self, eta: Array, y: Array, weight: Array, u: Any) -> Derivatives:
        success, failure = _chances(eta)
        curvature = weight * success * failure
        return Derivatives((weight * y) * failure - (weight * (1 - y)) * success, curvature, curvature)

    def own_fit(self, y: Array, weight: Array) -> Array:
        return self.linear((y * weight + 0.5) / (weight + 1))

    def expected_curvature(self, eta: Array, weight: Array | float, u: Any) -> Array:
        success, failure = _chances(eta)
        return np.asarray(weight * success * failure)

    def draw(self, eta: Array, weight: Array, u: Any, rng: "np.random.Generator") -> Array:
        return np.asarray(rng.binomial(weight.astype(np.int64), self.expected(eta)) / weight)

    def information(self, etas: Array, masses: Array, weight: Array | float, u: float) -> Array:
        """Exact for one trial: the entropy of the outcome, less that which would be left were η known."""

        def entropy(success: Array, failure: Array) -> Array:
            return np.asarray(-success * np.log(success) - failure * np.log(failure))

        success, failure = _chances(etas)
        exact = np.maximum(entropy(success @ masses, failure @ masses) - entropy(success, failure) @ masses, 0.0)
        return np.where(np.equal(weight, 1), exact, super().information(etas, masses, weight, u))


@dataclass(frozen=True)
class Poisson(CountFamily):
    """count ~ Poisson(size · exp(η))."""

    name = "poisson"
    link = "log rate"
    support = (0.0, math.inf)
    outcomes = Events()

    def expected(self, linear: Array) -> Array:
        rates: Array = np.exp(np.clip(linear, -_LARGEST_LOG, _LARGEST_LOG))
        return rates

    def linear(self, expected: Array) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(expected))

    def log_likelihood(self, eta: Array, y: Array, weight: Array, u: Any) -> Array:
        logs: Array = y * eta
        logs -= np.exp(np.minimum(eta, _LARGEST_LOG))
        logs *= weight
        return logs

    def derivatives(self, eta: Array, y: Array, weight: Array, u: Any) -> Derivatives:
        curvature = weight * self.expected(eta)
        return Derivatives(weight * y - curvature, curvature, curvature)

    def own_fit(self, y: Array, weight: Array) -> Array:
        return self.linear(y + 0.5 / weight)

    def expected_curvature(self, eta: Array, weight: Array | float, u: Any) -> Array:
        return np.asarray(weight * self.expected(eta))

    def draw(self, eta: Array, weight: Array, u: Any, rng: "np.random.Generator") -> Array:
        return np.asarray(rng.poisson(np.minimum(weight * self.expected(eta), _LARGEST_EXACT)) / weight)
