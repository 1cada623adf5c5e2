"""The main view: the belief before a step, that step's likelihood, and the belief after it, on one axis."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Axis, Band, Curve, Intervals, Mark, Panel, Role, note
from bayescope.scene.quantity.outlines import bar_room, bars, chances, filled, numbers_over, outline, places, within
from bayescope.scene.quantity.prior import under_pen
from bayescope.scene.quantity.ranges import chance_axis, density_axis, own_span, quantity_axis
from bayescope.scene.quantity.unknown import Unknown
from bayescope.scene.quantity.wording import interval_text, precise, step_text
from bayescope.scene.shapes import Profile
from bayescope.scene.style import BOLD, MEDIUM, THIN, area_under, vertical_line
from bayescope.scene.thresholds import part_between, statements, threshold_marks, threshold_on
from bayescope.study.prior_pen import editable_prior
from bayescope.study.view import QUANTITY_LINK

_BEFORE_OPACITY = 0.14
_TAIL_OPACITY = 0.12
_BEFORE_BARS_OPACITY = 0.55
_ZERO_OPACITY = 0.13
_LIKELIHOOD_WIDTHS = 4
_LIKELIHOOD_HEIGHT = 0.6
"""The share of the axis to which a likelihood's peak is scaled."""
_BARS_ABREAST = 3
_MOST_NUMBERED_TWICE = 3
_NEARBY = 0.5
"""The data points to where the prior is 0 only if that holds for so many widths of the likelihood on each side."""
_INTERVAL_LIFT = 0.025
_BELOW_STATEMENTS = 0.76


def _likelihood(context: SceneContext, values: Array) -> Array:
    """That of this step, as a share of its greatest among these values."""
    logs = context.after.step_log_likelihood(context.before, context.shared(Unknown).group, values)
    return np.exp(logs - logs.max()) if np.isfinite(logs.max()) else np.zeros_like(values)


def _likelihood_label(context: SceneContext) -> str:
    return f"likelihood of {step_text(context.study, context.shared(Unknown).added)} (scaled)"


def _likelihood_curve(context: SceneContext, span: Span, top: float) -> Curve:
    unknown = context.shared(Unknown)
    added = unknown.added
    if unknown.family.counts:
        width = float(unknown.family.width(added))
    else:
        seen = context.after.tally(unknown.group)  # all the measurements tell the noise
        width = float(unknown.family.width(seen) * np.sqrt(seen.size / added.size))
    peak = float(added.mean)
    reach = _LIKELIHOOD_WIDTHS * width
    x = places(span, (peak - reach, peak + reach), np.empty(0))
    heights = _likelihood(context, x) * _LIKELIHOOD_HEIGHT * top
    return Curve(x, heights, dashed=True, role=Role.LIKELIHOOD, label=_likelihood_label(context))


