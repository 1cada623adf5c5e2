"""The axis of the number of points, and the frame of every panel over it."""

from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, padded
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Axis, Band, Curve, Dots, Gesture, Intervals, Mark, Panel, Role, note
from bayescope.scene.style import vertical_line
from bayescope.study.fit import Fit
from bayescope.study.history import logarithmic
from bayescope.study.study import Study
from bayescope.ticks import count_ticks, log_ticks, number_ticks

BUSY = "working through the points…"
TOO_FEW = "this will be drawn as points arrive"
_NOT_BEGUN = "this fills in step by step"

_STEP_MARGIN = 0.03
_VALUE_MARGIN = 0.08
_NOW_SIZE = 0.6
"""Thinner than any curve that it crosses."""
_OFF_AXIS = -1.0
"""Where step 0 is put on a logarithmic axis."""
_LARGEST_POWER = 8
"""Of ten: more than any number of points, and far from overflow."""
_LEAST_STEPS = 5
_STEPS_WHILE_ASKING = 40
_TINY = 1e-300
"""Keeps the logarithm of 0 finite."""


class Traces(NamedTuple):
    """What a timeline shows.

    Attributes
    ----------
    marks : list of Mark
    values : array
        What the y axis must hold, steps to come included, so that it holds still. Only finite values count.
    """

    marks: list[Mark]
    values: Array


NO_TRACES = Traces([], np.empty(0))
CERTAINTIES = np.array([0.0, 1.0])
"""The `Traces.values` of probabilities."""


def place_of(fit: Fit, steps: Array) -> Array:
    """Where steps lie on the axis of N. On a logarithmic one, step 0 is NaN."""
    return np.log10(np.where(steps > 0, steps, np.nan)) if logarithmic(fit) else steps.astype(float)


def places_so_far(context: SceneContext, steps: Array) -> Array:
    """As `place_of`, but NaN for steps still to come, so that curves end at the present."""
    return np.where(steps <= context.step, place_of(context.fit, steps), np.nan)


def step_at(fit: Fit, place: float) -> int:
    """The step that lies nearest to a place on the axis of N."""
    step = 10 ** min(place, _LARGEST_POWER) if logarithmic(fit) else place
    return round(min(max(step, 0), fit.study.points.count))


def log_scaled(values: Array) -> Array:
    """Where values of 0 or more lie on a logarithmic y axis."""
    return np.asarray(np.log10(values + _TINY))


def last_step(study: Study) -> int:
    """The end of the axis of N. While a generator is being asked, it leaves room for the points to come."""
    return max(study.points.count, _STEPS_WHILE_ASKING if study.endless and study.view.asking else _LEAST_STEPS)


def step_axis(context: SceneContext) -> Axis:
    """The axis of N, which is logarithmic for a long series."""
    count = last_step(context.study)
    label = f"{context.engine.family.point_name}s seen, N"
    if logarithmic(context.fit):
        return context.axis("log step", label, padded(0, np.log10(count), _STEP_MARGIN), log_ticks)
    return context.axis("step", label, padded(0, count, _STEP_MARGIN), count_ticks)


def _beginnings(marks: list[Mark]) -> list[Mark]:
    """A dot for each curve that has only one value so far, and a bar for each such band. They would not show."""
    shown: list[Mark] = []
    for mark in marks:
        if isinstance(mark, Band) and len(mark.x) == 1:
            shown.append(Intervals(mark.x, mark.low, mark.x, mark.high, role=mark.role, series=mark.series))
        elif isinstance(mark, Curve) and np.isfinite(mark.x).sum() == 1:
            first = np.atleast_2d(mark.y)[:, 0]
            if np.isfinite(first).all():
                shown.append(Dots(np.full(len(first), mark.x[0]), first, role=mark.role, series=mark.series))
    return shown


def timeline(
    context: SceneContext, name: str, title: str, label: str, traces: Traces, missing: str, log: bool = False
) -> Panel:
    """A panel over the number of points, with the present step marked.

    Parameters
    ----------
    name, label : str
        The link and the label of the y axis. The first names the panel too.
    missing : str
        Shown in place of traces that have no finite value.
    log : bool
        Whether the traces are `log_scaled`.
    """
    values = traces.values[np.isfinite(traces.values)]
    marks: tuple[Mark, ...]
    if values.size:
        span = padded(values.min(), values.max(), _VALUE_MARGIN)
        y_axis = context.axis(name, label, span, log_ticks if log else number_ticks)
        (now,) = np.nan_to_num(place_of(context.fit, np.array([context.step])), nan=_OFF_AXIS)
        marks = (vertical_line(now, y_axis, Role.GUIDE, "now", _NOW_SIZE), *traces.marks)
        if not context.step:
            marks += (*_beginnings(traces.marks), note(_NOT_BEGUN, centred=True))
    else:
        y_axis = context.blank_axis(name, label)
        marks = (note(missing, centred=True),)
    return Panel(name, title, step_axis(context), y_axis, marks, gesture=Gesture.GO_TO_STEP)
