"""The automatic ranges of a marginal's axes.

They hold the prior, and keep still while the posterior narrows, until it is too thin to read. Then they close in by
one stage. Each range depends on the step alone, and not on the way to it.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Span, padded, union
from bayescope.inference.distribution import Distribution
from bayescope.scene.style import LEAST_PEAK
from bayescope.ticks import round_up

TEXT_HEADROOM = 1.25
"""The top of an axis over the peak of its curve, with room for the words of a threshold."""
_HALF_STEP = 1.5
"""Heights are rounded up to 1, 2 or 5 times a power of ten, or to this times those."""
_SHARES = (0.005, 0.25, 0.75, 0.995)
_TOLERANCE = 0.05
_FENCE = 2.5
"""Heavy tails are cut off so many interquartile ranges beyond the quartiles. A normal's 99% ends at 1.4."""
_THINNEST = 24.0
"""An axis is at most so many times wider than the bulk of the posterior."""
_STAGE = 6.0
"""Each stage is so many times narrower than the one before."""
_ROOM = 1.15
"""An axis is at least so many times wider than what it must hold."""
_LEAST_BULKS = 2.4
"""On the way in from a prior, a stage is at least so many times wider than the posterior."""
_LAST_BULKS = 3.0
"""Where the prior sets no scale, the last stage is at least so many times wider than the last posterior."""
_NOTCHES = 8
"""The centre of a stage moves in steps of about one part in so many of its width."""
_FINE_NOTCHES = 32
"""The same for the ends of the widest stage."""
_NARROWEST = 1e-12
"""The width of an axis, as a share of its centre. Any less is lost in rounding."""
_MARGIN = 0.03
"""Beyond an end of the support, so that the drop there clears the frame."""
_DISCRETE_MARGIN = 0.15
_HIGHEST_RESERVE = 16
"""Room is kept for later peaks up to so many times the uniform density. More would flatten the present one."""


class Bulks(NamedTuple):
    """What the axis of a marginal goes by. Each is the `bulk` of a distribution.

    Attributes
    ----------
    now : (float, float)
    prior, last : (float, float) or None
        The prior, if it is worth keeping in view, and the posterior that the steps lead to.
    others : sequence of (float, float)
        What else to keep in view if that leaves `now` readable, such as the truth and earlier batches.
    """

    now: Span
    prior: Span | None
    last: Span | None
    others: Sequence[Span]


def bulk(distribution: Distribution) -> Span:
    """The central 99% of a distribution, or less of it where the tails are heavy."""
    low, first, third, high = distribution.quantiles(_SHARES, _TOLERANCE).ravel().tolist()
    reach = _FENCE * (third - first)
    # A very skewed one has all its quartiles at one end, and its mean far from them.
    mean = float(distribution.mean.item())
    return max(low, min(first - reach, mean)), min(high, max(third + reach, mean))


def _width(span: Span) -> float:
    low, high = span
    return max(high - low, _NARROWEST * abs(high), LEAST_PEAK)


def _holds(outer: Span, inner: Span) -> bool:
    return union([outer, inner]) == outer


def _octave(value: float) -> float:
    return float(2.0 ** math.ceil(math.log2(value)))


def _widest(spans: Iterable[Span | None]) -> Span:
    """A range that holds these. It is rounded outwards, so that small edits leave it be."""
    hull = union(spans)
    notch = _octave(_width(hull) / _FINE_NOTCHES)
    low, high = padded(*hull, (_ROOM - 1) / 2)
    return math.floor(low / notch) * notch, math.ceil(high / notch) * notch


def _stage(held: Span, target: float, base: float, least_width: float) -> Span:
    """The narrowest range of width `base` · 6ᵏ that holds `held`, as nearly centred on the target as it can be."""
    low, high = held
    needed = max(_ROOM * _width(held) / (1 - 2 / _NOTCHES), least_width)
    width = base * _STAGE ** math.ceil(math.log(needed / base, _STAGE))
    notch = width / _NOTCHES
    reach = width / 2 / _ROOM
    least = math.ceil((high - reach) / notch)
    most = math.floor((low + reach) / notch)
    centre = notch * min(max(round(target / notch), least), most)
    return centre - width / 2, centre + width / 2


def _within(span: Span, support: Span) -> Span:
    """The range, slid so that little of it lies outside the support, and cut if it is wider than that."""
    low, high = span
    least, most = support
    width = min(high - low, most - least)
    low = max(min(low, most - width), least)
    margin = _MARGIN * width
    return low - margin, low + width + margin


def _readable_span(bulks: Bulks, settled: bool) -> Span:
    widest_readable = _THINNEST * _width(bulks.now)
    base = 1.0
    least_width = 0.0
    if bulks.prior:
        widest = _widest([bulks.prior, bulks.last, *bulks.others])
        if not _holds(widest, bulks.now):
            widest = _widest([widest, bulks.now])
        if _width(widest) <= widest_readable:
            return widest
        base = _octave(_width(bulks.prior))
        least_width = _LEAST_BULKS * _width(bulks.now)
    elif bulks.last and settled:
        base = _octave(_LAST_BULKS * _width(bulks.last))
    target = float(np.mean(bulks.last or bulks.now))
    for held in (union([bulks.now, bulks.last, *bulks.others]), union([bulks.now, *bulks.others])):
        stage = _stage(held, target, base, least_width)
        if _width(stage) <= widest_readable:
            return stage
    return _stage(bulks.now, target, base, least_width)


def value_span(distribution: Distribution, bulks: Bulks, settled: bool) -> Span:
    """The range of the axis of values for a posterior.

    Parameters
    ----------
    settled : bool
        Whether the points are all there, so that the last posterior may set the size of the stages.
    """
    if distribution.discrete:
        return padded(*union([distribution.support, *bulks.others]), _DISCRETE_MARGIN)
    return _within(_readable_span(bulks, settled), distribution.support)


def density_span(values: Span, peak: float, wanted: float) -> Span:
    """The range of the axis of densities. It holds `peak`, and as much of `wanted` as leaves the curve some height."""
    reserve = min(wanted, _HIGHEST_RESERVE / _width(values))
    top = max(peak, reserve, LEAST_PEAK)
    return 0.0, TEXT_HEADROOM * min(round_up(top), _HALF_STEP * round_up(top / _HALF_STEP))
