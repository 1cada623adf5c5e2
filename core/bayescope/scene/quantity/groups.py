"""The views of several groups: their posteriors together, which is the highest, and how far two differ."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Array, padded
from bayescope.inference.contrasts import chances_of_highest, difference
from bayescope.inference.distribution import Distribution
from bayescope.progress import Progress
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Axis, Curve, Mark, Panel, Role, note
from bayescope.scene.quantity.outlines import bar_room, bars, chances, outline, percent, written
from bayescope.scene.quantity.overlay import Layer, overlay
from bayescope.scene.quantity.ranges import (
    BAR_MARGIN,
    MARGIN,
    MOST_NUMBERED,
    chance_axis,
    density_axis,
    mass_span,
    own_span,
)
from bayescope.scene.quantity.unknown import Unknown
from bayescope.scene.quantity.wording import interval_text
from bayescope.scene.style import THIN, area_under, vertical_line
from bayescope.scene.thresholds import part_between
from bayescope.scene.timelines import BUSY
from bayescope.ticks import round_up

_TIE = 1e-6
_BAR_WIDTH = 0.6
_SIDE_OPACITY = 0.45
_SECONDS_A_PAIR = 2e-4
"""The chances take about this long for each group at the quantiles of each."""


def _marginals(context: SceneContext) -> list[Distribution]:
    unknown = context.shared(Unknown)
    return [unknown.marginal(context.after, group) for group in unknown.groups]


def _empty_panel(context: SceneContext, name: str, title: str, labels: tuple[str, str], reason: str) -> Panel:
    x_axis, y_axis = (context.blank_axis(f"{name} {side}", label) for side, label in zip("xy", labels, strict=True))
    return Panel(name, title, x_axis, y_axis, (note(reason, centred=True),))


def _obstacle(context: SceneContext) -> str | None:
    return context.trouble if context.after.count else None


def groups_panel(context: SceneContext) -> Panel:
    """The posterior of every group on one axis."""
    unknown = context.shared(Unknown)
    layers = []
    for group, name in enumerate(unknown.names):
        now = unknown.for_threshold(context.fit, group) if context.determined else None
        vague = unknown.vague(context.fit, group)
        last = unknown.marginal(context.last, group)
        layers.append(Layer(name, unknown.prior, now, last, vague))
    x_axis, y_axis, marks = overlay(context, layers, context.shared(own_span), priors=False)
    if unknown.truths is not None:
        marks.append(Curve(np.empty(0), np.empty(0), dashed=True, role=Role.GUIDE, label="their truths", size=THIN))
        for group, truth in enumerate(unknown.truths):
            marks.append(replace(vertical_line(truth, y_axis, Role.SERIES, size=THIN), series=group))
    if obstacle := _obstacle(context):
        marks.append(note(obstacle))
    title = "The posterior of each group" if context.step else "The groups before any outcome"
    return Panel("groups", title, x_axis, y_axis, tuple(marks), width=2, gesture=unknown.belief_gesture)


def _highest(context: SceneContext) -> Array | None:
    marginals = context.shared(_marginals)

    def compute(progress: Progress) -> Array:
        return chances_of_highest(marginals)

    seconds = _SECONDS_A_PAIR * len(marginals) ** 2
    return context.fit.scheduler.result(("highest", context.step), seconds, compute, stand_in=False)


def highest_panel(context: SceneContext) -> Panel:
    """The probability that each group's quantity is the highest."""
    unknown = context.shared(Unknown)
    title = f"Which {unknown.family.quantity} is highest?"
    obstacle = _obstacle(context)
    highest = None if obstacle else context.shared(_highest)
    if highest is None:
        return _empty_panel(context, "highest", title, (context.study.columns.x, "probability"), obstacle or BUSY)
    ticks = tuple((float(group), name) for group, name in enumerate(unknown.names))
    x_axis = Axis("group", context.study.columns.x, (-_BAR_WIDTH, len(ticks) - 1 + _BAR_WIDTH), ticks)
    y_axis = chance_axis(context, "highest")
    marks: list[Mark] = []
    for group, chance in enumerate(highest):
        # Names that are too long for the axis are thinned there, so the legend has the leader's.
        leads = len(highest) > 2 and group == highest.argmax() and np.ptp(highest) > _TIE
        label = f"{unknown.names[group]}: {percent(chance)}" if leads else ""
        marks.append(bars(np.array([float(group)]), np.array([chance]), _BAR_WIDTH, Role.SERIES, label, series=group))
        if len(highest) <= MOST_NUMBERED or chance == highest.max():
            marks += written(group, chance, percent(chance), x_axis, y_axis, Role.DATA)
    return Panel("highest", title, x_axis, y_axis, tuple(marks))


def _pair(context: SceneContext) -> tuple[int, int]:
    """Of two groups, the second and the first. Of more, the focused one and the other with the highest mean."""
    unknown = context.shared(Unknown)
    if len(unknown.names) == 2:
        return 1, 0
    marginals = context.shared(_marginals)
    others = (group for group in unknown.groups if group != unknown.group)
    return unknown.group, max(others, key=lambda group: marginals[group].mean.item())


def _difference_marks(
    context: SceneContext, gap: Distribution, x_axis: Axis, pair: tuple[int, int]
) -> tuple[Axis, list[Mark]]:
    """Each side of 0 is in the colour of the group that is higher there."""
    if gap.discrete:
        label = interval_text(gap, context.view.level)
        marks: list[Mark] = [bars(gap.knots, chances(gap), bar_room(gap.knots, x_axis), Role.AFTER, label)]
        return chance_axis(context, "difference chance"), marks
    names = context.shared(Unknown).names
    curve = outline(gap, x_axis.span, np.empty(0))
    first, second = pair
    marks = []
    for group, side in ((second, (-np.inf, 0.0)), (first, (0.0, np.inf))):
        area = area_under(*part_between(curve, *side), Role.SERIES, _SIDE_OPACITY)
        marks.append(replace(area, series=group, label=f"{names[group]} higher"))
    label = interval_text(gap, context.view.level)
    marks.append(Curve(curve.x, curve.y, role=Role.DATA, label=label, brief=label.replace(" sure", ""), size=THIN))
    return density_axis(context, "difference density", x_axis, curve.y.max()), marks


def difference_panel(context: SceneContext) -> Panel:
    """The posterior of the difference between two groups."""
    unknown = context.shared(Unknown)
    first, second = _pair(context)
    label = f"{unknown.names[first]} − {unknown.names[second]}"
    title = f"The difference, {label}"
    x_label = f"difference in θ, {label}"
    if obstacle := _obstacle(context):
        return _empty_panel(context, "difference", title, (x_label, "density"), obstacle)
    marginals = context.shared(_marginals)
    key = ("difference", context.after, first, second)
    gap = context.fit.cache.for_model(key, lambda: difference(marginals[first], marginals[second]))
    reach = round_up(max(map(abs, mass_span(gap))) or 1.0)
    span = padded(-reach, reach, BAR_MARGIN if gap.discrete else MARGIN)
    x_axis = context.axis("difference", x_label, span)
    y_axis, marks = _difference_marks(context, gap, x_axis, (first, second))
    if unknown.truths is not None:
        marks.append(vertical_line(unknown.truths[first] - unknown.truths[second], y_axis, Role.TRUTH, size=THIN))
    return Panel("difference", title, x_axis, y_axis, tuple(marks))
