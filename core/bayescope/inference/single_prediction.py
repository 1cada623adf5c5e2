"""The prediction at one input, held as plain numbers. What is asked for most needs no arrays."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import mul
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.distribution import LEVEL, interval_shares
from bayescope.inference.mixture import Mixture, beyond_nodes
from bayescope.inference.prediction import Prediction, Predictives, one_y_each

Shape = tuple[int, ...]
"""That of the results for one input: () or, if it came in an array or a table, all ones."""

LOG_ROOT_TAU = math.log(math.tau) / 2
_FARTHEST = 20  # in sds. Beyond, a density may underflow
_ROOT_PI = math.sqrt(math.pi)
_LAST_STEP = 2e-4  # in sds. Halley's method leaves an error of about its cube
_MOST_STEPS = 4
_TINY = 1e-300


@lru_cache(maxsize=16)
def _normal_reach(level: float) -> float:
    """Half the width of the standard normal's central interval."""
    tail, _ = interval_shares(level)
    return -NormalDist().inv_cdf(tail)


def normal_log_density(error: float, variance: float) -> float:
    """ln N(error | 0, variance)."""
    return -(error * error / variance + math.log(math.tau * variance)) / 2


def scaled_densities(errors: Array, variances: Array) -> Array:
    """√(2π) N(errors | 0, variances)."""
    return np.asarray(np.exp(errors * errors / variances * -0.5) / np.sqrt(variances))


class SinglePrediction(Prediction):
    """A normal prediction at one input."""

    def __init__(self, shape: Shape, mean: float, function_variance: float, noise_variance: float) -> None:
        self._shape = shape
        self._mean = mean
        self._function_variance = function_variance
        self._variance = function_variance + noise_variance

    def _shaped(self, value: float) -> Any:
        return np.array(value, ndmin=len(self._shape)) if self._shape else np.float64(value)

    @property
    def mean(self) -> Any:  # type: ignore[override]
        """The expected y."""
        return self._shaped(self._mean)

    @property
    def function_sd(self) -> Any:  # type: ignore[override]
        """The standard deviation of the function's value."""
        return self._shaped(math.sqrt(self._function_variance))

    @property
    def sd(self) -> Any:  # type: ignore[override]
        """The standard deviation of a new observation."""
        return self._shaped(math.sqrt(self._variance))

    def _normal_interval(self, variance: float, level: float) -> tuple[Array, Array]:
        reach = _normal_reach(float(level)) * math.sqrt(variance)
        return self._shaped(self._mean - reach), self._shaped(self._mean + reach)

    def interval(self, level: float = LEVEL) -> tuple[Array, Array]:
        return self._normal_interval(self._variance, level)

    def function_interval(self, level: float = LEVEL) -> tuple[Array, Array]:
        return self._normal_interval(self._function_variance, level)

    def log_density(self, y: ArrayLike) -> Any:
        if not isinstance(y, float):
            return super().log_density(y)
        return self._shaped(normal_log_density(float(y) - self._mean, self._variance))


class SingleMixedPrediction(SinglePrediction):
    """A prediction at one input that is a mixture over K values of the noise.

    Parameters
    ----------
    centre : float
        What the `means` are measured from.
    weights, means, variances, noise_variances : (K,) arrays
        Each component's probability, its mean and variance of the function, and its variance of the noise.
        The noisiest comes first.
    exact : callable
        Gives the same prediction from the whole posterior, for an outlier that these values do not reach.
    """

    def __init__(
        self,
        shape: Shape,
        centre: float,
        weights: Array,
        means: Array,
        variances: Array,
        noise_variances: Array,
        exact: Callable[[], Prediction],
    ) -> None:
        mean = weights.dot(means)
        offsets = means - mean
        function_variance = float(weights.dot(offsets * offsets + variances))
        super().__init__(shape, centre + float(mean), function_variance, float(weights.dot(noise_variances)))
        self._weights = weights
        self._offsets = offsets
        self._variances = variances
        self._noise_variances = noise_variances
        self._exact = exact

    @cached_property
    def _runs(self) -> Iterable[Predictives]:
        means = self._mean + self._offsets[None]
        function = Mixture(self._weights, means, self._variances[None])
        return [Predictives(function, Mixture(self._weights, means, function.variances + self._noise_variances))]

    def _quick_interval(self, variances: Array, variance: float, level: float) -> tuple[Array, Array] | None:
        """By Halley's method from the normal's interval; None if the mixture is too far from normal for that."""
        if not variances[-1] > 0:
            return None
        sd = math.sqrt(variance)
        tail, _ = interval_shares(level)
        slopes = sd / np.sqrt(variances + variances)
        densities = self._weights * slopes
        bends = densities * slopes
        shifts = self._offsets * slopes
        reach = _normal_reach(float(level))
        kurtosis = 3 * float(self._weights.dot(np.square(variances / variance))) - 3
        reach += kurtosis * reach * (reach * reach - 3) / 24  # Cornish and Fisher's first correction
        probabilities = self._weights.tolist()
        ends = []
        for side in (-sd, sd):
            starts = shifts / side
            for _ in range(_MOST_STEPS):
                z = slopes * reach - starts
                excess = sum(map(mul, probabilities, map(math.erfc, z.tolist()))) / 2 - tail
                heights = np.exp(-z * z)
                density = float(densities.dot(heights)) + _TINY
                newton = excess * _ROOT_PI / density
                if not abs(newton * reach) < 1:
                    return None
                step = newton / (1 - newton * float(bends.dot(heights * z)) / density)
                reach += step
                if abs(step) < _LAST_STEP:
                    break
            else:
                return None
            ends.append(self._shaped(self._mean + side * reach))
        lower, upper = ends
        return lower, upper

    def interval(self, level: float = LEVEL) -> tuple[Array, Array]:
        quick = self._quick_interval(self._variances + self._noise_variances, self._variance, level)
        return quick or Prediction.interval(self, level)

    def function_interval(self, level: float = LEVEL) -> tuple[Array, Array]:
        quick = self._quick_interval(self._variances, self._function_variance, level)
        return quick or Prediction.function_interval(self, level)

    def _scaled_density(self, y: ArrayLike) -> float | None:
        """√(2π) p(y); None if the values of the noise do not reach so far."""
        value = y if isinstance(y, float) else one_y_each(y, self._shape).item()
        errors = self._offsets - (value - self._mean)
        variances = self._variances + self._noise_variances
        error = errors.item(0)
        variance = variances.item(0)
        if not error * error < _FARTHEST**2 * variance:
            return None
        densities = scaled_densities(errors, variances)
        density = float(self._weights.dot(densities))
        if density < _TINY:
            return None
        share = self._weights.item(0) * densities.item(0) / density
        return None if beyond_nodes(share, error, variance) else density

    def log_density(self, y: ArrayLike) -> Any:
        if density := self._scaled_density(y):
            return self._shaped(math.log(density) - LOG_ROOT_TAU)
        return self._exact().log_density(y)

    def cdf(self, y: ArrayLike) -> Array:
        return super().cdf(y) if self._scaled_density(y) else self._exact().cdf(y)
