"""The swatches of a legend: a small sample of each labelled mark, the same on screen and in files."""

from dataclasses import replace

import numpy as np

from bayescope.scene.marks import Band, Curve, Dots, Field, Intervals, Mark, Role

# In ems of an axis label.
SWATCH_WIDTH = 1.4
SWATCH_HEIGHT = 0.7
LABEL_INDENT = 1.75
"""From the left edge of a swatch to that of its label."""

_LINES = (Curve, Intervals)
_LINE_LEVELS = (0.9, 0.5, 0.1)
_DOT_PLACES = (0.15, 0.5, 0.85)
_LARGEST_DOT = 1.2
"""A larger dot would touch the rows above and below."""
_FIELD_OPACITY = 0.8
"""A field is mostly paler than its peak."""


def swatch(mark: Mark) -> Mark:
    """Return a sample of a mark in the unit square, for a renderer to draw like any other mark.

    Lines give a level line, dots give a dot, and areas fill the square. A series of many colours shows its first three.
    """
    ends = np.array([0.0, 1.0])
    middle = np.full(2, 0.5)
    if isinstance(mark, Curve):
        return replace(mark, x=ends, y=np.outer(_LINE_LEVELS, [1, 1]) if _shows_several(mark) else middle)
    if isinstance(mark, Intervals):
        return replace(mark, x0=ends[:1], y0=middle[:1], x1=ends[1:], y1=middle[1:])
    if isinstance(mark, Dots):
        x = np.array(_DOT_PLACES) if _shows_several(mark) else middle[:1]
        return replace(mark, x=x, y=np.full(len(x), 0.5), size=min(mark.size, _LARGEST_DOT))
    opacity = mark.opacity * _FIELD_OPACITY if isinstance(mark, Field) else mark.opacity
    return Band(ends, np.zeros(2), np.ones(2), role=mark.role, series=mark.series, opacity=opacity)


def entry_key(mark: Mark) -> tuple[object, ...]:
    """Return what tells one legend entry from another, so that a legend is redrawn only when it changes.

    Size and opacity are left out, since they may change with every frame.
    """
    shape = mark.shape if isinstance(mark, Dots) else None
    dashed = isinstance(mark, _LINES) and mark.dashed
    return type(mark), mark.label, mark.role, mark.series, shape, dashed, _shows_several(mark)


def _shows_several(mark: Mark) -> bool:
    if mark.role is not Role.SERIES:
        return False
    if isinstance(mark, Curve):
        return mark.y.ndim == 2 and len(mark.y) > 1
    return isinstance(mark, Dots) and len(mark.x) >= len(_DOT_PLACES)
