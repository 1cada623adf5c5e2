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
    levels : tuple of str
        The names of 0 and 1, if y is yes/no.
    """

    x_name: str = ""
    y_name: str = ""
    x: Array = np.empty(0)
    y: Array = np.empty(0)
    bars: tuple[float, ...] = ()
    categories: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()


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
    y_name = reading.y_name
    counted = outcomes or reading.counts
    if counted and reading.sd is not None:
        y = y / reading.sd[shown]
        y_name += f" / {counted.size_name}"
    if outcomes is None:
        offsets = 0.0 if reading.utc_offsets is None else reading.utc_offsets[shown]
        return Glance(reading.x_name, y_name, x + offsets, y, levels=_levels(reading.counts))
    if not outcomes.groups:
        return Glance("row", y_name, shown + 1.0, y)
    return Glance(reading.x_name, y_name, x + rng.uniform(-_JITTER, _JITTER, len(x)), y, categories=outcomes.groups)


def _levels(counts: Outcomes | None) -> tuple[str, ...]:
    if counts is None or counts.quantity != "proportion" or counts.size_name:
        return ()
    return (counts.failure or "0", counts.success or "1")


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
