"""The panels over the weights: the belief before a step, the likelihood, and the posterior after it."""

import math
from dataclasses import replace

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.posterior import Posterior
from bayescope.scene import shapes
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Axis, Band, Curve, Dots, Field, Gesture, Intervals, Mark, Panel, Role, note
from bayescope.scene.weight_space import WeightSpace
from bayescope.study.handover import handed_over
from bayescope.ticks import Ticks, round_up
from bayescope.words import counted


def upright(x: float, axis: Axis, role: Role, label: str = "") -> Intervals:
    """A dashed line across the whole of the y axis."""
    place = np.array([x])
    return Intervals(
        place, np.array(axis.span[:1]), place, np.array(axis.span[1:]), dashed=True, role=role, label=label
    )


def _density_axis(space: WeightSpace) -> Axis:
    """Tall enough for the sharpest peak of this stage, so that the density is seen to grow."""
    context, span = space.context, space.axes[0].span
    peaks = [2 / np.ptp(span)]
    for posterior in (context.after, context.fit.posterior(context.study.points.count)):
        if posterior.usable:
            peaks.append(float(shapes.density_curve(posterior.marginals(space.rows), span)[1].max()))
    top = max(peaks[:2]) if len(peaks) < 3 else max(*peaks[:2], min(peaks[2], 12 / np.ptp(span)))
    return context.axis("density", "density", (0, 1.08 * round_up(top)), provisional=space.provisional)


