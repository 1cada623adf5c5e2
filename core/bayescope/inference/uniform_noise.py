"""The default prior on the noise under a Gaussian process."""

import math
from dataclasses import dataclass

from bayescope.arrays import Array
from bayescope.inference.families.noise import BoundedSd


@dataclass(frozen=True)
class UniformSd(BoundedSd):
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

    described = "a uniform prior on the noise sd"

    def log_density(self, u: Array) -> Array:
        return -u / 2 - math.log(2 * (self.high - self.low))
