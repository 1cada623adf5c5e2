"""A likelihood over one or two parameters, turned into a curve, or a field with contours.

One point's likelihood is a ridge, which may be far thinner than a pixel and lie at any angle. So it is sampled along
its own directions on the screen, and only where there is something to see.
"""

import math
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.posterior import Likelihood
from bayescope.scene.shapes import (
    CORE_SDS,
    CURVE_POINTS,
    NORMAL_EXTENT,
    HeatMap,
    Profile,
    cell_centres,
    cubic_spread,
    level_lines,
)

_CONTOUR_HEIGHTS = (-0.5, -2.0)
"""The logarithm of a normal curve over its peak, at 1 and 2 sds."""
_HEAVY_EXTENT = 24.0
"""So many sds from its peak, even a heavy-tailed likelihood is too faint to see."""
_OVERHANG = 1.04
"""A field reaches a little beyond the view, so that its edge never shows."""
_LEAST_CURVATURE = 1e-9
"""Along a ridge the curvature is 0. This keeps its width finite."""
_NOTICEABLE_BEND = 0.1
"""A ridge counts as level if its curvature times its squared length is less."""
_LEAST_CORE = 1e-3
"""As a share of a field's edge. Samples that crowd closer would leave too few for the skirts."""
_LEAST_PEAK = 0.5
"""A peak thinner than a cell can miss every centre. What is left of it is scaled up by no more than 1 / this."""
_WIDE_SKIRTS = 6
"""The noise sharpness below which a likelihood needs the most samples."""
_EVEN_POINTS = 41

# Numbers of samples or cells: along the ridge, then across it.
_WIDE_SKIRT_SAMPLES = (41, 61)
_CURVED_SAMPLES = (29, 37)
_LEVEL_SAMPLES = (17, 37)
_SPREAD_CELLS = (96, 128)
_CURVED_NORMAL_CELLS = (27, 33)
_LEVEL_NORMAL_CELLS = (2, 33)


class RidgeMap(NamedTuple):
    """A likelihood over its greatest value, and its (2, n) contours at 1 and 2 sds of a normal curve."""

    heat: HeatMap
    contours: Array


class _Sampled(NamedTuple):
    """(2, P) `places` in a field's unit square, the grid of log `heights` there, and the `image` to paint."""

    places: Array
    heights: Array
    image: Array


class _Ridge:
    """The likelihood's own directions, as columns, in coordinates where the view is [−1, 1]ᴰ. The flattest is first."""

    def __init__(self, likelihood: Likelihood, spans: Array) -> None:
        low, high = spans.T
        self.centre = (low + high) / 2
        self.half_width = (high - low) / 2
        curvature, pull = likelihood.quadratic(self.centre, self.half_width)
        curvatures, self.directions = np.linalg.eigh(curvature)
        self.curvatures = np.maximum(curvatures, _LEAST_CURVATURE)
        self.pulls = self.directions.T @ pull
        self.peaks = self.pulls / self.curvatures
        # Along each direction, the range in which there is something to see.
        reach = np.abs(self.directions).sum(axis=0) * _OVERHANG
        sds = NORMAL_EXTENT if likelihood.after.normal else _HEAVY_EXTENT
        ends = np.clip(self.peaks + np.array([[-sds], [sds]]) / np.sqrt(self.curvatures), -reach, reach)
        self.first, self.last = np.where((ends[0] < ends[1]) & (not likelihood.endless), ends, [-reach, reach])
        self.lengths = self.last - self.first
        # Where the peak lies along each of those ranges, and the width of its core, as shares of them.
        self.middles = (self.peaks - self.first) / self.lengths
        self.widths = CORE_SDS / np.sqrt(self.curvatures) / self.lengths

    @property
    def curved(self) -> bool:
        """Whether the height changes along the ridge too."""
        return bool(self.curvatures[0] * self.lengths[0] ** 2 > _NOTICEABLE_BEND)

    def frame(self) -> Array:
        """The corner and the two edges of the field that covers it."""
        corner = self.centre + self.half_width * (self.directions @ self.first)
        edges = (self.directions * self.lengths).T * self.half_width
        return np.vstack([corner, edges])


