"""All that is needed of any number of outcomes: three numbers for each group."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayescope.arrays import Array, fading_sums
from bayescope.inference.engine import Statistics
from bayescope.inference.families.outcomes import OutcomeFamily, Tally
from bayescope.inference.observations import Observations


@dataclass(frozen=True, eq=False)
class Tallies(Statistics):
    """The sufficient statistics of outcomes in groups.

    Attributes
    ----------
    table : (3, G) array
        A `Tally` for each group up to the last that has been seen, so that more groups can come later.
    count : int
    log_constant : float
        The sum of the points' `log_constants`.
    """

    table: Array
    count: Any = 0
    log_constant: float = 0.0

    def tally(self, groups: int) -> Tally:
        """With an entry for each of so many groups."""
        padded = np.zeros((3, groups))
        padded[:, : self.table.shape[1]] = self.table
        return Tally(*padded)

    def faded(self, share: float) -> "Tallies":
        """The same outcomes, each counting `share` times as much."""
        return self if share == 1 else Tallies(self.table * share, self.count, self.log_constant * share)


NO_TALLIES = Tallies(np.zeros((3, 1)))


def sizes_of(points: Observations) -> Array:
    """Each point's trials or exposure."""
    return np.broadcast_to(1.0, len(points.y)) if points.weight is None else points.weight


def summarise(family: OutcomeFamily, points: Observations, forgetting: float) -> Tallies:
    """The statistics of points in order."""
    count = len(points.y)
    sizes = sizes_of(points)
    shares = forgetting ** np.arange(count - 1.0, -1, -1) if forgetting < 1 else None

    def faded_sum(values: Array, members: Array | slice) -> float:
        return float((values if shares is None else values * shares[members]).sum())

    table = np.zeros((3, int(points.x.max(initial=0)) + 1))
    for group in range(table.shape[1]):
        members = np.flatnonzero(points.x == group) if table.shape[1] > 1 else slice(None)
        y = points.y[members]
        tally = Tally(faded_sum(sizes[members], members), faded_sum(y, members), 0.0)
        if not family.counts:
            tally = tally._replace(squares=faded_sum((y - tally.mean) ** 2, members))
        table[:, group] = tally
    return Tallies(table, count, faded_sum(family.log_constants(points.y, sizes), slice(None)))


def merge(family: OutcomeFamily, parts: Sequence[Tallies], forgetting: float) -> Tallies:
    """The statistics of consecutive runs of points, oldest first."""
    whole, *later = parts
    for part in later:
        whole = whole.faded(forgetting**part.count)
        groups = max(whole.table.shape[1], part.table.shape[1])
        if family.counts:
            table = np.add(whole.tally(groups), part.tally(groups))
        else:
            table = np.array(whole.tally(groups).joined(part.tally(groups)))
        whole = Tallies(table, whole.count + part.count, whole.log_constant + part.log_constant)
    return whole


def running(family: OutcomeFamily, start: Tally, points: Observations, forgetting: float) -> Tally:
    """An (N + 1, G) tally: `start`, then that after each point."""
    members = points.x[:, None] == np.arange(len(start.size))
    size = fading_sums(start.size, members * sizes_of(points)[:, None], forgetting)
    total = fading_sums(start.total, members * points.y[:, None], forgetting)
    tally = Tally(size, total, np.zeros_like(size))
    if family.counts:
        return tally
    # Welford's update: a point adds its squared distance from the mean before it, less what the mean moves.
    earlier = forgetting * size[:-1]
    added = members * (points.y[:, None] - tally.mean[:-1]) ** 2 * earlier / (earlier + 1)
    return tally._replace(squares=fading_sums(start.squares, added, forgetting))
