"""How far beyond its data a basis can predict.

Far from their centres, bumps and sigmoids level off. The arithmetic then gives a narrow band about a constant,
which follows from their shape and not from the data.
"""

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, Span
from bayescope.inference.bases.basis import Basis
from bayescope.models.scales import Scales


def predictable_span(basis: Basis, scales: Scales) -> Span:
    """The range of x with predictions, for a basis that was placed on these scales. It holds all x that it absorbs."""
    ends = (*basis.reach, *scales.reach, *scales.domain)
    return min(ends), max(ends)


def predictable(basis: Basis, scales: Scales, x: ArrayLike) -> Array:
    """Whether each x lies in the `predictable_span`."""
    low, high = predictable_span(basis, scales)
    first = np.asarray(x)[..., 0] if basis.input_shape and np.size(x) else x
    return np.less_equal(low, first) & np.less_equal(first, high)
