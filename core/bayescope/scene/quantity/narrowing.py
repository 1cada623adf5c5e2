"""The view of the interval against N, or for point hypotheses that of the probability of each."""

from dataclasses import replace
from functools import partial

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.posterior import Trace
from bayescope.progress import Progress
from bayescope.scene.context import SceneContext
from bayescope.scene.history import settled_ends
from bayescope.scene.marks import Band, Curve, Dots, Mark, Panel, Role
from bayescope.scene.quantity.outlines import chances, percent, within
from bayescope.scene.quantity.ranges import MOST_NUMBERED, own_span, rounded
from bayescope.scene.quantity.unknown import Unknown
from bayescope.scene.style import AREA_OPACITY, THIN, horizontal_line, level_label
from bayescope.scene.timelines import BUSY, CERTAINTIES, NO_TRACES, Traces, places_so_far, step_axis, timeline
from bayescope.study.fit import Fit
from bayescope.study.history import history_steps
from bayescope.words import short

_OVERLAID_OPACITY = 0.15
_MOST_BANDS = 6
_SECONDS_A_STEP = 4e-4
"""For the statistics of one step, where they cannot be had from those of the step before."""
_SHARES_OF_FRAME = 3
"""The other views of the page need most of a frame, so this one counts its time so many times over."""


def _intervals_along(fit: Fit, progress: Progress) -> tuple[Array, Trace]:
    """S steps, and every group's interval at each. A whole `history` would take three times as long."""
    study = fit.study
    steps = history_steps(fit)
    if len(steps) > study.points.count:
        series = fit.engine.running(fit.fresh_statistics(0), study.observations(study.points.table()), coarse=True)
    else:
        statistics = []
        for number, step in enumerate(steps.tolist()):
            statistics.append(fit.fresh_statistics(step))
            progress(number / len(steps))
        series = fit.engine.series(statistics, coarse=True)
    return steps, series.trace(fit.engine.conversion, study.view.level)


def _intervals(context: SceneContext) -> tuple[Array, Trace] | None:
    fit = context.fit
    count = len(history_steps(fit))
    each = fit.engine.costs.tracing + (0.0 if count > fit.study.points.count else _SECONDS_A_STEP)
    seconds = fit.backlog + _SHARES_OF_FRAME * count * each
    return fit.scheduler.result(("intervals", context.view.level), seconds, partial(_intervals_along, fit))


def _group_marks(context: SceneContext, past: Trace, x: Array, group: int) -> list[Mark]:
    unknown = context.shared(Unknown)
    role = Role.SERIES if unknown.several else Role.AFTER
    shown = np.isfinite(x + past.lower[:, group])
    if context.study.model.scaled:
        shown[0] = False  # a weak prior reaches far beyond the plot
    x = x[shown]
    mean = past.mean[shown, group]
    marks: list[Mark] = []
    if len(unknown.names) <= _MOST_BANDS or group == unknown.group:
        opacity = _OVERLAID_OPACITY if unknown.several else AREA_OPACITY
        label = "" if unknown.several else f"{level_label(context.view.level)} interval"
        ends = past.lower[shown, group], past.upper[shown, group]
        marks.append(Band(x, *ends, role=role, series=group, label=label, opacity=opacity))
    marks.append(Curve(x, mean, role=role, series=group, label="" if unknown.several else "mean"))
    marks.append(Dots(x[-1:], mean[-1:], role=role, series=group))
    if unknown.truths is not None:
        line = horizontal_line(unknown.truths[group], step_axis(context), Role.TRUTH, "truth", THIN)
        marks.append(replace(line, role=role, series=group, label="") if unknown.several else line)
    return marks


def _interval_span(context: SceneContext, past: Trace) -> Span:
    """Holds the truth, and all intervals but the first few if they are far wider."""
    unknown = context.shared(Unknown)
    whole = context.shared(own_span)
    ends = settled_ends(past.lower, past.upper)
    if unknown.truths is not None:
        ends = np.append(ends, unknown.truths)
    if not (ends.size and np.ptp(ends) > 0):
        return whole
    return within(rounded((ends.min(), ends.max())), whole)


def _chances_along(fit: Fit, group: int, progress: Progress) -> tuple[Array, Array]:
    """S steps, and the (S, hypotheses) probabilities, which are NaN once the outcomes are ruled out."""
    steps = history_steps(fit)
    rows = []
    for number, step in enumerate(steps.tolist()):
        posterior = fit.engine.posterior(fit.fresh_statistics(step), coarse=True)
        row = chances(posterior.marginals(fit.engine.conversion[[group]]))
        rows.append(row if posterior.determined else row * np.nan)
        progress(number / len(steps))
    return steps, np.array(rows)


def _hypotheses_panel(context: SceneContext) -> Panel:
    unknown = context.shared(Unknown)
    fit = context.fit
    values = unknown.prior.knots
    seconds = fit.backlog + len(history_steps(fit)) * _SECONDS_A_STEP
    key = ("hypotheses", unknown.group, len(values))
    traces = NO_TRACES
    if result := fit.scheduler.result(key, seconds, partial(_chances_along, fit, unknown.group)):
        steps, rows = result
        x = places_so_far(context, steps)
        marks: list[Mark] = []
        for number, (value, now) in enumerate(zip(values, chances(unknown.after), strict=True)):
            name = unknown.named_values.get(value, f"θ = {short(value)}")
            label = f"{name}: {percent(now)}" if context.determined else name
            marks.append(Curve(x, rows[:, number], role=Role.SERIES, series=number, label=label))
        traces = Traces(marks, CERTAINTIES)
    return timeline(context, "hypotheses", unknown.titled("Each hypothesis"), "probability", traces, BUSY)


def interval_panel(context: SceneContext) -> Panel:
    """The mean and the interval of every group at each step, or the probability of each of a few hypotheses."""
    unknown = context.shared(Unknown)
    if unknown.prior.discrete and 1 < len(unknown.prior.knots) <= MOST_NUMBERED:
        return _hypotheses_panel(context)
    traces = NO_TRACES
    if result := _intervals(context):
        steps, past = result
        x = places_so_far(context, steps)
        marks = [mark for group in unknown.groups for mark in _group_marks(context, past, x, group)]
        traces = Traces(marks, np.array(_interval_span(context, past)))
    title = f"The {level_label(context.view.level)} interval, step by step"
    return timeline(context, "interval", title, f"θ, the {unknown.family.quantity}", traces, BUSY)
