"""One parameter's distribution, in plain numbers."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, finite
from bayescope.inference.distribution import LEVEL, Distribution
from bayescope.inference.noise_sd import NoiseSd
from bayescope.inference.posterior import NoisePosterior


def _plain(values: Array) -> Any:
    """Without the last axis, which runs over the one distribution. A single number becomes a float."""
    return float(values.item()) if values.ndim <= 1 else values[..., 0]


class Marginal:
    """What is believed about one parameter, whatever the others are. A float goes in and comes out, or an array.

    Attributes
    ----------
    name : str
    distribution : Distribution
    mean, sd : float
        They are infinite where few points leave very heavy tails.
    """

    def __init__(
        self, name: str, distribution: Distribution, mean: float | None = None, sd: float | None = None
    ) -> None:
        self.name = name
        self.distribution = distribution
        self.mean = float(distribution.mean.item()) if mean is None else mean
        self.sd = float(distribution.sd.item()) if sd is None else sd

    def interval(self, level: float = LEVEL) -> tuple[float, float]:
        """The ends of the central interval that holds `level` of the probability."""
        lower, upper = self.distribution.interval(level)
        return _plain(lower), _plain(upper)

    def quantile(self, p: ArrayLike) -> Any:
        """The value below which the parameter lies with probability p, which is above 0 and below 1."""
        shares = finite(p, "p")
        if ((shares <= 0) | (shares >= 1)).any():
            raise ValueError("p must lie between 0 and 1, such as 0.975")
        return _plain(self.distribution.quantiles(shares.ravel().tolist()).reshape(*shares.shape, 1))

    def cdf(self, value: ArrayLike) -> Any:
        """The probability that the parameter is `value` or less."""
        return _plain(self.distribution.cdf(np.asarray(value, float)[..., None]))

    def density(self, value: ArrayLike) -> Any:
        """The density at `value` or, among point hypotheses, its probability."""
        return _plain(np.exp(self.distribution.log_density(np.asarray(value, float)[..., None])))

    def __repr__(self) -> str:
        return f"<Marginal of {self.name}: {self.mean:.6g} ± {self.sd:.3g}>"


def noise_marginal(noise: NoisePosterior) -> Marginal:
    """That of a learned noise sd."""
    estimate = noise.estimate()
    moments = (np.inf if moment is None else moment for moment in (estimate.mean, estimate.sd))
    return Marginal(estimate.name, NoiseSd(noise), *moments)
