"""The Beta and Gamma distributions. Their parameters may be arrays."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, Span
from bayescope.inference.distribution import EXACT, Distribution


def _along_first_axis(shares: Sequence[float], like: Array) -> Array:
    return np.reshape(shares, (-1,) + (1,) * np.ndim(like))


@dataclass(frozen=True, eq=False)
class BetaDistribution(Distribution):
    """p(θ) ∝ θ^(a − 1) (1 − θ)^(b − 1)."""

    a: Array
    b: Array

    @property
    def mean(self) -> Array:
        return np.asarray(self.a / (self.a + self.b))

    @property
    def sd(self) -> Array:
        total = self.a + self.b
        return np.asarray(np.sqrt(self.a * self.b / (total + 1)) / total)

    @property
    def support(self) -> Span:
        return 0.0, 1.0

    def mode(self) -> Array:
        """NaN where the density is level, or rises to both ends."""
        rises = np.maximum(self.a - 1, 0.0)
        falls = np.maximum(self.b - 1, 0.0)
        with np.errstate(invalid="ignore"):
            peak = rises / (rises + falls)
        peak = np.where((self.a < 1) & (self.b == 1), 0.0, peak)
        return np.where((self.a == 1) & (self.b < 1), 1.0, peak)

    def quantiles(self, shares: Sequence[float], tolerance: float = EXACT) -> Array:
        from scipy.special import betaincinv

        return np.asarray(betaincinv(self.a, self.b, _along_first_axis(shares, self.a)))

    def cdf(self, values: ArrayLike) -> Array:
        from scipy.special import betainc

        return np.asarray(betainc(self.a, self.b, np.clip(values, 0, 1)))

    def above(self, values: ArrayLike) -> Array:
        from scipy.special import betaincc

        return np.asarray(betaincc(self.a, self.b, np.clip(values, 0, 1)))

    def log_density(self, values: ArrayLike) -> Array:
        from scipy.special import betaln, xlog1py, xlogy

        inside = np.clip(values, 0, 1)
        logs = xlogy(self.a - 1, inside) + xlog1py(self.b - 1, -inside) - betaln(self.a, self.b)
        return np.where(inside == values, logs, -np.inf)


@dataclass(frozen=True, eq=False)
class GammaDistribution(Distribution):
    """p(θ) ∝ θ^(shape − 1) exp(−rate θ)."""

    shape: Array
    rate: Array

    @property
    def mean(self) -> Array:
        return np.asarray(self.shape / self.rate)

    @property
    def sd(self) -> Array:
        return np.asarray(np.sqrt(self.shape) / self.rate)

    @property
    def support(self) -> Span:
        return 0.0, math.inf

    def mode(self) -> Array:
        return np.asarray(np.maximum(self.shape - 1, 0.0) / self.rate)

    def quantiles(self, shares: Sequence[float], tolerance: float = EXACT) -> Array:
        from scipy.special import gammaincinv

        return np.asarray(gammaincinv(self.shape, _along_first_axis(shares, self.shape)) / self.rate)

    def cdf(self, values: ArrayLike) -> Array:
        from scipy.special import gammainc

        return np.asarray(gammainc(self.shape, self.rate * np.maximum(values, 0.0)))

    def above(self, values: ArrayLike) -> Array:
        from scipy.special import gammaincc

        return np.asarray(gammaincc(self.shape, self.rate * np.maximum(values, 0.0)))

    def log_density(self, values: ArrayLike) -> Array:
        from scipy.special import gammaln, xlogy

        scaled = self.rate * np.maximum(values, 0.0)
        logs = xlogy(self.shape - 1, scaled) - scaled + np.log(self.rate) - gammaln(self.shape)
        return np.where(np.less(values, 0), -np.inf, logs)
