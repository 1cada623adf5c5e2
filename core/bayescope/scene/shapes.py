"""Distributions over one parameter, turned into curves, and what fields have in common."""

import math
from collections.abc import Sequence
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from bayescope.arrays import Array, Span
from bayescope.inference.distribution import Distribution

NORMAL_EXTENT = 3.4
"""So many sds from its peak, a normal curve is too faint to see."""
CORE_SDS = 1.5
"""Within so many sds of a peak, a curve is sampled evenly. Farther out, ever more sparsely."""
CURVE_POINTS = 81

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
_TAPS = np.arange(4)
_CUBIC = np.linalg.inv(np.vander(_TAPS, increasing=True))
_BREAK = np.full((1, 2), np.nan)


class Profile(NamedTuple):
    """A curve over one parameter: rising values of it, and the height at each."""

    x: Array
    y: Array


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


def cubic_spread(positions: Array, count: int) -> Array:
    """The matrix that takes values at 0, 1, … `count` − 1 to these positions, by cubics through the four nearest."""
    start = np.minimum(np.maximum(positions.astype(int) - 1, 0), count - len(_TAPS))
    spread = np.zeros((len(positions), count))
    spread[np.arange(len(positions))[:, None], start[:, None] + _TAPS] = (positions - start)[:, None] ** _TAPS @ _CUBIC
    return spread


def level_lines(x: Array, y: Array, heights: Array, levels: Sequence[float]) -> Array:
    """The (n, 2) points of the contours of a grid, with NaN before, between and after the lines."""
    tracer = SerialContourGenerator(
        x,
        y,
        heights,
        mask=None,  # type: ignore[arg-type]
        corner_mask=False,
        line_type=LineType.ChunkCombinedNan,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    parts = [_BREAK]
    for level in levels:
        for line in tracer.lines(level)[0]:
            if line is not None:
                parts += [np.asarray(line), _BREAK]
    return np.concatenate(parts)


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
