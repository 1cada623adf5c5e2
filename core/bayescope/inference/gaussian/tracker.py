"""The quick path for predicting one point at a time under known noise."""

from typing import Any

from bayescope.arrays import Array
from bayescope.inference.bases.basis import Basis
from bayescope.inference.engine import Tracker
from bayescope.inference.gaussian.replay import MAX_GAIN
from bayescope.inference.prediction import Prediction


class PotterTracker(Tracker):
    """A square root of the covariance beside the mean, [F m], carried from point to point by Potter's update.

    It serves only single predictions, and is rebuilt from the exact statistics before rounding can add up.
    """

    __slots__ = ("_basis", "_gain", "_last", "_noise", "_state")

    def __init__(self, basis: Basis, state: Array, noise_variance: float, gain: float = 0.0) -> None:
        self._basis = basis
        self._state = state
        self._noise = noise_variance
        self._gain = gain
        self._last: tuple[Any, Array, Array, float] | None = None

    def predict(self, x: Any) -> Prediction:
        row = self._basis.row(x)
        image = row.dot(self._state)
        spread = image[:-1]
        variance = spread.dot(spread)
        self._last = (x, image, spread, float(variance))
        if self._basis.process:
            variance += self._basis.unexplained(row)
        return Prediction(image[-1], variance, self._noise)

    def after(self, x: Any, y: float, weight: float) -> "PotterTracker | None":
        """The tracker after a point that was just predicted. After any other it is cheaper to start afresh."""
        last = self._last
        if last is None:
            return None
        predicted_x, image, spread, variance = last
        if predicted_x != x:
            return None
        noise = self._noise / weight
        gain = self._gain + variance / noise
        total = variance + noise
        if gain > MAX_GAIN * 100:
            return None
        change = image * (-1 / (total + (total * noise) ** 0.5))
        change[-1] = (y - image[-1]) / total
        state = self._state[:, :-1].dot(spread)[:, None].dot(change[None])
        state += self._state
        return PotterTracker(self._basis, state, self._noise, gain)
