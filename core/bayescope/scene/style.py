"""The sizes, and the few kinds of mark, that several views draw alike."""

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.scene.marks import Axis, Band, Curve, Intervals, Role
from bayescope.ticks import Ticks, number_ticks

HAIRLINE = 0.5
"""The size of lines that only annotate: error bars, brackets and previews."""
THIN = 0.7
"""The size of marks that stand behind the main one, or that come in numbers."""
MEDIUM = 0.8
"""The size of a few marks that must be told apart by their colours."""
BOLD = 1.3
"""The size of marks that must be found among others."""
HEAVY = 1.4
"""The size of the one mark that a panel points out."""
AREA_OPACITY = 0.25
"""Of the area under a curve or about it: the grid and other curves show through."""
HEADROOM = 1.08
"""The top of an axis over the peak of its curve, so that the line clears the frame."""
LEAST_PEAK = 1e-200
"""Stands in for the peak of a curve that is 0 throughout, since an axis needs a range."""


def no_ticks(span: Span) -> Ticks:
    """The ticks of an axis that has nothing to measure."""
    return ()


def ticks_within(support: Span, span: Span) -> Ticks:
    """The ticks of an axis over `span`, without those where its variable cannot lie."""
    least, most = support
    return tuple((value, text) for value, text in number_ticks(span) if least <= value <= most)


def level_label(level: float) -> str:
    """The level of an interval, such as "95%"."""
    return f"{100 * level:.6g}%"


def vertical_line(x: float, y_axis: Axis, role: Role, label: str = "", size: float = 1.0) -> Intervals:
    """A dashed line across the whole of the y axis."""
    place = np.array([x])
    bottom, top = y_axis.span
    return Intervals(place, np.array([bottom]), place, np.array([top]), dashed=True, role=role, label=label, size=size)


def horizontal_line(y: float, x_axis: Axis, role: Role, label: str = "", size: float = 1.0) -> Curve:
    """A dashed line across the whole of the x axis."""
    return Curve(np.array(x_axis.span), np.full(2, y), dashed=True, role=role, label=label, size=size)


def area_under(x: Array, y: Array, role: Role, opacity: float = AREA_OPACITY) -> Band:
    """The area between a curve and 0."""
    return Band(x, np.zeros_like(y), y, role=role, opacity=opacity)
