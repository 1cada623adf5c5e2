"""Points that a half-life has faded are drawn faintly."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import X
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Dots, Intervals, Role

_GRADES = 12
_FAINTEST = 0.22
"""The opacity of a point that no longer counts. It can still be seen, and picked."""


class Shade(NamedTuple):
    """Some of a table's points, which are equally opaque. One shade has the label."""

    rows: Array | slice = slice(None)
    opacity: float = 1.0
    labelled: bool = True

    def dots(self, every: Dots) -> Dots:
        """Its part of the dots for all the points."""
        if self is _WHOLE:
            return every
        label = every.label if self.labelled else ""
        return replace(every, x=every.x[self.rows], y=every.y[self.rows], opacity=self.opacity, label=label)

    def bars(self, every: Intervals) -> Intervals:
        """Its part of their error bars."""
        x0, y0, x1, y1 = (ends[self.rows] for ends in (every.x0, every.y0, every.x1, every.y1))
        return replace(every, x0=x0, y0=y0, x1=x1, y1=y1, opacity=self.opacity)


_WHOLE = Shade()


def shades_of(context: SceneContext, table: Array, role: Role) -> list[Shade]:
    """The faintest first. Points that wait, and one newest point, are drawn in full."""
    fading = context.engine.fading
    if not fading.half_life or role is Role.GUIDE or (role is Role.NEWEST and table.shape[1] == 1):
        return [_WHOLE]
    grades = np.round(_GRADES * fading.left_at(table[X], context.fit.statistics(context.step).latest))
    return [
        Shade(grades == grade, _FAINTEST + (1 - _FAINTEST) * grade / _GRADES, grade == grades.max())
        for grade in np.unique(grades).tolist()
    ]
