"""One unknown for each of some groups, in place of a function."""

from dataclasses import dataclass

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.bases.basis import Basis, check_size


@dataclass(frozen=True)
class Groups(Basis):
    """x is the number of a group, from 0, and that group's weight is the value there.

    Parameters
    ----------
    groups : tuple of str
        The name of each weight.
    """

    groups: tuple[str, ...]
    intercept = False

    def __post_init__(self) -> None:
        check_size(len(self.groups))

    def labels(self, variable: str) -> tuple[str, ...]:
        return self.groups

    def features(self, x: Array) -> Array:
        return np.asarray(x[:, None] == self.levels, float)

    @property
    def levels(self) -> Array:
        return np.arange(float(self.size))
