"""Distributions over one or two weights, turned into curves, fields and contours."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from bayescope.arrays import Array, Span
from bayescope.inference.distribution import Distribution
from bayescope.inference.posterior import Joint, Likelihood

LEVELS = np.array([0.5, 0.95])
_ANGLES = np.linspace(0, 2 * np.pi, 49)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_RAYS = _ANGLES[:-1:6]
_STRETCH = np.linspace(0, 5.5, 46)
_RADII = np.sinh(_STRETCH)
_POLAR = (_CIRCLE[:, :-1:6, None] * _RADII).reshape(2, -1)
_TAPS = np.arange(4)
_CUBIC = np.linalg.inv(np.vander(_TAPS, increasing=True))
_BREAK = np.full((1, 2), np.nan)
_TRACING: dict[str, Any] = {
    "mask": None,
    "corner_mask": False,
    "line_type": LineType.ChunkCombinedNan,
    "fill_type": FillType.OuterOffset,
    "quad_as_tri": False,
    "z_interp": ZInterp.Linear,
}


@lru_cache(maxsize=8)
def _cells(height: int, width: int) -> Array:
    """The (2, height · width) centres of a field's cells, in the unit square."""
    return np.array(np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)).reshape(2, -1)


def density_curve(mixture: Distribution, span: Span) -> tuple[Array, Array]:
    """A single density across `span`, with most of its x where the peak is."""
    mean = float(mixture.mean.item())
    sd = float(mixture.typical_sd.item())
    first, last = np.clip(np.arcsinh((np.array(span) - mean) / sd / 1.5), -3.5, 3.5)
    x = mean + sd * 1.5 * np.sinh(np.linspace(first, last, 81))
    x = np.clip(np.concatenate([span[:1], x, span[1:]]), *span)
    return x, np.exp(mixture.log_density(x))


def contours(marginal: Joint) -> tuple[Array, float]:
    """The (2, levels, angles) outlines of the densest regions that hold the LEVELS of mass, and the standardised
    radius at which the density is down to a 200th of its peak."""
    radii, extent = np.sqrt(-2 * np.log1p(-LEVELS))[:, None], 3.4
    if not marginal.normal:
        heights = marginal.standard_log_density(_POLAR).reshape(len(_RAYS), -1)
        heights = np.minimum.accumulate(heights - heights[:, :1], axis=1)
        if np.ptp(np.exp(heights / 3), axis=0).max() < 0.01:
            heights = heights[:1]  # under a weak prior every ray is the same
        mass = np.exp(heights) * _RADII * np.cosh(_STRETCH)
        inside = np.cumsum(mass, axis=1) - mass / 2
        # The mass inside each ray's crossing of a level, averaged over the rays, for a run of trial levels.
        trials = heights.mean(axis=0)
        held = np.sum([np.interp(-trials, -ray, part) for ray, part in zip(heights, inside, strict=True)], axis=0)
        levels = np.append(np.interp(LEVELS * held[-1], held, trials), -5.3)
        crossings = np.array([np.interp(-levels, -ray, _RADII) for ray in heights]).T
        radii = crossings[:-1]
        if len(heights) > 1:
            radii = np.array([np.interp(_ANGLES, _RAYS, ring, period=2 * np.pi) for ring in radii])
        extent = float(crossings[-1].max())
    outlines = marginal.centre[:, None] + marginal.root @ (_CIRCLE[:, None] * radii).reshape(2, -1)
    return outlines.reshape(2, len(LEVELS), -1), extent


def density_field(marginal: Joint, extent: float) -> tuple[Array, Array]:
    """The values and frame of a field that follows the distribution's own axes, however thin it is."""
    side = 23 if extent < 4.5 else 45
    z = (2 * _cells(side, side) - 1) * extent
    heights = marginal.standard_log_density(z) if not marginal.normal else -(z * z).sum(axis=0) / 2
    edges = 2 * extent * marginal.root.T
    frame = np.vstack([marginal.centre - edges.sum(axis=0) / 2, edges])
    return np.exp(heights - heights.max()).reshape(side, side), frame


class _Ridge:
    """The likelihood's own directions, as columns, in coordinates where the view is [−1, 1]ᴰ."""

    def __init__(self, likelihood: Likelihood, spans: Array) -> None:
        self.centre, self.half = (spans[:, 0] + spans[:, 1]) / 2, (spans[:, 1] - spans[:, 0]) / 2
        curvature, pull = likelihood.quadratic(self.centre, self.half)
        values, self.directions = np.linalg.eigh(curvature)
        self.curvatures, self.pulls = np.maximum(values, 1e-9), self.directions.T @ pull
        reach = np.abs(self.directions).sum(axis=0) * 1.04
        sds = 24.0 if not likelihood.after.normal else 3.4
        ends = self.pulls / self.curvatures + np.array([[-sds], [sds]]) / np.sqrt(self.curvatures)
        ends = np.clip(ends, -reach, reach)
        self.ends = np.where(ends[0] < ends[1], ends, [-reach, reach])
        """The (2, D) range along each direction in which there is something to see."""


