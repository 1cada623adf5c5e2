"""The panels over x and y: sampled functions and the prediction."""

from functools import lru_cache

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.data.generator import Generator
from bayescope.data.points import X, Y
from bayescope.scene.context import CROWD, SceneContext
from bayescope.scene.marks import Band, Curve, Dots, Gesture, Intervals, Mark, Panel, Role, Text, note
from bayescope.scene.observations import dots, point_marks
from bayescope.scene.weight_space import WeightSpace
from bayescope.study.handover import handed_over
from bayescope.words import counted, short

_MOST_JUDGED = 2000
"""A larger batch is judged on this many of its points, so that the verdict keeps up with a drag."""


@lru_cache(maxsize=4)
def _truth(generator: Generator, span: Span) -> Curve:
    x = np.linspace(*span, 160)
    y = generator.function(x)
    return Curve(x, np.where(np.abs(y) < 1e100, y, np.nan), dashed=True, role=Role.TRUTH, label="truth")


def truth_marks(context: SceneContext) -> list[Mark]:
    generator = context.study.generator
    return [_truth(generator, context.x_axis.span)] if generator and context.shows_truth else []


def _tried_marks(context: SceneContext) -> list[Mark]:
    """The function whose weights are under the pointer and, while they are dragged, how it misses the points."""
    pointer = context.view_state.pointer
    weights = context.shared(WeightSpace).pointed_weights() if pointer and "x" not in pointer.at else None
    if weights is None or pointer is None:
        return []
    marks: list[Mark] = [
        Curve(context.grid, context.engine.family.expected(context.features @ weights), role=Role.POINTER, size=1.3)
    ]
    if pointer.pressed and context.step:
        table = context.study.points.spread(0, context.step, 200)
        fitted = context.engine.family.expected(context.basis.features(table[X]) @ weights)
        miss = context.after.rms_residual(weights)
        unit = " sd" if context.engine.family.extra else ""
        marks.append(Intervals(table[X], table[Y], table[X], fitted, role=Role.POINTER, size=0.5))
        marks.append(note(f"these weights miss the points by {short(miss)}{unit} (rms)"))
    return marks


def preview_marks(context: SceneContext) -> list[Mark]:
    place = context.pointing("x", "y")
    if not (place and context.previewed):
        return []
    function = context.previewed.function(context.features)
    curves = np.array([function.mean, *function.rough_interval()])
    return [
        Curve(context.grid, curves, dashed=True, role=Role.POINTER, size=0.5, opacity=0.9),
        Dots(np.array(place[:1]), np.array(place[1:]), "ring", role=Role.POINTER, size=1.2),
    ]


def _panel(context: SceneContext, name: str, title: str, marks: list[Mark], last: list[Mark]) -> Panel:
    if context.trouble and (context.step or not context.determined) and not any(isinstance(m, Text) for m in last):
        last = [*last, note(context.trouble, centred=not context.determined)]
    points = context.shared(point_marks)
    # A crowd would hide the curves, so it goes beneath them.
    crowd, points = (points[:1], points[1:]) if context.step > CROWD else ([], points)
    marks = [
        *crowd,
        *marks,
        *truth_marks(context),
        *points,
        *context.shared(preview_marks),
        *context.shared(_tried_marks),
        *last,
    ]
    return Panel(
        name, title, context.x_axis, context.y_axis, tuple(marks), gesture=context.gesture_along_x(Gesture.EDIT_POINTS)
    )


def samples_panel(context: SceneContext) -> Panel:
    marks: list[Mark] = []
    if context.determined and context.view.samples:
        curves = context.engine.family.expected(context.samples @ context.features.T)
        label = counted(context.view.samples, "sample")
        marks.append(Curve(context.grid, curves, role=Role.SERIES, label=label, size=0.7))
        if (lit := context.hovered_sample) is not None:
            marks.append(Curve(context.grid, curves[lit], role=Role.SERIES, series=lit, size=1.8))
    return _panel(context, "samples", "Sampled functions", marks, [])


def band_marks(context: SceneContext, shift: Array | float = 0.0) -> list[Mark]:
    """One band for a new observation and one for the function, both less `shift`."""
    marks: list[Mark] = []
    stride = context.after.band_stride
    if context.after.predicts_observations:
        low, high = context.after.observation(context.function).rough_interval(stride)
        marks.append(
            Band(context.grid, low - shift, high - shift, role=Role.AFTER, label="95% new point", opacity=0.14)
        )
    low, high = context.function.rough_interval(stride)
    return [*marks, Band(context.grid, low - shift, high - shift, role=Role.AFTER, label="95% function", opacity=0.32)]


