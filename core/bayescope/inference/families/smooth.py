"""What the weighted engine needs of a family: its log likelihood, and two derivatives of that.

η is the weighted sum of the features, and u the logarithm of the noise precision. Arguments broadcast together.
"""

from abc import abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.families.family import Family
from bayescope.inference.families.gaussian import GaussianFamily
from bayescope.inference.families.noise import Noise


class Derivatives(NamedTuple):
    """Those of each point's log likelihood ℓ. A family without noise leaves out the last three.

    Attributes
    ----------
    slope, curvature
        ∂ℓ/∂η and −∂²ℓ/∂η².
    reweighting
        A curvature that is never negative, with which least squares climbs towards the peak.
    misfit
        1 − 2 ∂ℓ/∂u, which for Gaussian noise would be the squared residual in sds.
    noise_curvature, mixed
        −∂²ℓ/∂u² and −∂²ℓ/∂η∂u.
    """

    slope: Array
    curvature: Array
    reweighting: Array
    misfit: Any = 1.0
    noise_curvature: Any = 0.0
    mixed: Any = 0.0


class SmoothFamily(Family):
    """A family that has no sufficient statistics.

    Attributes
    ----------
    concave : bool
        Whether the log likelihood is concave in η, so that the posterior has one peak.
    """

    concave: ClassVar[bool]
    classical = "maximum likelihood"

    @property
    def scale(self) -> GaussianFamily | None:
        """What is known of the size of the noise, if there is any."""
        return None

    @property
    def noise_precision(self) -> Noise:
        """The precision or its prior; 1 for a family without noise."""
        return self.scale.noise if self.scale else 1.0

    @property
    def efficiencies(self) -> tuple[float, float]:
        """The expected curvatures in η and in u, as shares of those of the reweighted least squares."""
        return 1.0, 1.0

    @abstractmethod
    def log_likelihood(self, eta: Array, y: Array, weight: Array, u: Any) -> Array:
        """ln p(y | η, u), less the `log_constants`."""

    @abstractmethod
    def log_constants(self, y: Array, weight: Array) -> Array:
        """The part of each point's log likelihood that depends on neither η nor u."""

    @abstractmethod
    def derivatives(self, eta: Array, y: Array, weight: Array, u: Any) -> Derivatives:
        """Those of `log_likelihood`."""

    @abstractmethod
    def own_fit(self, y: Array, weight: Array) -> Array:
        """A finite η for each point, near that which it alone would suggest."""

    @abstractmethod
    def expected_curvature(self, eta: Array, weight: Array | float, u: Any) -> Array:
        """Fisher's information about η."""

    @abstractmethod
    def draw(self, eta: Array, weight: Array, u: Any, rng: "np.random.Generator") -> Array:
        """A random y for each η."""

    @abstractmethod
    def quantile(self, share: Array, expected: Array, weight: Array | float, u: Any) -> Array:
        """The least y with at least this share of the probability at or below it."""

    def recentred(self, eta: Array, y: Array) -> tuple[Array, Array]:
        """An η and a y with the same likelihood for every change to η, and less rounding."""
        return eta, y

    def information(self, etas: Array, masses: Array, weight: Array | float, u: float) -> Array:
        """What one observation is expected to teach about η, in nats, where each row of `etas` has these masses.

        This is ½ ln(1 + variance of η × Fisher's information), which is exact as the variance becomes small.
        """
        variance = (etas - (etas @ masses)[:, None]) ** 2 @ masses
        curvature = self.expected_curvature(etas, np.reshape(weight, (-1, 1)), u) @ masses
        return np.asarray(np.log1p(variance * curvature) / 2)
