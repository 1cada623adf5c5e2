"""Distributions over one or two parameters, turned into curves, fields and contours."""

import math
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.distribution import Distribution
from bayescope.inference.posterior import Joint

NORMAL_EXTENT = 3.4
"""So many sds from its peak, a normal curve is too faint to see."""
CORE_SDS = 1.5
"""Within so many sds of a peak, a curve is sampled evenly. Farther out, ever more sparsely."""
CURVE_POINTS = 81

_INNER_LEVEL = 0.5
_FAINTEST = -5.3
"""The logarithm of a 200th of the peak, below which any density is too faint to see."""
_FARTHEST = 3.5
"""In arcsinh of the core's width: about 25 sds. Beyond that a density is drawn as a straight line."""
_LEAST_FLOATS = 4
"""A peak is sampled as if its sd were at least so many gaps between floats, so that its feet stand apart from it."""
_LEAST_SD = 1e-150
_POLE_SPAN = 0.005
"""An infinite density is drawn up to its height at this share of the span from the end."""
_POLE_SDS = 0.03
"""The same in sds, if that is nearer."""
_TOWARDS_END = np.geomspace(0.004, 0.5, 14)
"""Distances from an end of the support, where a density may turn sharply, as shares of the core."""
_AREA_ERROR = 0.02
"""A curve whose area is out by more has missed something."""
_EVEN_SHARES = tuple(1 / (1 + np.exp(-np.sinh(np.linspace(-3, 3, 4 * CURVE_POINTS)))))
_QUANTILE_ERROR = 1e-3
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
    """The densest regions that hold given shares of a distribution's mass.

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


def normal_reach(level: float) -> float:
    """The half-width of a normal distribution's central interval, in sds."""
    return -NormalDist().inv_cdf((1 - level) / 2)


@lru_cache(maxsize=8)
def cell_centres(height: int, width: int) -> Array:
    """The (2, height · width) centres of a field's cells, in the unit square."""
    across = (np.arange(width) + 0.5) / width
    up = (np.arange(height) + 0.5) / height
    return np.array(np.meshgrid(across, up)).reshape(2, -1)


def _spikes(distribution: Distribution, span: Span) -> Profile:
    """A line along 0 that rises to the probability of each value within the span."""
    low, high = span
    knots = distribution.knots
    values = knots[(knots >= low) & (knots <= high)]
    heights = np.outer(np.exp(distribution.log_density(values)), [0, 1, 0]).ravel()
    return Profile(np.concatenate([[low], np.repeat(values, 3), [high]]), np.pad(heights, 1))


def _about_peak(distribution: Distribution, span: Span) -> Array:
    """Rising values from one end of the span to the other, most of them near the mean."""
    mean = float(distribution.mean.item())
    core = CORE_SDS * max(float(distribution.typical_sd.item()), _LEAST_FLOATS * math.ulp(mean), _LEAST_SD)
    first, last = np.clip(np.arcsinh((np.array(span) - mean) / core), -_FARTHEST, _FARTHEST)
    x = mean + core * np.sinh(np.linspace(first, last, CURVE_POINTS))
    return np.asarray(np.clip(np.concatenate([span[:1], x, span[1:]]), *span))


def _heights(distribution: Distribution, x: Array) -> Array:
    """The density at rising values. Towards an end at which it is infinite, it levels off."""
    low, high = distribution.support
    if math.isfinite(low) or math.isfinite(high):
        gap = min(_POLE_SPAN * (x[-1] - x[0]), _POLE_SDS * float(distribution.typical_sd.item()))
        if math.isfinite(low) and distribution.log_density(low).item() == math.inf:
            x = np.maximum(x, max(low + gap, math.nextafter(low, high)))
        if math.isfinite(high) and distribution.log_density(high).item() == math.inf:
            x = np.minimum(x, min(high - gap, math.nextafter(high, low)))
    return np.exp(distribution.log_density(x))


