"""R² and χ² of all the points that a belief has seen. Its statistics are enough for them."""

import math
from dataclasses import dataclass
from typing import cast

import numpy as np

from bayescope.inference.families.counts import Binomial, CountFamily
from bayescope.inference.families.noise import NoisePrior
from bayescope.inference.gaussian.engine import GaussianEngine
from bayescope.inference.gaussian.statistics import GaussianStatistics
from bayescope.inference.weighted.design import Design
from bayescope.inference.weighted.engine import WeightedEngine
from bayescope.inference.weighted.statistics import KeptPoints
from bayescope.models.belief import Belief

_ROUNDING = 1e-13
_LEAST_FREE = 0.5
_MOST_NINES = 9


@dataclass(frozen=True)
class Goodness:
    """How near the curve is to the points, each counted as it is in the fit. What does not apply is None.

    Attributes
    ----------
    r_squared
        The share of the variance of y, or of ln y, that the mean curve explains; for Gaussian noise and a constant.
    chi_squared, degrees_of_freedom
        For Gaussian noise that is stated, and for counts other than yes/no.
    """

    r_squared: float | None = None
    chi_squared: float | None = None
    degrees_of_freedom: float | None = None

    def __str__(self) -> str:
        parts = []
        if self.r_squared is not None:
            nines = -math.floor(math.log10(max(1 - self.r_squared, 10**-_MOST_NINES)))
            parts.append(f"R² = {self.r_squared:.{max(nines + 1, 3)}f}")
        if self.chi_squared is not None:
            free = f"{self.degrees_of_freedom:,.1f}".removesuffix(".0")
            parts.append(f"χ² = {self.chi_squared:.5g} on {free} {'degree' if free == '1' else 'degrees'} of freedom")
        return ", ".join(parts)


def _of_measurements(belief: Belief, engine: GaussianEngine) -> Goodness:
    statistics = cast(GaussianStatistics, belief.statistics)
    identity = np.eye(engine.basis.size)
    features, y = statistics.triangle[:, :-1], statistics.triangle[:, -1]
    squares = float(((y - features @ belief.posterior.marginals(identity).mean) ** 2).sum())
    r_squared = None
    if (ones := features @ engine.basis.constant).any():
        total = float(np.linalg.norm(y - ones * (ones @ y) / (ones @ ones)))
        r_squared = 1 - squares / total**2 if total > _ROUNDING * np.linalg.norm(y) else None
    if isinstance(engine.noise, NoisePrior):
        return Goodness(r_squared)
    grid = engine.grid(statistics)
    free = float(statistics.mass - engine.noise * ((features @ grid.conditional.factor) ** 2).sum())
    return Goodness(r_squared, engine.noise * squares, free) if free > _LEAST_FREE else Goodness(r_squared)


def _of_counts(belief: Belief, engine: WeightedEngine) -> Goodness:
    """Pearson's, at the posterior's centre."""
    points = cast(KeptPoints, belief.statistics).whole
    if isinstance(engine.family, Binomial) and points.weight is None:
        return Goodness()
    design = Design(engine.basis, points)
    weights = belief.posterior.central_weights
    chi_squared = 0.0
    information = np.zeros((len(weights), len(weights)))
    for features, y, size, share in design.blocks():
        slope, curvature, *_ = engine.family.derivatives(features @ weights, y, size, 0.0)
        chi_squared += float(share @ (slope**2 / curvature))
        information += (features.T * (share * curvature)) @ features
    prior = engine.prior.rows[:, :-1]
    free = design.mass - float(np.trace(np.linalg.lstsq(information + prior.T @ prior, information, rcond=None)[0]))
    return Goodness(None, chi_squared, free) if free > _LEAST_FREE else Goodness()


def goodness_of(belief: Belief) -> Goodness:
    """That of a belief about y against x, once it has numbers."""
    engine = belief.engine
    found = Goodness()
    with np.errstate(all="ignore"):
        if belief.count > 1 and isinstance(engine, GaussianEngine) and belief.posterior.usable:
            found = _of_measurements(belief, engine)
        elif belief.count > 1 and isinstance(engine, WeightedEngine) and isinstance(engine.family, CountFamily):
            found = _of_counts(belief, engine) if belief.posterior.usable else found
    return found if all(value is None or math.isfinite(value) for value in vars(found).values()) else Goodness()
