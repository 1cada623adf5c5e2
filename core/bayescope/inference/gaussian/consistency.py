"""How a new batch sits in the predictions made before it."""

from typing import TYPE_CHECKING

import numpy as np

from bayescope.inference.distribution import LEVEL
from bayescope.inference.engine import Consistency
from bayescope.inference.gaussian.grid import NoiseGrid
from bayescope.inference.gaussian.statistics import GaussianStatistics, merge, summarise
from bayescope.inference.observations import Observations, evenly_spread

if TYPE_CHECKING:
    from bayescope.inference.gaussian.engine import GaussianEngine

_MOST_POINTS = 2000
"""The coverage of a larger batch is that of this many points, evenly spread through it."""


def consistency(engine: "GaussianEngine", statistics: GaussianStatistics, points: Observations) -> Consistency | None:
    """See `Engine.consistency`.

    Given the noise, the misfit that a batch adds is χ². It splits into the batch's scatter about its own
    fit and the distance of that fit from the earlier one. Each part is tested, and the smaller tail doubled.
    """
    from scipy.special import chdtrc

    count = len(points.y)
    before = engine.grid(statistics)
    if not (count and before.conditional.determined and before.noise_learned):
        return None
    batch = summarise(engine.basis, *points)
    after = engine.grid(merge([statistics, batch]))
    u = before.log_precisions
    misfit_before, _ = before.conditional.misfit_and_volume(u)
    misfit_after, _ = after.conditional.misfit_and_volume(u)
    rank, squares = _own_fit(batch)
    scatter = np.exp(u) * squares
    parts = ((count - rank, scatter), (rank, misfit_after - misfit_before - scatter))
    tails = [float(before.weights @ chdtrc(free, np.maximum(misfit, 0))) for free, misfit in parts if free > 0]
    return Consistency(_coverage(engine, before, points), min(1.0, len(tails) * min(tails)))


def _own_fit(batch: GaussianStatistics) -> tuple[int, float]:
    """The rank of a batch's features, and its sum of squared residuals about its own least-squares fit."""
    features = batch.unit_columns()
    targets = batch.triangle[:, -1]
    weights, _, rank, _ = np.linalg.lstsq(features, targets, rcond=1e-10)
    return int(rank), float(((targets - features @ weights) ** 2).sum())


def _coverage(engine: "GaussianEngine", before: NoiseGrid, points: Observations) -> float:
    x, y, weight = points.pick(evenly_spread(len(points.y), _MOST_POINTS))
    function = before.function(engine.basis.features(x))
    shares = before.with_noise(function, 1.0 if weight is None else weight).cdf(y)
    return float(np.mean(np.abs(shares - 0.5) <= LEVEL / 2))
