"""What is left when only each weight's mean and sd are handed from one batch to the next."""

from itertools import pairwise

from bayescope.inference.posterior import Posterior
from bayescope.study.fit import Fit


def handed_over(fit: Fit) -> Posterior | None:
    """The posterior at the study's step, had every finished batch dropped the correlations. None if none has."""
    return fit.cache.for_model(("handover", fit.study.step, *fit.study.ends), lambda: _handed_over(fit))


def _handed_over(fit: Fit) -> Posterior | None:
    study = fit.study
    ends = [0, *study.ends] if study.start else study.ends
    finished = [end for end in ends if end < study.step]
    if not finished:
        return None
    posterior = fit.posterior(finished[0])
    for start, stop in pairwise([*finished, study.step]):
        engine = fit.engine.handed_over(posterior) if posterior.usable else None
        if engine is None:
            return None
        batch = engine.summarise(study.observations(study.points.table(start, stop)))
        posterior = engine.posterior(batch, coarse=True)
    return posterior
