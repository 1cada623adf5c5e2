"""Checking points on their way into a belief, and the quick path for one point at a time."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, finite
from bayescope.inference.bases.basis import Basis
from bayescope.inference.gaussian.replay import MAX_GAIN
from bayescope.inference.prediction import Prediction
from bayescope.models.record import Record

_NUMBERS = (float, int, np.float64, np.int64)


class Gate:
    """`points` checks any input. The `single_` methods accept one plainly good point without NumPy's overhead."""

    def __init__(self, basis: Basis, record: Record) -> None:
        self._basis, self._shape, scales = basis, basis.input_shape, record.scales
        self._scales = scales if basis.local else None
        narrow = scales and (basis.local or scales.only_x is not None)
        self._low, self._high = scales.reach if scales and narrow else (-basis.largest_input, basis.largest_input)
        self._least, self._most = scales.hold if scales and record.model and record.model.weak else (-1e100, 1e100)
        self._usual_weight = None if record.columns.known_sd else 1.0

    def single_input(self, x: Any) -> Any:
        if not self._shape:
            return float(x) if type(x) in _NUMBERS and self._low <= x <= self._high else None
        if type(x) is np.ndarray and x.shape == self._shape and x.dtype.kind == "f":
            values = x.tolist()
            return values if sum(map(abs, values)) < self._high else None
        return None

    def single_point(self, x: Any, y: Any, weight: Any) -> tuple[Any, float, float] | None:
        weight = self._usual_weight if weight is None else weight
        if type(y) in _NUMBERS and self._least <= y <= self._most and type(weight) in _NUMBERS and 0 < weight < 1e50:
            single = self.single_input(x)
            if single is not None:
                return single, y, weight
        return None

    def check_reach(self, inputs: Array) -> None:
        if self._scales and not self._scales.reaches(inputs):
            raise ValueError(
                f"this belief's basis was placed for x from {self._scales.x_low:g} to {self._scales.x_high:g}, "
                f"and does not reach data from {inputs.min():g} to {inputs.max():g}: "
                "fit all the points together instead"
            )

    def points(self, x: ArrayLike, y: ArrayLike, weight: ArrayLike | None) -> tuple[Array, Array, Array | None]:
        inputs, shape = self._basis.inputs_of(x)
        targets = finite(y, "y")
        for name, given in (("x", shape), ("y", targets.shape)):
            if sum(length > 1 for length in given) > 1:
                raise ValueError(f"{name} must hold one value per point, but has shape {given}")
        if len(inputs) != targets.size:
            raise ValueError(f"x and y differ in length: {len(inputs)} and {targets.size}")
        if weight is None:
            return inputs, targets.reshape(-1), None
        weights = finite(weight, "weight").reshape(-1)
        if len(weights) not in (1, len(inputs)):
            raise ValueError(f"x and weight or sd differ in length: {len(inputs)} and {len(weights)}")
        if weights.min(initial=1.0) < 0:
            raise ValueError("a point's weight must not be negative")
        if weights.min(initial=1.0) == 0:
            raise ValueError("a point's weight must be above 0: leave the point out instead")
        return inputs, targets.reshape(-1), np.broadcast_to(weights, len(inputs))


class Tracker:
    """A square root of the covariance beside the mean, [F m], carried from point to point by Potter's update.

    It serves only single predictions, and is rebuilt from the exact summary before rounding can add up.
    """

    __slots__ = ("_basis", "_gain", "_last", "_noise", "_state")

    def __init__(self, basis: Basis, state: Array, noise_variance: float, gain: float = 0.0) -> None:
        self._basis, self._state, self._noise, self._gain = basis, state, noise_variance, gain
        self._last: tuple[Any, Array, Array, float] | None = None

    def predict(self, x: Any) -> Prediction:
        image = self._basis.row(x).dot(self._state)
        spread = image[:-1]
        variance = spread.dot(spread)
        self._last = (x, image, spread, float(variance))
        return Prediction(image[-1], variance, self._noise)

    def after(self, x: Any, y: float, weight: float) -> "Tracker | None":
        """The tracker after a point that was just predicted. After any other it is cheaper to start afresh."""
        last = self._last
        if last is None or last[0] != x:
            return None
        _, image, spread, variance = last
        noise = self._noise / weight
        gain, total = self._gain + variance / noise, variance + noise
        if gain > MAX_GAIN * 100:
            return None
        change = image * (-1 / (total + (total * noise) ** 0.5))
        change[-1] = (y - image[-1]) / total
        state = self._state[:, :-1].dot(spread)[:, None].dot(change[None])
        state += self._state
        return Tracker(self._basis, state, self._noise, gain)
