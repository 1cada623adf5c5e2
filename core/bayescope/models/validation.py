"""Checking points on their way into a belief."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, finite
from bayescope.inference.engine import Engine
from bayescope.inference.observations import Observations, first_input
from bayescope.inference.stream import Point
from bayescope.models.record import Record

_NUMBERS = (float, int, np.float64, np.int64)


class Validator:
    """`points` checks any input. The `single_` methods accept one plainly good point without NumPy's overhead."""

    def __init__(self, engine: Engine, record: Record) -> None:
        basis = engine.basis
        self._basis = basis
        self._shape = basis.input_shape
        scales = record.scales
        self._scales = scales if basis.local else None
        narrow = scales and (basis.local or scales.only_x is not None)
        self._plain_rows = not narrow
        self._low, self._high = scales.reach if scales and narrow else (-basis.largest_input, basis.largest_input)
        self._least, self._most = scales.hold if scales and record.model and record.model.weak else (-1e100, 1e100)
        self._usual_weight = None if engine.family.extra else 1.0
        if record.columns.warped or record.columns.grouped:
            self._high = -math.inf  # the formulas must be applied first, and the groups numbered
        if engine.keeps_points:
            self._least = math.inf  # its family checks each point, and its scales follow them

    def single_input(self, x: Any) -> Any:
        """x as plain numbers if it is one plainly good input, or else None."""
        if not self._shape:
            return float(x) if type(x) in _NUMBERS and self._low <= x <= self._high else None
        if type(x) is np.ndarray and x.shape == self._shape and x.dtype.kind == "f" and self._plain_rows:
            values = x.tolist()
            return values if sum(map(abs, values)) < self._high else None
        return None

    def single_point(self, x: Any, y: Any, weight: Any) -> Point | None:
        """One plainly good point, or else None."""
        weight = self._usual_weight if weight is None else weight
        if type(y) in _NUMBERS and self._least <= y <= self._most and type(weight) in _NUMBERS and 0 < weight < 1e50:
            single = self.single_input(x)
            if single is not None:
                return single, y, weight
        return None

    def check_reach(self, inputs: Array) -> None:
        """Raise ValueError if a basis that was placed for one range of x does not reach these."""
        if self._scales and not self._scales.reaches(inputs):
            raise ValueError(
                f"this belief's basis was placed for x from {self._scales.x_low:g} to {self._scales.x_high:g}, "
                f"and does not reach data from {first_input(inputs).min():g} to {first_input(inputs).max():g}: "
                "fit all the points together instead"
            )

    def points(self, x: ArrayLike, y: ArrayLike, weight: ArrayLike | None) -> Observations:
        """One point or many, checked. Raises ValueError, with the cause."""
        inputs, shape = self._basis.inputs_of(x)
        targets = finite(y, "y")
        for name, given in (("x", shape), ("y", targets.shape)):
            if sum(length > 1 for length in given) > 1:
                raise ValueError(f"{name} must hold one value per point, but has shape {given}")
        if len(inputs) != targets.size:
            raise ValueError(f"x and y differ in length: {len(inputs)} and {targets.size}")
        if weight is None:
            return Observations(inputs, targets.reshape(-1))
        weights = finite(weight, "weight").reshape(-1)
        if len(weights) not in (1, len(inputs)):
            raise ValueError(f"x and weight or sd differ in length: {len(inputs)} and {len(weights)}")
        if weights.min(initial=1.0) < 0:
            raise ValueError("a point's weight must not be negative")
        if weights.min(initial=1.0) == 0:
            raise ValueError("a point's weight must be above 0: leave the point out instead")
        return Observations(inputs, targets.reshape(-1), np.broadcast_to(weights, len(inputs)))


def one_each(values: ArrayLike, shape: tuple[int, ...]) -> Any:
    """An sd or a weight for each input of a prediction of this shape, from one for all or one each."""
    if np.size(values) == 1:
        return np.reshape(values, ()) * np.ones(shape)
    if np.size(values) != math.prod(shape):
        raise ValueError(f"x and its sd, trials or exposure differ in length: {math.prod(shape)} and {np.size(values)}")
    return np.reshape(values, shape)


def one_number(value: ArrayLike, name: str) -> float:
    """The value of an argument that takes no array."""
    if (values := finite(value, name)).size != 1:
        raise ValueError(f"{name} must be one number: ask for each in turn")
    return float(values.item())
