"""How a new batch sits in the predictions made before it."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.engine import Consistency
from bayescope.inference.gaussian.statistics import GaussianStatistics, merge, summarise

if TYPE_CHECKING:
    from bayescope.inference.gaussian.engine import GaussianEngine

MOST_POINTS = 2000
"""The coverage of a larger batch is that of this many points, evenly spread through it."""


def consistency(
    engine: "GaussianEngine", statistics: GaussianStatistics, x: Array, y: Array, weight: Array | None
) -> Consistency | None:
    """None while the earlier data predicts nothing.

    Given the noise, the misfit that a batch adds is χ². It splits into the batch's scatter about its own
    fit and the distance of that fit from the earlier one. Each part is tested, and the smaller tail doubled.
    """
    from scipy.special import chdtrc

    before = engine.grid(statistics)
    if not (len(y) and before.conditional.determined and before.noise_learned):
        return None
    chosen = np.linspace(0, len(y) - 1, min(len(y), MOST_POINTS)).round().astype(int)
    function = before.project(engine.basis.features(x[chosen]))
    shares = before.with_noise(function, 1.0 if weight is None else weight[chosen]).cdf(y[chosen])
    batch = summarise(engine.basis, x, y, weight)
    after = replace(engine, forgetting=1.0).grid(merge([statistics, batch]))
    u = before.log_precisions
    added = after.conditional.misfit_and_volume(u)[0] - before.conditional.misfit_and_volume(u)[0]
    features, targets = batch.triangle[:, :-1], batch.triangle[:, -1]
    features = features / np.maximum(np.linalg.norm(features, axis=0), 1e-300)
    own, _, rank, _ = np.linalg.lstsq(features, targets, rcond=1e-10)
    scatter = np.exp(u) * ((targets - features @ own) ** 2).sum()
    parts = [(free, misfit) for free, misfit in ((len(y) - rank, scatter), (rank, added - scatter)) if free > 0]
    tails = [float(before.weights @ chdtrc(free, np.maximum(misfit, 0))) for free, misfit in parts]
    return Consistency(float(np.mean(np.abs(shares - 0.5) <= 0.475)), min(1.0, len(tails) * min(tails)))
