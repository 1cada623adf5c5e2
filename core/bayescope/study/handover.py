"""What is left when only each weight's mean and sd are handed from one batch to the next."""

from itertools import pairwise

from bayescope.inference.posterior import Posterior
from bayescope.study.fit import Fit


def handed_over(fit: Fit) -> Posterior | None:
    """The posterior at the study's step, had every finished batch dropped the correlations.

    None if none has, and while it is left for the background.
    """
    study = fit.study
    seconds = len(study.batches) * fit.solving(1) + fit.solving(study.step)
    return fit.soon(("handover", study.step, *study.ends), seconds, lambda: _handed_over(fit), "handover")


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
