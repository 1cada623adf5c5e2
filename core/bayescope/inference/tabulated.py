"""Distributions that are given at some values: straight between them, or with all their mass on them.

An array of such distributions shares its values, which run along the last axis.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, Span
from bayescope.caching import cached_property
from bayescope.inference.distribution import EXACT, Distribution, Masses

_ROUNDING = 1e-12
"""A sum of probabilities that falls short of a share by no more than this has reached it."""
_TINY = np.finfo(float).tiny


def _at(table: Array, index: Array) -> Array:
    """Each distribution's own entry of a table, at an index that broadcasts against their shape."""
    rows = np.arange(table[..., 0].size).reshape(table.shape[:-1])
    return np.asarray(table.reshape(-1, table.shape[-1])[rows, index])


def _first_reaching(cumulative: Array, shares: Sequence[float]) -> Array:
    """For each share, the index at which each rising row of sums first reaches it."""
    rows = cumulative.reshape(-1, cumulative.shape[-1])
    index = np.array([np.searchsorted(row, shares) for row in rows]).T
    return np.asarray(np.minimum(index, rows.shape[1] - 1).reshape(len(shares), *cumulative.shape[:-1]))


class _Tabulated(Distribution):
    def __init__(self, values: Array) -> None:
        self._values = values

    @property
    def knots(self) -> Array:
        return self._values

    @property
    def support(self) -> Span:
        return float(self._values[0]), float(self._values[-1])


class Piecewise(_Tabulated):
    """A density that is straight between rising `values`, and 0 outside them. `heights` need no normalising.

    Attributes
    ----------
    area : array
        That under the heights as they were given.
    """

    def __init__(self, values: Array, heights: Array) -> None:
        super().__init__(values)
        self._widths = np.diff(values)
        cells = (heights[..., 1:] + heights[..., :-1]) * (self._widths / 2)
        self.area: Array = cells.sum(axis=-1)
        self._densities = heights / self.area[..., None]
        self._cells = cells / self.area[..., None]

    @cached_property
    def _mass_below(self) -> Array:
        """That to the left of each cell."""
        sums = np.cumsum(self._cells, axis=-1)
        return np.concatenate([np.zeros_like(sums[..., :1]), sums[..., :-1]], axis=-1)

    def _moments_about(self, centre: Array) -> tuple[Array, Array]:
        middles = self._values[:-1] - centre[..., None] + self._widths / 2
        tilts = np.diff(self._densities, axis=-1) * self._widths * self._widths / 12
        first = self._cells * middles + tilts
        second = self._cells * (middles**2 + self._widths**2 / 12) + 2 * middles * tilts
        return first.sum(axis=-1), second.sum(axis=-1)

    @cached_property
    def mean(self) -> Array:
        peak = self._values[self._densities.argmax(axis=-1)]
        offset, _ = self._moments_about(peak)
        return np.asarray(peak + offset)

    @cached_property
    def sd(self) -> Array:
        _, variance = self._moments_about(self.mean)
        return np.asarray(np.sqrt(variance))

    def mode(self) -> Array:
        """NaN where the density is level throughout."""
        level = np.ptp(self._densities, axis=-1) <= _ROUNDING * self._densities.max(axis=-1)
        return np.where(level, np.nan, self._values[self._densities.argmax(axis=-1)])

    def quantiles(self, shares: Sequence[float], tolerance: float = EXACT) -> Array:
        cell = _first_reaching(self._mass_below + self._cells, shares)
        width = self._widths[cell]
        missing = np.reshape(shares, (-1,) + (1,) * (cell.ndim - 1)) - _at(self._mass_below, cell)
        left = _at(self._densities, cell) * width
        right = _at(self._densities, cell + 1) * width
        # The root of left · t + (right − left) t² / 2 = missing, in the form that does not cancel.
        root = np.sqrt(np.maximum(left**2 + 2 * (right - left) * missing, 0.0))
        return np.asarray(self._values[cell] + width * np.clip(2 * missing / (left + root + _TINY), 0, 1))

    def _locate(self, values: ArrayLike) -> tuple[Array, Array, Array]:
        """For each value: its cell, how far into that it lies, and the density there."""
        inside = np.clip(values, *self.support)
        cell = np.clip(np.searchsorted(self._values, inside, "right") - 1, 0, len(self._widths) - 1)
        way = inside - self._values[cell]
        share = way / self._widths[cell]
        return cell, way, _at(self._densities, cell) * (1 - share) + _at(self._densities, cell + 1) * share

    def cdf(self, values: ArrayLike) -> Array:
        cell, way, density = self._locate(values)
        below = _at(self._mass_below, cell) + way * (_at(self._densities, cell) + density) / 2
        return np.where(np.less(values, self._values[-1]), np.minimum(below, 1.0), 1.0)

    def log_density(self, values: ArrayLike) -> Array:
        _, _, density = self._locate(values)
        with np.errstate(divide="ignore"):
            return np.where(np.clip(values, *self.support) == values, np.log(density), -np.inf)


class Discrete(_Tabulated):
    """All the mass lies on rising `values`, in proportion to `chances`."""

    def __init__(self, values: Array, chances: Array) -> None:
        super().__init__(values)
        self._masses = chances / chances.sum(axis=-1, keepdims=True)

    @property
    def discrete(self) -> bool:
        return True

    @property
    def mean(self) -> Array:
        return np.asarray(self._masses @ self._values)

    @property
    def sd(self) -> Array:
        return np.asarray(np.sqrt((self._masses * (self._values - self.mean[..., None]) ** 2).sum(axis=-1)))

    def mode(self) -> Array:
        return np.asarray(self._values[self._masses.argmax(axis=-1)])

    def quantiles(self, shares: Sequence[float], tolerance: float = EXACT) -> Array:
        reached = np.cumsum(self._masses, axis=-1) * (1 + _ROUNDING)
        return np.asarray(self._values[_first_reaching(reached, shares)])

    def _mass_where(self, chosen: Array) -> Array:
        return np.asarray(np.minimum((self._masses * chosen).sum(axis=-1), 1.0))

    def cdf(self, values: ArrayLike) -> Array:
        return self._mass_where(self._values <= np.asarray(values)[..., None])

    def above(self, values: ArrayLike) -> Array:
        return self._mass_where(self._values > np.asarray(values)[..., None])

    def log_density(self, values: ArrayLike) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self._mass_where(self._values == np.asarray(values)[..., None])))

    def masses(self, fineness: int = 1) -> Masses:
        return Masses(self._values, self._masses.ravel())
