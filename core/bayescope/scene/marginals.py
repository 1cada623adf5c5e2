"""The view of the density of each weight and of the noise sd, over the prior and those after earlier batches."""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Span
from bayescope.inference.distribution import Distribution
from bayescope.inference.posterior import Posterior
from bayescope.models.record import KEPT_STATISTICS
from bayescope.scene.batch_keys import batch_keys, briefed
from bayescope.scene.context import SceneContext
from bayescope.scene.marginal_axes import TEXT_HEADROOM, Bulks, bulk, density_span, value_span
from bayescope.scene.marks import Axis, Curve, Dots, Gesture, Intervals, Mark, Panel, Role, note
from bayescope.scene.regression.response import on_rails
from bayescope.scene.shapes import Profile, density_curve
from bayescope.scene.style import LEAST_PEAK, MEDIUM, THIN, area_under, level_label, vertical_line
from bayescope.scene.thresholds import threshold_marks, threshold_on
from bayescope.scene.variables import Variable, noise_variable, weight_variable
from bayescope.scene.weight_space import WeightSpace
from bayescope.words import short

_MOST_PANELS = 12
"""They fill a grid of 3 by 4."""
_MOST_BESIDE_OTHERS = 3
"""On the window's page of batches, where each costs a pass over many nodes. More would not keep up with a drag."""
_MOST_BATCHES = KEPT_STATISTICS - 1
_BATCH_COLOURS = (4, 2, 8, 6, 9)
"""The series colours that are least like those of the posterior, the likelihood and the truth."""
_AREA_OPACITY = 0.16
"""Pale enough for other curves and the side above a threshold to show on it."""
_FLAT = 0.01
"""A curve that stays below this share of the plot's height cannot be told from its floor."""
_BAR_HEIGHT = 0.02
"""The bar of the interval lies this share of the plot above its floor."""
_BAR_SIZE = 2.0
_INTERVAL_TOLERANCE = 1e-4
_ROUGH_LEVEL = 0.95
"""Up to this level, the posterior for pictures places an interval to the digits that are shown."""
_WIDTH_DIGITS = 2
_MOST_DIGITS = 15


class _Named(NamedTuple):
    name: str
    posterior: Posterior


def _saved_batches(context: SceneContext) -> list[tuple[str, Posterior | None]]:
    """The posterior after each batch of the belief that the study starts from, as far as it has kept them."""
    start = context.study.start
    if not start:
        return []
    saved = [(batch.name, batch.statistics) for batch in start.record.batches if batch.statistics]
    counts = [statistics.count for _, statistics in saved]
    if not saved or counts[-1] < start.count:
        saved.append(("the saved belief", start.statistics))
    fit = context.fit
    solve = partial(context.engine.posterior, coarse=True)
    return [(name, fit.soon(own, fit.solving(0), partial(solve, own), own)) for name, own in saved]


def _earlier(context: SceneContext) -> list[_Named]:
    """The posterior after each of the last few batches that are complete before this step, with its label.

    One that is slow to solve is missing until the background has done that.
    """
    study = context.study
    own = [(batch.name, end) for batch, end in zip(study.batches, study.ends, strict=True) if 0 < end < context.step]
    solved = [(name, context.fit.posterior_soon(("batch", end), end)) for name, end in own[-_MOST_BATCHES:]]
    batches = [_Named(name, posterior) for name, posterior in _saved_batches(context) + solved if posterior]
    names = [batch.name for batch in batches]
    labelled = []
    for name, posterior in batches:
        if 0 < posterior.count < context.after.count and posterior.usable:
            label = f"after {name}"
            if names.count(name) > 1:
                label += f", N = {posterior.count:,}"
            labelled.append(_Named(label, posterior))
    return labelled[-_MOST_BATCHES:]


def _present_label(context: SceneContext, earlier: list[_Named]) -> str:
    study = context.study
    ends_batch = context.step and context.step in study.ends
    if ends_batch and (earlier or len(study.batches) > 1):
        return f"now: {study.batches[study.batch_of(context.step - 1)].name}"
    return "now" if context.after.count else "prior"


class _Compared(NamedTuple):
    """A distribution that is drawn behind the present one."""

    distribution: Distribution
    label: str
    role: Role
    series: int = 0


