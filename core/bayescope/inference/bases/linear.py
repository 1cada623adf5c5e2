"""Several inputs, each with a slope."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.bases.basis import Basis, after_one, after_ones, check_size
from bayescope.inference.fields import set_intercept, set_whole


@dataclass(frozen=True)
class Linear(Basis):
    """1, then each column of an (N, inputs) array.

    Parameters
    ----------
    inputs : int
        The number of columns of x.
    intercept : bool
        Whether the constant is among the functions.
    """

    inputs: int
    intercept: bool = True

    def __post_init__(self) -> None:
        set_whole(self, "inputs", 1)
        set_intercept(self)
        check_size(self.inputs + self.intercept)

    def labels(self, variable: str) -> tuple[str, ...]:
        return after_one(self.intercept, (f"{variable}{i + 1}" for i in range(self.inputs)))

    def features(self, x: Array) -> Array:
        return after_ones(x, self.intercept)

    def row(self, x: Any) -> Array:
        return np.array([1.0, *x] if self.intercept else x)

    @property
    def input_shape(self) -> tuple[int, ...]:
        return (self.inputs,)
