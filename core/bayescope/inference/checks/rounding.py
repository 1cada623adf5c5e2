"""How finely y was written down. A pattern that rounding alone could make is no fault."""

import numpy as np

from bayescope.arrays import Array

_PROBED = 200
_DIGITS = np.arange(1, 12)
_WHOLE = 1e-14
"""A number is whole if it is so near to one, relative to its size."""
_SINGLE = float(np.finfo(np.float32).eps)
_ARITHMETIC = 2e-14


def _coarsest(values: Array, units: Array) -> float:
    """The greatest power of ten, times their `units`, of which all the values are multiples; or 0."""
    multiples = (values / units)[:, None] * 10.0 ** (_DIGITS - 1)
    whole = (np.abs(multiples - np.round(multiples)) <= _WHOLE * multiples).all(axis=0)
    return float(10.0 ** (1 - _DIGITS[whole.argmax()])) if whole.any() else 0.0


def rounding_steps(y: Array) -> Array:
    """For each y, the step of its last digit: under a fixed number of decimals, or of significant digits."""
    sizes = np.abs(y)
    written = np.flatnonzero(sizes > 1e-100)
    if not len(written):
        return np.zeros(len(y))
    probed = written[:: len(written) // _PROBED + 1]
    decades = 10.0 ** np.floor(np.log10(np.maximum(sizes, 1e-100)) + _WHOLE)
    top = decades.max()
    steps = np.maximum(_coarsest(sizes[probed], top) * top, _coarsest(sizes[probed], decades[probed]) * decades)
    with np.errstate(over="ignore"):
        single = (y[probed].astype(np.float32) == y[probed]).all()
    return np.asarray(np.maximum(steps, _SINGLE * sizes if single else 0.0) + _ARITHMETIC * sizes.max())
