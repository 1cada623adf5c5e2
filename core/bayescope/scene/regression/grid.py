"""The ranges of x and y, and the x at which curves are drawn."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, Span, padded
from bayescope.data.points import Y
from bayescope.inference.bases.basis import Basis
from bayescope.inference.distribution import Distribution
from bayescope.inference.posterior import Posterior
from bayescope.models.reach import predictable, predictable_span
from bayescope.models.scales import Scales
from bayescope.scene.regression.jumps import with_jumps
from bayescope.study.adjusted import adjusts, drawn
from bayescope.study.extent import plot_frame
from bayescope.study.fit import Fit

# How many x are enough for a smooth curve.
_LEAST_X = 24
_X_PER_WEIGHT = 5
_MOST_X_OVER_DATA = 160
_X_PER_WAVE = 6
_MOST_X = 600
_LEAST_X_PER_WAVE = 3
_GOLDEN = 0.618034
"""Its multiples, less their whole parts, scatter evenly and never repeat."""

# Room about the predictions that are asked for beyond the frame.
_X_MARGIN = 0.03
_Y_MARGIN_PARTS = 20
_RANGE_TOLERANCE = 1e-2
"""Of the quantiles that only set a range."""


class DataSpans(NamedTuple):
    """The ranges of x and y."""

    x: Span
    y: Span


class SampledX(NamedTuple):
    """P values of x, and the (P, M) features there."""

    x: Array
    features: Array


def largest_x(basis: Basis, scales: Scales) -> float:
    """The size of x beyond which the features overflow."""
    return basis.largest_input + abs(scales.x_low)


@lru_cache(maxsize=12)
def sample_x(basis: Basis, span: Span, scales: Scales) -> SampledX:
    """No more x across `span` than the basis's curves need, and none where it predicts nothing."""
    limit = largest_x(basis, scales)
    low, high = np.clip(span, -limit, limit).clip(*predictable_span(basis, scales))
    waves = (high - low) / basis.shortest_wave
    data_widths = max(1.0, (high - low) / (scales.x_high - scales.x_low))
    over_data = min(_LEAST_X + _X_PER_WEIGHT * basis.size, _MOST_X_OVER_DATA)
    needed = max(over_data * data_widths, _X_PER_WAVE * waves)
    x = np.linspace(low, high, int(min(needed, _MOST_X)))
    if waves > _MOST_X / _LEAST_X_PER_WAVE:
        # Evenly spaced x would alias waves too short to draw into long false ones. These fill their envelope.
        jitter = np.arange(len(x) - 2) ** 2 * _GOLDEN % 1 - 0.5
        x[1:-1] += jitter * (x[1] - x[0])
    x = with_jumps(x, basis)
    return SampledX(x, basis.features(x))


def asked_x(fit: Fit) -> Array:
    """The x at which the user asks for predictions, short of where the features overflow."""
    return np.array([x for x in fit.study.view.at if abs(x) < fit.study.curve_basis.largest_input])


def answerable(fit: Fit, x: Array) -> Array:
    """Those of these x at which the basis predicts anything."""
    kept: Array = x[predictable(fit.study.curve_basis, fit.study.curve_scales, x)]
    return kept


def predictive(fit: Fit, posterior: Posterior, x: Array) -> Distribution:
    """A new observation at each x; the function itself where the family shows no scatter about it."""
    function = posterior.function(fit.study.curve_basis.features(x))
    return posterior.observation(function) if fit.engine.family.shows_scatter else function


def _holding(y_span: Span, least: float, most: float) -> Span:
    """The range of y, widened to hold these values with a margin."""
    low, high = y_span
    margin = (high - low) / _Y_MARGIN_PARTS
    return min(low, float(least) - margin), max(high, float(most) + margin)


def _frame(fit: Fit) -> DataSpans:
    """With room for the points where the held values move them."""
    x_span, y_span = plot_frame(fit.study)
    count = fit.study.points.count
    if count and adjusts(fit, count):
        y = drawn(fit, count).table[Y]
        y_span = _holding(y_span, y.min(), y.max())
    return DataSpans(x_span, y_span)


def data_spans(fit: Fit) -> DataSpans:
    """The study's frame, widened for the predictions that are asked for."""
    frame = _frame(fit)
    x_low, x_high = frame.x
    asked = asked_x(fit)
    beyond = asked[(asked < x_low) | (asked > x_high)]
    if not beyond.size:
        return frame
    x_span = padded(min(x_low, beyond.min()), max(x_high, beyond.max()), _X_MARGIN)
    last = fit.posterior(fit.study.points.count)
    beyond = answerable(fit, beyond)
    if not (beyond.size and last.determined and last.noise_learned):
        return DataSpans(x_span, frame.y)
    low, high = predictive(fit, last, beyond).interval(tolerance=_RANGE_TOLERANCE)
    return DataSpans(x_span, _holding(frame.y, low.min(), high.max()))
