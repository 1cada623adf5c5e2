"""The view of the prior, which can be reshaped at any step, with later posteriors stacked above it."""

import numpy as np

from bayescope.inference.posterior import Posterior
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Axis, Band, Curve, Mark, Panel, Role
from bayescope.scene.quantity.outlines import bar_room, bars, chances, filled, outline, within
from bayescope.scene.quantity.ranges import own_span, value_axis
from bayescope.scene.quantity.unknown import Unknown
from bayescope.scene.shapes import Profile
from bayescope.scene.style import AREA_OPACITY, BOLD, LEAST_PEAK, THIN, vertical_line
from bayescope.study.cache import Recent
from bayescope.study.prior_pen import drawn_area, editable_prior

_ROWS = 5
_PRIOR_HEIGHT = 0.28
"""The share of the plot that the prior's peak reaches. It has room to be drawn higher."""
_LEVEL_ROOM = 1.5
"""The least peak, in heights of a level density, so that a level prior has room above it."""
_FIRST_ROW = 0.36
_ROW_SPACING = 0.112
_ROW_HEIGHT = 0.16
_ROW_BAR_HEIGHT = 0.1
_FAINTEST = 0.45
_BAR_WIDTH = 0.6
_ROW_CURVES = Recent(2 * _ROWS)
"""A new outcome empties the fit's caches, but leaves the earlier rows as they were."""


def under_pen(context: SceneContext, panel: str, curve: Profile) -> Profile:
    """The prior's curve as a panel shows it.

    While the pen is down there, a drawn prior keeps the heights that were drawn, and so stays under the pen. When it
    lifts, the area under the curve goes back to 1.
    """
    pointer = context.view_state.pointer
    if not (pointer and pointer.pressed and pointer.panel == panel):
        return curve
    prior = editable_prior(context.study)
    if prior is None or prior.movable:
        return curve
    return Profile(curve.x, curve.y * drawn_area(prior))


def stacked_steps(step: int) -> list[int]:
    """A few rising steps that end at this one: all of the first few, and later round ones that seldom change."""
    if step <= _ROWS:
        return list(range(1, step + 1))
    for leads in ((1, 2, 5), (1, 3), (1,)):
        earlier = [lead * 10**power for power in range(len(str(step))) for lead in leads if lead * 10**power < step]
        if len(earlier) < _ROWS + 1:
            break
    return [*earlier[-(_ROWS - 1) :], step]


def _row(context: SceneContext, posterior: Posterior, x_axis: Axis, base: float, top: float, ink: float) -> list[Mark]:
    unknown = context.shared(Unknown)
    if unknown.prior.discrete:
        belief = unknown.marginal(posterior)
        width = _BAR_WIDTH * bar_room(belief.knots, x_axis)
        return [bars(belief.knots, chances(belief) * _ROW_BAR_HEIGHT * top, width, Role.AFTER, opacity=ink, base=base)]
    span = within(x_axis.span, unknown.family.support)
    key = (context.engine, posterior.tally(unknown.group), span)
    curve = _ROW_CURVES(key, lambda: outline(unknown.marginal(posterior), span, unknown.prior.knots))
    y = base + curve.y / (curve.y.max() + LEAST_PEAK) * _ROW_HEIGHT * top
    return [
        Band(curve.x, np.full_like(y, base), y, role=Role.AFTER, opacity=AREA_OPACITY * ink),
        Curve(curve.x, y, role=Role.AFTER, size=THIN, opacity=ink),
    ]


def _label(context: SceneContext) -> str:
    prior = editable_prior(context.study)
    if not prior:
        return "saved belief"
    if not context.view_state.live:
        return "prior"
    if prior.movable:
        return "prior: drag to move or narrow"
    return "prior: drag a bar" if prior.distribution.discrete else "prior: draw on it"


def earlier_panel(context: SceneContext) -> Panel:
    """The prior, and above it the posteriors at a few steps up to this one, each scaled to the same height."""
    unknown = context.shared(Unknown)
    prior = unknown.prior
    x_axis = value_axis(context, "whole quantity", context.shared(own_span), [prior])
    marks: list[Mark]
    if prior.discrete:
        peak = 1.0
        width = _BAR_WIDTH * bar_room(prior.knots, x_axis)
        marks = [bars(prior.knots, chances(prior), width, Role.BEFORE, _label(context))]
    else:
        curve = outline(prior, within(x_axis.span, unknown.family.support), prior.knots)
        least = LEAST_PEAK if context.study.model.scaled else _LEVEL_ROOM / np.ptp(x_axis.span)
        peak = max(curve.y.max(), least)
        marks = filled(under_pen(context, "earlier", curve), Role.BEFORE, _label(context), size=BOLD)

    _, top = context.view_state.spans.get("stack", (0.0, peak / _PRIOR_HEIGHT))
    steps = stacked_steps(context.step)
    bases = top * (_FIRST_ROW + _ROW_SPACING * np.arange(len(steps)))
    ticks = ((0.0, "prior"), *((float(base), f"{step:,}") for base, step in zip(bases, steps, strict=True)))
    y_axis = context.axis("stack", "outcomes seen", (0, top), lambda _: ticks)
    rows: list[Mark] = []
    for number, (step, base) in enumerate(zip(steps, bases, strict=True), 1):
        posterior = context.fit.posterior(step)
        if posterior.determined and unknown.family.informs(posterior.tally(unknown.group)):
            ink = _FAINTEST + (1 - _FAINTEST) * number / len(steps)
            rows += _row(context, posterior, x_axis, base, top, ink)
    if unknown.truths is not None:
        rows.append(vertical_line(unknown.truths[unknown.group], y_axis, Role.TRUTH, size=THIN))
    title = unknown.titled("From prior to posterior")
    return Panel("earlier", title, x_axis, y_axis, (*rows, *marks), gesture=unknown.prior_gesture)
