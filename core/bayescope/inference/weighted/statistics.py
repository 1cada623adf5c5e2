"""The points themselves, since nothing less will do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.engine import Statistics
from bayescope.inference.observations import Observations

_FORGOTTEN = 1e-30
"""A point whose share is less is dropped."""


@dataclass(frozen=True, eq=False)
class Run:
    """Consecutive points, as in `Observations`. `share` is how much each still counts, and None stands for ones."""

    x: Array
    y: Array
    weight: Array | None = None
    share: Array | None = None

    def pick(self, rows: slice | Array) -> "Run":
        """Some of the points."""
        weight, share = (None if column is None else column[rows] for column in (self.weight, self.share))
        return Run(self.x[rows], self.y[rows], weight, share)

    def faded(self, share: Array | float) -> "Run":
        """With the points counting `share` times as much, and without the first ones if nothing is left of them."""
        shares = filled(self.share, self) * share
        return replace(self, share=shares).pick(np.s_[int(np.searchsorted(shares, _FORGOTTEN)) :])


def filled(column: Array | None, run: Run) -> Array:
    """A run's weights or shares, with ones in place of None."""
    return np.ones(len(run.y)) if column is None else column


@dataclass(frozen=True, eq=False)
class KeptPoints(Statistics):
    """Runs of points, oldest first. Statistics that are merged share their runs.

    Attributes
    ----------
    count : int
        Those that are forgotten included.
    """

    runs: tuple[Run, ...] = ()
    count: int = 0

    @classmethod
    def of(cls, points: Observations, forgetting: float) -> "KeptPoints":
        """A copy of points in order."""
        count = len(points.y)
        plain = points.weight is None or (points.weight == 1).all()
        run = Run(points.x.copy(), points.y.copy(), None if plain else np.array(points.weight))
        if forgetting < 1:
            run = run.faded(forgetting ** np.arange(count - 1.0, -1, -1))
        return cls((run,) if count else (), count)

    @cached_property
    def whole(self) -> Run:
        """All the points in one run. There must be some."""
        if len(self.runs) == 1:
            return self.runs[0]

        def joined(field: str) -> Array | None:
            columns = [getattr(run, field) for run in self.runs]
            if all(column is None for column in columns):
                return None
            return np.concatenate(list(map(filled, columns, self.runs)))

        x, y = (np.concatenate(columns) for columns in zip(*((run.x, run.y) for run in self.runs), strict=True))
        return Run(x, y, joined("weight"), joined("share"))

    @property
    def kept(self) -> int:
        """The number of points that are not forgotten."""
        return sum(len(run.y) for run in self.runs)

    def newest(self, count: int) -> Run:
        """The last so many points, or as many of them as are not forgotten."""
        runs: list[Run] = []
        for run in reversed(self.runs):
            if count > 0:
                runs.insert(0, run.pick(np.s_[-count:]))
            count -= len(run.y)
        return KeptPoints(tuple(runs)).whole

    def faded(self, share: float) -> "KeptPoints":
        """The same points, each counting `share` times as much."""
        if share == 1:
            return self
        runs = (run.faded(share) for run in self.runs)
        return KeptPoints(tuple(run for run in runs if len(run.y)), self.count)

    def beside(self, later: Statistics) -> "KeptPoints | None":
        faded = any(run.share is not None for run in self.runs)
        return None if faded else KeptPoints((), self.count)

    def restored(self, later: Statistics) -> "KeptPoints":
        if not (isinstance(later, KeptPoints) and 0 < self.count <= later.kept):
            raise ValueError("its batches do not match its points")
        return KeptPoints((later.whole.pick(np.s_[: self.count]),), self.count)

    def sound_for(self, input_shape: tuple[int, ...]) -> bool:
        """Whether these could be points with inputs of this shape."""

        def sound(run: Run) -> bool:
            positive = [column for column in (run.weight, run.share) if column is not None]
            shaped = run.y.ndim == 1 and run.x.shape == (len(run.y), *input_shape) and len(run.y) > 0
            return shaped and all(column.shape == run.y.shape and column.min() > 0 for column in positive)

        return all(map(sound, self.runs)) and self.kept <= self.count


def merge(parts: Sequence[KeptPoints], forgetting: float = 1.0) -> KeptPoints:
    """Consecutive runs of points, oldest first."""
    if len(parts) == 1:
        return parts[0]
    runs: tuple[Run, ...] = ()
    later = 0
    for part in reversed(parts):
        runs = part.faded(forgetting**later).runs + runs
        later += part.count
    return KeptPoints(runs, later)
