"""Putting points together that lie at the same x, or nearly."""

from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array


class Pools(NamedTuple):
    """The number of each point's pool, and each pool's mean x and total weight, by rising x."""

    members: Array
    x: Array
    weight: Array


def pools_of(x: Array, weight: Array, most: int) -> Pools:
    """A pool for each value of x or, if there are more points than `most`, for each of so many equal bins."""
    low = x.min()
    if len(x) <= most:
        _, index = np.unique(x, return_inverse=True)
    else:
        bins = np.minimum(((x - low) / (np.ptp(x) or 1.0) * most).astype(int), most - 1)
        index = (np.cumsum(np.bincount(bins) > 0) - 1)[bins]
    means = low + np.bincount(index, x - low) / np.bincount(index)
    return Pools(index, means, np.bincount(index, weight))
