"""Edits that depend on what has been learned: tuning, asking at the best x, and handing the posterior on."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import X
from bayescope.inference.families.noise import NoisePrior
from bayescope.inference.gaussian.engine import GaussianEngine
from bayescope.inference.gaussian.posterior import Posterior
from bayescope.inference.gaussian.replay import log_scores
from bayescope.inference.gaussian.tuning import best_prior_scale, best_scales, best_scales_in_series
from bayescope.models.belief import shortfall
from bayescope.progress import Progress, unwatched
from bayescope.study.edits import bring_forward, forget_excluded, insert, without_points
from bayescope.study.fit import Fit
from bayescope.study.provenance import batches_begun
from bayescope.study.study import Study

_USUAL_TRIALS = 55


def tune(fit: Fit, progress: Progress = unwatched) -> Study:
    """Move the prior precision to where the evidence of the absorbed points is greatest.

    One known noise precision moves with it. Noise that is learned, or given for each point, stays so.
    """
    study = fit.study
    if study.start:
        raise ValueError("the model is fixed by the belief that this study starts from")
    noise = study.model.noise
    if isinstance(fit.engine.noise, NoisePrior):
        factor = best_prior_scale(fit.engine, fit.statistics(study.step), _evidence_of(fit, progress))
    elif study.columns.known_sd:
        factor, _ = _best_scales(fit, progress)
    else:
        factor, noise = _best_scales(fit, progress)
    precision = tuple(value * factor for value in study.model.prior_precision)
    return replace(study, model=replace(study.model, prior_precision=precision, noise=noise))


def _best_scales(fit: Fit, progress: Progress) -> tuple[float, float]:
    study = fit.study
    if fit.engine.forgetting == 1:
        return best_scales(fit.engine, fit.statistics(study.step), study.columns.known_sd)
    observations = study.observations(study.points.table(0, study.step))
    return best_scales_in_series(fit.engine, *observations, study.columns.known_sd, progress)


def _evidence_of(fit: Fit, progress: Progress) -> Callable[[GaussianEngine], float]:
    """The log evidence of the absorbed points under other assumptions, up to a constant."""
    study = fit.study
    trials = count()

    def log_evidence(trial: GaussianEngine) -> float:
        done = min(next(trials) / _USUAL_TRIALS, 1.0)
        progress(done)
        if trial.forgetting == 1:
            return float(trial.posterior(fit.statistics(study.step)).log_evidence)
        observations = study.observations(study.points.table(0, study.step))
        return float(np.nansum(log_scores(trial, fit.statistics(0), *observations, lambda _: progress(done))))

    return log_evidence


def use_as_prior(fit: Fit, progress: Progress = unwatched) -> Study:
    """Start from the present posterior. The absorbed points live on in it, and the waiting ones stay."""
    study = fit.study
    if not study.step:
        raise ValueError("no points are absorbed yet, so the posterior is still the prior")
    rest = without_points(forget_excluded(study, batches_begun(study)), np.arange(study.step))
    if study.step not in study.ends:
        rest = replace(rest, batches=(replace(rest.batches[0], fingerprint=None), *rest.batches[1:]))
    captions = tuple((step - study.step, text) for step, text in study.captions if step > study.step)
    return replace(rest, start=fit.belief(progress), rivals=(), captions=captions, stated=None)


def candidates(study: Study) -> Array:
    """The x that can be asked at: the generator's range, or that of the data."""
    return study.generator.grid if study.generator and study.endless else np.linspace(*study.scales.domain, 257)


def best_next(fit: Fit) -> tuple[float, int | None] | None:
    """Where an observation would teach most: x and, for a file, the waiting row there. None if that is unknown."""
    study, posterior = fit.study, fit.posterior(fit.study.step)
    if not posterior.conditional.determined:
        return None
    grid = candidates(study)
    if study.source != "file" or study.step == study.points.count:
        return float(grid[np.argmax(posterior.information(fit.engine.basis.features(grid)))]), None
    stop = study.ends[study.batch_of(study.step)]
    stride = max(1, -((study.step - stop) // 2000))
    x, _, weight = study.observations(study.points.spread(study.step, stop, 2000))
    rows = fit.engine.basis.features(x) * (1.0 if weight is None else np.sqrt(weight)[:, None])
    index = study.step + int(np.argmax(posterior.information(rows))) * stride
    return float(study.points[index][X]), index


def ask_at(study: Study, x: float) -> Study:
    if not study.generator:
        raise ValueError("only a generator can be asked for a point")
    return insert(study, study.generator.answers(np.array([x]), study.points.count))


def ask(fit: Fit) -> Study:
    """Take the next observation where it is expected to teach most."""
    study, best = fit.study, best_next(fit)
    if best is None:
        raise ValueError(f"there is no best x yet: {shortfall(fit.posterior(study.step))}")
    x, index = best
    if index is not None:
        return bring_forward(study, index)
    if not study.endless:
        raise ValueError("there is no point to take: measure where the information gain peaks, and add the result")
    return ask_at(study, x)


def widest_band(study: Study, posterior: Posterior) -> Array:
    """The greatest width of the function's 95% band over the candidates."""
    function = posterior.project(study.engine.basis.features(candidates(study)[::4]))
    widest = function.sd.argmax(axis=-1)[..., None, None]
    means, variances = (np.take_along_axis(part, widest, axis=-2) for part in (function.means, function.variances))
    low, high = replace(function, means=means, variances=variances).interval(0.95, 1e-3)
    return np.asarray(high - low)[..., 0]
