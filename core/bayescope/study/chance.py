"""How likely it is that new outcomes repeat earlier ones row for row. Each estimate errs on the high side."""

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.observations import Observations

_FEWEST_FOR_SPREAD = 3
_TIE_IN_SMALL_GROUP = 0.3
_PEAK_TIMES_IQR = 0.54
"""The greatest density of a normal distribution, times its interquartile range."""


def repeat_chances(rows: Observations, quantity: str) -> Array:
    """For each row, the chance that another observation in its place has the same y.

    Parameters
    ----------
    rows : Observations
        x numbers the groups, and the weight is the trials or the exposure.
    quantity : {"proportion", "rate", "mean"}

    Returns
    -------
    ndarray of shape (N,)
    """
    if quantity != "mean" and rows.y.max() <= 1:
        return _binary_chances(rows)
    floor = _count_chances(rows, quantity)
    chances = np.ones(len(rows.y))
    for group in np.unique(rows.x):
        own = np.flatnonzero(rows.x == group)
        y = rows.y[own]
        tie = _tie_chances(y) if len(y) >= _FEWEST_FOR_SPREAD else _TIE_IN_SMALL_GROUP * (quantity == "mean")
        # In a sorted file, a row that equals the one before it is no surprise.
        changes = np.append(True, y[1:] != y[:-1])
        chances[own] = np.where(changes, np.maximum(tie, floor[own]), 1.0)
    return chances


def _binary_chances(rows: Observations) -> Array:
    """Under the Markov chain that fits each group best.

    No independent trials make these rows likelier than it does, and it finds sorted outcomes unsurprising.
    """
    y = rows.y.astype(np.intp)
    before = np.append(y[0], y[:-1])
    situation = 2 * rows.x.astype(np.intp) + before
    event = 2 * situation + y
    return np.asarray(np.bincount(event)[event] / np.bincount(situation)[situation])


def _count_chances(rows: Observations, quantity: str) -> Array:
    """About the greatest probability that any binomial or Poisson distribution gives each count."""
    if quantity == "mean":
        return np.zeros(len(rows.y))
    variance = rows.y
    if quantity == "proportion" and rows.weight is not None:
        variance = rows.y * (1 - rows.y / rows.weight)
    return np.asarray(1 / np.sqrt(2 * np.pi * variance + 1))


def _tie_chances(y: Array) -> Array:
    """The share of the rows that have each row's value, or what the rounding of the values would give if it is more."""
    levels, which, counts = np.unique(y, return_inverse=True, return_counts=True)
    if len(levels) == 1:
        return np.ones(len(y))
    lower, upper = np.quantile(levels, [0.25, 0.75])
    rounded = min(_PEAK_TIMES_IQR * np.diff(levels).min() / (upper - lower), 1.0)
    shares = np.where(counts > 1, counts / len(y), 0.0)
    return np.asarray(np.maximum(shares[which], rounded))
