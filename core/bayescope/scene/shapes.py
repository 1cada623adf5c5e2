"""Distributions over one or two parameters, turned into curves, fields and contours."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.distribution import Distribution
from bayescope.inference.posterior import Joint

LEVELS = np.array([0.5, 0.95])
"""The shares of the mass that contours hold."""
NORMAL_EXTENT = 3.4
"""So many sds from its peak, a normal curve is too faint to see."""
CORE_SDS = 1.5
"""Within so many sds of a peak, a curve is sampled evenly. Farther out, ever more sparsely."""
CURVE_POINTS = 81

_FAINTEST = -5.3
"""The logarithm of a 200th of the peak, below which any density is too faint to see."""
_FARTHEST = 3.5
"""In arcsinh of the core's width: about 25 sds. Beyond that a density is drawn as a straight line."""
_NARROW_EXTENT = 4.5
"""A field that reaches no farther, in sds, needs only the coarser grid."""
_COARSE_SIDE = 23
_FINE_SIDE = 45
_ALIKE = 0.01
"""Rays count as one if the cube roots of their densities, which weigh the tails too, differ by less."""

_ANGLES = np.linspace(0, 2 * np.pi, 49)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_RAY_ANGLES = slice(None, -1, 6)
_RAYS = _ANGLES[_RAY_ANGLES]
_STRETCH = np.linspace(0, 5.5, 46)
"""The arcsinh of each radius along a ray. They reach to 120 sds, for the heaviest tails."""
_RADII = np.sinh(_STRETCH)
_POLAR = (_CIRCLE[:, _RAY_ANGLES, None] * _RADII).reshape(2, -1)


class Profile(NamedTuple):
    """A curve over one parameter: rising values of it, and the height at each."""

    x: Array
    y: Array


class Contours(NamedTuple):
    """The densest regions that hold the `LEVELS` of a distribution's mass.

    Attributes
    ----------
    x, y : (levels, angles) array
        Their closed outlines.
    extent : float
        The standardised radius beyond which the density is too faint to see.
    """

    x: Array
    y: Array
    extent: float


class HeatMap(NamedTuple):
    """The `values` and the `frame` of a `Field`."""

    values: Array
    frame: Array


@lru_cache(maxsize=8)
def cell_centres(height: int, width: int) -> Array:
    """The (2, height · width) centres of a field's cells, in the unit square."""
    across = (np.arange(width) + 0.5) / width
    up = (np.arange(height) + 0.5) / height
    return np.array(np.meshgrid(across, up)).reshape(2, -1)


def density_curve(distribution: Distribution, span: Span) -> Profile:
    """The density of a single variable across `span`, with most of its x where the peak is."""
    mean = float(distribution.mean.item())
    sd = float(distribution.typical_sd.item())
    stretched_span = np.arcsinh((np.array(span) - mean) / sd / CORE_SDS)
    first, last = np.clip(stretched_span, -_FARTHEST, _FARTHEST)
    x = mean + sd * CORE_SDS * np.sinh(np.linspace(first, last, CURVE_POINTS))
    x = np.clip(np.concatenate([span[:1], x, span[1:]]), *span)
    return Profile(x, np.exp(distribution.log_density(x)))


def _ray_heights(joint: Joint) -> Array:
    """The log density over that at the centre, made to fall along each ray. A row for each ray, or one for all."""
    heights = joint.standard_log_density(_POLAR).reshape(len(_RAYS), -1)
    heights = np.minimum.accumulate(heights - heights[:, :1], axis=1)
    alike = np.ptp(np.exp(heights / 3), axis=0).max() < _ALIKE
    return heights[:1] if alike else heights


def _ray_crossings(heights: Array) -> Array:
    """The radius at which each ray (a column) crosses each contour, and in the last row where it fades out."""
    mass = np.exp(heights) * _RADII * np.cosh(_STRETCH)
    inside = np.cumsum(mass, axis=1) - mass / 2
    # The mass inside each ray's crossing of a level, summed over the rays, for a run of trial levels.
    trials = heights.mean(axis=0)
    held = np.sum([np.interp(-trials, -ray, part) for ray, part in zip(heights, inside, strict=True)], axis=0)
    levels = np.append(np.interp(LEVELS * held[-1], held, trials), _FAINTEST)
    return np.array([np.interp(-levels, -ray, _RADII) for ray in heights]).T


def contours(joint: Joint) -> Contours:
    """The contours of a distribution over two parameters."""
    if joint.normal:
        radii = np.sqrt(-2 * np.log1p(-LEVELS))[:, None]
        extent = NORMAL_EXTENT
    else:
        heights = _ray_heights(joint)
        crossings = _ray_crossings(heights)
        radii = crossings[:-1]
        if len(heights) > 1:
            radii = np.array([np.interp(_ANGLES, _RAYS, ring, period=2 * np.pi) for ring in radii])
        extent = float(crossings[-1].max())
    rings = (_CIRCLE[:, None] * radii).reshape(2, -1)
    outlines = joint.centre[:, None] + joint.root @ rings
    x, y = outlines.reshape(2, len(LEVELS), -1)
    return Contours(x, y, extent)


def density_field(joint: Joint, extent: float) -> HeatMap:
    """The density over its peak, out to the standardised radius `extent`.

    The cells follow the distribution's own axes, so that few are needed however thin it is.
    """
    side = _COARSE_SIDE if extent < _NARROW_EXTENT else _FINE_SIDE
    z = (2 * cell_centres(side, side) - 1) * extent
    heights = -(z * z).sum(axis=0) / 2 if joint.normal else joint.standard_log_density(z)
    edges = 2 * extent * joint.root.T
    frame = np.vstack([joint.centre - edges.sum(axis=0) / 2, edges])
    return HeatMap(np.exp(heights - heights.max()).reshape(side, side), frame)
