"""What is left when only each weight's mean and sd are handed from one batch to the next."""

from dataclasses import replace

import numpy as np

from bayescope.inference.estimates import usable
from bayescope.inference.noise import Tabulated
from bayescope.inference.posterior import Posterior
from bayescope.inference.prior import Prior
from bayescope.inference.summary import summarise
from bayescope.study.fit import Fit


def handed_over(fit: Fit) -> Posterior | None:
    """The posterior at the study's step, had every finished batch dropped the correlations. None if none has."""
    return fit.memo(("handover", fit.study.step, *fit.study.ends), lambda: _handed_over(fit))


def _handed_over(fit: Fit) -> Posterior | None:
    study, model = fit.study, fit.assumptions
    ends = [end for end in ([0] if study.start else []) + study.ends if end < study.step]
    if not ends:
        return None
    posterior = fit.posterior(ends[0])
    for start, stop in zip(ends, [*ends[1:], study.step], strict=True):
        if not usable(posterior):
            return None
        weights, noise = posterior.project(model.conversion), model.noise
        try:
            if posterior.noise_prior:
                u, density, _ = posterior.noise_table
                noise = Tabulated(u[::2], np.log(density[::2] + 1e-300))
            model = replace(model, prior=Prior.of(weights.sd**-2, weights.mean, model.conversion), noise=noise)
        except ValueError:
            return None  # the posterior lies beyond the range in which a prior can be stated
        batch = summarise(model.basis, *study.observations(study.points.table(start, stop)), model.forgetting)
        posterior = model.posterior(batch, coarse=True)
    return posterior
