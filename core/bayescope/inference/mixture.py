"""Mixtures of normal distributions in one variable. With known noise they have one component."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, every
from bayescope.inference.distribution import EXACT, LEVEL, Distribution, rough_tolerance
from bayescope.inference.quadrature import log_sum_exp

NEGLIGIBLE_SHARE = 1e-10
"""The part of a point's density that may come from the noisiest component of a mixture over the noise."""
_FAR_SDS = 4  # of that component. A nearer point cannot gain much from more noise
_ERFC = np.frompyfunc(math.erfc, 1, 1)
_MOST_SCALAR_CALLS = 5000
_MOST_QUANTILE_STEPS = 100
_MOST_MODE_STEPS = 200
_EXCESS_OF_T8 = 0.45  # how much the components of a Student's t with 8 degrees of freedom differ


def beyond_nodes(share: Any, error: Any, variance: Any, negligible: Any = NEGLIGIBLE_SHARE) -> Any:
    """Whether a point may imply more noise than a mixture covers. It takes numbers or arrays.

    The `share` of its density, its `error` and the `variance` are those at the noisiest component. A point at odds with
    the weights' prior can raise a second peak with no sign of it in the share, so the error counts too.
    """
    return (share > negligible) | (abs(error) > _FAR_SDS * variance**0.5)


def _normal_cdf(z: Array) -> Array:
    # Importing SciPy takes as long as millions of scalar calls, so a table of numbers does without it.
    if z.size < _MOST_SCALAR_CALLS:
        return np.asarray(_ERFC(-z / math.sqrt(2)) / 2, dtype=float)
    from scipy.special import ndtr

    return np.asarray(ndtr(z))


@lru_cache(maxsize=16)
def _normal_quantiles(shares: tuple[float, ...], dimensions: int) -> tuple[Array, Array]:
    """The shares and the standard normal's quantiles, along a new first axis."""
    share = np.reshape(shares, (-1,) + (1,) * (dimensions - 1))
    return share, np.reshape([NormalDist().inv_cdf(one) for one in shares], (*share.shape, 1))


