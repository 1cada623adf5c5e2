"""Checking arguments that must be one number, one for each input, or a source of random numbers."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import finite

MAX_REPLICATES = 1000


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


def checked_replicates(replicates: float) -> int:
    """The number of points that a reading is the mean of, or a ValueError."""
    if not (1 <= replicates <= MAX_REPLICATES and replicates == int(replicates)):
        raise ValueError(f"the replicates must be a whole number from 1 to {MAX_REPLICATES:,}, not {replicates:g}")
    return int(replicates)


def generator_of(rng: "np.random.Generator | int") -> "np.random.Generator":
    """A generator as it is, or a new one from a seed."""
    if isinstance(rng, np.random.Generator | np.random.RandomState):
        return rng
    if not isinstance(rng, int | np.integer) or rng < 0:
        raise ValueError(f"rng must be a generator, such as np.random.default_rng(), or a seed from 0 up, not {rng!r}")
    return np.random.default_rng(rng)
