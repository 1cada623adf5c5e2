"""A predicted count that can take too many values to list."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, Span
from bayescope.inference.distribution import EXACT, Distribution, Masses
from bayescope.inference.families.outcomes import OutcomeFamily, Tally

_NOISE_SDS = 10
_MODE_SHARES = np.linspace(0.001, 0.999, 41).tolist()


class CountPrediction(Distribution):
    """The count in `size` trials or exposure, mixed over values of θ. It is a single distribution."""

    def __init__(self, family: OutcomeFamily, theta: Masses, size: float) -> None:
        self._family = family
        self._values = theta.values
        self._masses = theta.masses / theta.masses.sum()
        self._size = size

    @property
    def discrete(self) -> bool:
        return True

    @property
    def support(self) -> Span:
        return 0.0, self._family.largest_total(self._size)

    @property
    def mean(self) -> Array:
        return np.asarray(self._size * self._masses @ self._values)

    @property
    def sd(self) -> Array:
        squares = self._family.count_variance(self._values, self._size) + (self._size * self._values - self.mean) ** 2
        return np.asarray(np.sqrt(self._masses @ squares))

    def mode(self) -> Array:
        """The most probable among some quantiles."""
        counts = self.quantiles(_MODE_SHARES)
        return np.asarray(counts[self.log_density(counts).argmax()])

    def _nearest(self, values: ArrayLike) -> Array:
        """The greatest count at or below each value, as far as there is one."""
        return np.asarray(np.clip(np.floor(values), 0.0, min(self.support[1], 1e300)))

    def cdf(self, values: ArrayLike) -> Array:
        below = self._family.count_cdf(self._nearest(values)[..., None], self._values, self._size)
        return np.where(np.less(values, 0), 0.0, np.minimum(below @ self._masses, 1.0))

    def log_density(self, values: ArrayLike) -> Array:
        counts = self._nearest(values)
        logs = self._family.log_likelihood(self._values, Tally(self._size, counts[..., None], 0.0))
        constants = self._family.log_constants(counts.ravel(), np.full(counts.size, self._size))
        with np.errstate(divide="ignore"):
            mixed = np.log(np.exp(logs + constants.reshape(*counts.shape, 1)) @ self._masses)
        return np.where(counts == values, mixed, -np.inf)

    def quantiles(self, shares: Sequence[float], tolerance: float = EXACT) -> Array:
        greatest = self._size * self._values[-1]
        short = np.full(len(shares), -1.0)
        enough = np.full(len(shares), self._nearest(greatest + _NOISE_SDS * (math.sqrt(greatest) + 1)))
        for _ in range(math.ceil(math.log2(enough[0] + 1))):
            middle = np.ceil((short + enough) / 2)
            reached = self.cdf(middle) >= shares
            short = np.where(reached, short, middle)
            enough = np.where(reached, middle, enough)
        return enough
