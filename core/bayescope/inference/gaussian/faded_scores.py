"""One-step-ahead scores under forgetting, without a posterior for each point.

A score is ln p(the earlier points and this one) − ln p(the earlier points), with the earlier ones as they counted
before it came. A determinant is linear in the share of any one point. So that with the point added to the unfaded
past is a weighted mean of two that the series has anyway: (1 − λ) Dₜ₋₁(τ) + λ Dₜ(τ / λ).
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from bayescope.arrays import Array, check_magnitude, fading_sums
from bayescope.inference.gaussian.determinants import Determinants, polynomials
from bayescope.inference.gaussian.factors import in_lanes, triangle_of
from bayescope.inference.gaussian.products import product
from bayescope.inference.gaussian.statistics import GaussianStatistics
from bayescope.inference.observations import Observations

if TYPE_CHECKING:
    from bayescope.inference.gaussian.engine import GaussianEngine

_LEAST_FORGETTING = 0.1  # dividing by less would magnify rounding
_MOST_WEIGHTS = 24  # with more, the powers of τ would often overflow
_LARGEST_EXPONENT = 620.0  # of the highest power of τ
# Rounding here is relative to the prior's sd of the function. That must be within so many noise sds, or else within
# so many times the size of y, whose own rounding then matters nearly as much.
_MOST_NOISE_SDS = 1e6
_MOST_SIZES_OF_Y = 1e3


def serves(engine: "GaussianEngine") -> bool:
    """Whether `log_scores` applies to this engine."""
    fades = _LEAST_FORGETTING <= engine.forgetting < 1
    return fades and engine.proper and not engine.basis.process and engine.basis.size <= _MOST_WEIGHTS


def log_scores(engine: "GaussianEngine", start: GaussianStatistics, points: Observations) -> Array:
    """ln p(each y | `start` and the points before it). Any that would lose digits this way is not finite."""
    forgetting = engine.forgetting
    rows = engine.rows(points)
    check_magnitude(rows)
    count, width = rows.shape
    mass = fading_sums(start.mass, np.ones(count), forgetting)
    with np.errstate(all="ignore"):
        whitening = _whitening(engine.prior.rows)
        whitened = product(rows, whitening)
        earlier = start.triangle @ whitening
        prior_variance = max(_squares(whitened[:, 1:]) / count, _squares(earlier[:, 1:]) / max(start.mass, 1.0))
        unit = math.sqrt(prior_variance * mass[-1])
        if not 0 < unit < math.inf:
            return np.full(count, np.nan)
        highest = _LARGEST_EXPONENT / width - 2 * math.log(unit) + math.log(forgetting)
        if prior_variance > _MOST_SIZES_OF_Y**2 * max(_squares(rows[:, -1:]), _squares(whitened[:, :1])) / count:
            highest = min(highest, math.log(_MOST_NOISE_SDS**2 / prior_variance))

        series = _series(triangle_of(earlier / unit), whitened / unit, forgetting)
        before = series[..., :-1]
        # Q is a determinant divided by τ, so each of its powers is one higher.
        unfading = forgetting ** (np.array([[1.0], [0.0]]) - np.arange(width))
        after = (1 - forgetting) * before + unfading[..., None] * series[..., 1:]
        scores = Determinants(after, mass[:-1] + 1, math.log(unit)).log_evidence(engine.noise, highest)
        scores -= Determinants(before, mass[:-1], math.log(unit)).log_evidence(engine.noise, highest)
    if not start.count:
        scores[0] = np.nan  # the noise is left to a prior that may have no ends
    log_weights = 0.0 if points.weight is None else np.log(points.weight)
    return scores + (log_weights - math.log(2 * math.pi)) / 2


def _squares(matrix: Array) -> float:
    return float(np.einsum("ij,ij->", matrix, matrix))


def _whitening(prior_rows: Array) -> Array:
    """The matrix that turns [Φ y] into [b A]: y less its prior mean, and the features of standard normal weights."""
    size = len(prior_rows)
    solved = np.linalg.solve(prior_rows[:, :-1], np.column_stack([-prior_rows[:, -1], np.eye(size)]))
    return np.vstack([solved, np.eye(1, size + 1)])


def _series(start: Array, rows: Array, forgetting: float) -> Array:
    """The (2, M + 1, N + 1) `polynomials` of the factor `start`, and then of that after each row."""
    count, width = rows.shape
    length = math.isqrt(count) // 3 + 1
    places = [polynomials(factors) for factors in in_lanes(start, rows, np.full(count, forgetting), length)]
    return np.stack(places, axis=-1).reshape(2, width, -1)[..., : count + 1]
