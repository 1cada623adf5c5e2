"""Noise with heavy tails, under which a wild point counts for little."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.families.gaussian import GaussianFamily
from bayescope.inference.families.smooth import Derivatives, SmoothFamily

USUAL_DEGREES = 4.0
_MOST_DEGREES = 1e6
_LOGITS = np.linspace(-25, 25, 2001)
"""Those of the shares at which the quantiles are tabulated."""


@lru_cache(maxsize=4)
def _stretched_quantiles(degrees: float) -> Array:
    """The arcsinh of the quantiles at the _LOGITS, which is nearly straight."""
    from scipy.special import stdtrit

    return np.asarray(-np.sign(_LOGITS) * np.arcsinh(stdtrit(degrees, 1 / (1 + np.exp(np.abs(_LOGITS))))))


@dataclass(frozen=True)
class Student(SmoothFamily):
    """y = η + t / √(τ · weight), where t has Student's distribution.

    Attributes
    ----------
    noise : GaussianFamily
        Says whether τ is known, learned or given for each point.
    degrees : float
        Of freedom, ν. The fewer, the heavier are the tails.
    """

    noise: GaussianFamily
    degrees: float = USUAL_DEGREES

    name = "student"
    noise_name = "noise scale"
    concave = False

    def __post_init__(self) -> None:
        if not 1 <= self.degrees <= _MOST_DEGREES:
            raise ValueError(f"the degrees of freedom must lie between 1 and 1e6, not {self.degrees:g}")
        object.__setattr__(self, "extra", self.noise.extra)

    @property
    def scale(self) -> GaussianFamily:
        return self.noise

    @property
    def efficiencies(self) -> tuple[float, float]:
        return (self.degrees + 1) / (self.degrees + 3), self.degrees / (self.degrees + 3)

    @property
    def variance(self) -> float:
        """That of t."""
        return self.degrees / (self.degrees - 2) if self.degrees > 2 else math.inf

    def weight_of(self, extra: Array) -> Array | None:
        return self.noise.weight_of(extra)

    def weight_of_sd(self, sd: Array) -> Array:
        return self.noise.weight_of_sd(sd)

    def error_bars(self, extra: Array) -> Array | None:
        return self.noise.error_bars(extra)

    def known_scatter(self, weight: Array | None) -> float:
        return self.noise.known_scatter(weight)

    def _squares(self, eta: Array, y: Array, weight: Array, u: Any) -> Array:
        """t² / ν."""
        squares: Array = (y - eta) ** 2 * (weight / self.degrees) * np.exp(u)
        return squares

    def log_likelihood(self, eta: Array, y: Array, weight: Array, u: Any) -> Array:
        logs: Array = np.log1p(self._squares(eta, y, weight, u))
        logs *= -(self.degrees + 1) / 2
        logs += u / 2
        return logs

    def log_constants(self, y: Array, weight: Array) -> Array:
        half = self.degrees / 2
        return np.asarray(np.log(weight / (math.pi * self.degrees)) / 2 + math.lgamma(half + 0.5) - math.lgamma(half))

    def hold(self, eta: Array, y: Array, weight: Array, u: Any) -> Array:
        """How much each point counts, as a share of one that lies on the function."""
        return np.asarray(1 / (1 + self._squares(eta, y, weight, u)))

    def derivatives(self, eta: Array, y: Array, weight: Array, u: Any) -> Derivatives:
        residual = y - eta
        hold = self.hold(eta, y, weight, u)
        reweighting = hold * weight * (np.exp(u) * (self.degrees + 1) / self.degrees)
        slope = reweighting * residual
        misfit = slope * residual
        return Derivatives(slope, reweighting * (2 * hold - 1), reweighting, misfit, misfit * hold / 2, -slope * hold)

    def own_fit(self, y: Array, weight: Array) -> Array:
        return y

    def expected_curvature(self, eta: Array, weight: Array | float, u: Any) -> Array:
        efficiency, _ = self.efficiencies
        return np.asarray(np.full(eta.shape, efficiency) * weight * np.exp(u))

    def draw(self, eta: Array, weight: Array, u: Any, rng: "np.random.Generator") -> Array:
        return np.asarray(eta + rng.standard_t(self.degrees, eta.shape) / np.sqrt(weight * np.exp(u)))

    def quantile(self, share: Array, expected: Array, weight: Array | float, u: Any) -> Array:
        with np.errstate(divide="ignore"):
            logits = np.log(share) - np.log1p(-share)
        t = np.sinh(np.interp(logits, _LOGITS, _stretched_quantiles(self.degrees)))
        return np.asarray(expected + t / np.sqrt(weight * np.exp(u)))

    def recentred(self, eta: Array, y: Array) -> tuple[Array, Array]:
        return np.zeros_like(eta), y - eta
