"""The views of how the weights, their sd, the evidence and the surprise changed from step to step."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.engine import Capability
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Band, Curve, Dots, Mark, Panel, Role
from bayescope.scene.style import AREA_OPACITY, HAIRLINE, THIN, horizontal_line, level_label
from bayescope.scene.timelines import BUSY, NO_TRACES, TOO_FEW, Traces, log_scaled, places_so_far, step_axis, timeline
from bayescope.scene.weight_space import WeightSpace, shown_weights
from bayescope.study.history import History, cost, history
from bayescope.words import short

_MOST_BANDS = 12
_OVERLAID_OPACITY = 0.1
"""Of the bands of several weights, which overlap."""
_EVIDENCE_DIGITS = 5

# The first few steps under a weak prior would flatten all the rest. So the axis holds only intervals that are no
# wider than the sum of these multiples of the narrowest later one, and of the one a quarter of the way along.
_TIMES_NARROWEST = 12
_TIMES_EARLY = 4


def _history(context: SceneContext) -> History | None:
    fit = context.fit
    rows = shown_weights(context.study).rows
    key = ("history", context.view.level, rows.tobytes())
    return fit.scheduler.result(key, cost(fit), partial(history, fit, rows, coarse=True))


def _history_panel(
    context: SceneContext,
    name: str,
    title: str,
    label: str,
    draw: Callable[[History, Array], Traces],
    missing: str = TOO_FEW,
    log: bool = False,
) -> Panel:
    """A `timeline` of what `draw` makes of the history and of each step's place, which is NaN for those to come."""
    past = context.shared(_history)
    if past is None:
        return timeline(context, name, title, label, NO_TRACES, BUSY)
    traces = draw(past, places_so_far(context, past.steps))
    return timeline(context, name, title, label, traces, missing, log)


def settled_ends(lower: Array, upper: Array) -> Array:
    """The ends of (steps, parameters) intervals, without those of the first few steps if they are far wider."""
    widths = upper - lower
    later = widths[len(widths) // 4 :]
    narrowest = np.fmin.reduce(later, axis=0, initial=np.inf)
    settled = widths <= _TIMES_NARROWEST * narrowest + _TIMES_EARLY * np.nan_to_num(later[0])
    return np.concatenate([lower[settled], upper[settled]])


def _bands(past: History, x: Array, indices: list[int], level: float, role: Role, opacity: float) -> list[Mark]:
    bands: list[Mark] = []
    for index in indices[:_MOST_BANDS]:
        shown = np.isfinite(x + past.lower[:, index])
        lower = past.lower[shown, index]
        upper = past.upper[shown, index]
        label = "" if bands else f"{level_label(level)} interval"
        bands.append(Band(x[shown], lower, upper, role=role, series=index, label=label, opacity=opacity))
    return bands


def _classical_label(context: SceneContext) -> str:
    """A Gaussian process has no estimate without its prior."""
    return "" if context.basis.process else context.engine.family.classical


def _one_weight_panel(context: SceneContext, index: int) -> Panel:
    space = context.shared(WeightSpace)
    indices = [index]
    classical = _classical_label(context)

    def draw(past: History, x: Array) -> Traces:
        least_squares = past.least_squares[:, indices].T
        marks = [
            *_bands(past, x, indices, context.view.level, Role.AFTER, AREA_OPACITY),
            Curve(x, past.mean[:, indices].T, role=Role.AFTER, label="mean"),
            Curve(x, least_squares, dashed=True, role=Role.LIKELIHOOD, label=classical, size=THIN),
        ]
        values = settled_ends(past.lower[:, indices], past.upper[:, indices])
        if space.truth is not None:
            marks.append(horizontal_line(space.truth[index], step_axis(context), Role.TRUTH, "truth"))
            values = np.append(values, space.truth[index])
        return Traces(marks, values)

    label = space.weights.labels[index]
    return _history_panel(context, f"history {index}", f"History of {label}", label, draw)


def _all_weights_panel(context: SceneContext) -> Panel:
    classical = _classical_label(context)

    def draw(past: History, x: Array) -> Traces:
        indices = list(range(past.mean.shape[1]))
        marks = [
            *_bands(past, x, indices, context.view.level, Role.SERIES, _OVERLAID_OPACITY),
            Curve(x, past.mean.T, role=Role.SERIES, label="mean", size=THIN),
            Curve(x, past.least_squares.T, dashed=True, role=Role.SERIES, label=classical, size=HAIRLINE),
        ]
        return Traces(marks, settled_ends(past.lower, past.upper))

    return _history_panel(context, "history all", "History of the weights", "weights", draw)


def weight_history_panels(context: SceneContext) -> list[Panel]:
    """The mean and the interval of each chosen weight, or of all the weights in one panel."""
    chosen = context.shared(WeightSpace).chosen
    panels = [_one_weight_panel(context, index) for index in chosen] or [_all_weights_panel(context)]
    on_own_page = len(panels) == 1 and context.view.page == "history"
    return [replace(panels[0], width=2)] if on_own_page else panels  # in the room of two, which leaves no hole


def _followed(context: SceneContext) -> dict[int, str]:
    """The parameters that get a curve and a name of their own, by index. With none, all are drawn alike."""
    if Capability.WEIGHT_SPACE not in context.engine.capabilities:
        return dict(enumerate(context.basis.names[:_MOST_BANDS]))
    space = context.shared(WeightSpace)
    return {index: space.weights.labels[index] for index in space.chosen}


def sd_panel(context: SceneContext) -> Panel:
    """The posterior sd of the chosen parameters, or of all of them."""
    followed = _followed(context)

    def draw(past: History, x: Array) -> Traces:
        sds = log_scaled(past.sd.T)
        sds[past.sd.T == 0] = np.nan  # a hypothesis that is certain
        if context.study.model.scaled:
            sds[:, 0] = np.nan  # a weak prior's sd would flatten all the rest
        if not followed:
            return Traces([Curve(x, sds, role=Role.SERIES, label="each weight", size=THIN)], sds)
        curves: list[Mark] = [
            Curve(x, sds[index], role=Role.SERIES, series=number, label=label)
            for number, (index, label) in enumerate(followed.items())
        ]
        return Traces(curves, sds[list(followed)])

    return _history_panel(context, "sd", "Shrinking uncertainty", "uncertainty (sd)", draw, log=True)


def evidence_panel(context: SceneContext) -> Panel:
    """The log evidence of the points so far."""

    def draw(past: History, x: Array) -> Traces:
        latest = past.log_evidence[past.steps <= context.step][-1]
        label = f"log evidence: {short(latest, _EVIDENCE_DIGITS)}" if np.isfinite(latest) else "log evidence"
        possible = np.where(np.isinf(past.log_evidence), np.nan, past.log_evidence)
        return Traces([Curve(x, possible, role=Role.AFTER, label=label)], possible)

    missing = context.engine.no_evidence or TOO_FEW
    return _history_panel(context, "evidence", "Evidence", "log evidence", draw, missing)


def surprise_panel(context: SceneContext) -> Panel:
    """How unexpected each point was, given those before it."""

    def draw(past: History, x: Array) -> Traces:
        shown = np.isfinite(x + past.surprise)
        noun = context.engine.family.point_name
        label = f"each {noun}" if past.steps[-1] < len(past.steps) else f"a sample of the {noun}s"
        return Traces([Dots(x[shown], past.surprise[shown], role=Role.NEWEST, label=label, size=THIN)], past.surprise)

    title = f"Surprise at each {context.engine.family.point_name}"
    return _history_panel(context, "surprise", title, "surprise, −ln probability", draw)
