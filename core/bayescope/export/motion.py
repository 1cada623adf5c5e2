"""The pictures between two steps of an animation, and how many of them a step deserves."""

from dataclasses import replace

import numpy as np

from bayescope.export.sheets import FigureSheet
from bayescope.scene.easing import blend
from bayescope.scene.marks import Field, Mark, Panel, Role

LEAST_TRAVEL = 0.012
"""As a share of a plot's side. The eye takes a jump as short as this for a glide."""
_LAST_TIME = 0.7
"""The easing has all but arrived by this share of its time, so later pictures would show nothing new."""
_AXIS_OF = {"x": "x", "x0": "x", "x1": "x", "y": "y", "y0": "y", "y1": "y", "low": "y", "high": "y"}
"""The axis of each coordinate that a mark may have."""


def _mark_travel(old: Mark, new: Mark, panel: Panel) -> float:
    travel = 0.0
    for name in _AXIS_OF.keys() & vars(new).keys():
        low, high = getattr(panel, _AXIS_OF[name]).span
        moved = np.abs(np.clip(getattr(new, name), low, high) - np.clip(getattr(old, name), low, high))
        travel = max(travel, float(np.nan_to_num(moved).max(initial=0)) / (high - low))
    return travel


def _panel_travel(start: Panel, end: Panel) -> float:
    """The furthest that a mark or the end of an axis moves, as a share of the plot's side."""
    axes = (
        np.abs(np.subtract(old.span, new.span)).max() / np.ptp([old.span, new.span])
        for old, new in ((start.x, end.x), (start.y, end.y))
    )
    marks = (_mark_travel(old, new, end) for old, new in zip(start.marks, end.marks, strict=True))
    return float(max(*axes, *marks))


def _without_fading(between: Panel, end: Panel) -> Panel:
    """A likelihood that faded in would have to be stored anew in every frame."""
    marks = zip(between.marks, end.marks, strict=True)
    kept = (new if isinstance(new, Field) and new.role is Role.LIKELIHOOD else mark for mark, new in marks)
    return replace(between, marks=tuple(kept))


class Glide:
    """The motion from one sheet to the next. Panels that hardly move jump at once.

    Attributes
    ----------
    travel : float
        The furthest that anything moves, as a share of its plot's side.
    """

    def __init__(self, old: FigureSheet, new: FigureSheet) -> None:
        self._old = old
        self._new = new
        self._travels = list(map(_panel_travel, blend(old.panels, new.panels, 0.0), new.panels))
        self.travel = max(self._travels)

    def at(self, share: float) -> FigureSheet:
        """Return the picture after this share, from 0 to 1, of the glide's time."""
        blended = blend(self._old.panels, self._new.panels, share * _LAST_TIME)
        panels = [
            _without_fading(between, end) if travel > LEAST_TRAVEL else end
            for between, end, travel in zip(blended, self._new.panels, self._travels, strict=True)
        ]
        return replace(self._new, panels=panels)
