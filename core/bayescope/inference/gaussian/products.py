"""Products of tall matrices, in pieces too small for BLAS to share among threads.

Threads gain little on such narrow matrices. Where another program is busy on one core, each product waits for it.
"""

import numpy as np

from bayescope.arrays import Array

_UNTHREADED = 400_000  # multiplications, up to which OpenBLAS uses one thread
_LEAST_PIECE = 32  # rows; a matrix so wide that its pieces would be shorter is left whole


def _split(rows: Array) -> tuple[Array, Array]:
    """A stack of equal pieces of (..., N, W) rows, and the rest."""
    *leading, count, width = rows.shape
    height = _UNTHREADED // width**2
    pieces = count // height if height >= _LEAST_PIECE else 0
    return rows[..., : pieces * height, :].reshape(*leading, pieces, height, width), rows[..., pieces * height :, :]


def product(rows: Array, square: Array) -> Array:
    """rows @ square, for (N, W) rows."""
    result = np.empty(rows.shape)
    for part, into in zip(_split(rows), _split(result), strict=True):
        np.matmul(part, square, out=into)
    return result


def gram(rows: Array) -> Array:
    """rowsᵀ @ rows, for (..., N, W) rows."""
    pieces, rest = _split(rows)
    return np.asarray((pieces.swapaxes(-2, -1) @ pieces).sum(axis=-3) + rest.swapaxes(-2, -1) @ rest)
