"""Normal noise about the function: known, learned, or given for each point."""

from abc import abstractmethod
from dataclasses import dataclass

from bayescope.arrays import Array
from bayescope.inference.families.family import Family
from bayescope.inference.families.noise import Noise, NoisePrior, checked_noise


class GaussianFamily(Family):
    """y ~ N(f, 1 / (τ · weight))."""

    @property
    @abstractmethod
    def noise(self) -> Noise:
        """The precision τ, or its prior."""


@dataclass(frozen=True)
class KnownNoise(GaussianFamily):
    """One given precision for all the points."""

    precision: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "precision", checked_noise(self.precision))

    @property
    def noise(self) -> float:
        return self.precision

    def weight_of_sd(self, sd: Array) -> Array:
        return sd**-2.0 / self.precision

    def known_scatter(self, weight: Array | None) -> float:
        return float(self.precision**-0.5)


@dataclass(frozen=True)
class LearnedNoise(GaussianFamily):
    """One unknown precision for all the points, under a prior that is independent of the weights'."""

    prior: NoisePrior

    @property
    def noise(self) -> NoisePrior:
        return self.prior


@dataclass(frozen=True)
class PerPointNoise(GaussianFamily):
    """Each point has its own known sd. Then τ is 1, and a point's weight is 1 / sd²."""

    extra = "sd"

    @property
    def noise(self) -> float:
        return 1.0

    def weight_of(self, extra: Array) -> Array:
        return extra**-2.0

    def weight_of_sd(self, sd: Array) -> Array:
        return self.weight_of(sd)

    def error_bars(self, extra: Array) -> Array:
        return extra

    def known_scatter(self, weight: Array | None) -> float:
        return float(weight.min()) ** -0.5 if weight is not None and weight.size else 0.0


def shared_noise(noise: Noise) -> GaussianFamily:
    """The family for a precision that all the points share, or for its prior."""
    return LearnedNoise(noise) if isinstance(noise, NoisePrior) else KnownNoise(noise)
