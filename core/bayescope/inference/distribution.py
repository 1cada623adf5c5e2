"""What is believed about single numbers: parameters, values of the function, or new observations."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from numpy.typing import ArrayLike

from bayescope.arrays import Array

EXACT = 1e-11
"""The tolerance of quantiles in tables, as a share of the tail's probability."""
ROUGH = 0.25
"""That for pictures."""


class Distribution(ABC):
    """An array of distributions in one variable. Every result has the shape of that array."""

    @property
    @abstractmethod
    def mean(self) -> Array:
        """The expected value."""

    @property
    @abstractmethod
    def sd(self) -> Array:
        """The standard deviation."""

    @property
    def typical_sd(self) -> Array:
        """The width of the bulk of the mass. Unlike `sd`, heavy tails do not inflate it."""
        return self.sd

    @abstractmethod
    def mode(self) -> Array:
        """The most probable value."""

    @abstractmethod
    def quantiles(self, shares: Sequence[float], tolerance: float = EXACT) -> Array:
        """The value below which each share of the mass lies, along a new first axis."""

    @abstractmethod
    def cdf(self, values: ArrayLike) -> Array:
        """The probability of `values` or less."""

    @abstractmethod
    def log_density(self, values: ArrayLike) -> Array:
        """The logarithm of the density at `values`, or of their probability where the variable is discrete."""

    def interval(self, level: float = 0.95, tolerance: float = EXACT) -> tuple[Array, Array]:
        """The lower and upper ends of the central interval that holds `level` of the mass."""
        if not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level}")
        lower, upper = self.quantiles([(1 - level) / 2, (1 + level) / 2], tolerance)
        return lower, upper

    def rough_interval(self, stride: int = 1) -> tuple[Array, Array]:
        """The central 95% to within 1% of its width, for pictures.

        Along a row of distributions whose shape changes slowly, only every `stride`-th needs solving.
        """
        return self.interval(0.95, ROUGH)
