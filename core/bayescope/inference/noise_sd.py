"""A learned noise sd as a distribution."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, Span
from bayescope.inference.distribution import EXACT, Distribution
from bayescope.inference.posterior import NoisePosterior
from bayescope.inference.tabulated import Piecewise

_TINY = 1e-300


class NoiseSd(Distribution):
    """A learned noise sd, from its `curve`, whose values are evenly spaced in ln σ."""

    def __init__(self, noise: NoisePosterior) -> None:
        self._sds, densities = noise.curve()
        heights = densities * self._sds
        self._log = Piecewise(np.log(self._sds), heights)
        self._masses = heights / heights.sum()

    @property
    def mean(self) -> Array:
        return np.asarray(self._masses @ self._sds)

    @property
    def sd(self) -> Array:
        return np.asarray(np.sqrt(self._masses @ (self._sds - self.mean) ** 2))

    @property
    def support(self) -> Span:
        return 0.0, math.inf

    @property
    def knots(self) -> Array:
        return self._sds

    def mode(self) -> Array:
        return np.asarray(self._sds[(self._masses / self._sds).argmax()])

    def quantiles(self, shares: Sequence[float], tolerance: float = EXACT) -> Array:
        return np.exp(self._log.quantiles(shares))

    def cdf(self, values: ArrayLike) -> Array:
        return self._log.cdf(np.log(np.maximum(values, _TINY)))

    def log_density(self, values: ArrayLike) -> Array:
        logs = np.log(np.maximum(values, _TINY))
        return np.asarray(self._log.log_density(logs) - logs)