def _smooth_curve(distribution: Distribution, span: Span) -> Profile:
    """The density across a span within its support."""
    x = _about_peak(distribution, span)
    low, high = distribution.support
    if span[0] == low or span[1] == high:
        from_end = min(span[1] - span[0], CORE_SDS * float(distribution.typical_sd.item())) * _TOWARDS_END
        x = np.sort(np.concatenate([x, span[0] + from_end, span[1] - from_end]))
        return Profile(x, _heights(distribution, x))
    y = _heights(distribution, x)
    area = float(np.diff(x) @ (y[1:] + y[:-1])) / 2
    if abs(area - 1) > _AREA_ERROR and abs(area - np.ptp(distribution.cdf(span))) > _AREA_ERROR:
        # There are humps far from the mean. Evenly spaced quantiles fall on each.
        x = np.union1d(x, np.clip(distribution.quantiles(_EVEN_SHARES, _QUANTILE_ERROR).ravel(), *span))
        y = _heights(distribution, x)
    return Profile(x, y)


def density_curve(distribution: Distribution, span: Span) -> Profile:
    """The density of a single variable across `span`, with finite heights and most of its x where the mass is.

    It drops straight to 0 at the ends of the support. A discrete variable gives a spike of each value's probability.
    """
    if distribution.discrete:
        return _spikes(distribution, span)
    least, most = distribution.support
    low = max(span[0], least)
    high = min(span[1], most)
    if low >= high:
        return Profile(np.array(span), np.zeros(2))
    knots = distribution.knots
    if len(knots):
        x = np.concatenate([[low], knots[(knots > low) & (knots < high)], [high]])
        y = np.exp(distribution.log_density(x))
    else:
        x, y = _smooth_curve(distribution, (low, high))
    if low > span[0]:
        x = np.concatenate([[span[0], low], x])
        y = np.concatenate([np.zeros(2), y])
    if high < span[1]:
        x = np.concatenate([x, [high, span[1]]])
        y = np.concatenate([y, np.zeros(2)])
    return Profile(x, y)


def _ray_heights(joint: Joint) -> Array:
    """The log density over that at the centre, made to fall along each ray. A row for each ray, or one for all."""
    heights = joint.standard_log_density(_POLAR).reshape(len(_RAYS), -1)
    heights = np.minimum.accumulate(heights - heights[:, :1], axis=1)
    alike = np.ptp(np.exp(heights / 3), axis=0).max() < _ALIKE
    return heights[:1] if alike else heights


def _ray_crossings(heights: Array, shares: Array) -> Array:
    """The radius at which each ray (a column) crosses each contour, and in the last row where it fades out."""
    mass = np.exp(heights) * _RADII * np.cosh(_STRETCH)
    inside = np.cumsum(mass, axis=1) - mass / 2
    # The mass inside each ray's crossing of a level, summed over the rays, for a run of trial levels.
    trials = heights.mean(axis=0)
    held = np.sum([np.interp(-trials, -ray, part) for ray, part in zip(heights, inside, strict=True)], axis=0)
    levels = np.append(np.interp(shares * held[-1], held, trials), _FAINTEST)
    return np.array([np.interp(-levels, -ray, _RADII) for ray in heights]).T


def contour_levels(level: float) -> tuple[float, ...]:
    """The rising shares of the mass that contours hold: that of the view, and a half if that lies inside it."""
    return (_INNER_LEVEL, level) if level > _INNER_LEVEL else (level,)


def contours(joint: Joint, level: float) -> Contours:
    """The contours of a distribution over two parameters, at the `contour_levels`."""
    shares = np.array(contour_levels(level))
    if joint.normal:
        radii = np.sqrt(-2 * np.log1p(-shares))[:, None]
        extent = NORMAL_EXTENT
    else:
        heights = _ray_heights(joint)
        crossings = _ray_crossings(heights, shares)
        radii = crossings[:-1]
        if len(heights) > 1:
            radii = np.array([np.interp(_ANGLES, _RAYS, ring, period=2 * np.pi) for ring in radii])
        extent = float(crossings[-1].max())
    rings = (_CIRCLE[:, None] * radii).reshape(2, -1)
    outlines = joint.centre[:, None] + joint.root @ rings
    x, y = outlines.reshape(2, len(shares), -1)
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
