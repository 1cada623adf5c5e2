"""The main view: the belief before a step, that step's likelihood, and the belief after it, on one axis."""

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.distribution import Distribution
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Axis, Band, Curve, Gesture, Mark, Panel, Role, note
from bayescope.scene.quantity.outlines import (
    Outline,
    bar_room,
    bars,
    chances,
    filled,
    numbers_over,
    outline,
    percent,
    places,
    within,
)
from bayescope.scene.quantity.prior import pen_factor
from bayescope.scene.quantity.ranges import chance_axis, density_axis, own_span, quantity_axis
from bayescope.scene.quantity.unknown import Unknown
from bayescope.scene.quantity.wording import interval_text, precise, step_text
from bayescope.scene.style import AREA_OPACITY, BOLD, MEDIUM, THIN, area_under, vertical_line
from bayescope.study.study import QUANTITY_LINK
from bayescope.words import short

_BEFORE_OPACITY = 0.14
_TAIL_OPACITY = 0.12
_BEFORE_BARS_OPACITY = 0.55
_ZERO_OPACITY = 0.13
_LIKELIHOOD_WIDTHS = 4
_LIKELIHOOD_HEIGHT = 0.6
"""The share of the axis to which a likelihood's peak is scaled."""
_BARS_ABREAST = 3
_ZERO_PLACES = 241


def _likelihood(context: SceneContext, values: Array) -> Array | None:
    """That of this step, as a share of its greatest among these values. None if the step says nothing."""
    unknown = context.shared(Unknown)
    if not unknown.added.size:
        return None
    logs = context.after.step_log_likelihood(context.before, unknown.group, values)
    if not np.isfinite(logs.max()):
        return np.zeros_like(values)
    return np.asarray(np.exp(logs - logs.max()))


def _likelihood_label(context: SceneContext) -> str:
    return f"likelihood of {step_text(context.study, context.shared(Unknown).added)} (scaled)"


def _likelihood_curve(context: SceneContext, span: Span, top: float) -> list[Mark]:
    unknown = context.shared(Unknown)
    added = unknown.added
    if not (added.size and unknown.family.informs(context.after.tally(unknown.group))):
        return []
    seen = context.after.tally(unknown.group)
    width = unknown.family.width(added if unknown.family.counts else seen) * _LIKELIHOOD_WIDTHS
    if not unknown.family.counts:
        width *= np.sqrt(seen.size / added.size)
    x = places(span, (float(added.mean - width), float(added.mean + width)), np.empty(0))
    heights = _likelihood(context, x)
    if heights is None:
        return []
    label = _likelihood_label(context)
    return [Curve(x, heights * _LIKELIHOOD_HEIGHT * top, dashed=True, role=Role.LIKELIHOOD, label=label)]