@dataclass(frozen=True, eq=False)
class Mixture(Distribution):
    """p(x) = Σₖ weightsₖ N(x | meansₖ, variancesₖ), with one mixture for each index of the leading axes.

    Attributes
    ----------
    weights, means, variances : (..., K) arrays
        Those of the K components.
    """

    weights: Array
    means: Array
    variances: Array

    @property
    def mean(self) -> Array:
        first = self.means[..., :1]
        if self.means.shape[-1] == 1:
            return first[..., 0]
        mean: Array = first[..., 0] + (self.weights * (self.means - first)).sum(axis=-1)
        return mean

    @property
    def sd(self) -> Array:
        spread = self.variances + (self.means - self.mean[..., None]) ** 2
        sd: Array = np.sqrt((self.weights * spread).sum(axis=-1))
        return sd

    @property
    def typical_sd(self) -> Array:
        return np.asarray(np.exp((self.weights * np.log(self.variances + 1e-300)).sum(axis=-1) / 2))

    def rough_interval(self, stride: int = 1, level: float = LEVEL) -> tuple[Array, Array]:
        """The central 95% to within 1% of its width, for pictures.

        From 8 degrees of freedom up, Student's t has its 97.5% point between 1.96 and 2.00 sds. So where the
        components differ no more than those of such a t, how much they differ is enough to place it.
        Along a row of mixtures whose shape changes slowly, only every `stride`-th needs solving.
        """
        if self.weights.shape[-1] == 1:
            return super().rough_interval(level=level)
        mean = self.mean
        offsets = (self.means - mean[..., None]) ** 2
        variance = (self.weights * (self.variances + offsets)).sum(axis=-1)
        ratios = (self.variances + 10 * offsets) / (variance[..., None] + 1e-300)
        excess = np.abs((self.weights * ratios * ratios).sum(axis=-1) - 1)
        if level == LEVEL and excess.max(initial=0.0) < _EXCESS_OF_T8:
            reach = np.sqrt(variance) * (1.96 + 0.048 * excess / (excess + 0.15))  # fitted to Student's t
            return mean - reach, mean + reach
        if stride == 1:
            return super().rough_interval(level=level)
        return self._interpolated_interval(mean, np.sqrt(variance) + 1e-150, stride, level)

    def _interpolated_interval(self, mean: Array, sd: Array, stride: int, level: float) -> tuple[Array, Array]:
        indices = np.arange(len(mean))
        solved = every(stride, len(mean))
        ends = Mixture(self.weights, self.means[solved], self.variances[solved]).interval(level, rough_tolerance(level))
        low, high = (mean + sd * np.interp(indices, solved, (end - mean[solved]) / sd[solved]) for end in ends)
        return low, high

    @property
    def _sds(self) -> Array:
        sds: Array = np.sqrt(self.variances) + 1e-150  # a function can be pinned exactly, as w x is at 0
        return sds

    def _standardised(self, values: ArrayLike) -> Array:
        z: Array = np.clip((np.asarray(values)[..., None] - self.means) / self._sds, -1e100, 1e100)
        return z

    def cdf(self, values: ArrayLike) -> Array:
        share: Array = (self.weights * _normal_cdf(self._standardised(values))).sum(axis=-1)
        return share

    def above(self, values: ArrayLike) -> Array:
        return np.asarray((self.weights * _normal_cdf(-self._standardised(values))).sum(axis=-1))

    def log_terms(self, values: ArrayLike) -> Array:
        """ln of each component's part of the density, along a new last axis."""
        heights = np.log(np.maximum(self.weights, 1e-300)) - np.log(self._sds * math.sqrt(2 * math.pi))
        return np.asarray(heights - self._standardised(values) ** 2 / 2)

    def log_density(self, values: ArrayLike) -> Array:
        return log_sum_exp(self.log_terms(values))

    def quantiles(self, shares: Sequence[float], tolerance: float = EXACT) -> Array:
        """A row for each share, by Newton's method inside a bracket. `tolerance` is relative to the tail."""
        sds = self._sds
        share, normal = _normal_quantiles(tuple(shares), self.means.ndim)
        if self.weights.shape[-1] == 1:
            return np.asarray(self.means + normal * sds)[..., 0]
        centre = self.mean
        offsets = self.means - centre[..., None]
        each = offsets + normal * sds
        low = each.min(axis=-1)
        high = each.max(axis=-1)
        value = (self.weights * each).sum(axis=-1)
        allowed = tolerance * np.minimum(share, 1 - share)
        heights = self.weights / sds / math.sqrt(2 * math.pi)
        for _ in range(_MOST_QUANTILE_STEPS):
            z = np.clip((value[..., None] - offsets) / sds, -37, 37)
            excess = (self.weights * _normal_cdf(z)).sum(axis=-1) - share
            settled = ~(np.abs(excess) > allowed) | (high - low <= 1e-14 * np.abs(value))
            low = np.where(excess < 0, value, low)
            high = np.where(excess < 0, high, value)
            guess = value - excess / np.maximum((heights * np.exp(-z * z / 2)).sum(axis=-1), 1e-300)
            inside = (guess >= low) & (guess <= high)
            value = np.where(inside, guess, np.where(settled, value, (low + high) / 2))
            if settled.all():
                break
        return np.asarray(centre + value)

    def mode(self) -> Array:
        """The peak reached from the median, by the fixed point of precision-weighted means."""
        value: Array = self.quantiles([0.5])[0]
        if self.weights.shape[-1] == 1:
            return value
        for _ in range(_MOST_MODE_STEPS):
            pull = np.log(np.maximum(self.weights, 1e-300)) - 3 * np.log(self._sds) - self._standardised(value) ** 2 / 2
            pull = np.exp(pull - pull.max(axis=-1, keepdims=True))
            move = (pull * (self.means - value[..., None])).sum(axis=-1) / pull.sum(axis=-1)
            value = value + move
            if (np.abs(move) <= 1e-10 * self._sds.min(axis=-1)).all():
                break
        return value
