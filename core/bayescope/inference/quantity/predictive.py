"""What the posterior of one quantity says of outcomes still to come."""

import math

import numpy as np

from bayescope.arrays import Span
from bayescope.inference.distribution import Distribution, Masses
from bayescope.inference.families.outcomes import OutcomeFamily, Tally
from bayescope.inference.quantity.counts import CountPrediction
from bayescope.inference.tabulated import Discrete, Piecewise

_LEFT_OUT = 1e-4
"""The share of θ's mass at each end that an outlook need not reach."""
_NOISE_SDS = 6
_MOST_FINENESS = 40
_BIN_GAP = 0.01
_FARTHEST = 11.0
"""The arcsinh of the number of noise sds to which a measurement is followed."""
_MOST_VALUES = 161


def _stand_ins(marginal: Distribution, fineness: int = 1) -> Masses:
    """Quantiles alone would miss the edges of a gap in a tabulated density, so its cells are cut at them."""
    usual = marginal.masses(fineness)
    if marginal.discrete or not marginal.knots.size:
        return usual
    cuts = np.union1d(usual.values, marginal.knots)
    masses = np.diff(marginal.cdf(cuts))
    held = masses > 0
    return Masses((cuts[:-1] + np.diff(cuts) / 2)[held], masses[held])


def outlook(family: OutcomeFamily, marginal: Distribution, earlier: Tally, size: float, coarse: bool) -> Distribution:
    """See `Posterior.outlook`. A `coarse` one over a wide range of counts is a density, with no bar for each."""
    theta = _stand_ins(marginal)
    low, high = marginal.quantiles([_LEFT_OUT, 1 - _LEFT_OUT]).ravel()
    if not family.counts:
        return _next_measurement(family, marginal, theta, earlier, (low, high))
    reach = _NOISE_SDS * (math.sqrt(high * size) + 1)
    least = math.floor(max(low * size - reach, 0))
    most = math.floor(min(high * size + reach, family.largest_total(size)))
    if most - least < _MOST_VALUES:
        counts = np.arange(least, most + 1.0)
        return Discrete(counts, np.exp(CountPrediction(family, theta, size).log_density(counts)))
    if coarse:
        return _in_bins(family, marginal, size, least, most)
    # The values that stand in for θ must lie close enough for chance to blur them into each other.
    scatter = math.sqrt(theta.masses @ family.count_variance(theta.values, size)) + 1
    fineness = min(math.floor(size * marginal.sd.item() / scatter) + 1, _MOST_FINENESS)
    return CountPrediction(family, _stand_ins(marginal, fineness), size)


def _next_measurement(
    family: OutcomeFamily, marginal: Distribution, theta: Masses, earlier: Tally, bulk: Span
) -> Piecewise:
    """p(y | earlier) = ∫ p(y, earlier | θ) / p(earlier | θ) dp(θ), for a θ that lies within the `bulk`."""
    low, high = bulk
    scale = float(family.width(earlier)) * math.sqrt(earlier.size or 1.0)
    near = np.linspace(low - _NOISE_SDS * scale, high + _NOISE_SDS * scale, _MOST_VALUES)
    # Places that spread ever more thinly reach the far tails that a learned noise gives.
    far = marginal.mean + scale * np.sinh(np.linspace(-_FARTHEST, _FARTHEST, 2 * _MOST_VALUES))
    y = np.union1d(near, far)
    later = earlier.joined(Tally(1.0, y[:, None], 0.0))
    logs = family.log_likelihood(theta.values, later) - family.log_likelihood(theta.values, earlier)
    return Piecewise(y, np.exp(logs - logs.max()) @ theta.masses)


def _in_bins(family: OutcomeFamily, marginal: Distribution, size: float, least: int, most: int) -> Piecewise:
    """Counts from `least` to `most`, in bins that are narrow where the mass is. Each holds its exact probability."""
    theta = marginal.masses()
    expected = size * np.interp(np.linspace(0, 1, _MOST_VALUES), np.linspace(0, 1, len(theta.values)), theta.values)
    scattered = expected + np.linspace(-_NOISE_SDS, _NOISE_SDS, _MOST_VALUES) * np.sqrt(expected + 1)
    ends = np.unique(np.clip(np.append(scattered, [least - 1, most]).round(), least - 1, most))
    cdf = family.count_cdf(np.maximum(ends, 0)[:, None], theta.values, size) @ theta.masses
    heights = np.maximum(np.diff(np.where(ends < 0, 0.0, cdf)), 0.0) / np.diff(ends)
    sides = np.column_stack([ends[:-1] + 0.5 + _BIN_GAP, ends[1:] + 0.5 - _BIN_GAP])
    return Piecewise(sides.ravel(), heights.repeat(2))