def _zero_shade(context: SceneContext, span: Span, y_axis: Axis) -> list[Mark]:
    """Covers where a stated prior is 0."""
    prior = editable_prior(context.study)
    if not (prior and prior.distribution.knots.size):
        return []
    x = np.union1d(span, np.clip(prior.distribution.knots, *span))
    zero = np.isneginf(prior.distribution.log_density((x[1:] + x[:-1]) / 2))
    if not zero.any():
        return []
    edges = x[np.flatnonzero(np.diff(zero, prepend=False, append=False))].repeat(2)
    tops = np.tile([0, 1, 1, 0], len(edges) // 4) * y_axis.span[1]
    label = "prior is 0, so it stays 0"
    return [Band(edges, np.zeros_like(tops), tops, role=Role.GUIDE, label=label, opacity=_ZERO_OPACITY)]


def _remark(context: SceneContext) -> str | None:
    """What needs saying about this step, if anything does."""
    unknown = context.shared(Unknown)
    if not context.step:
        return None
    if context.trouble:
        return context.trouble
    seen = context.after.tally(unknown.group)
    prior = editable_prior(context.study)
    if seen.size and prior and prior.distribution.knots.size and not prior.distribution.discrete:
        width = float(unknown.family.width(seen))
        nearby = np.clip(seen.mean + width * np.array([-_NEARBY, 0, _NEARBY]), *unknown.family.support)
        if np.isneginf(prior.distribution.log_density(nearby)).all():
            return f"the data points to {precise(float(seen.mean), width)}, but 0 × any likelihood is 0"
    if unknown.several and not unknown.added.size:
        return f"this step brought nothing for {unknown.names[unknown.group]}"
    return None


def _interval_mark(context: SceneContext, curve: Profile, y_axis: Axis) -> Mark:
    """The area over the interval. While a threshold has the shading, it is a line along the axis."""
    after = context.shared(Unknown).after
    lower, upper = after.interval(context.view.level)
    label = interval_text(after, context.view.level)
    if threshold_on(context.view, QUANTITY_LINK) is None:
        return replace(area_under(*part_between(curve, lower.item(), upper.item()), Role.AFTER), label=label)
    height = np.array([_INTERVAL_LIFT * y_axis.span[1]])
    return Intervals(lower, height, upper, height, role=Role.DATA, label=label, size=BOLD)


def _curves(context: SceneContext, x_axis: Axis) -> tuple[Axis, list[Mark]]:
    unknown = context.shared(Unknown)
    span = within(x_axis.span, unknown.family.support)
    corners = unknown.prior.knots
    after = outline(unknown.after, span, corners)
    before = outline(unknown.marginal(context.before), span, corners) if context.step else after
    last = after if context.last is context.after else outline(unknown.marginal(context.last), span, corners)
    y_axis = density_axis(context, "density", x_axis, max(after.y.max(), before.y.max()), last.y.max())
    marks = _zero_shade(context, span, y_axis)
    if context.step:
        marks += filled(before, Role.BEFORE, "before", opacity=_BEFORE_OPACITY, size=MEDIUM)
    else:
        after = under_pen(context, "belief", after)
    if unknown.learned:
        marks.append(_likelihood_curve(context, span, y_axis.span[1]))
    marks += filled(after, Role.AFTER, "after" if context.step else "prior", opacity=_TAIL_OPACITY, size=BOLD)
    if unknown.informed:
        marks.append(_interval_mark(context, after, y_axis))
        hint = bool(context.step) and not context.shared(_remark)
        marks += threshold_marks(context, unknown.for_threshold(context.fit), after, "θ", x_axis, y_axis, hint)
    return y_axis, marks


def _bars(context: SceneContext, x_axis: Axis) -> tuple[Axis, list[Mark]]:
    unknown = context.shared(Unknown)
    y_axis = chance_axis(context, "chance")
    values = unknown.prior.knots
    width = bar_room(values, x_axis) / _BARS_ABREAST
    marks: list[Mark] = []
    if context.step and context.before.determined:
        before = chances(unknown.marginal(context.before))
        if len(values) <= _MOST_NUMBERED_TWICE:
            marks += numbers_over(values - width, before, x_axis, y_axis, Role.BEFORE)
        marks.append(bars(values - width, before, width, Role.BEFORE, "before", opacity=_BEFORE_BARS_OPACITY))
    if unknown.learned:
        likelihood = _likelihood(context, values)
        shares = likelihood / (likelihood.sum() or 1.0)
        marks.append(bars(values, shares, width, Role.LIKELIHOOD, _likelihood_label(context)))
    if not context.determined:
        return y_axis, marks
    after = chances(unknown.after)
    if context.step:
        x = values + width
        marks.append(bars(x, after, width, Role.AFTER, "after"))
    else:
        x = values
        marks.append(bars(x, after, 2 * width, Role.AFTER, "prior"))
    if (value := threshold_on(context.view, QUANTITY_LINK)) is not None:
        _, above = statements(unknown.after, "θ", value)
        marks.append(vertical_line(value, y_axis, Role.POINTER, above, MEDIUM))
    return y_axis, numbers_over(x, after, x_axis, y_axis, Role.AFTER) + marks


def belief_panel(context: SceneContext) -> Panel:
    """Before, likelihood and after, with the interval, the truth and any threshold."""
    unknown = context.shared(Unknown)
    shown = [] if unknown.vague(context.fit, unknown.group) else [unknown.after]
    x_axis = quantity_axis(context, context.shared(own_span), shown, [unknown.marginal(context.last)])
    y_axis, marks = (_bars if unknown.prior.discrete else _curves)(context, x_axis)
    if unknown.truths is not None:
        marks.append(vertical_line(unknown.truths[unknown.group], y_axis, Role.TRUTH, "truth", THIN))
    if remark := context.shared(_remark):
        crowded = threshold_on(context.view, QUANTITY_LINK) is not None and not unknown.prior.discrete
        marks.append(replace(note(remark), y=_BELOW_STATEMENTS) if crowded else note(remark))
    title = unknown.titled("Before × likelihood → after" if context.step else "Before any outcome")
    return Panel("belief", title, x_axis, y_axis, tuple(marks), width=2, gesture=unknown.belief_gesture)