def _interval_axes(space: WeightSpace) -> tuple[Axis, Axis]:
    context, symbols = space.context, space.weights.symbols

    def ticks(span: tuple[float, float]) -> Ticks:
        shown = [(float(i), symbol) for i, symbol in enumerate(symbols) if span[0] <= i <= span[1]]
        return tuple(shown[:: len(shown) // 13 + 1])

    spans = np.array(space.spans(tuple(range(len(symbols)))))
    if not (context.study.model.scaled or not context.engine.proper):
        spans = np.vstack([spans, space.widest])
    low, high = float(spans.min()), float(spans.max())
    step = round_up((high - low) / 10)
    span = (math.floor(low / step - 0.3) * step, math.ceil(high / step + 0.3) * step)
    value = context.axis("value", "value", span, provisional=space.provisional)
    return context.axis("index", "weight", (-0.6, len(symbols) - 0.4), ticks), value


def _axes(context: SceneContext) -> tuple[Axis, Axis]:
    space = context.shared(WeightSpace)
    if not space.chosen:
        return _interval_axes(space)
    return space.axes[0], space.axes[1] if len(space.chosen) == 2 else _density_axis(space)


def _distribution(
    space: WeightSpace, posterior: Posterior, role: Role, label: str, filled: bool, offset: float = 0.0
) -> list[Mark]:
    """A belief as a curve, a heat map or intervals. One that is not `filled` is a ghost."""
    context, size = space.context, 1.0 if filled else 0.7
    if not space.chosen:
        mixture = posterior.marginals(space.weights.rows)
        index, (low, high) = np.arange(len(mixture.mean)) + offset, mixture.rough_interval()
        bars = Intervals(index, low, index, high, role=role, label=f"{label}, 95%", size=1.3 * size)
        return [bars, Dots(index, mixture.mean, role=role, size=size * (1.0 if len(index) < 30 else 0.6))]
    if len(space.chosen) == 1:
        x, density = shapes.density_curve(posterior.marginals(space.rows), space.axes[0].span)
        area: list[Mark] = [Band(x, np.zeros_like(x), density, role=role, opacity=0.25)] if filled else []
        return [*area, Curve(x, density, dashed=not filled, role=role, label=label, size=size)]
    marginal = space.marginal(posterior)
    outlines, extent = context.fit.cache.for_model(("contours", marginal), lambda: shapes.contours(marginal))
    if not filled:
        return [Curve(outlines[0, -1], outlines[1, -1], dashed=True, role=role, label=f"{label}, 95%", size=0.7)]
    field = Field(*shapes.density_field(marginal, extent), role=role, opacity=0.75)
    return [field, Curve(*outlines, role=role, label=f"{label}, 50% and 95%", size=0.7)]


def _places(space: WeightSpace, weights: Array, y_axis: Axis) -> tuple[Array, Array]:
    """Where rows of weights lie on the panel's axes."""
    if not space.chosen:
        return np.tile(np.arange(weights.shape[1], dtype=float), len(weights)), weights.ravel()
    first, *second = weights[:, space.chosen].T
    return first, second[0] if second else np.full(len(first), y_axis.span[0] + 0.03 * np.ptp(y_axis.span))


def _panel(
    context: SceneContext,
    name: str,
    title: str,
    marks: list[Mark],
    message: str | None = None,
    y_axis: Axis | None = None,
) -> Panel:
    space, x_axis = context.shared(WeightSpace), context.shared(_axes)[0]
    y_axis = y_axis or context.shared(_axes)[1]
    notes = [note(message, centred=not marks)] if message else []
    if space.truth is not None and len(space.chosen) == 1:
        marks.append(upright(space.truth[space.chosen[0]], y_axis, Role.TRUTH, "truth"))
    elif space.truth is not None:
        marks.append(
            Dots(*_places(space, space.truth[None], y_axis), "cross", role=Role.TRUTH, label="truth", size=1.3)
        )
    if (pointed := space.pointed_weights()) is not None:
        marks.append(
            Dots(*_places(space, (space.weights.rows @ pointed)[None], y_axis), "ring", role=Role.POINTER, size=1.4)
        )
    gesture = Gesture.TRY_WEIGHTS if space.chosen else Gesture.NONE
    return Panel(name, title, x_axis, y_axis, (*marks, *notes), gesture=gesture)


def posterior_panel(context: SceneContext) -> Panel:
    space, count = context.shared(WeightSpace), context.after.count
    title = f"Posterior after {counted(count, 'point')}" if count else "Prior"
    if not context.determined:
        return _panel(context, "posterior", title, [], context.trouble)
    marks = _distribution(space, context.after, Role.AFTER, "now", True) if context.after.usable else []
    if context.has_ghost and context.before.usable:
        marks += _distribution(space, context.before, Role.BEFORE, "before", False, -0.22)
    if context.view.handover and (lossy := handed_over(context.fit)):
        marks += _distribution(space, lossy, Role.LIKELIHOOD, "means and sds only", False, 0.22)
    if context.previewed and context.previewed.usable:
        ghost = _distribution(space, context.previewed, Role.POINTER, "", False, 0.22)
        marks += [replace(mark, label="") for mark in ghost]
    if space.chosen and context.view.samples:
        x, y = _places(space, context.samples @ space.weights.rows.T, context.shared(_axes)[1])
        marks.append(Dots(x, y, role=Role.SERIES, label="samples", size=0.8))
        if (lit := context.hovered_sample) is not None:
            marks.append(Dots(x[lit : lit + 1], y[lit : lit + 1], role=Role.SERIES, series=lit, size=1.9))
    return _panel(context, "posterior", title, marks, None if context.after.usable else context.trouble)


def before_panel(context: SceneContext) -> Panel:
    count = context.before.count
    title = f"Before: {counted(count, 'point')}" if count else "Before: the prior"
    if not context.before.usable:
        return _panel(context, "before", title, [], context.before.shortfall)
    return _panel(
        context,
        "before",
        title,
        _distribution(context.shared(WeightSpace), context.before, Role.BEFORE, "before", True),
    )


def _likelihood_intervals(space: WeightSpace, before: Posterior, after: Posterior) -> list[Mark]:
    """For each weight alone, where the likelihood is within 2 sds of a normal curve's peak."""
    peak, sd, told = after.likelihood_peaks(before, space.weights.rows)
    low, high = space.context.shared(_axes)[1].span
    index = np.arange(len(peak), dtype=float)
    ends = np.where(told, np.clip(peak + np.array([[-2], [2]]) * sd, low, high), [[low], [high]])
    bars = Intervals(
        index, ends[0], index, ends[1], role=Role.LIKELIHOOD, label="likely range, each weight alone", size=1.3
    )
    return [bars, Dots(index[told], peak[told], role=Role.LIKELIHOOD, size=1.0 if len(index) < 30 else 0.6)]


def likelihood_panel(context: SceneContext) -> Panel:
    """The newest points, or the one under the pointer, as a function of the weights on the axes."""
    space, study = context.shared(WeightSpace), context.study
    first, last = (
        (context.previous, context.step)
        if context.hovered_point is None
        else (context.hovered_point, context.hovered_point + 1)
    )
    if not last:
        y_axis = context.axis("likelihood", "likelihood", (0, 1), provisional=True) if len(space.chosen) == 1 else None
        return _panel(context, "likelihood", "Likelihood", [], "no new point yet", y_axis)
    earlier = study.start.count if study.start else 0
    title = (
        f"Likelihood of point {earlier + last:,}"
        if last - first == 1
        else f"Likelihood of points {earlier + first + 1:,}–{earlier + last:,}"
    )
    before, after = context.fit.posterior(first, last - first), context.fit.posterior(last)
    if not after.noise_learned or not (space.chosen or before.determined):
        return _panel(context, "likelihood", title, [], after.shortfall or "a flat prior needs more points")
    if not space.chosen:
        return _panel(context, "likelihood", title, _likelihood_intervals(space, before, after))
    spans = np.array([axis.span for axis in space.axes])
    likelihood = after.likelihood(before, space.rows, spans, space.marginal)
    if likelihood is None:
        return _panel(context, "likelihood", title, [], "a flat prior on the other weights needs more points")
    if len(space.chosen) == 2:
        values, frame, lines = shapes.likelihood_field(likelihood, spans)
        # A likelihood that is high everywhere would be a slab of colour, so it is paler the flatter it is.
        floor = float(values.min())
        field = Field(values, frame, role=Role.LIKELIHOOD, label="likelihood", opacity=0.7 - 0.6 * min(floor, 0.8))
        remark = "nearly flat here: it barely moves the belief" if floor > 0.5 else None
        return _panel(
            context,
            "likelihood",
            title,
            [field, Curve(*lines, role=Role.LIKELIHOOD, label="61% and 14% of its peak", size=0.5)],
            remark,
        )
    x, heights = shapes.likelihood_curve(likelihood, space.axes[0].span)
    relative = last - first > 1 or abs(heights.max()) > 200
    values = np.exp(heights - heights.max() * relative)
    label, top = (
        ("likelihood / its peak", 1.0) if relative else ("likelihood", round_up(float(values.max()) / 1.5) * 1.5)
    )
    marks: list[Mark] = [
        Band(x, np.zeros_like(x), values, role=Role.LIKELIHOOD, opacity=0.25),
        Curve(x, values, role=Role.LIKELIHOOD, label="likelihood"),
    ]
    return _panel(context, "likelihood", title, marks, y_axis=context.axis("likelihood", label, (0, 1.08 * top)))
