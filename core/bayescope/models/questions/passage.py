"""Where drawn functions pass a level."""

import numpy as np

from bayescope.arrays import Array
from bayescope.models.questions.answer import CdfTable
from bayescope.models.questions.curve import Curve, Paths

_TABLE_ROWS = 513
_MOST_ROUNDS = 20
_SETTLED = 0.003
"""A move, in sds of the places that are found."""


def passing_places(curve: Curve, paths: Paths, level: float, rows: Array, cells: Array) -> Array:
    """The x at which the path in each row has the level, within its cell: from that place to the next.

    A well-known curve may bend by many sds within a cell, so each root is found by the Illinois method.
    """
    weights = curve.draws[0][rows]
    features = curve.features(paths.places)
    ends = cells + np.array([[0], [1]])
    left, right = paths.places[ends]
    misses = paths.values[rows, ends] - level
    # What a process adds beside its weights is known only at the places, and is taken as straight between them.
    left_rest, right_rest = misses - np.einsum("enm,nm->en", features[ends], weights)
    other, x = left, right
    other_miss, miss = misses
    smooth = ~curve.in_jump(left, right)
    for _ in range(_MOST_ROUNDS):
        move = np.divide(miss * (other - x), miss - other_miss, out=np.zeros(len(x)), where=smooth & (miss != 0))
        moved = np.clip(x + move, left, right)
        if np.abs(move).max() <= _SETTLED * moved.std():
            break
        rest = left_rest + (moved - left) / (right - left) * (right_rest - left_rest)
        new_miss = np.einsum("nm,nm->n", curve.features(moved), weights) + rest
        across = (new_miss > 0) != (miss > 0)
        other, other_miss = np.where(across, x, other), np.where(across, miss, other_miss / 2)
        x, miss = moved, new_miss
    return np.asarray(moved)


def table_of(found: Array, before: float, share: float) -> CdfTable:
    """The distribution that has a `share` of its mass where these draws lie, and so much more `before` any x."""
    ranks = np.linspace(0, 1, min(_TABLE_ROWS, len(found)))
    quantiles = np.quantile(found, ranks, method="hazen")
    tied = quantiles[:-1] == quantiles[1:]  # as at a step: the cdf then rises just before that place
    quantiles[:-1][tied] = np.nextafter(quantiles[:-1][tied], -np.inf)
    places, first = np.unique(quantiles, return_index=True)
    below = before + share * ranks[first]
    below[-1] = before + share
    return CdfTable(places, below, drawn=True)
