"""The density of each weight and of the noise sd, with those after earlier batches overlaid."""

from collections.abc import Callable
from functools import partial

import numpy as np

from bayescope.arrays import Array, Span, padded
from bayescope.inference.distribution import Distribution
from bayescope.inference.posterior import NoisePosterior, Posterior
from bayescope.models.record import KEPT_STATISTICS
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Band, Curve, Mark, Panel, Role, note
from bayescope.scene.shapes import density_curve
from bayescope.scene.weight_space import WeightSpace
from bayescope.scene.weights import upright
from bayescope.study.handover import handed_over
from bayescope.words import short

_MOST_WEIGHTS, _MOST_BATCHES = 11, KEPT_STATISTICS - 1
Shown = list[tuple[str, Posterior]]


def _earlier(context: SceneContext) -> Shown:
    """The posterior after each of the last few batches that are complete before this step."""
    study, fit, shown = context.study, context.fit, list[tuple[str, Posterior]]()
    if study.start:
        saved = [(batch.name, batch.statistics) for batch in study.start.record.batches if batch.statistics]
        if not saved or saved[-1][1].count < study.start.count:
            saved.append(("the saved belief", study.start.statistics))
        shown = [
            (name, fit.cache.for_model(statistics, partial(context.engine.posterior, statistics, True)))
            for name, statistics in saved
        ]
    own = [(batch.name, end) for batch, end in zip(study.batches, study.ends, strict=True) if 0 < end < context.step]
    shown += [(name, fit.posterior(end)) for name, end in own[-_MOST_BATCHES:]]
    names, now = [name for name, _ in shown], context.after.count
    return [
        (f"after {name}" + f", N = {count:,}" * (names.count(name) > 1), posterior)
        for name, posterior in shown
        if 0 < (count := posterior.count) < now and posterior.usable
    ][-_MOST_BATCHES:]


def _panel(
    context: SceneContext,
    link: str,
    label: str,
    ends: Callable[[Posterior], Array],
    curve: Callable[[Posterior, Span], tuple[Array, Array]],
    truth: float | None,
) -> Panel:
    earlier, lossy = context.shared(_earlier), handed_over(context.fit) if context.view.handover else None
    posteriors = [context.after, *(posterior for _, posterior in earlier), *([lossy] if lossy else [])]
    places = np.concatenate([*(ends(posterior).ravel() for posterior in posteriors), [] if truth is None else [truth]])
    x_axis = context.axis(link, label, padded(places.min(), places.max(), 0.15), provisional=not context.step)
    (x, density), *others = (curve(posterior, x_axis.span) for posterior in posteriors)
    top = max(density.max(), *(heights.max() for _, heights in others), 1e-200)
    y_axis = context.axis(f"{link} density", "density", (0, 1.08 * top), provisional=not context.step)
    marks: list[Mark] = [Band(x, np.zeros_like(x), density, role=Role.AFTER, opacity=0.22)]
    marks += [
        Curve(*others[i], role=Role.SERIES, series=(4, 2, 8, 6, 9)[i], label=name, size=0.8)
        for i, (name, _) in enumerate(earlier)
    ]
    if lossy:
        marks.append(Curve(*others[-1], dashed=True, role=Role.LIKELIHOOD, label="means and sds only", size=0.8))
    study = context.study
    whole = context.step in study.ends and context.step and (earlier or len(study.batches) > 1)
    marks.append(
        Curve(
            x,
            density,
            role=Role.AFTER,
            label=f"after {study.batches[study.batch_of(context.step - 1)].name}" if whole else "now",
        )
    )
    if truth is not None:
        marks.append(upright(truth, y_axis, Role.TRUTH, "truth"))
    return Panel(link, f"Marginal of {label}", x_axis, y_axis, tuple(marks))


def _message(context: SceneContext, link: str, label: str, text: str) -> Panel:
    axes = (
        context.axis(name, words, (0, 1), lambda _: (), True)
        for name, words in ((link, label), (f"{link} density", "density"))
    )
    return Panel(link, f"Marginal of {label}", next(axes), next(axes), (note(text, centred=True),))


def _reach(mixture: Distribution) -> Array:
    """About the central 99%."""
    low, high = mixture.rough_interval()
    return np.array([low - (high - low) / 6, high + (high - low) / 6])


def _weight_panel(context: SceneContext, index: int) -> Panel:
    space = context.shared(WeightSpace)
    row, link, label = space.weights.rows[index : index + 1], f"marginal {index}", space.weights.labels[index]
    if not context.after.usable:
        return _message(context, link, label, context.trouble or "")
    return _panel(
        context,
        link,
        label,
        lambda posterior: _reach(posterior.marginals(row)),
        lambda posterior, span: density_curve(posterior.marginals(row), span),
        None if space.truth is None else float(space.truth[index]),
    )


def _noise_of(posterior: Posterior) -> NoisePosterior:
    assert posterior.noise, "all the posteriors of a study have the same kind of noise"
    return posterior.noise


def _noise_panel(context: SceneContext) -> Panel:
    link, label, generator = "marginal noise", "noise sd σ", context.study.generator
    noise = context.after.noise
    if noise is None:
        return _message(context, link, label, "each point has its own, known sd")
    if not noise.learned:
        return _message(context, link, label, f"taken as known: {short(noise.typical_sd)}")
    if context.trouble:
        return _message(context, link, label, context.trouble)
    truth = generator.noise_sd if generator and context.shows_truth else None
    shares = np.array([0.002, 0.9 if noise.heavy_tailed else 0.99])
    return _panel(
        context,
        link,
        label,
        lambda posterior: _noise_of(posterior).quantiles(shares),
        lambda posterior, _: _noise_of(posterior).curve(),
        truth,
    )


def marginal_panels(context: SceneContext) -> list[Panel]:
    """Of very many weights, a run is shown that begins at the first one chosen."""
    size, chosen = context.basis.size, context.shared(WeightSpace).chosen
    first = max(0, min(chosen[0] if chosen else 0, size - _MOST_WEIGHTS))
    return [*(_weight_panel(context, i) for i in range(first, min(size, first + _MOST_WEIGHTS))), _noise_panel(context)]
