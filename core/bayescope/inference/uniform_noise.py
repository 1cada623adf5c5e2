"""The default prior on the noise under a Gaussian process."""

import math
from dataclasses import dataclass

from bayescope.arrays import Array, Span, finite
from bayescope.inference.families.noise import NoisePrior


@dataclass(frozen=True)
class UniformSd(NoisePrior):
    """Uniform in σ.

    A Gaussian process can pass through any few points. A prior that is uniform in ln σ would then put most of the
    posterior on no noise at all.

    Parameters
    ----------
    low, high : float
        The least and the greatest noise standard deviation σ, in the units of y.
    """

    low: float
    high: float

    def __post_init__(self) -> None:
        if not 1e-150 < finite(self.low, "low") < finite(self.high, "high") < 1e150:
            raise ValueError("a uniform prior on the noise sd needs 1e-150 < low < high < 1e150")

    def log_density(self, u: Array) -> Array:
        return -u / 2 - math.log(2 * (self.high - self.low))

    @property
    def support(self) -> Span:
        return -2 * math.log(self.high), -2 * math.log(self.low)
