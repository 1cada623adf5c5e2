"""How one group's new outcomes sit in the predictions made before them."""

import numpy as np

from bayescope.inference.distribution import LEVEL, Distribution, Masses
from bayescope.inference.engine import Consistency
from bayescope.inference.families.outcomes import Measurements, OutcomeFamily, Tally
from bayescope.inference.observations import Observations, evenly_spread
from bayescope.inference.quantity.statistics import sizes_of

_MOST_CHECKED = 200
"""The coverage of more outcomes is that of this many, evenly spread through them."""


def judge(family: OutcomeFamily, marginal: Distribution, earlier: Tally, points: Observations) -> Consistency:
    """Test the total and, of several outcomes, their scatter. The p is the lesser, times the number of tests.

    The scatter of counts is judged by the one that lies farthest out.
    """
    theta = marginal.masses()
    count = len(points.y)
    sizes = sizes_of(points)
    distances = (points.y - sizes * marginal.mean.item()) / np.sqrt(sizes)
    spread = evenly_spread(count, _MOST_CHECKED)
    checked = np.append(spread, [distances.argmin(), distances.argmax()])
    totals = np.append(points.y.sum(), points.y[checked])
    total_sizes = np.append(sizes.sum(), sizes[checked])
    at_most, at_least = family.tails(totals[:, None], total_sizes[:, None], theta.values, earlier)
    tails = np.minimum(at_most @ theta.masses, at_least @ theta.masses)
    of_total = tails[0]
    of_each = tails[1:]
    chances = [2 * of_total]
    if count > 1 and isinstance(family, Measurements):
        chances.append(_scatter_chance(family, theta, earlier, points))
    elif count > 1:
        chances.append(2 * count * of_each.min())
    coverage = np.mean(of_each[: len(spread)] > (1 - LEVEL) / 2)
    return Consistency(float(coverage), min(1.0, len(chances) * float(min(chances))))


def _scatter_chance(family: Measurements, theta: Masses, earlier: Tally, points: Observations) -> float:
    """The probability of at least this variance: from χ² where the noise is known, and otherwise from F."""
    from scipy.special import chdtrc, fdtrc

    free = len(points.y) - 1
    variance = points.y.var(ddof=1)
    if family.known_precision:
        return float(chdtrc(free, free * variance * family.known_precision))
    shape, rate = family.precision_given(theta.values, earlier)
    return float(fdtrc(free, 2 * shape, variance * shape / rate) @ theta.masses)
