"""The view of a step's likelihood, as a function of the weights on the axes."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.engine import Capability
from bayescope.inference.posterior import Likelihood, Posterior
from bayescope.scene.beliefs import backdrop
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Curve, Dots, Field, Intervals, Mark, Panel, Role
from bayescope.scene.ridge import likelihood_curve, likelihood_field
from bayescope.scene.shapes import normal_reach
from bayescope.scene.style import BOLD, HAIRLINE, HEADROOM, area_under
from bayescope.scene.timelines import BUSY
from bayescope.scene.weight_axes import interval_dot_size, weight_axes, weight_panel
from bayescope.scene.weight_space import WeightSpace
from bayescope.ticks import round_up

_NAME = "likelihood"
_NO_INTERVALS = "this likelihood is no bell that intervals could show: choose one or two weights"
_AWAITED = "the first point will show here which weights fit it"
_FIELD_KEY = Mark(role=Role.LIKELIHOOD, label="likelihood (how well weights fit)", brief="likelihood")
_FANS_OUT = "not a ridge: noise is learned, and poor weights inflate it"
_FANNED = 0.6
"""A ridge no longer looks like one if its crest falls below this share of its peak."""

# A likelihood that is high everywhere would be a slab of colour, so it is paler the higher its least value is.
_FULL_OPACITY = 0.7
_PALING = 0.6
_PALEST_FLOOR = 0.8
_NEARLY_FLAT = 0.5
"""The least value, over the peak, above which the panel says that the likelihood is flat."""

_OVERLAID = 0.75
"""The share of its opacity that a likelihood keeps over the belief before, which must show through."""
_OVERLAID_HEIGHT = 0.6
"""The share of a density's axis to which a likelihood's peak is scaled."""

_LARGEST_LOG = 200
"""A likelihood whose logarithm is larger in size is shown over its peak, since no axis could label it."""
_ROUND_TOP = 1.5
"""The top of the axis is this times a round number."""


def _title(context: SceneContext, points: range) -> str:
    earlier = context.study.earlier_count
    last = earlier + points.stop
    if len(points) == 1:
        return f"Likelihood of point {last:,}"
    return f"Likelihood of points {earlier + points.start + 1:,}–{last:,}"


def _interval_marks(space: WeightSpace, before: Posterior, after: Posterior) -> list[Mark]:
    """For each weight alone, where the likelihood is near its peak. One that the step says nothing of gets it all."""
    peak, sd, informed = after.likelihood_peaks(before, space.weights.rows)
    bottom, top = space.context.shared(weight_axes).y.span
    index = np.arange(len(peak), dtype=float)
    reach = normal_reach(space.context.view.level) * sd
    likely = np.clip([peak - reach, peak + reach], bottom, top)
    low, high = np.where(informed, likely, [[bottom], [top]])
    return [
        Intervals(
            index,
            low,
            index,
            high,
            role=Role.LIKELIHOOD,
            label="good fit, each weight alone",
            brief="good fit",
            size=BOLD,
        ),
        Dots(index[informed], peak[informed], role=Role.LIKELIHOOD, size=interval_dot_size(len(index))),
    ]


def _remark(context: SceneContext, heights: Array, count: int) -> str | None:
    """Why the likelihood of `count` points is not the ridge that one expects. `heights` run along it row by row."""
    if heights.min() > _NEARLY_FLAT:
        return "nearly flat here: it barely moves the belief"
    noise = context.after.noise
    crest = heights.max(axis=0)
    return _FANS_OUT if count == 1 and noise and noise.learned and crest.min() < _FANNED * crest.max() else None


def _field_panel(
    context: SceneContext, title: str, likelihood: Likelihood, points: range, beneath: list[Mark]
) -> Panel:
    spans = tuple(axis.span for axis in context.shared(weight_axes))
    key = ("likelihood", points, context.hovered_point, context.shared(WeightSpace).chosen, spans)
    heat, contours = context.fit.cache.for_model(key, lambda: likelihood_field(likelihood, np.array(spans)))
    filled = float(heat.values.mean() if likelihood.endless else heat.values.min())
    opacity = (_FULL_OPACITY - _PALING * min(filled, _PALEST_FLOOR)) * (_OVERLAID if beneath else 1.0)
    marks = [
        *beneath[:1],
        Field(*heat, role=Role.LIKELIHOOD, label=_FIELD_KEY.label, brief=_FIELD_KEY.brief, opacity=opacity),
        Curve(
            *contours,
            role=Role.LIKELIHOOD,
            label="outlines (good fit, fair fit)",
            brief="good, fair fit",
            size=HAIRLINE,
        ),
        *beneath[1:],
    ]
    panel = weight_panel(context, _NAME, title, marks, _remark(context, heat.values, len(points)))
    return replace(panel, later=tuple(beneath[:1]))


def _curve_panel(
    context: SceneContext, title: str, likelihood: Likelihood, points: range, beneath: list[Mark]
) -> Panel:
    x_axis, y_axis = context.shared(weight_axes)
    x, log_values = likelihood_curve(likelihood, x_axis.span)
    values = np.exp(log_values - log_values.max())
    label = "likelihood"
    if beneath:
        values *= _OVERLAID_HEIGHT * y_axis.span[1]
        label = "likelihood (scaled)"
    elif len(points) > 1 or abs(log_values.max()) > _LARGEST_LOG:
        y_axis = context.axis(_NAME, "likelihood, scaled to 1", (0, HEADROOM))
    else:
        values = np.exp(log_values)
        top = round_up(float(values.max()) / _ROUND_TOP) * _ROUND_TOP
        y_axis = context.axis(_NAME, "likelihood", (0, HEADROOM * top))
    marks = [*beneath, area_under(x, values, Role.LIKELIHOOD), Curve(x, values, role=Role.LIKELIHOOD, label=label)]
    return weight_panel(context, _NAME, title, marks, y_axis=y_axis)


def _beneath(space: WeightSpace, before: Posterior) -> list[Mark]:
    """The belief before, if the likelihood is to be laid over it."""
    return backdrop(space, before) if space.context.view.overlay and before.usable else []


def _awaiting_panel(space: WeightSpace) -> Panel:
    """Before any point."""
    context = space.context
    beneath = _beneath(space, context.after)
    alone = len(space.chosen) == 1 and not beneath
    y_axis = context.axis(_NAME, "likelihood", (0, 1), provisional=True) if alone else None
    panel = weight_panel(context, _NAME, "Likelihood", beneath, _AWAITED, y_axis)
    return replace(panel, later=(_FIELD_KEY,)) if len(space.chosen) == 2 else panel


def _sides(context: SceneContext, points: range) -> tuple[Posterior | None, Posterior | None]:
    """The beliefs before and after the points. Those about a hovered one may be left for the background."""
    if context.hovered_point is None:
        return context.before, context.after
    fit = context.fit
    return fit.posterior_soon("before hovered", points.start, 1), fit.posterior_soon("after hovered", points.stop)


def _why_missing(context: SceneContext, before: Posterior, after: Posterior) -> str | None:
    """Why a step has no likelihood on the chosen weights. One of its two beliefs is then undetermined."""
    lacking = before if after.determined else after
    if lacking.rests_on_prior and not context.engine.proper:
        return "a flat prior on the other weights needs more points"
    return after.shortfall or f"before this step: {before.shortfall}"


def likelihood_panel(context: SceneContext) -> Panel:
    """The likelihood of the newest points, or of the one under the pointer."""
    space = context.shared(WeightSpace)
    hovered = context.hovered_point
    points = range(context.previous, context.step) if hovered is None else range(hovered, hovered + 1)
    if not points.stop:
        return _awaiting_panel(space)
    title = _title(context, points)
    before, after = _sides(context, points)
    if not (before and after):
        return weight_panel(context, _NAME, title, [], BUSY)
    if not space.chosen and Capability.APPROXIMATION in context.engine.capabilities:
        return weight_panel(context, _NAME, title, [], after.shortfall or _NO_INTERVALS)
    if not after.noise_learned or not (space.chosen or before.determined):
        return weight_panel(context, _NAME, title, [], after.shortfall or "a flat prior needs more points")
    if not space.chosen:
        return weight_panel(context, _NAME, title, _beneath(space, before) + _interval_marks(space, before, after))
    spans = np.array([axis.span for axis in space.axes])
    likelihood = after.likelihood(before, space.rows, spans, space.joint)
    if likelihood is None:
        return weight_panel(context, _NAME, title, [], _why_missing(context, before, after))
    draw = _field_panel if len(space.chosen) == 2 else _curve_panel
    return draw(context, title, likelihood, points, _beneath(space, before))
