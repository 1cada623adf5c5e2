"""What the import dialog plots of a reading."""

from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables import Reading
from bayescope.models.columns import Outcomes

_MOST_POINTS = 2000
_JITTER = 0.2


class Glance(NamedTuple):
    """Points or bars, with the names of the axes.

    Attributes
    ----------
    x_name, y_name : str
    x, y : ndarray of shape (N,)
        The points, thinned out if there are many.
    bars : tuple of float
        The heights of bars at 0, 1, 2, …
    categories : tuple of str
        The names of those places, if x is no scale.
    """

    x_name: str = ""
    y_name: str = ""
    x: Array = np.empty(0)
    y: Array = np.empty(0)
    bars: tuple[float, ...] = ()
    categories: tuple[str, ...] = ()


def glance_at(reading: Reading) -> Glance:
    """y against x; bars for a proportion; and for a rate or a mean, each row's value by group or in order."""
    outcomes = reading.outcomes
    if outcomes and outcomes.quantity == "proportion":
        return _bars(reading, outcomes)
    # Evenly spaced picks would hide a cycle that the rows go through.
    rng = np.random.default_rng(0)
    count = len(reading.x)
    shown = rng.choice(count, min(count, _MOST_POINTS), replace=False)
    x = reading.x[shown]
    y = reading.y[shown]
    if outcomes is None:
        offsets = 0.0 if reading.utc_offsets is None else reading.utc_offsets[shown]
        return Glance(reading.x_name, reading.y_name, x + offsets, y)
    y_name = reading.y_name
    if reading.sd is not None:
        y = y / reading.sd[shown]
        y_name += f" / {outcomes.size_name}"
    if not outcomes.groups:
        return Glance("row", y_name, shown + 1.0, y)
    return Glance(reading.x_name, y_name, x + rng.uniform(-_JITTER, _JITTER, len(x)), y, categories=outcomes.groups)


def _bars(reading: Reading, outcomes: Outcomes) -> Glance:
    groups = reading.x.astype(np.intp)
    successes = np.bincount(groups, reading.y)
    trials = np.bincount(groups, reading.sd)
    if outcomes.groups:
        shares = successes / np.maximum(trials, 1)
        name = f"share of {outcomes.success or 'successes'}"
        return Glance(reading.x_name, name, bars=tuple(shares.tolist()), categories=outcomes.groups)
    counts = (float(successes[0]), float(trials[0] - successes[0]))
    names = (outcomes.success or "success", outcomes.failure or "failure")
    return Glance(reading.y_name, "count", bars=counts, categories=names)
