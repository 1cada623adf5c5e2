"""A distribution as marks: a curve that is sharp wherever it matters, or a bar for each hypothesis."""

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.distribution import Distribution
from bayescope.scene.marks import Axis, Band, Curve, Mark, Role, Text
from bayescope.scene.quantity.ranges import MOST_NUMBERED, mass_span
from bayescope.scene.shapes import Profile, density_curve
from bayescope.scene.style import AREA_OPACITY
from bayescope.scene.thresholds import percentage

BAR_OPACITY = 0.85

# Together these stay under the number of points beyond which a curve is drawn as a hairline.
_EVEN_POINTS = 110
_BULK_POINTS = 70
_MOST_CORNERS = 130

_BULK_MARGIN = 0.3
_NUDGE = 1e-7
"""As a share of the axis: how far outside a corner the foot of its cliff is."""
_WIDEST_BARS = 0.16
_NARROWEST_BARS = 0.012
_BARS_IN_GAP = 0.8
_NUMBER_LIFT = 0.012
_NUMBER_SIZE = 0.92


def places(span: Span, near: Span, corners: Array) -> Array:
    """Rising values across `span`, closer together `near` a peak, and on both sides of the outermost `corners`."""
    low, high = span
    start, stop = near
    margin = _BULK_MARGIN * (stop - start)
    inner = corners[(corners > low) & (corners < high)]
    inner = inner[:: len(inner) // _MOST_CORNERS + 1]
    ends = corners[[0, -1]] if corners.size else corners
    feet = ends + np.array([-_NUDGE, _NUDGE])[: len(ends)] * (high - low)
    even = np.linspace(low, high, _EVEN_POINTS if len(inner) < _EVEN_POINTS / 2 else _EVEN_POINTS // 3)
    close = np.linspace(max(start - margin, low), min(stop + margin, high), _BULK_POINTS)
    return np.sort(np.clip(np.concatenate([even, close, inner, ends, feet]), low, high))


def within(span: Span, support: Span) -> Span:
    """The part of a range where the quantity can be."""
    low, high = np.clip(span, *support).tolist()
    return low, high


def outline(density: Distribution, span: Span, corners: Array) -> Profile:
    """The curve of a single continuous distribution. `corners` are the knots of the prior from which it came.

    One on a grid is sampled anew, since its own nodes differ in number from step to step, and so would not glide.
    """
    if not density.knots.size:
        return density_curve(density, span)
    x = places(span, mass_span(density), corners)
    return Profile(x, np.exp(density.log_density(x)).ravel())


def filled(
    curve: Profile, role: Role, label: str = "", series: int = 0, opacity: float = AREA_OPACITY, size: float = 1.0
) -> list[Mark]:
    """A curve with the area under it."""
    return [
        Band(curve.x, np.zeros_like(curve.y), curve.y, role=role, series=series, opacity=opacity),
        Curve(curve.x, curve.y, role=role, series=series, label=label, size=size),
    ]


def chances(distribution: Distribution) -> Array:
    """The probability of each knot of a single discrete distribution."""
    return distribution.masses().masses


def bar_room(values: Array, x_axis: Axis) -> float:
    """The width that the bars at one of these values may take together."""
    low, high = x_axis.span
    gap = np.diff(values).min(initial=np.inf)
    return float(np.clip(_BARS_IN_GAP * gap, _NARROWEST_BARS * (high - low), _WIDEST_BARS * (high - low)))


def bars(
    x: Array,
    heights: Array,
    width: float,
    role: Role,
    label: str = "",
    series: int = 0,
    opacity: float = BAR_OPACITY,
    base: float = 0.0,
) -> Band:
    """Upright bars about rising `x`, which stand on `base`."""
    edges = (x[:, None] + width * np.array([-0.5, -0.5, 0.5, 0.5])).ravel()
    tops = base + np.outer(heights, [0, 1, 1, 0]).ravel()
    return Band(edges, np.full_like(tops, base), tops, role=role, label=label, series=series, opacity=opacity)


def percent(chance: float, certain: bool = False) -> str:
    """A probability, such as "83%". It is 100% only if that is `certain`, and is never rounded to 0%."""
    return percentage(chance, max(1 - chance, 0.0), certain or not chance).removeprefix("= ")


def written(x: float, y: float, text: str, x_axis: Axis, y_axis: Axis, role: Role, series: int = 0) -> list[Mark]:
    """Words just above a place in the units of the axes, if that is in sight."""
    across, up = ((value - axis.span[0]) / np.ptp(axis.span) for value, axis in ((x, x_axis), (y, y_axis)))
    if not (0 <= across <= 1 and 0 <= up <= 1):
        return []
    return [Text(across, up + _NUMBER_LIFT, text, (0.5, 0.0), role=role, series=series, size=_NUMBER_SIZE)]


def numbers_over(x: Array, heights: Array, x_axis: Axis, y_axis: Axis, role: Role, series: int = 0) -> list[Mark]:
    """The probability over each of a few bars."""
    if len(x) > MOST_NUMBERED:
        return []
    certain = np.count_nonzero(heights) == 1
    marks = []
    for place, height in zip(x, heights, strict=True):
        marks += written(place, height, percent(height, bool(certain)), x_axis, y_axis, role, series)
    return marks
