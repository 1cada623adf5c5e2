"""Points that come one at a time."""

from typing import Any

import numpy as np

from bayescope.inference.engine import Engine, Statistics, Tracker
from bayescope.inference.observations import Observations

Point = tuple[Any, float, float]
"""x, y and weight, as plain numbers."""
_BACKLOG = 512  # single points wait until there are this many, and are then summarised together


class Stream:
    """Statistics, and the points that have come since and are not yet in them.

    What a stream stands for never changes. Only the way in which it is held does, when it is `settled`.

    Attributes
    ----------
    tracker : Tracker or None
        Carried along from point to point, once its owner has set one.
    """

    __slots__ = ("_engine", "_state", "tracker")

    def __init__(self, engine: Engine, statistics: Statistics, score: float, waiting: tuple[Point, ...] = ()) -> None:
        self._engine = engine
        # One tuple, so that another thread sees all three before settling or all three after.
        self._state = (statistics, score, waiting)
        self.tracker: Tracker | None = None

    @property
    def count(self) -> int:
        """The number of points, waiting ones included."""
        statistics, _, waiting = self._state
        return int(statistics.count) + len(waiting)

    def after_point(self, point: Point) -> "Stream":
        """With one more point."""
        statistics, score, waiting = self._state
        stream = Stream(self._engine, statistics, score, (*waiting, point))
        if len(waiting) >= _BACKLOG:
            stream.settled()
        elif self.tracker:
            stream.tracker = self.tracker.after(*point)
        return stream

    def after_points(self, points: Observations, log_jacobian: float = 0.0) -> "Stream":
        """With a chunk of points. The Jacobian of any transform of their y counts in the score."""
        statistics, score = self._absorb(*self.settled(), points)
        return Stream(self._engine, statistics, score + log_jacobian)

    def settled(self) -> tuple[Statistics, float]:
        """The statistics of all the points, and the sum of their one-step-ahead scores if the engine needs it."""
        statistics, score, waiting = self._state
        if waiting:
            points = Observations(*(np.array(column, float) for column in zip(*waiting, strict=True)))
            statistics, score = self._absorb(statistics, score, points)
            self._state = (statistics, score, ())
        return statistics, score

    def _absorb(self, statistics: Statistics, score: float, points: Observations) -> tuple[Statistics, float]:
        if self._engine.sums_scores:
            score += float(self._engine.log_scores(statistics, points).sum())
        return self._engine.extend(statistics, points), score
