"""The misfit and the volume at any noise precision, each to its own relative accuracy."""

import math

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.families.noise import LogUniform
from bayescope.inference.gaussian.conditional import Conditional

_RUNG = 10.0  # of ln τ: so far below τ₀, a misfit has lost four digits
_LOWEST = -680.0  # of ln τ, for a noise sd that a prior can name


class Ladder:
    """Factorisations at ever lower precisions, from that of `top` down, each made when first needed.

    Far below τ₀, one `Conditional` gives the misfit as the difference of two nearly equal numbers. That is harmless
    in a density, where the misfit is an exponent, but not where it is divided by.
    """

    def __init__(self, top: Conditional) -> None:
        self._top = top
        self._rungs = {0: top}

    def _rung(self, number: int) -> Conditional:
        if number not in self._rungs:
            top = self._top
            sd = math.exp(-max(float(top.reference) - number * _RUNG, _LOWEST) / 2)
            self._rungs[number] = Conditional(top.statistics, top.prior, LogUniform(sd, 2 * sd))
        return self._rungs[number]

    def misfit_and_volume(self, u: Array) -> tuple[Array, Array]:
        """The least sum of squares over data and prior, and ln det of the covariance, at K values of u = ln τ."""
        numbers = np.maximum((self._top.reference - u) // _RUNG, 0).astype(int)
        misfits = np.empty(len(u))
        volumes = np.empty(len(u))
        for number in np.unique(numbers).tolist():
            rung = self._rung(number)
            own = numbers == number
            misfits[own], volumes[own] = rung.misfit_and_volume(u[own])
            volumes[own] += rung.volume
        return misfits, volumes
