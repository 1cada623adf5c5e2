"""The views that share the x axis and have a y of their own: the residuals and the basis."""

import numpy as np

from bayescope.arrays import Array, Span, padded
from bayescope.data.points import EXTRA, X, Y
from bayescope.scene.context import CROWD, SceneContext
from bayescope.scene.marks import Curve, Gesture, Mark, Panel, Role, note
from bayescope.scene.regression.crowd import Tally, density
from bayescope.scene.regression.grid import largest_x
from bayescope.scene.regression.keys import with_bands
from bayescope.scene.regression.points import MOST_NEWEST, MOST_WAITING, dots, edit_marks, waiting_points
from bayescope.scene.regression.prediction import bands, overlay_marks
from bayescope.scene.regression.response import on_rails, y_name
from bayescope.scene.regression.vague import washed_out
from bayescope.scene.shapes import normal_reach
from bayescope.scene.style import HEAVY, MEDIUM, THIN
from bayescope.scene.weight_space import shown_weights
from bayescope.study.adjusted import residuals_of
from bayescope.study.evaluation import centre_name
from bayescope.ticks import round_up

_RESIDUAL_WORK = 200_000
"""How many features can be evaluated in one frame. Of more points, a sample is shown."""
_WORK_A_POINT = 8
"""What a residual costs besides its features, in the same units."""
_MEDIAN = np.array([0.5])
_BAND_ROOM = 1.12
"""The axis holds the band of a new point with this much to spare, however small the residuals are."""
_LIMITS = np.array([1.1, 1.6, 2.2, 3.3, 4.4, 5.5, 8.0, 11.0])
"""The end of the axis of residuals is one of these times a power of ten, so that it seldom moves."""
_CLEARANCE = 1.06
"""Keeps the largest residual off the frame."""

_UNEVEN = 20
"""If one basis function is so many times taller than another, each is shown over its own height."""
_MOST_NAMED = 5
"""More basis functions share one entry in the legend."""
_BASIS_STEPS = 4
"""The ends of the axis move in steps of about one part in so many."""
_BASIS_MARGIN = 0.06


def trouble_panel(context: SceneContext, name: str, title: str, label: str, gesture: Gesture) -> Panel:
    """A panel along x that only says why the step gives no numbers. `label` is that of its y axis."""
    y_axis = context.axis(name, label, (-1, 1), provisional=True)
    return Panel(name, title, context.x_axis, y_axis, (note(context.trouble or "", centred=True),), gesture=gesture)


def _residual_span(context: SceneContext, residuals: Array) -> Span:
    """A range about 0 that holds a table of residuals, their error bars and the noise."""
    if on_rails(context.study):
        return -_BAND_ROOM, _BAND_ROOM
    sizes = np.abs(residuals[Y])
    bars = context.engine.family.error_bars(residuals[EXTRA])
    if bars is not None:
        sizes += bars
    largest = float(sizes.max(initial=0.0))
    noise = context.after.noise
    if noise and context.after.noise_learned:
        sds = _BAND_ROOM * normal_reach(context.view.level)
        largest = max(largest, sds * noise.quantiles(_MEDIAN).item())
    needed = _CLEARANCE * (largest or context.study.scales.y_spread)
    limits = _LIMITS * 10 ** np.floor(np.log10(needed))
    limit = float(limits[np.searchsorted(limits, needed)])
    return -limit, limit


