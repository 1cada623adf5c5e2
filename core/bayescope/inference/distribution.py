"""What is believed about single numbers: parameters, values of the function, or new observations."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, Span

EXACT = 1e-11
"""The tolerance of quantiles in tables, as a share of the tail's probability."""
_ROUGH = 0.25
LEVEL = 0.95
"""The usual share of the mass in an interval."""
# The quantiles that stand in for a distribution in an integral have evenly spaced standard normal scores.
_FARTHEST_SCORE = 7
_STEPS = 280


class Masses(NamedTuple):
    """Rising values, and the probability that each stands for."""

    values: Array
    masses: Array


def checked_level(level: float) -> float:
    """The level of an interval, or a ValueError."""
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level}")
    return level


def interval_shares(level: float) -> tuple[float, float]:
    """The shares of the mass below the two ends of a central interval."""
    return (1 - checked_level(level)) / 2, (1 + level) / 2


def rough_tolerance(level: float) -> float:
    """The tolerance for a picture of an interval. A narrow one has large tails, so it is less."""
    return _ROUGH * min(1.0, level / LEVEL) ** 4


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

    @property
    def support(self) -> Span:
        """The range outside which there is no mass."""
        return -math.inf, math.inf

    @property
    def discrete(self) -> bool:
        """Whether all the mass lies at the `knots`, so that `log_density` is a log probability."""
        return False

    @property
    def knots(self) -> Array:
        """Rising values that a picture must include: those that have mass, or those between which it is straight."""
        return np.empty(0)

    @abstractmethod
    def mode(self) -> Array:
        """The most probable value."""

    @abstractmethod
    def quantiles(self, shares: Sequence[float], tolerance: float = EXACT) -> Array:
        """The value below which each share of the mass lies, along a new first axis."""

    @abstractmethod
    def cdf(self, values: ArrayLike) -> Array:
        """The probability of `values` or less."""

    def above(self, values: ArrayLike) -> Array:
        """The probability of more than `values`."""
        return np.asarray(np.maximum(1 - self.cdf(values), 0.0))

    def masses(self, fineness: int = 1) -> Masses:
        """For a single distribution, values that stand in for it in an integral, far into its tails.

        A greater `fineness` gives so many times more.
        """
        scores = np.linspace(-_FARTHEST_SCORE, _FARTHEST_SCORE, _STEPS * fineness + 1)
        shares = [math.erfc(-score / math.sqrt(2)) / 2 for score in scores.tolist()]
        masses = np.exp(-(scores**2) / 2)
        return Masses(self.quantiles(shares).ravel(), masses / masses.sum())

    @abstractmethod
    def log_density(self, values: ArrayLike) -> Array:
        """The logarithm of the density at `values`, or of their probability where the variable is discrete."""

    def interval(self, level: float = LEVEL, tolerance: float = EXACT) -> tuple[Array, Array]:
        """The lower and upper ends of the central interval that holds `level` of the mass."""
        lower, upper = self.quantiles(interval_shares(level), tolerance)
        return lower, upper

    def rough_interval(self, stride: int = 1, level: float = LEVEL) -> tuple[Array, Array]:
        """The central interval to within a few percent of its width, for pictures.

        Along a row of distributions whose shape changes slowly, only every `stride`-th needs solving.
        """
        return self.interval(level, rough_tolerance(level))
