"""What the user has stated, the noise and the prior, against what the points show."""

import math
from dataclasses import replace

import numpy as np

from bayescope.inference.checks.finding import ALARM, Fault, Finding
from bayescope.inference.checks.residuals import Residuals, fitted
from bayescope.inference.checks.tails import f_above
from bayescope.inference.families.family import Family
from bayescope.inference.families.noise import Noise, NoisePrior
from bayescope.inference.families.student import Student
from bayescope.inference.prior import Prior

_LEAST_EXCESS = 1.2
_LEAST_SHORTFALL = 1.5
"""Stated errors are often rounded up, and that does less harm."""
_STUDENT_MARGIN = 0.7
"""A scale that is estimated from few points varies more than its efficiency says."""
_LEAST_VARIANCE = 1e-60
"""As a share of the posterior's noise. Points that are all 0 show neither scatter nor rounding."""


def noise_conflict(fit: Residuals, noise: Noise, precision: float) -> Finding | None:
    """χ² against a known noise or the nearer end of a range, and F against a prior that is worth some points.

    `precision` is the one in the sample's weights.
    """
    if fit.free < 1 or fit.exact:
        return None
    family = fit.sample.family
    variance = fit.variance
    free: float = fit.free
    if isinstance(family, Student):
        variance = fit.scale**2
        free *= family.efficiencies[1] * _STUDENT_MARGIN
    stated = 1.0
    worth = math.inf
    if isinstance(noise, NoisePrior):
        points, squares = noise.pseudo_data
        if points:
            stated = precision * squares / points
            worth = points
        else:
            stated = precision * math.exp(-float(np.clip(math.log(precision / variance), *noise.support)))
    rounding = float(np.mean((fit.sample.steps * fit.root) ** 2)) / 12
    ratio = math.sqrt(variance / stated)
    too_wide = ratio > _LEAST_EXCESS and f_above(variance / (stated + rounding), free, worth) < ALARM / 2
    too_narrow = ratio < 1 / _LEAST_SHORTFALL and 1 - f_above(variance / stated, free, worth) < ALARM / 2
    return Finding(Fault.NOISE, ratio) if too_wide or too_narrow else None


def prior_conflict(fit: Residuals, prior: Prior, known: bool) -> Finding | None:
    """Box's test: the misfit that the prior adds to the points' own is χ², if the truth came from that prior.

    The noise is that which the points show about their own fit, since the posterior's swells to hide the conflict.
    With `known`, it is the stated one.
    """
    sample = fit.sample
    size = min(len(prior.rows) - prior.flat, fit.span.shape[1]) - len(sample.penalty)
    if size < 1 or (fit.free < 1 and not known):
        return None
    free = math.inf if known else fit.free
    family = sample.family
    if isinstance(family, Student):  # as Gaussian points about the robust fit, which are worth as much
        variance = (1.0 if known else fit.scale**2) / family.efficiencies[0]
        sample = replace(sample, family=Family(), y=fit.function)
        free *= family.efficiencies[1]
    else:
        variance = 1.0 if known else max(fit.variance, fit.rounding / fit.count)
    sample = replace(sample, weight=sample.weight / max(variance, _LEAST_VARIANCE))
    misfit = fitted(replace(sample, penalty=prior.rows)).deviance - fitted(sample).deviance
    return Finding(Fault.PRIOR, math.sqrt(misfit)) if f_above(misfit / size, size, free) < ALARM else None
