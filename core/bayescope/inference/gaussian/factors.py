"""Triangular factors R of rows A, with RᵀR = AᵀA, found without losing the digits that forming AᵀA would."""

from collections.abc import Iterator
from functools import cache
from typing import Literal

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.gaussian.products import gram, product

_UNTHREADED = 8192
"""OpenBLAS shares each reflection of a larger matrix among its threads, which then takes several times as long."""
_LEAST_SHRINKING = 2.5  # of a piece to its factor, for factoring in pieces to pay
_LEAST_WHITENED = 16  # columns, from which whitening is quicker than reflecting
_MOST_CONDITION = 1e6  # of a factor that rows are whitened by, in any units
_MOST_GROWTH = 16.0  # of the whitened Gram matrix, whose rounding is multiplied by that
_LEAST_ROTATED = 128  # lanes, from which rotating them all at once is quicker than a call to LAPACK for each
_LEAST_PIVOT = 1e-150  # the squares of smaller ones underflow


@cache
def _upper(width: int) -> Array:
    return np.triu(np.ones((width, width)))


def triangle_of(rows: Array) -> Array:
    """Upper-triangular R with RᵀR = rowsᵀrows, for one tall matrix or a stack of them, by Householder QR."""
    count, width = rows.shape[-2:]
    height = _UNTHREADED // width
    if rows.ndim == 2 and count > height >= _LEAST_SHRINKING * width:
        whole = count - count % height
        pieces = triangle_of(rows[:whole].reshape(-1, height, width))
        return triangle_of(np.concatenate([pieces.reshape(-1, width), rows[whole:]]))
    factored = np.linalg.qr(rows, mode="raw")[0].swapaxes(-2, -1)
    triangle: Array = factored[..., :width, :] * _upper(width)
    return triangle


def order_for(width: int) -> Literal["C", "F"]:
    """The layout in which `with_rows` reads rows of this width soonest."""
    return "F" if width < _LEAST_WHITENED else "C"


def with_rows(triangle: Array, rows: Array) -> Array:
    """The factor after more rows."""
    width = len(triangle)
    if len(rows) > width >= _LEAST_WHITENED and (root := _whitened_root(triangle, rows)) is not None:
        return np.asarray(root @ triangle)
    stacked = np.empty((width + len(rows), width), order="F")
    return triangle_of(np.concatenate([triangle, rows], out=stacked))


def _whitened_root(triangle: Array, rows: Array) -> Array | None:
    """The Cholesky factor of I + BᵀB for B = rows · R⁻¹, if that is so near the identity that nothing is lost.

    The rounding in B has the bound that QR's has, and the products run at the processor's full speed.
    """
    with np.errstate(all="ignore"):
        lengths = np.abs(triangle).sum(axis=0)
        if not (lengths / np.abs(triangle.diagonal())).max() < _MOST_CONDITION:
            return None
        inverse = np.linalg.inv(triangle)
        if not (lengths @ np.abs(inverse)).max() < _MOST_CONDITION:
            return None
        grown = gram(product(rows, inverse)) + np.eye(len(triangle))
        return np.linalg.cholesky(grown, upper=True) if np.abs(grown).sum(axis=0).max() < _MOST_GROWTH else None


def in_lanes(start: Array, rows: Array, kept: Array, length: int) -> Iterator[Array]:
    """The factors before each of N rows and after the last, from `start`. Each row multiplies shares by `kept`.

    The rows are dealt into lanes of this length, which advance side by side. Each result is a (lanes, W, W) array
    of the factors at the next place in every lane. It is valid until the next, and padded beyond the last row.
    """
    count, width = rows.shape
    lanes = count // length + 1
    dealt = np.concatenate([rows, np.zeros((lanes * length - count, width))]).reshape(lanes, length, width)
    fades = np.append(np.sqrt(kept), np.ones(lanes * length - count)).reshape(lanes, length)
    # What is left, at the end of a lane, of the rows before it and then of each of its own.
    left = np.cumprod(np.column_stack([fades, np.ones(lanes)])[:, ::-1], axis=1)[:, ::-1, None]
    triangles = np.empty((width, width, lanes)).transpose(2, 0, 1)
    triangles[0] = start
    for lane in range(lanes - 1):
        stacked = np.concatenate([dealt[lane] * left[lane, 1:], triangles[lane] * left[lane, 0]])
        triangles[lane + 1] = triangle_of(stacked)
    yield triangles
    for place in range(length - 1):
        triangles *= fades[:, place, None, None]
        if lanes < _LEAST_ROTATED:
            triangles = triangle_of(np.concatenate([triangles, dealt[:, place : place + 1]], axis=1))
        else:
            _rotate_in(triangles.transpose(1, 2, 0), dealt[:, place].T.copy())
        yield triangles


def _rotate_in(triangles: Array, row: Array) -> None:
    """Add a row to each factor in place, by Givens rotations. The lanes run along the last axis of both."""
    for column in range(len(row)):
        upper = triangles[column, column:]
        lower = row[column:]
        length = np.sqrt(upper[0] ** 2 + lower[0] ** 2)
        negligible = length < _LEAST_PIVOT
        length[negligible] = np.inf
        cosine = upper[0] / length + negligible
        sine = lower[0] / length
        taken = sine * upper
        upper *= cosine
        upper += sine * lower
        lower *= cosine
        lower -= taken
