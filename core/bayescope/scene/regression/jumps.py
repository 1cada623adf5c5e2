"""Curves that rise vertically at a step."""

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.bases.basis import Basis

_GAP = 1e-9
"""Between a jump and the x on each side of it, as a share of the range that is drawn."""


def with_jumps(x: Array, basis: Basis) -> Array:
    """Rising x, with one more just before and just after each of the basis's jumps among them."""
    jumps = np.array([at for at in basis.jumps if x[0] < at < x[-1]])
    if not jumps.size:
        return x
    gaps = np.maximum(_GAP * (x[-1] - x[0]), np.spacing(np.abs(jumps)))
    return np.union1d(x, np.concatenate([jumps - gaps, jumps + gaps]))
