"""What the posterior of one quantity says of outcomes still to come."""

import math

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.distribution import Distribution, Masses
from bayescope.inference.families.outcomes import OutcomeFamily, Tails, Tally
from bayescope.inference.tabulated import Discrete, Piecewise

_LEFT_OUT = 1e-4
"""The share of θ's mass at each end that an outlook need not reach."""
_NOISE_SDS = 6
_MOST_VALUES = 161
_STRIDE = 2
"""An outlook is only drawn, so it does with every so-many-th of the values that stand in for a density."""


def predictive_tails(family: OutcomeFamily, theta: Masses, earlier: Tally, total: Array, size: Array) -> Tails:
    """Where each of some totals lies among those that the posterior predicts for its size."""
    tails = family.tails(total[:, None], size[:, None], theta.values, earlier)
    return Tails(*(tail @ theta.masses for tail in tails))


def outlook(family: OutcomeFamily, marginal: Distribution, earlier: Tally, size: float) -> Distribution:
    """See `Posterior.outlook`. Over a wide range of counts it is a density, and no longer a bar for each."""
    theta = marginal.masses()
    if not marginal.discrete:
        theta = Masses(*(part[::_STRIDE] for part in theta))
    low, high = marginal.quantiles([_LEFT_OUT, 1 - _LEFT_OUT]).ravel()
    if not family.counts:
        reach = _NOISE_SDS * float(family.width(earlier)) * math.sqrt(earlier.size or 1.0)
        y = np.linspace(low - reach, high + reach, _MOST_VALUES)
        later = earlier.joined(Tally(1.0, y[:, None], 0.0))
        logs = family.log_likelihood(theta.values, later) - family.log_likelihood(theta.values, earlier)
        return Piecewise(y, np.exp(logs - logs.max()) @ theta.masses)
    reach = _NOISE_SDS * (math.sqrt(high * size) + 1)
    least = math.floor(max(low * size - reach, 0))
    most = math.floor(min(high * size + reach, family.largest_total(size)))
    if most - least < _MOST_VALUES:
        counts = np.arange(least, most + 1.0)
        logs = family.log_likelihood(theta.values, Tally(size, counts[:, None], 0.0))
        logs += family.log_constants(counts, np.full_like(counts, size))[:, None]
        return Discrete(counts, np.exp(logs) @ theta.masses)
    edges = np.linspace(least, most, _MOST_VALUES).round()
    cdf = predictive_tails(family, theta, earlier, edges, np.full_like(edges, size)).at_most
    return Piecewise((edges[1:] + edges[:-1] + 1) / 2, np.maximum(np.diff(cdf), 0.0) / np.diff(edges))