def _density_marks(context: SceneContext) -> list[Mark]:
    """The predictive density at the pointer's x, on its side."""
    place = context.pointing("x")
    if not place or context.hovered_point is not None or not context.after.noise_learned:
        return []
    mixture = context.observed(context.after, context.after.function(context.basis.features(np.array(place))))
    low, high = mixture.interval(0.998, 0.25)
    y = np.linspace(low[0], high[0], 41)
    log_density = mixture.log_density(y)
    x = place[0] + np.exp(log_density - log_density.max()) * np.ptp(context.x_axis.span) * 0.07
    return [Curve(np.concatenate([place, x, place, place]), y[[0, *range(41), 40, 0]], role=Role.AFTER, size=0.5)]


def _asked_marks(context: SceneContext) -> list[Mark]:
    """Predictions at typed x, and a veil over the x that lie beyond the data."""
    at = np.array([x for x in context.view.at if abs(x) < context.basis.largest_input])
    if not at.size or not context.after.noise_learned:
        return []
    mixture = context.observed(context.after, context.after.function(context.basis.features(at)))
    (low, high), mean, study = mixture.rough_interval(), mixture.mean, context.study
    marks: list[Mark] = [
        Intervals(at, low, at, high, role=Role.POINTER),
        Dots(at, mean, role=Role.POINTER, label="asked for"),
    ]
    first, last = study.points.bounds[:, X] if study.points.count and not study.start else study.scales.domain
    bottom, top = (np.full(2, edge) for edge in context.y_axis.span)
    sides = [(context.x_axis.span[0], first)] * bool(at.min() < first) + [(last, context.x_axis.span[1])] * bool(
        at.max() > last
    )
    for number, side in enumerate(sides):
        marks.insert(
            0, Band(np.array(side), bottom, top, role=Role.GUIDE, label="beyond the data" * (not number), opacity=0.16)
        )
    spread = float(high[-1] - low[-1]) / 2
    value = short(mean[-1], int(np.clip(np.log10(abs(mean[-1]) / (spread or 1) + 1) + 3, 3, 15)))
    return [*marks, note(f"at {study.transform.format(at[-1])}: {value} ± {short(spread)}")]


def _waiting_marks(context: SceneContext) -> list[Mark]:
    """The next batch, and how it sits in the present prediction."""
    study = context.study
    if not (context.view.by_batch and context.step < study.points.count):
        return []
    number = study.batch_of(context.step)
    stop = study.ends[number]
    marks = dots(context, study.points.spread(context.step, stop, CROWD // 2), Role.GUIDE, "next batch")
    verdict = context.fit.cache.for_model(
        ("consistency", context.step, stop),
        lambda: context.engine.consistency(
            context.fit.statistics(context.step),
            study.observations(study.points.spread(context.step, stop, _MOST_JUDGED)),
        ),
    )
    return [*marks, note(f"next batch: {verdict}")] if verdict and context.after.count else marks


def prediction_panel(context: SceneContext) -> Panel:
    """The predictive mean, with one band for the function and one for a new observation."""
    if not context.determined:
        return _panel(context, "prediction", "Prediction", [], _waiting_marks(context))
    marks = band_marks(context)
    inner, (bottom, top) = marks[-1], context.y_axis.span
    filled = isinstance(inner, Band) and not context.step and inner.low.max() < bottom and inner.high.min() > top
    if context.has_ghost:
        marks.append(
            Curve(
                context.grid, context.before.function(context.features).mean, role=Role.BEFORE, label="before", size=0.7
            )
        )
    marks.append(Curve(context.grid, context.function.mean, role=Role.AFTER, label="mean"))
    if context.view.handover and (lossy := handed_over(context.fit)):
        edges = np.array(lossy.function(context.features).rough_interval())
        marks.append(
            Curve(context.grid, edges, dashed=True, role=Role.LIKELIHOOD, label="means and sds only", size=0.7)
        )
    extra = _waiting_marks(context) or _asked_marks(context)
    if filled and not extra:
        extra = [note("the prior allows so much that its band fills the plot")]
    return _panel(context, "prediction", "Prediction", marks, _density_marks(context) + extra)
