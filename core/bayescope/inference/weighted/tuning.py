"""The prior scale under which the data is most probable, by Laplace's approximation to the evidence."""

import math
from typing import TYPE_CHECKING

import numpy as np

from bayescope.inference.engine import NO_SIGNAL, Statistics
from bayescope.progress import Progress

if TYPE_CHECKING:
    from bayescope.inference.weighted.engine import WeightedEngine

_LOG_FACTORS = np.arange(-14.0, 30.0, 2.0)
_LEVEL = 0.01
"""A difference in log evidence that the approximation cannot tell from none."""
_TOLERANCE = 0.01


def best_prior_factor(engine: "WeightedEngine", statistics: Statistics, progress: Progress) -> float:
    """What to multiply the prior precision by. Raises ValueError, with the cause, if the evidence has no maximum."""
    from scipy.optimize import minimize_scalar

    if engine.prior.flat == engine.basis.size:
        raise ValueError("there is nothing to tune: the prior is flat")
    if engine.fading:
        raise ValueError(str(engine.no_evidence or "with fading points, this family has no evidence to tune"))
    posterior = engine.posterior(statistics, coarse=True)
    if not posterior.usable:
        raise ValueError(f"there is nothing to tune on yet: {posterior.shortfall}")
    if statistics.count <= engine.prior.flat:
        raise ValueError("there are too few points to tune on")

    def loss(log_factor: float, done: float = 1.0) -> float:
        progress(done)
        return -engine.rescaled(math.exp(log_factor)).rough_log_evidence(statistics)

    losses = [loss(log_factor, number / len(_LOG_FACTORS)) for number, log_factor in enumerate(_LOG_FACTORS)]
    best = int(np.argmin(losses))
    if losses[best] > losses[-1] - _LEVEL:
        raise ValueError(NO_SIGNAL)
    if losses[best] > losses[0] - _LEVEL:
        raise ValueError("the evidence has no maximum: it keeps rising as the prior widens")
    bounds = _LOG_FACTORS[best - 1], _LOG_FACTORS[best + 1]
    return math.exp(minimize_scalar(loss, bounds=bounds, options={"xatol": _TOLERANCE}).x)