def _zero_marks(context: SceneContext, span: Span, y_axis: Axis) -> list[Mark]:
    """Shades where the prior is 0, and says so if that is where the data points."""
    unknown = context.shared(Unknown)
    prior = unknown.prior
    if not prior.knots.size or context.study.start:
        return []
    x = np.union1d(np.linspace(*span, _ZERO_PLACES), prior.knots[(prior.knots > span[0]) & (prior.knots < span[1])])
    zero = np.isneginf(prior.log_density((x[1:] + x[:-1]) / 2)).ravel()
    # Rounding can leave the tail of a named prior at 0 on its grid, which is not what the user stated.
    if not zero.any() or context.study.model.scaled:
        return []
    edges = x[np.flatnonzero(np.diff(zero, prepend=False, append=False))]
    heights = np.tile([0, 1, 1, 0], len(edges) // 2) * y_axis.span[1]
    label = "prior is 0, so it stays 0"
    marks: list[Mark] = [
        Band(edges.repeat(2), np.zeros_like(heights), heights, role=Role.GUIDE, label=label, opacity=_ZERO_OPACITY)
    ]
    seen = context.after.tally(unknown.group)
    if seen.size and np.isneginf(prior.log_density(seen.mean)).all():
        peak = precise(float(seen.mean), float(unknown.family.width(seen)))
        marks.append(note(f"the data points to {peak}, but the prior is 0 there, and 0 × any likelihood is 0"))
    return marks


def _interval_band(after: Distribution, curve: Outline, level: float) -> Band:
    x = np.clip(curve.x, *(end.item() for end in after.interval(level)))
    y = np.interp(x, curve.x, curve.y)
    return Band(x, np.zeros_like(y), y, role=Role.AFTER, label=interval_text(after, level), opacity=AREA_OPACITY)


def _threshold_marks(context: SceneContext, curve: Outline | None, y_axis: Axis) -> list[Mark]:
    marks: list[Mark] = []
    for threshold in context.view.thresholds:
        if threshold.link == QUANTITY_LINK:
            chance = context.shared(Unknown).after.above(threshold.value).item()
            label = f"P(θ > {short(threshold.value, 6)}) = {percent(chance)}"
            if curve:
                x = np.maximum(curve.x, threshold.value)
                marks.append(area_under(x, np.interp(x, curve.x, curve.y), Role.POINTER))
            marks.append(vertical_line(threshold.value, y_axis, Role.POINTER, label, MEDIUM))
    return marks


def _curves(context: SceneContext, x_axis: Axis) -> tuple[Axis, list[Mark]]:
    unknown = context.shared(Unknown)
    span = within(x_axis.span, unknown.family.support)
    corners = unknown.prior.knots
    after = outline(unknown.after, span, corners)
    before = outline(unknown.marginal(context.before), span, corners) if context.step else after
    last = outline(unknown.marginal(context.last), span, corners)
    y_axis = density_axis(context, "density", x_axis, max(after.peak, before.peak), last.peak)
    marks = _zero_marks(context, span, y_axis)
    notes = marks[1:]
    marks = marks[:1]
    if context.step:
        marks += filled(before, Role.BEFORE, "before", opacity=_BEFORE_OPACITY, size=MEDIUM)
        marks += _likelihood_curve(context, span, y_axis.span[1])
    else:
        after = after.scaled(pen_factor(context, "belief"))
    marks += filled(after, Role.AFTER, "after" if context.step else "prior", opacity=_TAIL_OPACITY, size=BOLD)
    if unknown.family.informs(context.after.tally(unknown.group)):
        marks.append(_interval_band(unknown.after, after, context.view.level))
    return y_axis, [*marks, *_threshold_marks(context, after, y_axis), *notes]


def _bars(context: SceneContext, x_axis: Axis) -> tuple[Axis, list[Mark]]:
    unknown = context.shared(Unknown)
    y_axis = chance_axis(context, "chance")
    values = unknown.prior.knots
    width = bar_room(values, x_axis) / _BARS_ABREAST
    after = chances(unknown.after)
    if not context.step:
        marks: list[Mark] = [bars(values, after, 2 * width, Role.AFTER, "prior")]
        marks += numbers_over(values, after, x_axis, y_axis, Role.AFTER)
        return y_axis, marks + _threshold_marks(context, None, y_axis)
    marks = []
    if context.before.determined:
        before = chances(unknown.marginal(context.before))
        marks.append(bars(values - width, before, width, Role.BEFORE, "before", opacity=_BEFORE_BARS_OPACITY))
    if (likelihood := _likelihood(context, values)) is not None:
        shares = likelihood / (likelihood.sum() or 1.0)
        marks.append(bars(values, shares, width, Role.LIKELIHOOD, _likelihood_label(context)))
    if context.determined:
        marks.append(bars(values + width, after, width, Role.AFTER, "after"))
        marks = numbers_over(values + width, after, x_axis, y_axis, Role.AFTER) + marks
        marks += _threshold_marks(context, None, y_axis)
    return y_axis, marks


def belief_panel(context: SceneContext) -> Panel:
    """Before, likelihood and after, with the interval, the truth and any threshold."""
    unknown = context.shared(Unknown)
    shown = [unknown.after] if unknown.family.informs(context.after.tally(unknown.group)) else []
    if not context.after.tally(unknown.group).size and context.study.model.scaled:
        shown = []
    x_axis = quantity_axis(context, context.shared(own_span), shown, [unknown.marginal(context.last)])
    y_axis, marks = (_bars if unknown.prior.discrete else _curves)(context, x_axis)
    if unknown.truths is not None:
        marks.append(vertical_line(unknown.truths[unknown.group], y_axis, Role.TRUTH, "truth", THIN))
    if context.step and context.trouble:
        marks.append(note(context.trouble))
    elif context.step and not unknown.added.size and unknown.several:
        marks.append(note(f"this step brought nothing for {unknown.names[unknown.group]}"))
    title = unknown.titled("Before × likelihood → after" if context.step else "Before any outcome")
    shapes = not context.step and unknown.prior_gesture is Gesture.SHAPE_PRIOR
    gesture = Gesture.SHAPE_PRIOR if shapes else Gesture.SET_THRESHOLD
    return Panel("belief", title, x_axis, y_axis, tuple(marks), width=2, gesture=gesture)
