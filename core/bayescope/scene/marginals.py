"""The density of each weight and of the noise sd, with those after earlier batches overlaid."""

from collections.abc import Callable
from functools import partial

import numpy as np

from bayescope.arrays import Array, Span, padded
from bayescope.inference.estimates import usable
from bayescope.inference.mixture import Mixture
from bayescope.inference.posterior import Posterior
from bayescope.inference.record import KEPT_SUMMARIES
from bayescope.scene.marks import Band, Curve, Mark, Panel, Role, note
from bayescope.scene.moment import Moment
from bayescope.scene.shapes import density_curve
from bayescope.scene.ticks import short
from bayescope.scene.weight_space import WeightSpace
from bayescope.scene.weights import upright
from bayescope.study.handover import handed_over

_MOST_WEIGHTS, _MOST_BATCHES = 11, KEPT_SUMMARIES - 1
Shown = list[tuple[str, Posterior]]


def _earlier(moment: Moment) -> Shown:
    """The posterior after each of the last few batches that are complete before this step."""
    study, fit, shown = moment.study, moment.fit, list[tuple[str, Posterior]]()
    if study.start:
        saved = [(batch.name, batch.summary) for batch in study.start.record.batches if batch.summary]
        if not saved or saved[-1][1].count < study.start.count:
            saved.append(("the saved belief", study.start.summary))
        shown = [(name, fit.memo(summary, partial(moment.model.posterior, summary, True))) for name, summary in saved]
    own = [(batch.name, end) for batch, end in zip(study.batches, study.ends, strict=True) if 0 < end < moment.step]
    shown += [(name, fit.posterior(end)) for name, end in own[-_MOST_BATCHES:]]
    names, now = [name for name, _ in shown], moment.after.conditional.summary.count
    return [
        (f"after {name}" + f", N = {count:,}" * (names.count(name) > 1), posterior)
        for name, posterior in shown
        if 0 < (count := posterior.conditional.summary.count) < now and usable(posterior)
    ][-_MOST_BATCHES:]


def _panel(
    moment: Moment,
    link: str,
    label: str,
    ends: Callable[[Posterior], Array],
    curve: Callable[[Posterior, Span], tuple[Array, Array]],
    truth: float | None,
) -> Panel:
    earlier, lossy = moment.shared(_earlier), handed_over(moment.fit) if moment.view.handover else None
    posteriors = [moment.after, *(posterior for _, posterior in earlier), *([lossy] if lossy else [])]
    places = np.concatenate([*(ends(posterior).ravel() for posterior in posteriors), [] if truth is None else [truth]])
    x_axis = moment.axis(link, label, padded(places.min(), places.max(), 0.15), provisional=not moment.step)
    (x, density), *others = (curve(posterior, x_axis.span) for posterior in posteriors)
    top = max(density.max(), *(heights.max() for _, heights in others), 1e-200)
    y_axis = moment.axis(f"{link} density", "density", (0, 1.08 * top), provisional=not moment.step)
    marks: list[Mark] = [Band(x, np.zeros_like(x), density, role=Role.AFTER, opacity=0.22)]
    marks += [
        Curve(*others[i], role=Role.SERIES, series=(4, 2, 8, 6, 9)[i], label=name, size=0.8)
        for i, (name, _) in enumerate(earlier)
    ]
    if lossy:
        marks.append(Curve(*others[-1], dashed=True, role=Role.LIKELIHOOD, label="means and sds only", size=0.8))
    study = moment.study
    whole = moment.step in study.ends and moment.step and (earlier or len(study.batches) > 1)
    marks.append(
        Curve(
            x,
            density,
            role=Role.AFTER,
            label=f"after {study.batches[study.batch_of(moment.step - 1)].name}" if whole else "now",
        )
    )
    if truth is not None:
        marks.append(upright(truth, y_axis, Role.TRUTH, "truth"))
    return Panel(link, f"Marginal of {label}", x_axis, y_axis, tuple(marks))


def _message(moment: Moment, link: str, label: str, text: str) -> Panel:
    axes = (
        moment.axis(name, words, (0, 1), lambda _: (), True)
        for name, words in ((link, label), (f"{link} density", "density"))
    )
    return Panel(link, f"Marginal of {label}", next(axes), next(axes), (note(text, centred=True),))


def _reach(mixture: Mixture) -> Array:
    """About the central 99%."""
    low, high = mixture.rough_95()
    return np.array([low - (high - low) / 6, high + (high - low) / 6])


def _weight_panel(moment: Moment, index: int) -> Panel:
    space = moment.shared(WeightSpace)
    row, link, label = space.weights.rows[index : index + 1], f"marginal {index}", space.weights.labels[index]
    if not usable(moment.after):
        return _message(moment, link, label, moment.trouble or "")
    return _panel(
        moment,
        link,
        label,
        lambda posterior: _reach(posterior.project(row)),
        lambda posterior, span: density_curve(posterior.project(row), span),
        None if space.truth is None else float(space.truth[index]),
    )


def _noise_density(posterior: Posterior, span: Span) -> tuple[Array, Array]:
    u, density, _ = posterior.noise_table
    sd = np.exp(-u[::-1] / 2)
    return sd, 2 * density[::-1] / sd


def _noise_panel(moment: Moment) -> Panel:
    link, label, generator = "marginal noise", "noise sd σ", moment.study.generator
    if moment.study.columns.known_sd:
        return _message(moment, link, label, "each point has its own, known sd")
    if not moment.after.noise_prior:
        return _message(moment, link, label, f"taken as known: {short(float(moment.after.noise_sd_at(np.ones(1))[0]))}")
    if moment.trouble:
        return _message(moment, link, label, moment.trouble)
    truth = generator.noise_sd if generator and moment.shows_truth else None
    shares = np.array([0.002, 0.99 if moment.after.tail > 6 else 0.9])
    return _panel(moment, link, label, lambda posterior: posterior.noise_sd_at(shares), _noise_density, truth)


def marginal_panels(moment: Moment) -> list[Panel]:
    """Of very many weights, a run is shown that begins at the first one chosen."""
    size, chosen = moment.basis.size, moment.shared(WeightSpace).chosen
    first = max(0, min(chosen[0] if chosen else 0, size - _MOST_WEIGHTS))
    return [*(_weight_panel(moment, i) for i in range(first, min(size, first + _MOST_WEIGHTS))), _noise_panel(moment)]
