"""The view of the prediction: its mean, its bands, and what the user asks of it."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import X
from bayescope.inference.distribution import LEVEL, Distribution, rough_tolerance
from bayescope.inference.engine import Consistency
from bayescope.inference.families.family import Family
from bayescope.progress import Progress
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Band, Curve, Dots, Gesture, Intervals, Mark, Panel, Role, Text, note
from bayescope.scene.regression import answers
from bayescope.scene.regression.functions import function_panel, veils_beyond
from bayescope.scene.regression.grid import answerable, asked_x, predictive
from bayescope.scene.regression.keys import BEFORE_KEY, band_keys, with_bands
from bayescope.scene.regression.points import MOST_WAITING, coming_marks, dots, waiting_points
from bayescope.scene.regression.vague import VAGUE_OPACITY, fills, possible_span, washed_out
from bayescope.scene.style import HAIRLINE, MEDIUM, THIN, level_label
from bayescope.study.evaluation import centre_name, centre_of
from bayescope.words import short

_OBSERVATION_OPACITY = 0.14
_FUNCTION_OPACITY = 0.32
"""The function's band lies inside that of a new observation, and must stand out from it."""
_HIGHEST_STAIR = 1
"""Where a count's band rises by more from one x to the next, its single steps are too narrow to place."""
_VEIL_OPACITY = 0.16
_MOST_JUDGED = 2000
"""A larger batch is judged on this many of its points, so that the verdict keeps up with a drag."""
_SOLVES_TO_JUDGE = 20
"""Where a posterior takes time, a verdict is simulated, and takes about so many times as long."""

_DENSITY_LEVEL = 0.998
"""The share of its mass over which the density at the pointer is drawn: about 3 sds each way."""
_DENSITY_POINTS = 41
_DENSITY_WIDTH = 0.07
"""The height of its peak, as a share of the plot's width."""

_LEAST_DIGITS = 3
_MOST_DIGITS = 15
_PERCENT_DECIMALS = 4


def _stairs(x: Array, counts: Array) -> tuple[Array, Array]:
    """Rows of counts along x, as steps half way between one x and the next. Large ones stay as slopes."""
    middles = (x[1:] + x[:-1]) / 2
    rises = np.abs(np.diff(counts)).max(axis=0)
    slant = np.where(rises > _HIGHEST_STAIR, np.diff(x) / 2, 0.0)
    corners = np.column_stack([middles - slant, middles + slant]).ravel()
    return np.concatenate([x[:1], corners, x[-1:]]), np.repeat(counts, 2, axis=1)


def _bands(context: SceneContext) -> list[Band]:
    after = context.after
    level = context.view.level

    def band(distribution: Distribution, key: Mark, opacity: float) -> Band:
        x = context.grid
        ends = np.array(distribution.rough_interval(after.band_stride, level))
        if distribution.discrete:
            x, ends = _stairs(x, ends)
        return Band(x, *ends, role=key.role, label=key.label, brief=key.brief, opacity=opacity)

    inner, *outer = band_keys(context.engine.family)
    marks = []
    if after.predicts_observations:
        marks = [band(after.observation(context.function), key, _OBSERVATION_OPACITY) for key in outer]
    return [*marks, band(context.function, inner, _FUNCTION_OPACITY)]


def bands(context: SceneContext, shift: Array | None = None) -> list[Band]:
    """The band of a new observation, if there is one, and then that of the function; both less `shift`."""

    def shifted(band: Band) -> Band:
        if shift is None:
            return band
        own = np.interp(band.x, context.grid, shift)
        return replace(band, low=band.low - own, high=band.high - own)

    return list(map(shifted, context.shared(_bands)))


def overlay_marks(context: SceneContext, shift: Array | float = 0.0) -> list[Mark]:
    """The edges of the function's band under each of the overlays, less `shift`."""
    marks: list[Mark] = []
    for posterior, label, role in context.overlays:
        ends = posterior.function(context.features).rough_interval(posterior.band_stride, context.view.level)
        edges = np.array(ends) - shift
        marks.append(Curve(context.grid, edges, dashed=True, role=role, label=label, size=THIN))
    return marks


def _places_for_counts(context: SceneContext, distribution: Distribution, low: float, high: float) -> Array:
    """Where to draw the density of a probability or a rate, which may be infinite at an end, or of a count."""
    _, top = context.y_axis.span
    edges = np.linspace(low, max(min(high, top), low), _DENSITY_POINTS)
    return np.unique(edges.round()) if distribution.discrete else (edges[1:] + edges[:-1]) / 2


def _density_marks(context: SceneContext) -> list[Mark]:
    """The predictive density at the pointer's x, on its side, as a closed outline or as a bar for each count."""
    place = context.pointing("x")
    if not place or context.hovered_point is not None or not context.after.noise_learned:
        return []
    if not answerable(context.fit, np.array(place)).size:
        return []
    (base,) = place
    distribution = predictive(context.fit, context.after, np.array(place))
    (low,), (high,) = distribution.interval(_DENSITY_LEVEL, rough_tolerance(LEVEL))
    y = np.linspace(low, high, _DENSITY_POINTS)
    if context.engine.family.link:
        y = _places_for_counts(context, distribution, low, high)
    log_density = distribution.log_density(y)
    x = base + np.exp(log_density - log_density.max()) * np.ptp(context.x_axis.span) * _DENSITY_WIDTH
    if distribution.discrete:
        return [Intervals(np.full(len(y), base), y, x, y, role=Role.AFTER, size=MEDIUM)]
    outline_x = np.concatenate([[base], x, [base, base]])
    outline_y = np.concatenate([y[:1], y, y[[-1, 0]]])
    return [Curve(outline_x, outline_y, role=Role.AFTER, size=HAIRLINE)]


