"""The noise sd of the measurements of one mean."""

import math

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.distribution import LEVEL, Distribution
from bayescope.inference.estimates import NOISE_SD, Estimate
from bayescope.inference.families.outcomes import Measurements, Tally
from bayescope.inference.posterior import NoisePosterior
from bayescope.inference.tabulated import Piecewise

_LEFT_OUT = 1e-7  # of the mass, at each end of the table
_FINE_STEPS = 2048
_COARSE_STEPS = 128


class GivenNoise(NoisePosterior):
    """An sd that is known."""

    learned = False

    def __init__(self, sd: float) -> None:
        self._sd = sd

    @property
    def typical_sd(self) -> float:
        return self._sd

    def quantiles(self, shares: Array) -> Array:
        return np.full_like(shares, self._sd)

    def curve(self) -> tuple[Array, Array]:
        return np.empty(0), np.empty(0)

    def estimate(self, level: float = LEVEL) -> Estimate:
        return self._estimate(self._sd, 0.0, self._sd, level)


class UnlearnedNoise(GivenNoise):
    """An sd that the data cannot tell yet."""

    learned = True

    def __init__(self) -> None:
        super().__init__(math.nan)

    def estimate(self, level: float = LEVEL) -> Estimate:
        return Estimate(NOISE_SD)


class MixedNoise(NoisePosterior):
    """Given the mean, the precision has a Gamma posterior. These are mixed over the `mean`'s own."""

    learned = True

    def __init__(self, family: Measurements, tally: Tally, mean: Distribution, coarse: bool) -> None:
        values, self._masses = mean.masses()
        self._shape, self._rates = family.precision_given(values, tally)
        self._steps = _COARSE_STEPS if coarse else _FINE_STEPS

    @cached_property
    def _log_sd(self) -> Piecewise:
        from scipy.special import gammainccinv, gammaincinv

        rates = self._rates[self._masses > _LEFT_OUT]
        least = math.log(rates.min() / gammainccinv(self._shape, _LEFT_OUT)) / 2
        most = math.log(rates.max() / max(gammaincinv(self._shape, _LEFT_OUT), 1e-60)) / 2
        log_sd = np.linspace(least, most, self._steps)
        log_scaled = np.log(self._rates / self._shape)[:, None] - 2 * log_sd
        return Piecewise(log_sd, self._masses @ np.exp(self._shape * (log_scaled - np.expm1(log_scaled))))

    @property
    def typical_sd(self) -> float:
        return math.exp(self._log_sd.mean)

    def quantiles(self, shares: Array) -> Array:
        return np.asarray(np.exp(self._log_sd.quantiles(shares.tolist())))

    def curve(self) -> tuple[Array, Array]:
        log_sd = self._log_sd.knots
        return np.exp(log_sd), np.exp(self._log_sd.log_density(log_sd) - log_sd)

    def estimate(self, level: float = LEVEL) -> Estimate:
        from scipy.special import poch

        shape = float(self._shape)
        mean = float(self._masses @ np.sqrt(self._rates) * poch(shape, -0.5)) if shape > 0.5 else None
        sd = math.sqrt(max(self._masses @ self._rates / (shape - 1) - mean**2, 0.0)) if mean and shape > 1 else None
        sds, densities = self.curve()
        return self._estimate(mean, sd, float(sds[densities.argmax()]), level)
