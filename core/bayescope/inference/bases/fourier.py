"""Waves of a known period."""

from dataclasses import dataclass

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.bases.basis import Basis, after_one, after_ones, check_size
from bayescope.inference.fields import set_intercept, set_positive, set_whole


@dataclass(frozen=True)
class Fourier(Basis):
    """1, then cos(2πkx / period) and sin(2πkx / period) for k = 1 … harmonics.

    Parameters
    ----------
    harmonics : int
    period : float
        In the units of x.
    intercept : bool
        Whether the constant is among the functions.
    """

    harmonics: int
    period: float
    intercept: bool = True

    def __post_init__(self) -> None:
        set_whole(self, "harmonics", 1)
        set_positive(self, "period")
        set_intercept(self)
        check_size(2 * self.harmonics + self.intercept)

    def labels(self, variable: str) -> tuple[str, ...]:
        waves = (f"{wave} {k}" for k in range(1, self.harmonics + 1) for wave in ("cos", "sin"))
        return after_one(self.intercept, waves)

    def features(self, x: Array) -> Array:
        phase = np.outer(np.mod(x, self.period), np.arange(1, self.harmonics + 1) * (2 * np.pi / self.period))
        waves = np.stack([np.cos(phase), np.sin(phase)], axis=-1).reshape(len(x), 2 * self.harmonics)
        return after_ones(waves, self.intercept)

    @property
    def shortest_wave(self) -> float:
        return self.period / self.harmonics