def _compared(context: SceneContext, variable: Variable) -> list[_Compared]:
    """The marginals after earlier batches, and under the overlays."""
    compared = []
    for batch, colour in zip(context.shared(_earlier), _BATCH_COLOURS, strict=False):
        if distribution := variable.marginal(batch.posterior):
            compared.append(_Compared(distribution, batch.name, Role.SERIES, colour))
    for simpler, label, role in context.overlays:
        if distribution := variable.marginal(simpler):
            compared.append(_Compared(distribution, label, role))
    return compared


class _Ends(NamedTuple):
    """A variable's marginals before any point and after all of them, where they exist, with their bulks."""

    prior: Distribution | None
    last: Distribution | None
    prior_bulk: Span | None
    last_bulk: Span | None


def _is_weak(context: SceneContext, marginal: Distribution) -> bool:
    """The automatic prior is not worth keeping in view, unless the variable has a range or y is a mere yes or no."""
    low, high = marginal.support
    return context.study.model.scaled and math.isinf(high - low) and not on_rails(context.study)


def _ends(context: SceneContext, variable: Variable) -> _Ends:
    def find() -> _Ends:
        # A study that starts from a belief has that among its earlier batches.
        first = context.fit.posterior(0)
        prior = None if first.count else variable.marginal(first)
        last = variable.marginal(context.last)
        prior_bulk = bulk(prior) if prior and not _is_weak(context, prior) else None
        last_bulk = bulk(last) if last else None
        return _Ends(prior, last, prior_bulk, last_bulk)

    return context.fit.cache.for_model(("marginal ends", variable.panel, variable.link), find)


def _value_axis(context: SceneContext, variable: Variable, now: Distribution, compared: list[_Compared]) -> Axis:
    study = context.study
    ends = _ends(context, variable)
    others = [bulk(other.distribution) for other in compared]
    if variable.truth is not None:
        others.append((variable.truth, variable.truth))
    present = ends.last_bulk if ends.last_bulk and context.last is context.after else bulk(now)
    bulks = Bulks(present, ends.prior_bulk, ends.last_bulk, others)
    span = value_span(now, bulks, settled=study.source == "file")
    return context.axis(variable.link, variable.label, span, provisional=_is_weak(context, now) and not context.step)


def _height_axis(
    context: SceneContext,
    variable: Variable,
    now: Distribution,
    x_axis: Axis,
    shown: list[Profile],
    prior: Profile | None,
) -> Axis:
    """Tall enough for the curves that are `shown`. It keeps room for the last peak, so that growth is seen."""
    link = f"{variable.panel} density"
    if now.discrete:
        return context.axis(link, "probability", (0, TEXT_HEADROOM))
    last = _ends(context, variable).last
    later = density_curve(last, x_axis.span) if last and context.last is not context.after else None
    wanted = [curve.y.max() for curve in (prior, later) if curve]
    span = density_span(x_axis.span, max(curve.y.max() for curve in shown), max(wanted, default=0.0))
    return context.axis(link, "density", span, provisional=x_axis.provisional)


def _tips(curve: Profile) -> Profile:
    """The tops of the spikes of a discrete distribution."""
    return Profile(curve.x[curve.y > 0], curve.y[curve.y > 0])


def _prior_mark(curve: Profile, discrete: bool, y_axis: Axis) -> Mark:
    if discrete:
        return Dots(*_tips(curve), "ring", role=Role.BEFORE, label="prior")
    _, top = y_axis.span
    label = "prior" if curve.y.max() > _FLAT * top else "prior (flat here)"
    return Curve(curve.x, np.minimum(curve.y, 2 * top), role=Role.BEFORE, label=label, brief="prior", size=THIN)


def _end_text(end: float, width: float, support: Span) -> str:
    """With the digits that tell it from the interval's other end, and from the ends of what it can be."""
    least, most = support
    gap = min(width, end - least, most - end)
    decimals = _WIDTH_DIGITS - math.ceil(math.log10(max(gap, LEAST_PEAK)))
    return short(round(end, decimals), _MOST_DIGITS)


def _interval_mark(now: Distribution, level: float, y_axis: Axis) -> Mark:
    """A bar along the floor."""
    ends = np.ravel(now.interval(level, _INTERVAL_TOLERANCE * level))
    low, high = ends.tolist()
    first, last = (_end_text(end, high - low, now.support) for end in (low, high))
    label = f"{level_label(level)}: {first} to {last}"
    bottom, top = y_axis.span
    height = np.array([bottom + _BAR_HEIGHT * (top - bottom)])
    return Intervals(ends[:1], height, ends[1:], height, role=Role.AFTER, label=label, size=_BAR_SIZE)


