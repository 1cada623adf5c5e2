"""The correlation between two values of a Gaussian process, as a function of their distance."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array

_LARGEST_EXPONENT = 200.0
"""The floor of e⁻²⁰⁰ keeps subnormal numbers, which are slow, out of the factorisations."""


def _squared_exponential(distance: Array) -> Array:
    correlation: Array = np.exp(-np.minimum(distance**2 / 2, _LARGEST_EXPONENT))
    return correlation


def _matern52(distance: Array) -> Array:
    r = np.minimum(5**0.5 * distance, _LARGEST_EXPONENT)
    correlation: Array = (1 + r * (1 + r / 3)) * np.exp(-r)
    return correlation


def _matern32(distance: Array) -> Array:
    r = np.minimum(3**0.5 * distance, _LARGEST_EXPONENT)
    correlation: Array = (1 + r) * np.exp(-r)
    return correlation


class Kernel(NamedTuple):
    """A row of KERNELS. Distances are counted in lengths.

    Attributes
    ----------
    title : str
    correlation : callable
        At distances of 0 or more.
    degrees : int or None
        Its spectrum is Student's t with so many degrees of freedom, or else normal.
    base_count, density : float
        It is given so many inducing points, and so many more for each length that the data spans.
    least_density : float
        With fewer inducing points to a length, the weights no longer stand for the process.
    """

    title: str
    correlation: Callable[[Array], Array]
    degrees: int | None
    base_count: int
    density: float
    least_density: float

    def frequencies(self, rng: "np.random.Generator", count: int) -> Array:
        """Draws ω from its spectrum, so that the mean of cos ωd is the correlation at d."""
        return rng.standard_t(self.degrees, count) if self.degrees else rng.standard_normal(count)


KERNELS = {
    "se": Kernel("Squared exponential", _squared_exponential, None, 10, 2.2, 1.5),
    "matern52": Kernel("Matérn 5/2", _matern52, 5, 40, 8.0, 5.0),
    "matern32": Kernel("Matérn 3/2", _matern32, 3, 100, 16.0, 10.0),
}
USUAL_KERNEL = "se"


def kernel_named(name: str) -> Kernel:
    """Its row in KERNELS, or a ValueError with the choices."""
    if name not in KERNELS:
        raise ValueError(f"“{name}” is not a kernel: use {', '.join(KERNELS)}")
    return KERNELS[name]
