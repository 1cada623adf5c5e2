"""Where drawn functions pass a level."""

import numpy as np

from bayescope.arrays import Array
from bayescope.models.questions.answer import CdfTable
from bayescope.models.questions.curve import Paths

_TABLE_ROWS = 513


def passing_places(paths: Paths, level: float, rows: Array, cells: Array) -> Array:
    """The x at which the path in each row has the level, within its cell: from that place to the next."""
    left = paths.values[rows, cells] - level
    right = paths.values[rows, cells + 1] - level
    return np.asarray(paths.places[cells] + left / (left - right) * np.diff(paths.places)[cells])


def table_of(found: Array, before: float, share: float) -> CdfTable:
    """The distribution that has a `share` of its mass where these draws lie, and so much more `before` any x."""
    ranks = np.linspace(0, 1, min(_TABLE_ROWS, len(found)))
    places, first = np.unique(np.quantile(found, ranks, method="hazen"), return_index=True)
    below = before + share * ranks[first]
    below[-1] = before + share
    return CdfTable(places, below, drawn=True)
