"""How a new batch sits among batches that are simulated from the posterior, at the same x."""

import math
from typing import TYPE_CHECKING

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.distribution import LEVEL
from bayescope.inference.engine import Consistency
from bayescope.inference.observations import Observations
from bayescope.inference.quadrature import log_sum_exp
from bayescope.inference.weighted.design import Block, Design
from bayescope.inference.weighted.linked import LinkedPosterior
from bayescope.inference.weighted.nodes import resampled
from bayescope.inference.weighted.statistics import Run

if TYPE_CHECKING:
    from bayescope.inference.weighted.engine import WeightedEngine

_MOST_POINTS = 2000
"""A larger batch is judged on this many points, evenly spread through it."""
_SIMULATED_POINTS = 200_000
_LEAST_BATCHES = 1000
_MOST_BATCHES = 4000
_COUNTED = 10
"""With fewer simulated batches beyond the real one, their share is read off the slope of the tail."""


def _tail(real: float, simulated: Array) -> float:
    """The share of simulated values that are at least the real one. The far tail is taken to fall exponentially."""
    ordered = np.sort(simulated)[::-1]
    reaching = int(np.count_nonzero(ordered >= real - 1e-9 * abs(real)))
    if reaching >= _COUNTED:
        return reaching / len(ordered)
    scale = float(ordered[: 4 * _COUNTED].mean() - ordered[4 * _COUNTED]) + 1e-100
    return max(reaching, _COUNTED * math.exp(-(real - ordered[_COUNTED - 1]) / scale)) / len(ordered)


def _distances(scores: Array) -> Array:
    """How far each row lies from the simulated ones, which are all but the first, in their own sds."""
    centred = scores - scores[1:].mean(axis=0)
    centred /= np.abs(centred).max(axis=0) + 1e-300
    _, sizes, directions = np.linalg.svd(centred[1:], full_matrices=False)
    kept = sizes > 1e-9 * sizes[0]
    return np.asarray(np.linalg.norm(centred @ directions[kept].T / sizes[kept], axis=1))


def _coverage(y: Array) -> float:
    """The share of the first row that lies within the central 95% of the other rows."""
    below = (y[1:] < y[0]).mean(axis=0)
    above = (y[1:] > y[0]).mean(axis=0)
    return float(np.mean(np.maximum(below, above) <= 0.5 + LEVEL / 2))


def _judged(engine: "WeightedEngine", before: LinkedPosterior, block: Block) -> Consistency:
    family = engine.family
    nodes = before.nodes
    count = int(np.clip(_SIMULATED_POINTS // len(block.y), _LEAST_BATCHES, _MOST_BATCHES))
    taken = resampled(nodes.masses, count)
    centre, real = family.recentred(block.features @ (nodes.centre + nodes.mean_offset), block.y)
    etas = centre + (nodes.offsets[taken] - nodes.mean_offset) @ block.features.T
    u = nodes.u[taken, None]
    y = np.vstack([real, family.draw(etas, block.weight, u, np.random.default_rng(0))])
    typical = float(u.mean())
    pull = _distances(family.derivatives(centre, y, block.weight, typical).slope @ block.features)
    # The misfit against each point's own best value, with its root taken so that its tail is nearly normal.
    best = family.log_likelihood(family.linear(y).clip(-1e100, 1e100), y, block.weight, typical)
    misfit = np.sqrt(np.abs((best - family.log_likelihood(centre, y, block.weight, typical)).sum(axis=1)))
    chance = 2 * min(_tail(float(values[0]), values[1:]) for values in (pull, misfit))
    if family.whole:
        # No batch of counts is rarer than its own probability.
        logs = family.log_likelihood(etas, real, block.weight, u).sum(axis=1)
        own = log_sum_exp(logs) - math.log(count) + family.log_constants(block.y, block.weight).sum()
        chance = max(chance, math.exp(own))
    single_trials = family.support[1] == block.weight.max() == 1
    return Consistency(None if single_trials else _coverage(y), min(chance, 1.0))


def consistency(engine: "WeightedEngine", before: LinkedPosterior, points: Observations) -> Consistency | None:
    """See `Engine.consistency`.

    Two things are tested, and the smaller tail doubled: how hard the batch pulls at the weights, and its misfit.
    """
    if not (len(points.y) and before.determined and before.noise_learned):
        return None
    (block,) = Design(engine.basis, Run(*points)).thinned(_MOST_POINTS).blocks()
    return _judged(engine, before, block)
