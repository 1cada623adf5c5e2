"""The function through its link, and new observations about it."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, Span, every
from bayescope.caching import cached_property
from bayescope.inference.distribution import EXACT, LEVEL, Distribution, rough_tolerance
from bayescope.inference.families.counts import CountFamily, least_count
from bayescope.inference.families.student import Student
from bayescope.inference.quadrature import log_sum_exp
from bayescope.inference.weighted.marginal import Sampled, normal_steps, spread_out

# The reach in sds, and the number, of the values that stand in for the function in a new count's distribution.
_FINE_STEPS = (4.5, 129)
_ROUGH_STEPS = (3.3, 23)
_ROUGH_FROM = 1e-3
"""The tolerance from which quantiles are for pictures."""
_ROUGH_PARTS = 60
"""Those are found to within one part in so many of their distance from the median."""
_LARGEST_PART = 0.1
"""A mean or a variance of which one node makes up more lies too far out in the tail to be known."""
_SHUFFLE = 0.618034
_MODE_SHARES = tuple(np.linspace(0.01, 0.99, 99))


class Linked(Distribution):
    """The expected count for each unit of size, from the distribution of η."""

    def __init__(self, linear: Sampled, family: CountFamily) -> None:
        self.linear = linear
        self.family = family

    @cached_property
    def values(self) -> Array:
        """(P, K): at each node."""
        return self.family.expected(self.linear.values)

    @cached_property
    def mean(self) -> Array:
        return np.asarray(self.values @ self.linear.node_masses)

    @cached_property
    def _squares(self) -> Array:
        return np.asarray((self.values - self.mean[:, None]) ** 2 * self.linear.node_masses)

    @property
    def sd(self) -> Array:
        return np.asarray(np.sqrt(self._squares.sum(axis=1)))

    def known_moments(self) -> tuple[Array, Array]:
        """Where the mean, and the sd, can be trusted."""
        if math.isfinite(self.support[1]):
            return np.ones(len(self.mean), bool), np.ones(len(self.mean), bool)
        mean = (self.values * self.linear.node_masses).max(axis=1) <= _LARGEST_PART * self.mean
        return mean, mean & (self._squares.max(axis=1) <= 2 * _LARGEST_PART * self.sd**2 + 1e-20 * self.mean**2)

    @property
    def support(self) -> Span:
        return self.family.support

    def quantiles(self, shares: Sequence[float], tolerance: float = EXACT) -> Array:
        return self.family.expected(self.linear.quantiles(shares))

    def strided(self, stride: int) -> "Linked":
        """See `Sampled.strided`."""
        return Linked(self.linear.strided(stride), self.family)

    def rough_interval(self, stride: int = 1, level: float = LEVEL) -> tuple[Array, Array]:
        return self.strided(stride).interval(level)

    def _etas(self, values: ArrayLike) -> Array:
        return self.family.linear(np.clip(values, *self.support)).clip(-1e100, 1e100)

    def cdf(self, values: ArrayLike) -> Array:
        return self.linear.cdf(self._etas(values))

    def log_density(self, values: ArrayLike) -> Array:
        etas = self._etas(values)
        # Under these links, the slope of the expected y is Fisher's information.
        return np.asarray(self.linear.log_density(etas) - np.log(self.family.expected_curvature(etas, 1.0, 0.0)))

    def mode(self) -> Array:
        return _highest(self)


def _highest(distribution: Distribution) -> Array:
    values = distribution.quantiles(_MODE_SHARES)
    return np.asarray(np.take_along_axis(values, distribution.log_density(values).argmax(axis=0)[None], axis=0)[0])


class NewCount(Distribution):
    """The count in so many trials or so much exposure, at each of P inputs."""

    def __init__(self, function: Linked, size: Array | float) -> None:
        self._function = function
        self._family = function.family
        self._size = np.broadcast_to(size, len(function.linear.centres))

    @property
    def mean(self) -> Array:
        return np.asarray(self._size * self._function.mean)

    @property
    def sd(self) -> Array:
        linear = self._function.linear
        scatter = self._family.expected_curvature(linear.values, self._size[:, None], 0.0) @ linear.node_masses
        return np.asarray(np.sqrt(scatter + (self._size * self._function.sd) ** 2))

    @property
    def discrete(self) -> bool:
        return True

    @property
    def support(self) -> Span:
        return 0.0, self._family.outcomes.largest_total(float(self._size.max()))

    def _steps(self, steps: tuple[float, int]) -> tuple[Array, Array]:
        shares, masses = normal_steps(*steps)
        return self._function.quantiles(shares.tolist()).T, masses

    def cdf(self, values: ArrayLike) -> Array:
        expected, masses = self._steps(_FINE_STEPS)
        counts = np.floor(values)[..., None]
        below = self._family.outcomes.count_cdf(np.maximum(counts, 0), expected, self._size[:, None]) @ masses
        return np.where(np.less(values, 0), 0.0, below)

    def quantiles(self, shares: Sequence[float], tolerance: float = EXACT) -> Array:
        rough = tolerance >= _ROUGH_FROM
        expected, masses = self._steps(_ROUGH_STEPS if rough else _FINE_STEPS)
        share, place = (part.ravel() for part in np.meshgrid(shares, np.arange(len(expected)), indexing="ij"))

        def reaches(counts: Array, which: Array) -> Array:
            at = place[which]
            below = self._family.outcomes.count_cdf(counts[:, None], expected[at], self._size[at, None]) @ masses
            return np.asarray(below >= share[which])

        # The square root of a count has an sd of about a half, which adds to the doubt about its expected value.
        scores = np.array([NormalDist().inv_cdf(one) for one in shares])[:, None]
        median, *ends = np.sqrt(self._function.quantiles([0.5, *shares]) * self._size)
        guess = np.maximum(median + np.sign(scores) * np.hypot(np.array(ends) - median, scores / 2), 0) ** 2
        step = np.floor(np.abs(guess - median**2) / _ROUGH_PARTS) if rough else np.zeros(guess.shape)
        step = np.minimum(step, 1e15).clip(min=1)
        return least_count(reaches, guess.ravel(), step.ravel()).reshape(guess.shape)

    def rough_interval(self, stride: int = 1, level: float = LEVEL) -> tuple[Array, Array]:
        return NewCount(self._function.strided(stride), self._size).interval(
            level, max(rough_tolerance(level), _ROUGH_FROM)
        )

    def log_density(self, values: ArrayLike) -> Array:
        counts, size = np.broadcast_arrays(np.asarray(values, float), self._size)
        possible = (counts == np.floor(counts)) & (counts >= 0) & (counts <= self._family.outcomes.largest_total(size))
        y = np.where(possible, counts, 0.0) / size
        linear = self._function.linear
        logs = self._family.log_likelihood(linear.values, y[..., None], size[..., None], 0.0)
        total = log_sum_exp(logs + np.log(linear.node_masses + 1e-300))
        return np.where(possible, total + self._family.log_constants(y.ravel(), size.ravel()).reshape(y.shape), -np.inf)

    def mode(self) -> Array:
        return _highest(self)


class NewMeasurement(Distribution):
    """The function plus Student's noise, at each of P inputs. `u` is the log precision at each node."""

    def __init__(self, function: Sampled, family: Student, u: Array, weight: Array | float) -> None:
        self._function = function
        self._family = family
        self._u = u
        self._weight = np.broadcast_to(weight, len(function.centres))

    @property
    def mean(self) -> Array:
        return self._function.mean

    @property
    def sd(self) -> Array:
        noise = self._family.variance * float(np.exp(-self._u) @ self._function.node_masses) / self._weight
        return np.asarray(np.sqrt(self._function.sd**2 + noise))

    @cached_property
    def _drawn(self) -> Sampled:
        """With noise added at each node. Its shares are dealt out by mass, so that they cover the tails evenly."""
        function = self._function
        order = np.argsort(np.arange(len(self._u)) ** 2 * _SHUFFLE % 1)
        shares = np.empty(len(order))
        shares[order] = np.cumsum(function.node_masses[order]) - function.node_masses[order] / 2
        noise = self._family.quantile(shares.clip(0, 1), np.zeros(1), self._weight[:, None], self._u)
        # Each node stands on both sides, so that the noise cannot shift the centre.
        offsets = np.hstack([function.offsets + noise, function.offsets - noise])
        return Sampled(function.centres, offsets, np.tile(function.node_masses, 2) / 2, [slice(None)])

    def quantiles(self, shares: Sequence[float], tolerance: float = EXACT) -> Array:
        return self._drawn.quantiles(shares)

    def rough_interval(self, stride: int = 1, level: float = LEVEL) -> tuple[Array, Array]:
        function = self._function
        solved = every(stride, len(function.centres))
        centres = (function.centres - function.mean)[solved]
        some = Sampled(centres, function.offsets[solved], function.node_masses, ())
        ends = NewMeasurement(some, self._family, self._u, self._weight[solved]).interval(level)
        noise = np.exp(-(function.node_masses @ self._u) / 2) / np.sqrt(self._weight)
        low, high = function.mean + spread_out(np.array(ends), solved, np.hypot(function.sd, noise))
        return low, high

    def _residuals(self, values: ArrayLike) -> Array:
        return np.asarray((np.asarray(values) - self._function.centres)[..., None] - self._function.offsets)

    def cdf(self, values: ArrayLike) -> Array:
        return self._drawn.cdf(values)

    def log_density(self, values: ArrayLike) -> Array:
        logs = self._family.log_likelihood(np.zeros(1), self._residuals(values), self._weight[:, None], self._u)
        constants = self._family.log_constants(self._weight, self._weight)
        return np.asarray(log_sum_exp(logs + np.log(self._function.node_masses + 1e-300)) + constants)

    def mode(self) -> Array:
        return _highest(self)
