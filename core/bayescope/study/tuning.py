"""Moving a study's model to where the evidence is greatest."""

from dataclasses import replace

from bayescope.models.model import Model
from bayescope.models.process_search import best_process, obstacle
from bayescope.models.process_settings import stating_process
from bayescope.progress import Progress, unwatched
from bayescope.study.fit import Fit
from bayescope.study.settings import apply_setup, setup_of
from bayescope.study.study import Study
from bayescope.words import to_digits

_QUICK_WEIGHTS = 30
_QUICK_SCORES = 300
"""Points times weights, with forgetting."""


def tuning_is_slow(study: Study) -> bool:
    """Whether `tune` belongs in the background however few the points are."""
    size = study.engine.basis.size
    if study.engine.basis.process:
        return True
    return size > _QUICK_WEIGHTS or (study.engine.forgetting < 1 and study.step * size > _QUICK_SCORES)


def _tune_process(study: Study, model: Model, progress: Progress) -> Study:
    points = study.absorbed()
    if cause := obstacle(points):
        raise ValueError(cause)
    best = best_process(model, study.scales, study.columns, points, progress, everything=True)
    if best.no_maximum:
        raise ValueError(f"the evidence has no maximum: {best.no_maximum}")
    setup = stating_process(setup_of(study), best.length, best.sd)
    return apply_setup(study, setup.having(noise=to_digits(best.noise_sd, 3) ** -2) if best.noise_sd else setup)


def tune(fit: Fit, progress: Progress = unwatched) -> Study:
    """Move the prior precision to where the evidence of the absorbed points is greatest.

    Under a Gaussian process, its length and its sd move instead. One known noise precision moves too.
    Noise that is learned, or given for each point, stays so.
    """
    study = fit.study
    if study.start:
        raise ValueError("the model is fixed by the belief that this study starts from")
    if not isinstance(study.model, Model):
        raise ValueError("there is nothing to tune: the prior of one quantity is for you to state")
    if fit.engine.basis.process:
        return _tune_process(study, study.model, progress)
    best = fit.engine.tune(fit.statistics(study.step), study.absorbed, progress)
    precision = tuple(value * best.prior_factor for value in study.model.prior_precision)
    noise = study.model.noise if best.noise_precision is None else best.noise_precision
    return replace(study, model=replace(study.model, prior_precision=precision, noise=noise))
