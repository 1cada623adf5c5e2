"""What is left when only each weight's mean and sd are handed from one batch to the next."""

from dataclasses import replace

import numpy as np

from bayescope.inference.estimates import usable
from bayescope.inference.families.noise import Tabulated
from bayescope.inference.gaussian.posterior import Posterior
from bayescope.inference.gaussian.statistics import summarise
from bayescope.inference.prior import Prior
from bayescope.study.fit import Fit


def handed_over(fit: Fit) -> Posterior | None:
    """The posterior at the study's step, had every finished batch dropped the correlations. None if none has."""
    return fit.memo(("handover", fit.study.step, *fit.study.ends), lambda: _handed_over(fit))


def _handed_over(fit: Fit) -> Posterior | None:
    study, engine = fit.study, fit.engine
    ends = [end for end in ([0] if study.start else []) + study.ends if end < study.step]
    if not ends:
        return None
    posterior = fit.posterior(ends[0])
    for start, stop in zip(ends, [*ends[1:], study.step], strict=True):
        if not usable(posterior):
            return None
        weights, noise = posterior.project(engine.conversion), engine.noise
        try:
            if posterior.noise_prior:
                u, density, _ = posterior.noise_table
                noise = Tabulated(u[::2], np.log(density[::2] + 1e-300))
            engine = replace(engine, prior=Prior.of(weights.sd**-2, weights.mean, engine.conversion), noise=noise)
        except ValueError:
            return None  # the posterior lies beyond the range in which a prior can be stated
        batch = summarise(engine.basis, *study.observations(study.points.table(start, stop)), engine.forgetting)
        posterior = engine.posterior(batch, coarse=True)
    return posterior
