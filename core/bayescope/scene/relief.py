"""A density over two parameters on a grid, which shows its skew and any second mode."""

from functools import lru_cache

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.posterior import Joint
from bayescope.scene.shapes import HeatMap, cubic_spread, level_lines

_SIDES = (15, 31)
"""The density is evaluated on the first of these grids that is fine enough, and interpolated from there."""
_CELLS = 48
_ROUGHEST = 0.35
"""A grid is fine enough if no fourth difference of the logarithm, times the root of the density, is greater."""
_FLOOR = -60.0
_LEAST_LOOP = 0.1
"""An outline shorter than this share of the longest is only a ripple."""
_BORDERED = (np.arange(-1, _CELLS + 1) + 0.5) / _CELLS


@lru_cache(maxsize=len(_SIDES))
def _grid(side: int) -> tuple[Array, Array]:
    """(2, side²) places in the unit square, and the matrix that takes a row of values there to the cells."""
    steps = np.linspace(0, 1, side)
    return np.array(np.meshgrid(steps, steps)).reshape(2, -1), cubic_spread(_BORDERED[1:-1] * (side - 1), side)


def _is_smooth(heights: Array) -> bool:
    """Whether cubics can follow these logarithms, wherever they show."""

    def roughness(rows: Array) -> float:
        near = np.maximum(np.maximum(rows[1:-3], rows[3:-1]), rows[2:-2])
        return float((np.abs(np.diff(rows, 4, axis=0)) * np.exp(near / 2)).max())

    return max(roughness(heights), roughness(heights.T)) < _ROUGHEST


def _resampled(loop: Array, count: int) -> Array:
    """(2, count) points, evenly along an (n, 2) closed line, anticlockwise from the right of its centre.

    So the points of one step's outline lie near those of the next step's, and the one can ease into the other.
    """
    x, y = (loop - loop.mean(axis=0)).T
    if x[:-1] @ y[1:] < x[1:] @ y[:-1]:
        return _resampled(loop[::-1], count)
    lengths = np.append(0.0, np.cumsum(np.hypot(np.diff(x), np.diff(y))))
    first = lengths[np.abs(np.arctan2(y, x)).argmin()]
    places = (first + np.linspace(0, lengths[-1], count)) % lengths[-1]
    return np.array([np.interp(places, lengths, side) for side in loop.T])


class Relief:
    """The density of a joint distribution over a (2, 2) `box` of its standardised coordinates."""

    def __init__(self, joint: Joint, box: Array) -> None:
        corner = box[:, 0]
        sides = box[:, 1] - corner
        for side in _SIDES:
            places, spread = _grid(side)
            heights = joint.standard_log_density(corner[:, None] + sides[:, None] * places).reshape(side, side)
            heights = np.maximum(heights - heights.max(), _FLOOR)
            if smooth := _is_smooth(heights):
                break
        if smooth:
            density = np.exp(spread @ heights @ spread.T)
        else:
            # At a cliff, cubics through the logarithm would overshoot.
            density = np.maximum(spread @ np.exp(heights / 2) @ spread.T, 0.0) ** 2
        self._density = density / density.max()
        self._frame = np.vstack([joint.centre + joint.root @ corner, (joint.root * sides).T])

    @property
    def heat_map(self) -> HeatMap:
        """The density over its peak."""
        return HeatMap(self._density, self._frame)

    @cached_property
    def _ranked(self) -> tuple[Array, Array]:
        """The cells' densities from the highest down, and the share of the mass that lies above each."""
        falling = np.sort(self._density, axis=None)[::-1]
        return falling, (np.cumsum(falling) - falling / 2) / falling.sum()

    def outlines(self, share: float, count: int) -> Array:
        """(2, loops, count): the closed outlines of the densest region that holds this share, the longest first."""
        falling, above = self._ranked
        level = np.sqrt(np.clip(np.interp(share, above, falling), 1e-200, falling[2] * (1 - 1e-9)))
        # A border of zeros closes any line that reaches the edge.
        across, up = np.meshgrid(_BORDERED, _BORDERED)
        points = level_lines(across, up, np.pad(np.sqrt(self._density), 1), [level])
        breaks = np.flatnonzero(np.isnan(points[:, 0]))
        loops = sorted((part[1:] for part in np.split(points, breaks)[1:-1]), key=len, reverse=True)
        kept = [_resampled(loop, count) for loop in loops if len(loop) >= _LEAST_LOOP * len(loops[0])]
        return np.asarray((self._frame[0] + np.array(kept).transpose(0, 2, 1) @ self._frame[1:]).transpose(2, 0, 1))