def _truth_mark(truth: float, x_axis: Axis, y_axis: Axis) -> Mark:
    low, high = x_axis.span
    label = "truth" if low <= truth <= high else f"truth ({short(truth)}, off the axis)"
    return replace(vertical_line(truth, y_axis, Role.TRUTH, label), brief="truth")


def _message_panel(context: SceneContext, variable: Variable, text: str) -> Panel:
    x_axis = context.blank_axis(f"{variable.panel} blank", variable.label)
    y_axis = context.blank_axis(f"{variable.panel} blank density", "density")
    return Panel(variable.panel, f"Belief about {variable.label}", x_axis, y_axis, (note(text, centred=True),))


def _exact_if_needed(context: SceneContext, variable: Variable) -> Distribution | None:
    """The marginal with its far tails, if a number rests on them and they are known."""
    if threshold_on(context.view, variable.link) is None and context.view.level <= _ROUGH_LEVEL:
        return None
    exact = context.fit.exact_posterior(context.step)
    return variable.marginal(exact) if exact else None


def _marginal_panel(context: SceneContext, variable: Variable, hint: bool = False) -> Panel:
    now = variable.marginal(context.after)
    if now is None:
        return _message_panel(context, variable, context.trouble or "not known yet")
    compared = _compared(context, variable)
    x_axis = _value_axis(context, variable, now, compared)
    present = density_curve(now, x_axis.span)
    curves = [density_curve(other.distribution, x_axis.span) for other in compared]
    prior = _ends(context, variable).prior
    prior_curve = density_curve(prior, x_axis.span) if prior else None
    y_axis = _height_axis(context, variable, now, x_axis, [present, *curves], prior_curve)

    marks: list[Mark] = [area_under(*present, Role.AFTER, _AREA_OPACITY)]
    if prior_curve and context.after.count:
        marks.append(_prior_mark(prior_curve, now.discrete, y_axis))
    for other, curve in zip(compared, curves, strict=True):
        dashed = other.role is not Role.SERIES
        marks.append(
            briefed(Curve(*curve, dashed, role=other.role, series=other.series, label=other.label, size=MEDIUM))
        )
    marks.append(briefed(Curve(*present, role=Role.AFTER, label=_present_label(context, context.shared(_earlier)))))
    for_numbers = _exact_if_needed(context, variable) or now
    if now.discrete:
        marks.append(Dots(*_tips(present), role=Role.AFTER))
    else:
        marks.append(_interval_mark(for_numbers, context.view.level, y_axis))
    if variable.truth is not None:
        marks.append(_truth_mark(variable.truth, x_axis, y_axis))
    marks += threshold_marks(context, for_numbers, present, variable.name, x_axis, y_axis, hint)
    title = f"Belief about {variable.label}"
    later = batch_keys(context)
    return Panel(variable.panel, title, x_axis, y_axis, tuple(marks), gesture=Gesture.SET_THRESHOLD, later=later)


def _noise_panels(context: SceneContext) -> list[Panel]:
    noise = context.after.noise
    if noise is None:
        return []
    variable = noise_variable(context)
    if noise.learned:
        return [_marginal_panel(context, variable)]
    return [_message_panel(context, variable, f"taken as known: {short(noise.typical_sd)}")]


def marginal_panels(context: SceneContext) -> list[Panel]:
    """A panel for each weight, and one for the noise if the points share one.

    Of very many weights, there is a run from the first one chosen.
    """
    space = context.shared(WeightSpace)
    noise_panels = _noise_panels(context)
    squeezed = context.view_state.live and context.view.page == "batches" and context.engine.keeps_points
    most = (_MOST_BESIDE_OTHERS if squeezed else _MOST_PANELS) - len(noise_panels)
    count = len(space.weights.labels)
    first_chosen = space.chosen[0] if space.chosen else 0
    first = max(0, min(first_chosen, count - most))
    indices = range(first, min(count, first + most))
    panels = [_marginal_panel(context, weight_variable(context, index), hint=index == first) for index in indices]
    return panels + noise_panels
