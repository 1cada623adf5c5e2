"""Points that come one at a time."""

from typing import Any

import numpy as np

from bayescope.inference.engine import Engine, Statistics
from bayescope.inference.observations import Observations
from bayescope.inference.prediction import Prediction
from bayescope.inference.tracker import Tracker

Point = tuple[Any, float, float]
"""x, y and weight, as plain numbers."""
_State = tuple[Statistics, float, list[Point], int, Tracker | None, int]
"""The statistics and the score; a list, and how many of its points wait; a tracker, and how many it has passed.

Later streams append to the same list. The score already counts the points that a tracker has passed.
"""
_BACKLOG = 1024  # single points wait until there are this many, and are then summarised together
_MOST_LAG = 32  # points behind which it is quicker to make a tracker afresh than to bring it up


class Stream:
    """Statistics, and the points that have come since and are not yet in them.

    What a stream stands for never changes. Only the way in which it is held does, when it is `settled` or its
    tracker is brought up. That is one tuple, so that another thread sees all of it before or all of it after.

    Attributes
    ----------
    singly : bool
        Whether the newest point came alone.
    """

    __slots__ = ("_engine", "_state", "singly")

    def __init__(self, engine: Engine, statistics: Statistics, score: float) -> None:
        self._engine = engine
        self._state: _State = (statistics, score, [], 0, None, 0)
        self.singly = False

    def __reduce__(self) -> tuple[type["Stream"], tuple[Engine, Statistics, float]]:
        """A copy holds none of the points of later streams."""
        return Stream, (self._engine, *self.settled())

    @property
    def count(self) -> int:
        """The number of points, waiting ones included."""
        statistics, _, _, waiting, _, _ = self._state
        return int(statistics.count) + waiting

    def after_point(self, point: Point, log_jacobian: float = 0.0) -> "Stream":
        """With one more point. The Jacobian of any transform of its y counts in the score."""
        statistics, score, points, waiting, tracker, passed = self._state
        if len(points) == waiting:
            points.append(point)
        if points[waiting] is not point:  # another stream has gone on from this one
            points = [*points[:waiting], point]
        stream = object.__new__(Stream)
        stream._engine = self._engine
        stream._state = (statistics, score + log_jacobian, points, waiting + 1, tracker, passed)
        stream.singly = True
        if waiting >= _BACKLOG:
            stream.settled()
        return stream

    def after_points(self, points: Observations, log_jacobian: float = 0.0) -> "Stream":
        """As `after_point`, for a chunk."""
        statistics, score = self._absorb(*self.settled(), points)
        return Stream(self._engine, statistics, score + log_jacobian)

    def carried(self) -> Tracker | None:
        """The tracker of an earlier stream, brought up to this one; None if there is none that can be."""
        statistics, score, points, waiting, tracker, passed = self._state
        if passed == waiting or not tracker:
            return tracker
        if waiting - passed > _MOST_LAG:
            return None
        while passed < waiting and (tracker := tracker.after(*points[passed])):
            score += tracker.log_score
            passed += 1
        self._state = (statistics, score, points, waiting, tracker, passed)
        return tracker

    def carry(self, tracker: Tracker | None) -> None:
        """Go on with a tracker that was made from the `settled` statistics."""
        self._state = (*self.settled(), [], 0, tracker, 0)

    def settled(self) -> tuple[Statistics, float]:
        """The statistics of all the points, and the sum of their one-step-ahead scores if the engine needs it."""
        self.carried()
        statistics, score, points, waiting, tracker, passed = self._state
        if waiting:
            scored = passed if self._engine.sums_scores else 0
            if scored:
                statistics = self._engine.extend(statistics, _together(points[:scored]))
            if scored < waiting:
                statistics, score = self._absorb(statistics, score, _together(points[scored:waiting]))
            self._state = (statistics, score, [], 0, tracker if passed == waiting else None, 0)
        return statistics, score

    def predict(self, x: Any, shape: tuple[int, ...], weight: float) -> Prediction:
        """What a tracker predicts at one input, from the `settled` statistics instead."""
        statistics, _ = self.settled()
        return self._engine.posterior(statistics).predict(self._engine.basis.row(x)[None], shape, weight)

    def _absorb(self, statistics: Statistics, score: float, points: Observations) -> tuple[Statistics, float]:
        if self._engine.sums_scores:
            score += float(self._engine.log_scores(statistics, points).sum())
        return self._engine.extend(statistics, points), score


def _together(points: list[Point]) -> Observations:
    return Observations(*(np.array(column, float) for column in zip(*points, strict=True)))
