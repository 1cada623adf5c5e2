"""How likely it is that new outcomes repeat earlier ones row for row. Each estimate errs on the high side."""

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.observations import Observations

_FEWEST_FOR_SPREAD = 3
_TIE_IN_SMALL_GROUP = 0.3
_PEAK_TIMES_IQR = 0.54
"""The greatest density of a normal distribution, times its interquartile range."""
_FEWEST_AT_LEVEL = 4
_NEWTON_STEPS = 10
_NEIGHBOURS = 10
"""Rows at an x that has too few to itself are judged among about so many of the nearest."""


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
    assumed_tie = _TIE_IN_SMALL_GROUP if quantity == "mean" else 0.0
    chances = np.ones(len(rows.y))
    for group in np.unique(rows.x):
        own = np.flatnonzero(rows.x == group)
        y = rows.y[own]
        tie = _tie_chances(y) if len(y) >= _FEWEST_FOR_SPREAD else assumed_tie
        # In a sorted file, a row that equals the one before it is no surprise.
        changes = np.append(True, y[1:] != y[:-1])
        chances[own] = np.where(changes, np.maximum(tie, floor[own]), 1.0)
    return chances


def repeat_chances_at_x(rows: Observations, quantity: str) -> Array:
    """As `repeat_chances`, for counts against x whose y is over their weight.

    A new batch may well have the same x, so only y counts, and only as far as x leaves it open. Rows with a like x
    make a group. Of several inputs, the one or the sum that leaves least open decides.
    """
    counts = rows.y if rows.weight is None else np.rint(rows.y * rows.weight)
    grouped = (Observations(_neighbourhoods(x), counts, rows.weight) for x in _directions(rows, quantity))
    return max((_chances_in_many_groups(each, quantity) for each in grouped), key=lambda own: np.log(own).sum())


def _directions(rows: Observations, quantity: str) -> list[Array]:
    """Each input and, if there are several, their weighted sum that fits y best."""
    if rows.x.ndim == 1:
        return [rows.x]
    spans = np.ptp(rows.x, axis=0)
    design = np.column_stack([np.ones(len(rows.y)), (rows.x - rows.x.mean(axis=0)) / np.where(spans > 0, spans, 1.0)])
    fitted = np.zeros(len(rows.y))
    # Newton's steps for a logistic curve find a boundary that parts yes from no. The first alone is least squares.
    for _ in range(_NEWTON_STEPS if quantity == "proportion" else 1):
        share = (1 + np.tanh(fitted / 2)) / 2
        curvature = design.T @ (design * (share * (1 - share))[:, None])
        step = np.linalg.lstsq(curvature, design.T @ (rows.y - share))[0]
        fitted += design @ step
    return [*rows.x.T, fitted]


def _neighbourhoods(x: Array) -> Array:
    """A number from 0 for each row, which it shares with those at its x and, if they are few, with its neighbours."""
    _, level, sizes = np.unique(x, return_inverse=True, return_counts=True)
    alone = sizes >= _FEWEST_AT_LEVEL
    stretch = (np.cumsum(sizes) - sizes) // _NEIGHBOURS
    begins = alone[1:] | alone[:-1] | (stretch[1:] != stretch[:-1])
    return np.asarray(np.append(0, np.cumsum(begins))[level])


def _chances_in_many_groups(rows: Observations, quantity: str) -> Array:
    if rows.y.max() <= 1:
        return _binary_chances(rows)
    values, value = np.unique(rows.y, return_inverse=True)
    _, twin, twins = np.unique(rows.x * len(values) + value, return_inverse=True, return_counts=True)
    shares = np.where(twins[twin] > 1, twins[twin] / np.bincount(rows.x)[rows.x], 0.0)
    return np.asarray(np.maximum(shares, _count_chances(rows, quantity)))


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