def likelihood_curve(likelihood: Likelihood, span: Span) -> tuple[Array, Array]:
    """x across `span`, and the log likelihood there."""
    ridge = _Ridge(likelihood, np.array([span]))
    near = np.clip(ridge.directions[0, 0] * np.linspace(ridge.ends[0, 0], ridge.ends[1, 0], 81), -1, 1)
    x = ridge.centre[0] + ridge.half[0] * np.sort(np.append(near, np.linspace(-1, 1, 41)))
    return x, likelihood.log_value(x[None])


def _crowded(middle: float, width: float, count: int, cells: int) -> tuple[Array, Array]:
    """Places from 0 to 1 that lie closest together within `width` of `middle`, and the (cells, count) matrix
    that takes values there to the centres of even cells, by cubics through the four nearest."""
    middle, width = min(max(middle, 0.0), 1.0), min(max(width, 1e-3), 1.0)
    first, last = math.asinh(-middle / width), math.asinh((1 - middle) / width)
    step, row = (last - first) / (count - 1), np.arange(cells)
    position = (np.arcsinh(((row + 0.5) / cells - middle) / width) - first) / step
    start = np.minimum(np.maximum(position.astype(int) - 1, 0), count - 4)
    matrix = np.zeros((cells, count))
    matrix[row[:, None], start[:, None] + _TAPS] = (position - start)[:, None] ** _TAPS @ _CUBIC
    return middle + width * np.sinh(first + step * np.arange(count)), matrix


def likelihood_field(likelihood: Likelihood, spans: Array) -> tuple[Array, Array, Array]:
    """The values over the greatest, their frame, and (2, n) contours at 1 and 2 sds of a normal curve."""
    ridge = _Ridge(likelihood, spans)
    first, extent = ridge.ends[0], ridge.ends[1] - ridge.ends[0]
    corner = ridge.centre + ridge.half * (ridge.directions @ first)
    frame = np.vstack([corner, (ridge.directions * extent).T * ridge.half])
    curved = ridge.curvatures[0] * extent[0] ** 2 > 0.1
    if not likelihood.after.normal:
        # Unknown noise gives a sharp core and wide skirts. So it is sampled unevenly, and then spread evenly.
        middles, widths = (ridge.pulls / ridge.curvatures - first) / extent, 1.5 / np.sqrt(ridge.curvatures) / extent
        after = likelihood.after
        if not curved:
            direction = ridge.directions[:, 0] / ridge.half
            middles[0] = (direction @ (after.centre - ridge.centre) - first[0]) / extent[0]
            widths[0] = np.linalg.norm(direction @ after.root) * math.sqrt(likelihood.noise_sharpness) / extent[0]
        counts = (41, 61) if likelihood.noise_sharpness < 6 else (29, 37) if curved else (17, 37)
        (along, spread_along), (across, spread_across) = map(_crowded, middles, widths, counts, (96, 128))
        places = np.array([np.tile(along, len(across)), np.repeat(across, len(along))])
        heights = likelihood.log_value(corner[:, None] + frame[1:].T @ places).reshape(len(across), -1)
        heights -= heights.max()
        image = spread_across @ np.exp(heights) @ spread_along.T
        image = np.maximum(image / max(image.max(), 0.5), 0.0)  # a peak thinner than a cell can miss every centre
    else:
        places = _cells(33, 27 if curved else 2)
        offsets = first[:, None] + extent[:, None] * places
        heights = (ridge.pulls @ offsets - ridge.curvatures @ offsets**2 / 2).reshape(33, -1)
        heights -= heights.max()
        image = np.exp(heights)
        if not curved:
            places = np.array([places[0].round(), places[1]])  # so that straight contours reach the frame's edges
    tracer = SerialContourGenerator(
        places[0].reshape(heights.shape), places[1].reshape(heights.shape), heights, **_TRACING
    )
    traced = [line for level in (-0.5, -2.0) for line in tracer.lines(level)[0] if line is not None]
    lines = np.concatenate([_BREAK, *(part for line in traced for part in (line, _BREAK))])
    return image, frame, (corner + lines @ frame[1:]).T
