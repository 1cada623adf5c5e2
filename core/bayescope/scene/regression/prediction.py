"""The view of the prediction: its mean, its bands, and what the user asks of it."""

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import X
from bayescope.inference.distribution import LEVEL, Distribution, rough_tolerance
from bayescope.inference.engine import Consistency
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Band, Curve, Dots, Intervals, Mark, Panel, Role, note
from bayescope.scene.regression.functions import function_panel, veils_beyond
from bayescope.scene.regression.grid import answerable, asked_x, predictive
from bayescope.scene.regression.points import MOST_WAITING, dots, waiting_points
from bayescope.scene.style import HAIRLINE, HANDOVER_LABEL, THIN, level_label
from bayescope.words import short

_OBSERVATION_OPACITY = 0.14
_FUNCTION_OPACITY = 0.32
"""The function's band lies inside that of a new observation, and must stand out from it."""
_VEIL_OPACITY = 0.16
_MOST_JUDGED = 2000
"""A larger batch is judged on this many of its points, so that the verdict keeps up with a drag."""

_DENSITY_LEVEL = 0.998
"""The share of its mass over which the density at the pointer is drawn: about 3 sds each way."""
_DENSITY_POINTS = 41
_DENSITY_WIDTH = 0.07
"""The height of its peak, as a share of the plot's width."""

_LEAST_DIGITS = 3
_MOST_DIGITS = 15


def bands(context: SceneContext, shift: Array | float = 0.0) -> list[Band]:
    """The band of a new observation, if there is one, and then that of the function; both less `shift`."""
    after = context.after
    level = context.view.level

    def band(distribution: Distribution, name: str, opacity: float) -> Band:
        low, high = distribution.rough_interval(after.band_stride, level)
        label = f"{level_label(level)} {name}"
        return Band(context.grid, low - shift, high - shift, role=Role.AFTER, label=label, opacity=opacity)

    marks = []
    if after.predicts_observations:
        marks.append(band(after.observation(context.function), "new point", _OBSERVATION_OPACITY))
    return [*marks, band(context.function, "function", _FUNCTION_OPACITY)]


def handover_marks(context: SceneContext, shift: Array | float = 0.0) -> list[Mark]:
    """The edges of the function's band had only means and sds been handed over, less `shift`."""
    if not context.handed_over:
        return []
    edges = np.array(context.handed_over.function(context.features).rough_interval(level=context.view.level)) - shift
    return [Curve(context.grid, edges, dashed=True, role=Role.LIKELIHOOD, label=HANDOVER_LABEL, size=THIN)]


def _density_marks(context: SceneContext) -> list[Mark]:
    """The predictive density at the pointer's x, on its side, as a closed outline."""
    place = context.pointing("x")
    if not place or context.hovered_point is not None or not context.after.noise_learned:
        return []
    if not answerable(context.fit, np.array(place)).size:
        return []
    (base,) = place
    distribution = predictive(context.fit, context.after, np.array(place))
    (low,), (high,) = distribution.interval(_DENSITY_LEVEL, rough_tolerance(LEVEL))
    y = np.linspace(low, high, _DENSITY_POINTS)
    log_density = distribution.log_density(y)
    x = base + np.exp(log_density - log_density.max()) * np.ptp(context.x_axis.span) * _DENSITY_WIDTH
    outline_x = np.concatenate([[base], x, [base, base]])
    outline_y = np.concatenate([[low], y, [high, low]])
    return [Curve(outline_x, outline_y, role=Role.AFTER, size=HAIRLINE)]


def _veils(context: SceneContext, asked: Array) -> list[Mark]:
    """A veil over each side beyond the data on which a prediction is asked for."""
    study = context.study
    first, last = study.points.bounds[:, X] if study.points.count and not study.start else study.scales.domain
    low = first if asked.min() < first else -np.inf
    high = last if asked.max() > last else np.inf
    return veils_beyond(context, (low, high), "beyond the data", _VEIL_OPACITY)


def _plus_or_minus(mean: float, spread: float) -> str:
    """With as many digits of the mean as the spread leaves meaningful."""
    digits = np.log10(abs(mean) / (spread or 1) + 1) + _LEAST_DIGITS
    return f"{short(mean, int(np.clip(digits, _LEAST_DIGITS, _MOST_DIGITS)))} ± {short(spread)}"


def _asked_marks(context: SceneContext) -> list[Mark]:
    """Predictions at typed x, with the last of them in words."""
    asked = asked_x(context.fit)
    if not asked.size or not context.after.noise_learned:
        return []
    x = answerable(context.fit, asked)
    marks: list[Mark] = []
    value = "no prediction"
    if x.size:
        distribution = predictive(context.fit, context.after, x)
        low, high = distribution.rough_interval(level=context.view.level)
        marks = [
            *_veils(context, x),
            Intervals(x, low, x, high, role=Role.POINTER),
            Dots(x, distribution.mean, role=Role.POINTER, label=f"asked for, {level_label(context.view.level)}"),
        ]
        if x[-1] == asked[-1]:
            value = _plus_or_minus(distribution.mean[-1], float(high[-1] - low[-1]) / 2)
    return [*marks, note(f"at {context.study.transform.format(asked[-1])}: {value}")]


def _waiting_marks(context: SceneContext) -> list[Mark]:
    """The next batch, and how it sits in the present prediction."""
    waiting = waiting_points(context)
    if not waiting:
        return []
    study = context.study

    def judge() -> Consistency | None:
        batch = study.observations(study.points.spread(waiting.start, waiting.stop, _MOST_JUDGED))
        return context.engine.consistency(context.fit.statistics(context.step), batch)

    marks = dots(context, study.points.spread(waiting.start, waiting.stop, MOST_WAITING), Role.GUIDE, "next batch")
    verdict = context.fit.cache.for_model(("consistency", waiting.start, waiting.stop), judge)
    if verdict and context.after.count:
        marks.append(note(f"next batch: {verdict}"))
    return marks


def _fills_plot(context: SceneContext, band: Band) -> bool:
    bottom, top = context.y_axis.span
    return bool(band.low.max() < bottom and band.high.min() > top)


def prediction_panel(context: SceneContext) -> Panel:
    """The predictive mean, with one band for the function and one for a new observation."""
    if not context.determined:
        return function_panel(context, "prediction", "Prediction", [], _waiting_marks(context))
    *outer_bands, function_band = bands(context)
    curves: list[Mark] = [*outer_bands, function_band]
    if context.shows_before:
        mean_before = context.before.function(context.features).mean
        curves.append(Curve(context.grid, mean_before, role=Role.BEFORE, label="before", size=THIN))
    curves.append(Curve(context.grid, context.function.mean, role=Role.AFTER, label="mean"))
    curves += handover_marks(context)
    remarks = _waiting_marks(context) or _asked_marks(context)
    if not (remarks or context.step) and _fills_plot(context, function_band):
        remarks = [note("the prior allows so much that its band fills the plot")]
    return function_panel(context, "prediction", "Prediction", curves, _density_marks(context) + remarks)
