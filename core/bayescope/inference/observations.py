"""Points as the engines take them."""

from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array


class Observations(NamedTuple):
    """N checked points, oldest first.

    Attributes
    ----------
    x : (N,) or (N, inputs) array
    y : (N,) array
    weight : (N,) array or None
        How much each point counts, in its family's terms. None stands for ones.
    """

    x: Array
    y: Array
    weight: Array | None = None

    def pick(self, rows: slice | Array) -> "Observations":
        """Some of the points."""
        return Observations(self.x[rows], self.y[rows], None if self.weight is None else self.weight[rows])


def evenly_spread(count: int, most: int) -> Array:
    """The indices of at most so many of `count` points, from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def first_input(x: Array) -> Array:
    """The (N,) input that a basis is placed on, from (N,) or (N, inputs) values."""
    return x if x.ndim == 1 else x[:, 0]
