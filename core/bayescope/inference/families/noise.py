"""Priors on an unknown noise precision τ, as densities of u = ln τ."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, Span, finite
from bayescope.caching import cached_property
from bayescope.inference.fields import set_number


class PseudoData(NamedTuple):
    """The number of points that a prior is worth, and their sum of squared residuals."""

    points: float
    squares: float


class NoisePrior(ABC):
    """A prior on the noise precision. A subclass is a frozen dataclass."""

    @abstractmethod
    def log_density(self, u: Array) -> Array:
        """ln p(u), normalised, for u within the support."""

    @property
    @abstractmethod
    def support(self) -> Span:
        """The range of u outside which no data can put mass."""

    @property
    def pseudo_data(self) -> PseudoData:
        """The data that would teach as much."""
        return PseudoData(0.0, 0.0)

    @property
    def tail(self) -> float:
        """E[σᵖ] is a meaningful number for p below this."""
        return math.inf

    @property
    def vague(self) -> bool:
        """Whether the prior says nothing about the size of the noise, so that data must."""
        return self.tail == 0


Noise = float | NoisePrior
"""A known noise precision, or the prior on an unknown one."""


@dataclass(frozen=True)
class Gamma(NoisePrior):
    """p(τ) ∝ τ^(shape − 1) exp(−rate τ).

    Parameters
    ----------
    shape, rate : float
        Above 0. The mean is shape / rate.
    """

    shape: float
    rate: float

    def __post_init__(self) -> None:
        set_number(self, "shape", "a Gamma prior's shape")
        set_number(self, "rate", "a Gamma prior's rate")
        if min(self.shape, self.rate) <= 0:
            raise ValueError("a Gamma prior's shape and rate must be above 0")
        if self.shape > 1e12 or not 1e-100 <= self.shape / self.rate <= 1e100:
            raise ValueError("a Gamma prior's shape must be at most 1e12, and its mean between 1e-100 and 1e100")

    def log_density(self, u: Array) -> Array:
        scaled = u + math.log(self.rate)
        density: Array = self.shape * scaled - np.exp(scaled) - math.lgamma(self.shape)
        return density

    @property
    def support(self) -> Span:
        return -math.inf, math.log(2 * self.shape + 1e10) - math.log(self.rate)

    @property
    def pseudo_data(self) -> PseudoData:
        return PseudoData(2 * self.shape, 2 * self.rate)

    @property
    def tail(self) -> float:
        return 2 * self.shape


class BoundedSd(NoisePrior):
    """A prior under which σ lies between `low` and `high`."""

    low: float
    high: float
    described: ClassVar[str]

    def __post_init__(self) -> None:
        set_number(self, "low", "low")
        set_number(self, "high", "high")
        if not 1e-150 < self.low < self.high < 1e150:
            raise ValueError(f"{self.described} needs 1e-150 < low < high < 1e150")

    @property
    def support(self) -> Span:
        return -2 * math.log(self.high), -2 * math.log(self.low)


@dataclass(frozen=True)
class LogUniform(BoundedSd):
    """Uniform in ln σ.

    Parameters
    ----------
    low, high : float
        The least and the greatest noise standard deviation σ, in the units of y.
    """

    low: float = 1e-15
    high: float = 1e15

    described = "a log-uniform prior"

    def log_density(self, u: Array) -> Array:
        low, high = self.support
        return np.full_like(u, -math.log(high - low))

    @property
    def tail(self) -> float:
        # The ends of a range this wide stand for 0 and infinity, and are not knowledge.
        return 0.0 if self.high > 1e6 * self.low else math.inf


@dataclass(frozen=True)
class Tabulated(NoisePrior):
    """A prior given as a table: straight between rows, with no mass outside them.

    Parameters
    ----------
    log_precision : sequence of float
        Rising values of ln τ.
    log_densities : sequence of float
        ln p(ln τ) at each, up to a constant.
    """

    log_precision: Sequence[float] | Array
    log_densities: Sequence[float] | Array

    def __post_init__(self) -> None:
        u = finite(self.log_precision, "log precision")
        values = finite(self.log_densities, "log density")
        if u.ndim != 1 or u.shape != values.shape or len(u) < 2:
            raise ValueError("a table needs two columns of the same length, with two rows or more")
        if np.diff(u).min() <= 0 or np.abs(u).max() > 230:
            raise ValueError("a table's log precisions must rise from row to row, between -230 and 230")
        object.__setattr__(self, "log_precision", tuple(u.tolist()))
        object.__setattr__(self, "log_densities", tuple(values.tolist()))

    @cached_property
    def _masses(self) -> Array:
        """The integral over each gap between rows, with the peak at 1."""
        values = np.array(self.log_densities) - max(self.log_densities)
        drop = np.maximum(np.abs(np.diff(values)), 1e-300)
        mean = np.exp(np.maximum(values[1:], values[:-1])) * -np.expm1(-drop) / drop
        masses: Array = mean * np.diff(self.log_precision)
        return masses

    def log_density(self, u: Array) -> Array:
        total = max(self.log_densities) + math.log(self._masses.sum())
        density: Array = np.interp(u, self.log_precision, self.log_densities) - total
        return density

    @property
    def support(self) -> Span:
        return float(self.log_precision[0]), float(self.log_precision[-1])

    @cached_property
    def pseudo_data(self) -> PseudoData:
        gaps = np.diff(self.log_precision)
        shares = self._masses / self._masses.sum()
        middles = np.array(self.log_precision[:-1]) + gaps / 2
        centre = float(shares @ middles)
        points = 2 / float(shares @ ((middles - centre) ** 2 + gaps**2 / 12))
        return PseudoData(points, points * math.exp(-centre))


def checked_noise(noise: Noise) -> Noise:
    """A prior as it is, or a known precision as a float. Raises ValueError for anything else."""
    if isinstance(noise, NoisePrior):
        return noise
    value = finite(noise, "noise_precision")
    if value.ndim or value <= 0:
        raise ValueError("noise_precision must be one positive number, or a prior such as Gamma")
    if not 1e-100 <= value <= 1e100:
        raise ValueError("noise_precision must lie between 1e-100 and 1e100")
    return float(value)


def checked_sd(sd: ArrayLike) -> Array:
    """Known noise standard deviations as floats, or a ValueError."""
    values = finite(sd, "sd")
    if values.size and not 1e-100 < values.min() <= values.max() < 1e100:
        raise ValueError("sd must be above 0, and between 1e-100 and 1e100")
    return values
