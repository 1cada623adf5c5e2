"""Points that a half-life has faded are drawn faintly."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Array
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Dots, Intervals, Mark

_GRADES = 12
_FAINTEST = 0.15
"""The opacity of a point that no longer counts. It can still be seen, and picked."""


def _some(mark: Dots | Intervals, rows: Array) -> Mark:
    if isinstance(mark, Dots):
        return replace(mark, x=mark.x[rows], y=mark.y[rows])
    return replace(mark, x0=mark.x0[rows], y0=mark.y0[rows], x1=mark.x1[rows], y1=mark.y1[rows])


def faded(context: SceneContext, marks: list[Mark]) -> list[Mark]:
    """The dots and error bars of absorbed points, each as opaque as it counts. The least faded keep the label."""
    fading = context.engine.fading
    latest = context.fit.statistics(context.step).latest if fading.half_life else None
    if latest is None:
        return marks
    graded: list[Mark] = []
    for mark in marks:
        assert isinstance(mark, Dots | Intervals)
        grades = np.round(_GRADES * fading.left_at(mark.x if isinstance(mark, Dots) else mark.x0, latest))
        for grade in np.unique(grades).tolist():
            opacity = mark.opacity * (_FAINTEST + (1 - _FAINTEST) * grade / _GRADES)
            label = mark.label if grade == grades.max() else ""
            graded.append(replace(_some(mark, grades == grade), opacity=opacity, label=label))
    return graded