def _veils(context: SceneContext, asked: Array) -> list[Mark]:
    """A veil over each side beyond the data on which a prediction is asked for."""
    study = context.study
    of_points = study.points.count and not (study.start or study.slice.along)
    first, last = study.points.bounds[:, X] if of_points else study.curve_scales.domain
    low = first if asked.min() < first else -np.inf
    high = last if asked.max() > last else np.inf
    return veils_beyond(context, (low, high), "beyond the data", _VEIL_OPACITY)


def _plus_or_minus(mean: float, spread: float) -> str:
    """With as many digits of the mean as the spread leaves meaningful."""
    digits = np.log10(abs(mean) / (spread or 1) + 1) + _LEAST_DIGITS
    return f"{short(mean, int(np.clip(digits, _LEAST_DIGITS, _MOST_DIGITS)))} ± {short(spread)}"


def _count_text(family: Family, value: float) -> str:
    """A probability as a percentage, or else a rate or a count."""
    _, most = family.support
    return f"{short(round(100 * value, _PERCENT_DECIMALS))}%" if most == 1 else short(value)


def _in_words(context: SceneContext, centre: float, low: float, high: float) -> str:
    """A prediction. One that is lopsided in y's own units gives both its ends."""
    family = context.engine.family
    if family.link:
        return "{}, from {} to {}".format(*(_count_text(family, value) for value in (centre, low, high)))
    if context.study.columns.log_y:
        return "{}, from {} to {}".format(*map(context.study.y_transform.brief, (centre, low, high)))
    return _plus_or_minus(centre, float(high - low) / 2)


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
        family = context.engine.family
        centre = distribution.quantiles([0.5])[0] if distribution.discrete else centre_of(distribution, family)
        marks = [
            *_veils(context, x),
            Intervals(x, low, x, high, role=Role.POINTER),
            Dots(x, centre, role=Role.POINTER, label=f"asked for, {level_label(context.view.level)}"),
        ]
        if x[-1] == asked[-1]:
            value = _in_words(context, centre[-1], low[-1], high[-1])
    held = ", with the other inputs held" if context.study.columns.others else ""
    return [*marks, note(f"at {context.study.transform.format(asked[-1])}{held}: {value}")]


def _waiting_marks(context: SceneContext) -> list[Mark]:
    """The next batch, and how it sits in the present prediction."""
    waiting = waiting_points(context)
    if not waiting:
        return []
    study = context.study

    def judge(_: Progress) -> Consistency | None:
        batch = study.observations(study.points.spread(waiting.start, waiting.stop, _MOST_JUDGED))
        return context.engine.consistency(context.fit.statistics(context.step), batch)

    marks = dots(context, study.points.spread(waiting.start, waiting.stop, MOST_WAITING), Role.GUIDE, "next batch")
    seconds = _SOLVES_TO_JUDGE * context.fit.solving(context.step)
    verdict = context.fit.scheduler.result(("consistency", waiting.start, waiting.stop), seconds, judge)
    if verdict and context.after.count:
        marks.append(note(f"next batch: {verdict}"))
    return marks


def _with_answers(context: SceneContext, remarks: list[Mark]) -> list[Mark]:
    """All words share one note, in the upper corner that the curve leaves free."""
    lines = [mark.text for mark in remarks if isinstance(mark, Text)]
    words = note("\n".join([*lines, *answers.answer_lines(context)]))
    if context.centre[0] > context.centre[-1]:
        words = replace(words, x=1 - words.x, anchor=(1.0, 1.0))
    return [*(mark for mark in remarks if not isinstance(mark, Text)), *answers.answer_marks(context), words]


def prediction_panel(context: SceneContext) -> Panel:
    """The predictive mean, with one band for the function and one for a new observation."""
    if not context.determined:
        panel = function_panel(context, "prediction", "Prediction", coming_marks(context), _waiting_marks(context))
        return with_bands(context, panel, BEFORE_KEY)
    *outer_bands, function_band = bands(context)
    curves: list[Mark] = [washed_out(band, possible_span(context)) for band in (*outer_bands, function_band)]
    family = context.engine.family
    if context.shows_before:
        before = centre_of(context.before.function(context.features), family, context.before.band_stride)
        curves.append(Curve(context.grid, before, role=Role.BEFORE, label="before", size=THIN))
    says_nothing = not context.step and fills(function_band, possible_span(context))
    opacity = VAGUE_OPACITY if says_nothing else 1.0
    curves.append(Curve(context.grid, context.centre, role=Role.AFTER, label=centre_name(family), opacity=opacity))
    curves += overlay_marks(context)
    remarks = _waiting_marks(context) or _asked_marks(context)
    if says_nothing:
        remarks = remarks or [note("the prior allows so much that its band fills the plot")]
        curves += coming_marks(context)
    if context.view.questions:
        remarks = [*answers.answer_marks(context), *remarks] if context.trouble else _with_answers(context, remarks)
    panel = function_panel(context, "prediction", "Prediction", curves, _density_marks(context) + remarks)
    panel = with_bands(context, panel, BEFORE_KEY)
    if context.view.quiz or not context.view.questions:
        return panel
    return replace(panel, gesture=Gesture.EDIT_POINTS_AND_LEVELS)
