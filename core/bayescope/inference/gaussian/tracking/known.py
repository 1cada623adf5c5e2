"""Known noise and no fading: Potter's update."""

import math
from typing import Any

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.bases.basis import Basis
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.tracking.base import MOST_GROWTH, MOST_STEPS, GaussianTracker, unless_cancelled
from bayescope.inference.single_prediction import Shape, SinglePrediction
from bayescope.inference.tracker import Exact

_STEP_COST = MOST_GROWTH / MOST_STEPS


class PotterTracker(GaussianTracker):
    """A square root F of the covariance beside the mean m, as the rows [F m]ᵀ.

    With s = Fᵀφ, noise variance r and total variance t = sᵀs + r, a point takes F to F − F s sᵀ / (t + √(t r)),
    and m to m + F s (y − φᵀm) / t.
    """

    __slots__ = ("_basis", "_first", "_growth", "_noise", "_state")

    def __init__(self, basis: Basis, first: Array, state: Array, noise_variance: float, growth: float) -> None:
        self._basis = basis
        self._first = first
        self._state = state
        self._noise = noise_variance
        self._growth = growth
        self._last = None
        self.log_score = 0.0

    @classmethod
    def start(cls, basis: Basis, conditional: Conditional, noise_precision: float) -> "PotterTracker":
        """From an exact posterior."""
        state = np.vstack([conditional.factor.T, conditional.centre])
        return cls(basis, state, state, 1 / noise_precision, 0.0)

    def _work_out(self, x: Any) -> tuple[Array, Array, Array, float, float, float]:
        row = self._basis.row(x)
        image = self._state.dot(row)
        spread = image[:-1]
        process = self._basis.process
        rest = float(process.unexplained(row)) if process else 0.0
        return row, image, spread, image.item(-1), float(spread.dot(spread)), rest

    def predict(self, x: Any, shape: Shape, weight: float, exact: Exact) -> SinglePrediction:
        _, _, _, mean, variance, rest = self._at(x)
        return SinglePrediction(shape, mean, variance + rest, self._noise / weight)

    def after(self, x: Any, y: float, weight: float) -> "PotterTracker | None":
        row, image, spread, mean, variance, _ = self._at(x)
        noise = self._noise / weight
        at_first = self._first.dot(row)[:-1]
        growth = self._growth + float(at_first.dot(at_first)) / noise + _STEP_COST
        if not growth < MOST_GROWTH:
            return None
        total = variance + noise
        change = image * (-1 / (total + math.sqrt(total) * math.sqrt(noise)))
        change[-1] = (y - mean) / total
        state = change[:, None].dot(spread.dot(self._state[:-1])[None])
        state += self._state
        return PotterTracker(self._basis, self._first, state, self._noise, growth)

    def mean(self, rows: Array) -> Array | None:
        return unless_cancelled(rows, self._first[-1], self._state[-1])

    def covariance(self, rows: Array) -> Array:
        root = self._state[:-1].dot(rows.T)
        return np.asarray(root.T.dot(root))
