"""Whether two weights are on like scales, so that a plot should give both the same number of pixels for a unit."""

from functools import lru_cache

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.bases.basis import Basis

_LIKE = 3.0
"""Sizes within this factor are alike."""
_PLACES = 41


def alike(sizes: Array) -> bool:
    """Whether these sizes, of 0 or more, are of one order."""
    return bool(sizes.max() < _LIKE * sizes.min())


@lru_cache(maxsize=16)
def effects(basis: Basis, domain: Span) -> Array:
    """For each weight as it is shown, the root mean square of what one unit of it adds to the function.

    It does not depend on the points, so a plot keeps its shape while they are stepped through or dragged.
    """
    design = basis.design(np.linspace(*domain, _PLACES))
    return np.asarray(np.hypot.reduce(design, axis=0) / np.sqrt(_PLACES))
