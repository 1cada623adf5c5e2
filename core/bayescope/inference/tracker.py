"""A quick stand-in for the posterior, carried from one point to the next."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from bayescope.arrays import Array
from bayescope.inference.prediction import Prediction

Exact = Callable[[Any, tuple[int, ...], float], Prediction]
"""From an input, a shape and a weight to the prediction of the posterior that a tracker stands for."""


class Tracker(ABC):
    """It starts from an exact posterior, and gives up before it could differ from one by more than rounding.

    What it stands for never changes. An input is a float or, for a basis over several inputs, a list of them.
    """

    __slots__ = ()

    log_score: float
    """Where the engine sums scores, ln p(the newest y | the points before it)."""

    @abstractmethod
    def predict(self, x: Any, shape: tuple[int, ...], weight: float, exact: Exact) -> Prediction:
        """The prediction for an observation of this weight at one input, with results of this shape.

        It turns to `exact` for any result that the tracker cannot give.
        """

    @abstractmethod
    def after(self, x: Any, y: float, weight: float) -> "Tracker | None":
        """The tracker after one more point, or None if it must be made afresh."""

    @abstractmethod
    def mean(self, rows: Array) -> Array | None:
        """The mean of `rows @ weights`; None if it would have fewer digits than an exact posterior's."""

    @abstractmethod
    def covariance(self, rows: Array) -> Array:
        """The covariance of `rows @ weights`."""