def likelihood_curve(likelihood: Likelihood, span: Span) -> Profile:
    """The log likelihood of one parameter across `span`."""
    ridge = _Ridge(likelihood, np.array([span]))
    near_peak = np.linspace(ridge.first[0], ridge.last[0], CURVE_POINTS)
    if likelihood.endless:
        shares, _ = _uneven_places(ridge.middles[0], ridge.widths[0], CURVE_POINTS, 1)
        near_peak = ridge.first[0] + ridge.lengths[0] * shares
    near_peak *= ridge.directions[0, 0]
    places = np.append(np.clip(near_peak, -1, 1), np.linspace(-1, 1, _EVEN_POINTS))
    x = ridge.centre[0] + ridge.half_width[0] * np.sort(places)
    return Profile(x, likelihood.log_value(x[None]))


def _uneven_places(middle: float, width: float, count: int, cells: int) -> tuple[Array, Array]:
    """Places from 0 to 1 that lie closest together within `width` of `middle`.

    Returns
    -------
    places : (count,) array
    spread : (cells, count) array
        Takes values at the places to the centres of even cells, by cubics through the four nearest.
    """
    middle = min(max(middle, 0.0), 1.0)
    width = min(max(width, _LEAST_CORE), 1.0)
    first = math.asinh(-middle / width)
    last = math.asinh((1 - middle) / width)
    step = (last - first) / (count - 1)
    positions = (np.arcsinh(((np.arange(cells) + 0.5) / cells - middle) / width) - first) / step
    return middle + width * np.sinh(first + step * np.arange(count)), cubic_spread(positions, count)


def _sample_counts(likelihood: Likelihood, ridge: _Ridge) -> tuple[int, int]:
    if likelihood.noise_sharpness < _WIDE_SKIRTS:
        return _WIDE_SKIRT_SAMPLES
    return _CURVED_SAMPLES if ridge.curved else _LEVEL_SAMPLES


def _sample_heavy_tailed(likelihood: Likelihood, ridge: _Ridge, frame: Array) -> _Sampled:
    """Unknown noise gives a sharp core and wide skirts. So it is sampled unevenly, and then spread evenly."""
    middles = ridge.middles.copy()
    widths = ridge.widths.copy()
    if not ridge.curved:
        # A level ridge is sharpest where the posterior lies, since there the earlier points suggest the least noise.
        after = likelihood.after
        direction = ridge.directions[:, 0] / ridge.half_width
        middles[0] = (direction @ (after.centre - ridge.centre) - ridge.first[0]) / ridge.lengths[0]
        widths[0] = np.linalg.norm(direction @ after.root) * math.sqrt(likelihood.noise_sharpness) / ridge.lengths[0]
    counts = _sample_counts(likelihood, ridge)
    (along, spread_along), (across, spread_across) = map(_uneven_places, middles, widths, counts, _SPREAD_CELLS)
    places = np.array([np.tile(along, len(across)), np.repeat(across, len(along))])
    heights = likelihood.log_value(frame[0][:, None] + frame[1:].T @ places).reshape(len(across), -1)
    heights -= heights.max()
    image = spread_across @ np.exp(heights) @ spread_along.T
    return _Sampled(places, heights, np.maximum(image / max(image.max(), _LEAST_PEAK), 0.0))


def _sample_normal(ridge: _Ridge) -> _Sampled:
    along, across = _CURVED_NORMAL_CELLS if ridge.curved else _LEVEL_NORMAL_CELLS
    places = cell_centres(across, along)
    offsets = ridge.first[:, None] + ridge.lengths[:, None] * places
    heights = (ridge.pulls @ offsets - ridge.curvatures @ offsets**2 / 2).reshape(across, along)
    heights -= heights.max()
    if not ridge.curved:
        places = np.array([places[0].round(), places[1]])  # so that straight contours reach the frame's edges
    return _Sampled(places, heights, np.exp(heights))


def _traced(sampled: _Sampled) -> Array:
    """The (n, 2) points of the contours in the unit square, with NaN between lines."""
    along, across = (places.reshape(sampled.heights.shape) for places in sampled.places)
    return level_lines(along, across, sampled.heights, _CONTOUR_HEIGHTS)


def likelihood_field(likelihood: Likelihood, spans: Array) -> RidgeMap:
    """The likelihood of two parameters, over a view whose (2, 2) `spans` have a row for each."""
    ridge = _Ridge(likelihood, spans)
    frame = ridge.frame()
    normal = likelihood.after.normal and not likelihood.endless
    sampled = _sample_normal(ridge) if normal else _sample_heavy_tailed(likelihood, ridge, frame)
    contours = frame[0] + _traced(sampled) @ frame[1:]
    return RidgeMap(HeatMap(sampled.image, frame), contours.T)
