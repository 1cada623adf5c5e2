"""Moving a study's model to where the evidence is greatest."""

from dataclasses import replace

from bayescope.models.model import Model
from bayescope.progress import Progress, unwatched
from bayescope.study.fit import Fit
from bayescope.study.study import Study

_QUICK_WEIGHTS = 30
_QUICK_SCORES = 300
"""Points times weights, with forgetting."""


def tuning_is_slow(study: Study) -> bool:
    """Whether `tune` belongs in the background however few the points are."""
    size = study.engine.basis.size
    return size > _QUICK_WEIGHTS or (study.engine.forgetting < 1 and study.step * size > _QUICK_SCORES)


def tune(fit: Fit, progress: Progress = unwatched) -> Study:
    """Move the prior precision to where the evidence of the absorbed points is greatest.

    One known noise precision moves with it. Noise that is learned, or given for each point, stays so.
    """
    study = fit.study
    if study.start:
        raise ValueError("the model is fixed by the belief that this study starts from")
    if not isinstance(study.model, Model):
        raise ValueError("there is nothing to tune: the prior of one quantity is for you to state")
    best = fit.engine.tune(
        fit.statistics(study.step), lambda: study.observations(study.points.table(0, study.step)), progress
    )
    precision = tuple(value * best.prior_factor for value in study.model.prior_precision)
    noise = study.model.noise if best.noise_precision is None else best.noise_precision
    return replace(study, model=replace(study.model, prior_precision=precision, noise=noise))
