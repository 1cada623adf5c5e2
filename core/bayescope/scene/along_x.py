"""Panels that share the x axis and have a y of their own: residuals, the basis, and the information gain."""

import numpy as np

from bayescope.arrays import Array, padded
from bayescope.data.points import EXTRA, X, Y
from bayescope.scene.context import CROWD, SceneContext
from bayescope.scene.functions import band_marks
from bayescope.scene.marks import Band, Curve, Dots, Gesture, Mark, Panel, Role, note
from bayescope.scene.observations import Tally, density, dots, edit_marks
from bayescope.scene.weight_space import shown_weights
from bayescope.scene.weights import upright
from bayescope.study.active_learning import best_next
from bayescope.study.handover import handed_over
from bayescope.ticks import round_up
from bayescope.words import short

_MOST_RESIDUALS = 20_000


def _waiting(context: SceneContext, name: str, title: str, label: str, gesture: Gesture) -> Panel:
    y_axis = context.axis(name, label, (-1, 1), provisional=True)
    return Panel(name, title, context.x_axis, y_axis, (note(context.trouble or "", centred=True),), gesture=gesture)


def residuals_panel(context: SceneContext) -> Panel:
    """What the posterior mean leaves over, in the bands that it should lie in."""
    study, label = context.study, f"{context.study.columns.y} − mean"
    if not context.determined:
        return _waiting(context, "residuals", "Residuals", label, context.gesture_along_x())
    mean = context.after.marginals(np.eye(context.basis.size)).mean

    def less_the_mean(table: Array) -> Array:
        table = table[:, np.abs(table[X]) <= context.basis.largest_input + abs(study.scales.x_low)]
        table[Y] -= context.basis.features(table[X]) @ mean
        return table

    def residuals(start: int, stop: int, most: int) -> Array:
        return less_the_mean(study.points.spread(start, stop, most))

    crowded, waiting = context.step > CROWD, context.view.by_batch and context.step < study.points.count
    older = residuals(
        0, context.step if crowded else context.previous, max(CROWD, 10 * _MOST_RESIDUALS // (8 + context.basis.size))
    )
    newest = residuals(context.previous, context.step, CROWD // (4 if crowded else 1))
    coming = residuals(context.step, study.ends[study.batch_of(context.step)] if waiting else context.step, CROWD // 2)
    every = np.hstack([older, newest, coming])
    bars = context.engine.family.error_bars(every[EXTRA])
    sizes = np.abs(every[Y]) if bars is None else np.abs(every[Y]) + bars
    noise = 0.0
    if context.after.noise and context.after.noise_learned:
        noise = float(context.after.noise.quantiles(np.array([0.5]))[0])
    limit = max(float(sizes.max(initial=0.0)), 2.2 * noise) or study.scales.y_spread
    limit = 1.5 * round_up(limit / 1.4)
    y_axis = context.axis("residuals", label, (-limit, limit), provisional=bool(context.trouble) or not context.step)
    spans = context.x_axis.span, y_axis.span
    marks: list[Mark] = [
        *band_marks(context, context.function.mean),
        Curve(context.grid[[0, -1]], np.zeros(2), role=Role.AFTER, label="mean", size=0.7),
    ]
    if crowded:
        label = "points" if older.shape[1] == context.step else f"{older.shape[1]:,} of the points"
        marks.insert(0, density(Tally.of(older, spans), spans, label))
    else:
        marks += dots(context, older, Role.DATA, "points")
    if context.view.handover and (lossy := handed_over(context.fit)):
        edges = np.array(lossy.function(context.features).rough_interval()) - context.function.mean
        marks.append(
            Curve(context.grid, edges, dashed=True, role=Role.LIKELIHOOD, label="means and sds only", size=0.7)
        )
    marks += dots(context, newest, Role.NEWEST, "newest") + dots(context, coming, Role.GUIDE, "next batch")
    marks += edit_marks(context, less_the_mean)
    return Panel("residuals", "Residuals", context.x_axis, y_axis, tuple(marks), gesture=context.gesture_along_x())


def basis_panel(context: SceneContext) -> Panel:
    """Each basis function, plain or times the mean of its weight."""
    weights = shown_weights(context.study)
    curves = context.basis.design(context.grid, weights.origin).T
    scaled = context.view.scaled_basis and context.determined
    marks: list[Mark] = []
    if scaled:
        curves = curves * context.after.marginals(weights.rows).mean[:, None]
        marks.append(Curve(context.grid, curves.sum(axis=0), role=Role.AFTER, label="their sum: the mean", size=1.4))
    heights = np.abs(curves).max(axis=1)
    uneven = not scaled and not context.basis.local and heights.max() > 20 * heights.min() > 0
    if uneven:
        curves = curves / heights[:, None]
    shown = np.vstack([curves, curves.sum(axis=0)]) if scaled else curves
    step = round_up(float(np.ptp(shown)) / 4 or 1.0)
    span = padded(np.floor(shown.min() / step) * step, np.ceil(shown.max() / step) * step, 0.06)
    if len(curves) <= 5:
        marks[:0] = [
            Curve(context.grid, curve, role=Role.SERIES, series=i, label=weights.labels[i], size=0.8)
            for i, curve in enumerate(curves)
        ]
    else:
        marks.insert(0, Curve(context.grid, curves, role=Role.SERIES, label=f"{len(curves)} basis functions", size=0.7))
    y_axis = context.axis("basis", "wⱼ φⱼ(x)" if scaled else "φⱼ(x)" + " / its greatest" * bool(uneven), span)
    return Panel(
        "basis",
        "Basis functions" + " times their weights" * scaled,
        context.x_axis,
        y_axis,
        tuple(marks),
        gesture=context.gesture_along_x(),
    )


def information_panel(context: SceneContext) -> Panel:
    """What an observation at each x is expected to teach about the weights."""
    title, label, best = "Where to measure next", "expected gain (nats)", best_next(context.fit)
    gesture = Gesture.ASK if context.study.endless else Gesture.NONE
    if best is None or not context.after.noise_learned:
        return _waiting(context, "information", title, label, gesture)
    study, x = context.study, np.array(best[:1])
    family = context.engine.family
    # With no point to go by, the peak is in the right place for any sd, and the label says which was taken.
    extra = context.usual_extra or study.scales.y_spread
    weight = family.weight_of(np.array([extra]))
    if family.extra:
        label = f"expected gain at {family.extra} {short(extra)} (nats)"
    gain, peak = (
        context.after.information(features, 1.0 if weight is None else weight)
        for features in (context.features, context.basis.features(x))
    )
    y_axis = context.axis("information", label, (0, 1.25 * round_up(max(float(gain.max()), 1e-200))))
    place = study.transform.brief(best[0])
    marks = (
        Band(context.grid, np.zeros_like(gain), gain, role=Role.LIKELIHOOD, opacity=0.2),
        Curve(context.grid, gain, role=Role.LIKELIHOOD, label="information gain"),
        upright(best[0], y_axis, Role.GUIDE),
        Dots(x, peak, role=Role.NEWEST, label=f"{'best' if best[1] is None else 'best unused row'}: {place}", size=1.4),
    )
    return Panel("information", title, context.x_axis, y_axis, marks, gesture=gesture)
