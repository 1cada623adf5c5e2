"""Panels against the number of points: the weights, their sd, the evidence, surprise, and the band's width."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from bayescope.arrays import Array, padded
from bayescope.data.points import Points
from bayescope.progress import unwatched
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Axis, Band, Curve, Dots, Gesture, Mark, Panel, Role, note
from bayescope.scene.weight_space import WeightSpace, shown_weights
from bayescope.scene.weights import upright
from bayescope.study.fit import Fit
from bayescope.study.history import MOST_STEPS, History, band_history, cost, history, logarithmic
from bayescope.study.stepping import go_to
from bayescope.study.study import Batch, Study, View
from bayescope.ticks import count_ticks, log_ticks, number_ticks
from bayescope.words import short

BUSY = "working through the points…"


def _history(context: SceneContext) -> History | None:
    fit, rows = context.fit, shown_weights(context.study).rows
    return fit.scheduler.result("history", cost(fit), lambda progress: history(fit, rows, progress, coarse=True))


def place_of(fit: Fit, steps: Array) -> Array:
    """Where steps lie on the axis of N."""
    return np.log10(np.where(steps > 0, steps, np.nan)) if logarithmic(fit) else steps.astype(float)


def step_at(fit: Fit, place: float) -> int:
    step = 10 ** min(place, 8) if logarithmic(fit) else place
    return round(min(max(step, 0), fit.study.points.count))


def _last_step(study: Study) -> int:
    """While a generator is being asked, the axis leaves room for the points to come."""
    return max(study.points.count, 40 if study.endless and study.view.asking else 5)


def step_axis(context: SceneContext) -> Axis:
    count = _last_step(context.study)
    if logarithmic(context.fit):
        return context.axis("log step", "points absorbed, N", padded(0, np.log10(count), 0.03), log_ticks)
    return context.axis("step", "points absorbed, N", padded(0, count, 0.03), count_ticks)


def timeline(
    context: SceneContext,
    name: str,
    title: str,
    label: str,
    marks: list[Mark],
    ranged: Array,
    missing: str,
    log: bool = False,
) -> Panel:
    """A panel whose y axis holds the finite values of `ranged`, with the present step marked."""
    values = ranged[np.isfinite(ranged)]
    span = padded(values.min(), values.max(), 0.08) if values.size else (0.0, 1.0)
    y_axis = context.axis(
        name, label, span, (log_ticks if log else number_ticks) if values.size else lambda _: (), not values.size
    )
    if not values.size:
        return Panel(
            name, title, step_axis(context), y_axis, (note(missing, centred=True),), gesture=Gesture.GO_TO_STEP
        )
    now = np.nan_to_num(place_of(context.fit, np.array([context.step])), nan=-1.0)[0]
    return Panel(
        name,
        title,
        step_axis(context),
        y_axis,
        (replace(upright(now, y_axis, Role.GUIDE, "now"), size=0.6), *marks),
        gesture=Gesture.GO_TO_STEP,
    )


def _from_history(
    context: SceneContext,
    name: str,
    title: str,
    label: str,
    draw: Callable[[History, Array], tuple[list[Mark], Array]],
    missing: str = "needs more points",
    log: bool = False,
) -> Panel:
    """`draw` gets the history and the place of each step, which is NaN for steps still to come."""
    past = context.shared(_history)
    if past is None:
        return timeline(context, name, title, label, [], np.empty(0), BUSY)
    marks, ranged = draw(past, np.where(past.steps <= context.step, place_of(context.fit, past.steps), np.nan))
    return timeline(context, name, title, label, marks, ranged, missing, log)


def _weight_panel(context: SceneContext, indices: list[int]) -> Panel:
    space, alone = context.shared(WeightSpace), len(indices) == 1
    role = Role.AFTER if alone else Role.SERIES

    def draw(past: History, x: Array) -> tuple[list[Mark], Array]:
        marks: list[Mark] = []
        for i in indices[:12]:
            shown = np.isfinite(x + past.lower[:, i])
            band = Band(
                x[shown],
                past.lower[shown, i],
                past.upper[shown, i],
                role=role,
                series=i,
                opacity=0.25 if alone else 0.1,
            )
            marks.append(replace(band, label="95%" * (i == indices[0])))
        marks.append(Curve(x, past.mean[:, indices].T, role=role, label="mean", size=1.0 if alone else 0.7))
        marks.append(
            Curve(
                x,
                past.least_squares[:, indices].T,
                dashed=True,
                role=Role.LIKELIHOOD if alone else role,
                label="least squares",
                size=0.7 if alone else 0.5,
            )
        )
        # The first few steps under a weak prior would flatten all the rest.
        widths = (past.upper - past.lower)[:, indices]
        telling = widths <= 12 * np.fmin.reduce(widths[len(widths) // 4 :], axis=0, initial=np.inf) + 4 * np.nan_to_num(
            widths[len(widths) // 4]
        )
        ranged = np.concatenate([past.lower[:, indices][telling], past.upper[:, indices][telling]])
        if space.truth is not None and alone:
            marks.append(
                Curve(
                    np.array(step_axis(context).span),
                    np.full(2, space.truth[indices[0]]),
                    dashed=True,
                    role=Role.TRUTH,
                    label="truth",
                )
            )
            ranged = np.append(ranged, space.truth[indices[0]])
        return marks, ranged

    label = space.weights.labels[indices[0]] if alone else "weights"
    return _from_history(
        context,
        f"history {indices[0] if alone else 'all'}",
        f"History of {label if alone else 'the weights'}",
        label,
        draw,
    )


def weight_history_panels(context: SceneContext) -> list[Panel]:
    chosen = context.shared(WeightSpace).chosen
    return [_weight_panel(context, [i]) for i in chosen] or [_weight_panel(context, list(range(context.basis.size)))]


def sd_panel(context: SceneContext) -> Panel:
    space = context.shared(WeightSpace)

    def draw(past: History, x: Array) -> tuple[list[Mark], Array]:
        logs = np.log10(past.sd.T + 1e-300)
        if context.study.model.scaled:
            logs[:, 0] = np.nan  # a weak prior's sd would flatten all the rest
        if not space.chosen:
            return [Curve(x, logs, role=Role.SERIES, label="each weight", size=0.7)], logs
        curves: list[Mark] = [
            Curve(x, logs[i], role=Role.SERIES, series=n, label=space.weights.labels[i])
            for n, i in enumerate(space.chosen)
        ]
        return curves, logs[list(space.chosen)]

    return _from_history(context, "sd", "Shrinking uncertainty", "posterior sd", draw, log=True)


def evidence_panel(context: SceneContext) -> Panel:
    def draw(past: History, x: Array) -> tuple[list[Mark], Array]:
        latest = past.log_evidence[past.steps <= context.step][-1]
        return [
            Curve(x, past.log_evidence, role=Role.AFTER, label=f"log evidence: {short(latest, 5)}")
        ], past.log_evidence

    return _from_history(
        context, "evidence", "Evidence", "ln p(y so far)", draw, "under a flat prior the evidence does not exist"
    )


def surprise_panel(context: SceneContext) -> Panel:
    def draw(past: History, x: Array) -> tuple[list[Mark], Array]:
        shown = np.isfinite(x + past.surprise)
        label = "each point" if past.steps[-1] < len(past.steps) else "a sample of the points"
        return [Dots(x[shown], past.surprise[shown], role=Role.NEWEST, label=label, size=0.7)], past.surprise

    return _from_history(context, "surprise", "Surprise: −ln p(y | earlier y)", "surprise (nats)", draw)


@lru_cache(maxsize=4)
def _unguided(empty: Study, count: int) -> tuple[Array, Array]:
    return band_history(Fit(go_to(empty, count)), unwatched)


_NO_POINTS = Points()


def band_panel(context: SceneContext) -> Panel:
    """The widest point of the function's band; for a generator, beside what its own x would give."""
    study, target, count = context.study, context.view.target_width, _last_step(context.study)
    past = context.fit.scheduler.result(
        ("band", study.generator), cost(context.fit) / 2, partial(band_history, context.fit)
    )
    steps, widths = past or (np.zeros(1), np.full(1, np.nan))
    ranged, x = np.log10(widths + 1e-300), np.where(steps <= context.step, place_of(context.fit, steps), np.nan)
    marks: list[Mark] = [Curve(x, ranged, role=Role.AFTER, label="these points")]
    if study.endless and count <= MOST_STEPS and context.basis.size <= 50:
        empty = replace(study, points=_NO_POINTS, batches=(Batch("", 0),), generated=0, step=0, view=View())
        steps, widths = _unguided(empty, count)
        own = np.log10(widths + 1e-300)
        marks.insert(0, Curve(steps.astype(float), own, role=Role.BEFORE, label="the generator's own x"))
        ranged = np.append(ranged, own)
    if target > 0:
        ends, level = np.array(step_axis(context).span), np.full(2, np.log10(target))
        marks.append(Curve(ends, level, dashed=True, role=Role.LIKELIHOOD, label="target", size=0.7))
        ranged = np.append(ranged, level)
    missing = "needs more points" if past else BUSY
    return timeline(context, "band", "Widest part of the band", "95% width", marks, ranged, missing, log=True)