def residuals_panel(context: SceneContext) -> Panel:
    """What the posterior mean leaves over, in the bands that it should lie in."""
    study = context.study
    basis = context.basis
    family = context.engine.family
    label = f"{y_name(study)} − {centre_name(family)}"
    if not context.determined:
        return trouble_panel(context, "residuals", "Residuals", label, context.gesture_along_x())
    # `Posterior.function` would work out a variance for each of thousands of points as well.
    mean_weights = context.after.marginals(np.eye(basis.size)).mean

    def centre_at(x: Array) -> Array:
        return np.interp(x, context.grid, context.centre) if family.link else basis.features(x) @ mean_weights

    def reached(table: Array) -> Array:
        return table[:, np.abs(table[X]) <= largest_x(context.engine.basis, study.scales)]

    def less_the_mean(table: Array) -> Array:
        table = reached(table)
        if study.columns.others:
            return residuals_of(context.fit, table)
        table[Y] -= centre_at(table[X])
        return table

    crowded = context.step > CROWD
    most_older = max(CROWD, _RESIDUAL_WORK // (_WORK_A_POINT + basis.size))
    tables = [
        reached(study.points.spread(0, context.step if crowded else context.previous, most_older)),
        reached(study.points.spread(context.previous, context.step, MOST_NEWEST if crowded else CROWD)),
        reached(study.points.spread(context.step, waiting_points(context).stop, MOST_WAITING)),
    ]
    older, newest, waiting = map(less_the_mean, tables)
    span = _residual_span(context, np.hstack([older, newest, waiting]))
    y_axis = context.axis("residuals", label, span, provisional=bool(context.trouble) or not context.step)

    # Counts are not adjusted, so a band at the held values would not be theirs.
    around = [] if family.link and study.columns.others else bands(context, context.centre)
    marks: list[Mark] = [
        *(washed_out(band, y_axis.span) for band in around),
        Curve(context.grid[[0, -1]], np.zeros(2), role=Role.AFTER, label=centre_name(family), size=THIN),
    ]
    if crowded:
        spans = context.x_axis.span, y_axis.span
        shown = older.shape[1]
        crowd_label = "points" if shown == context.step else f"{shown:,} of the points"
        marks.insert(0, density(Tally.of(older, spans), spans, crowd_label))
    else:
        marks += dots(context, tables[0], Role.DATA, "points", y=older[Y])
    marks += overlay_marks(context, context.centre)
    marks += dots(context, tables[1], Role.NEWEST, "newest", y=newest[Y])
    marks += dots(context, tables[2], Role.GUIDE, "next batch", y=waiting[Y])
    marks += edit_marks(context, less_the_mean)
    panel = Panel("residuals", "Residuals", context.x_axis, y_axis, tuple(marks), gesture=context.gesture_along_x())
    return with_bands(context, panel) if around else panel


def _basis_span(values: Array) -> Span:
    step = round_up(float(np.ptp(values)) / _BASIS_STEPS or 1.0)
    return padded(np.floor(values.min() / step) * step, np.ceil(values.max() / step) * step, _BASIS_MARGIN)


def _basis_marks(x: Array, curves: Array, labels: tuple[str, ...]) -> list[Mark]:
    if len(curves) > _MOST_NAMED:
        return [Curve(x, curves, role=Role.SERIES, label=f"{len(curves)} basis functions", size=THIN)]
    return [Curve(x, curve, role=Role.SERIES, series=i, label=labels[i], size=MEDIUM) for i, curve in enumerate(curves)]


def basis_panel(context: SceneContext) -> Panel:
    """Each basis function, plain or times the mean of its weight."""
    weights = shown_weights(context.study)
    curves = context.basis.design(context.grid, weights.origin).T
    title = "Basis functions"
    if context.view.scaled_basis and context.determined:
        title += " times their weights"
        curves = curves * context.after.marginals(weights.rows).mean[:, None]
        total = curves.sum(axis=0)
        marks = _basis_marks(context.grid, curves, weights.labels)
        label = f"their sum: the {context.engine.family.link or 'mean'}"
        marks.append(Curve(context.grid, total, role=Role.AFTER, label=label, size=HEAVY))
        y_axis = context.axis("basis", "wⱼ φⱼ(x)", _basis_span(np.vstack([curves, total])))
    else:
        label = "height, φ(x)"
        heights = np.abs(curves).max(axis=1)
        if not context.basis.local and heights.max() > _UNEVEN * heights.min() > 0:
            label = "height, scaled to 1"
            curves = curves / heights[:, None]
        marks = _basis_marks(context.grid, curves, weights.labels)
        y_axis = context.axis("basis", label, _basis_span(curves))
    return Panel("basis", title, context.x_axis, y_axis, tuple(marks), gesture=context.gesture_along_x())
