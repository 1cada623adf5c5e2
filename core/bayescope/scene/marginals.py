"""The view of the density of each weight and of the noise sd, with those after earlier batches overlaid."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, Span, padded
from bayescope.inference.posterior import NoisePosterior, Posterior
from bayescope.models.record import KEPT_STATISTICS
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Curve, Mark, Panel, Role, note
from bayescope.scene.shapes import Profile, density_curve
from bayescope.scene.style import HANDOVER_LABEL, HEADROOM, LEAST_PEAK, MEDIUM, area_under, no_ticks, vertical_line
from bayescope.scene.weight_space import WeightSpace
from bayescope.words import short

_MOST_WEIGHTS = 11
"""With the noise they fill a grid of 3 by 4."""
_MOST_BATCHES = KEPT_STATISTICS - 1
_BATCH_COLOURS = (4, 2, 8, 6, 9)
"""The series colours that are least like those of the posterior, the likelihood and the truth."""
_AREA_OPACITY = 0.22
"""Pale enough for the curves of earlier batches to show on it."""
_MARGIN = 0.15
_TAIL_PARTS = 6
"""A normal curve's central 99% reaches beyond its 95% by about one part in so many of that width."""
_NOISE_SHARES = np.array([0.002, 0.99])
"""The quantiles of the noise sd that its axis holds."""
_HEAVY_NOISE_SHARES = np.array([0.002, 0.9])
"""The same where the upper tail would squeeze the peak into a corner."""


class _Named(NamedTuple):
    name: str
    posterior: Posterior


def _saved_batches(context: SceneContext) -> list[_Named]:
    """The posterior after each batch of the belief that the study starts from, as far as it has kept them."""
    start = context.study.start
    if not start:
        return []
    saved = [(batch.name, batch.statistics) for batch in start.record.batches if batch.statistics]
    counts = [statistics.count for _, statistics in saved]
    if not saved or counts[-1] < start.count:
        saved.append(("the saved belief", start.statistics))
    coarse_posterior = partial(context.engine.posterior, coarse=True)
    return [
        _Named(name, context.fit.cache.for_model(statistics, partial(coarse_posterior, statistics)))
        for name, statistics in saved
    ]


def _earlier(context: SceneContext) -> list[_Named]:
    """The posterior after each of the last few batches that are complete before this step, with its label."""
    study = context.study
    own = [(batch.name, end) for batch, end in zip(study.batches, study.ends, strict=True) if 0 < end < context.step]
    batches = _saved_batches(context) + [_Named(name, context.fit.posterior(end)) for name, end in own[-_MOST_BATCHES:]]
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
        return f"after {study.batches[study.batch_of(context.step - 1)].name}"
    return "now"


def _density_panel(
    context: SceneContext,
    link: str,
    label: str,
    ends: Callable[[Posterior], Array],
    curve: Callable[[Posterior, Span], Profile],
    truth: float | None,
) -> Panel:
    """For any posterior, `ends` gives values that the axis must hold, and `curve` the density across a range."""
    earlier = context.shared(_earlier)
    posteriors = [context.after, *(batch.posterior for batch in earlier)]
    if context.handed_over:
        posteriors.append(context.handed_over)
    places = np.concatenate([ends(posterior).ravel() for posterior in posteriors])
    if truth is not None:
        places = np.append(places, truth)
    provisional = not context.step
    x_axis = context.axis(link, label, padded(places.min(), places.max(), _MARGIN), provisional=provisional)
    present, *others = (curve(posterior, x_axis.span) for posterior in posteriors)
    peak = max(present.y.max(), *(other.y.max() for other in others), LEAST_PEAK)
    y_axis = context.axis(f"{link} density", "density", (0, HEADROOM * peak), provisional=provisional)

    marks: list[Mark] = [area_under(*present, Role.AFTER, _AREA_OPACITY)]
    for batch, density, colour in zip(earlier, others, _BATCH_COLOURS, strict=False):
        marks.append(Curve(*density, role=Role.SERIES, series=colour, label=batch.name, size=MEDIUM))
    if context.handed_over:
        marks.append(Curve(*others[-1], dashed=True, role=Role.LIKELIHOOD, label=HANDOVER_LABEL, size=MEDIUM))
    marks.append(Curve(*present, role=Role.AFTER, label=_present_label(context, earlier)))
    if truth is not None:
        marks.append(vertical_line(truth, y_axis, Role.TRUTH, "truth"))
    return Panel(link, f"Marginal of {label}", x_axis, y_axis, tuple(marks))


def _message_panel(context: SceneContext, link: str, label: str, text: str) -> Panel:
    x_axis = context.axis(link, label, (0, 1), no_ticks, provisional=True)
    y_axis = context.axis(f"{link} density", "density", (0, 1), no_ticks, provisional=True)
    return Panel(link, f"Marginal of {label}", x_axis, y_axis, (note(text, centred=True),))


def _weight_panel(context: SceneContext, index: int) -> Panel:
    space = context.shared(WeightSpace)
    row = space.weights.rows[index : index + 1]
    link = f"marginal {index}"
    label = space.weights.labels[index]
    if not context.after.usable:
        return _message_panel(context, link, label, context.trouble or "")

    def ends(posterior: Posterior) -> Array:
        low, high = posterior.marginals(row).rough_interval()
        tail = (high - low) / _TAIL_PARTS
        return np.array([low - tail, high + tail])

    def curve(posterior: Posterior, span: Span) -> Profile:
        return density_curve(posterior.marginals(row), span)

    truth = None if space.truth is None else float(space.truth[index])
    return _density_panel(context, link, label, ends, curve, truth)


def _noise_of(posterior: Posterior) -> NoisePosterior:
    assert posterior.noise, "all the posteriors of a study have the same kind of noise"
    return posterior.noise


def _noise_panel(context: SceneContext) -> Panel:
    link = "marginal noise"
    label = "noise sd σ"
    noise = context.after.noise
    if noise is None:
        return _message_panel(context, link, label, "each point has its own, known sd")
    if not noise.learned:
        return _message_panel(context, link, label, f"taken as known: {short(noise.typical_sd)}")
    if context.trouble:
        return _message_panel(context, link, label, context.trouble)
    shares = _HEAVY_NOISE_SHARES if noise.heavy_tailed else _NOISE_SHARES

    def ends(posterior: Posterior) -> Array:
        return _noise_of(posterior).quantiles(shares)

    def curve(posterior: Posterior, span: Span) -> Profile:
        return Profile(*_noise_of(posterior).curve())

    generator = context.study.generator
    truth = generator.noise_sd if generator and context.shows_truth else None
    return _density_panel(context, link, label, ends, curve, truth)


def marginal_panels(context: SceneContext) -> list[Panel]:
    """A panel for each weight and one for the noise. Of very many weights, a run from the first one chosen."""
    space = context.shared(WeightSpace)
    count = len(space.weights.labels)
    first_chosen = space.chosen[0] if space.chosen else 0
    first = max(0, min(first_chosen, count - _MOST_WEIGHTS))
    indices = range(first, min(count, first + _MOST_WEIGHTS))
    return [*(_weight_panel(context, index) for index in indices), _noise_panel(context)]
