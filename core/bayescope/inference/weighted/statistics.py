"""The points themselves, since nothing less will do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.engine import Statistics
from bayescope.inference.fading import LASTING, Fading
from bayescope.inference.observations import Observations

_FORGOTTEN = 1e-30
"""A point whose share is no more is left out of the fit, and dropped once all before it are."""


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
        """With the points counting `share` times as much."""
        return replace(self, share=np.maximum(filled(self.share, self) * share, _FORGOTTEN))


def filled(column: Array | None, run: Run) -> Array:
    """A run's weights or shares, with ones in place of None."""
    return np.ones(len(run.y)) if column is None else column


def _trimmed(runs: Sequence[Run]) -> tuple[Run, ...]:
    """From the first point that is not forgotten on. Later ones stay, so that the newest can be told by their place."""
    for number, run in enumerate(runs):
        if run.share is None or run.share[0] > _FORGOTTEN:
            return tuple(runs[number:])
        if first := int(np.argmax(run.share > _FORGOTTEN)):
            return run.pick(np.s_[first:]), *runs[number + 1 :]
    return ()


def _joined(runs: Sequence[Run]) -> Run:
    if len(runs) == 1:
        return runs[0]

    def joined(field: str) -> Array | None:
        columns = [getattr(run, field) for run in runs]
        if all(column is None for column in columns):
            return None
        return np.concatenate(list(map(filled, columns, runs)))

    x, y = (np.concatenate(columns) for columns in zip(*((run.x, run.y) for run in runs), strict=True))
    return Run(x, y, joined("weight"), joined("share"))


@dataclass(frozen=True, eq=False)
class KeptPoints(Statistics):
    """Runs of points, oldest first. Statistics that are merged share their runs.

    Attributes
    ----------
    count : int
        Those that are forgotten included.
    latest : float or None
        The largest x, under a half-life.
    """

    runs: tuple[Run, ...] = ()
    count: int = 0
    latest: float | None = None

    @classmethod
    def of(cls, points: Observations, fading: Fading = LASTING) -> "KeptPoints":
        """A copy of points in order."""
        count = len(points.y)
        if not count:
            return cls()
        plain = points.weight is None or (points.weight == 1).all()
        run = Run(points.x.copy(), points.y.copy(), None if plain else np.array(points.weight))
        if not fading:
            return cls((run,), count)
        _, shares, latest = fading.together(points.x)
        return cls(_trimmed([run.faded(shares)]), count, latest)

    @cached_property
    def whole(self) -> Run:
        """All the points that are not forgotten, in one run. There must be some."""
        run = _joined(self.runs)
        return run if run.share is None or run.share.min() > _FORGOTTEN else run.pick(run.share > _FORGOTTEN)

    @property
    def kept(self) -> int:
        """The number of points that are not dropped."""
        return sum(len(run.y) for run in self.runs)

    def newest(self, count: int) -> Run:
        """The last so many points, or as many of them as are not dropped."""
        runs: list[Run] = []
        for run in reversed(self.runs):
            if count > 0:
                runs.insert(0, run.pick(np.s_[-count:]))
            count -= len(run.y)
        return _joined(runs)

    def faded(self, share: float) -> "KeptPoints":
        """The same points, each counting `share` times as much."""
        if share == 1:
            return self
        return replace(self, runs=_trimmed([run.faded(share) for run in self.runs]))

    def beside(self, later: Statistics) -> "KeptPoints | None":
        faded = any(run.share is not None for run in self.runs)
        return None if faded or self.latest is not None else KeptPoints((), self.count)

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


def merge(parts: Sequence[KeptPoints], fading: Fading = LASTING) -> KeptPoints:
    """Consecutive runs of points, oldest first."""
    if len(parts) == 1:
        return parts[0]
    shares, latest = fading.joined(parts)
    runs: list[Run] = []
    for part, share in zip(parts, shares, strict=True):
        runs += part.runs if share == 1 else [run.faded(share) for run in part.runs]
    return KeptPoints(_trimmed(runs), sum(part.count for part in parts), latest)
