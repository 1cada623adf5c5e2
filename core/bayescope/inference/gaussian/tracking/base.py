"""What the Gaussian trackers share."""

from abc import abstractmethod
from typing import Any

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.bases.basis import Basis
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.tracker import Tracker

MOST_STEPS = 8192
"""Points after which a tracker is made afresh, so that rounding cannot add up."""
MOST_GROWTH = 1e3
"""How far the precision may move from a tracker's start, in any direction. Rounding grows as much."""
_MOST_CANCELLATION = 1e4


def unless_cancelled(rows: Array, first: Array, weights: Array) -> Array | None:
    """`rows @ weights`; None if any is so much smaller than at the `first` weights that their rounding would show."""
    means: Array = rows.dot(weights)
    pairs = zip(rows.dot(first).tolist(), means.tolist(), strict=True)
    return None if any(abs(start) > _MOST_CANCELLATION * abs(mean) for start, mean in pairs) else means


class GaussianTracker(Tracker):
    """A point is usually predicted and then absorbed, so what was worked out for the last input is kept."""

    __slots__ = ("_last", "log_score")
    _last: tuple[Any, Any] | None

    @abstractmethod
    def _work_out(self, x: Any) -> tuple[Any, ...]:
        """All that `predict` and `after` need to know of an input."""

    def _at(self, x: Any) -> Any:
        last = self._last
        if last is None or last[0] != x:
            last = self._last = (x, self._work_out(x))
        return last[1]


class WhitenedFrame:
    """Coordinates v in which an exact posterior is standard normal, given one noise `precision`.

    The weights are `centre + factor @ v`. Near that posterior all matrices are well conditioned in v, so that they
    can be added and inverted safely.
    """

    def __init__(self, basis: Basis, conditional: Conditional, precision: float) -> None:
        (shift,), (variances,) = conditional.shifts_and_variances(np.log([precision]))
        self._basis = basis
        self._process = basis.process
        self.precision = precision
        self.size = conditional.size
        self.factor = conditional.factor * np.sqrt(variances)
        self.centre = conditional.centre + conditional.factor @ shift
        self._both = np.column_stack([self.factor, self.centre])

    def features(self, x: Any) -> tuple[Array, float, float]:
        """An input's M features for v and a 0; the function there at v = 0; and the variance that no weight gives."""
        row = self._basis.row(x)
        image = row.dot(self._both)
        centre = image.item(-1)
        image[-1] = 0.0
        return image, centre, float(self._process.unexplained(row)) if self._process else 0.0

    def gram(self, rows: Array) -> Array:
        """ZᵀZ, where Z is the rows [Φ y] of some points or of the prior, written for v."""
        whitened = rows[:, :-1] @ self._both
        whitened[:, -1] = rows[:, -1] - whitened[:, -1]
        return np.asarray(whitened.T @ whitened)

    def mean(self, rows: Array, mean: Array) -> Array | None:
        """The mean of `rows @ weights`, from that of v, if it keeps its digits."""
        return unless_cancelled(rows, self.centre, self.centre + self.factor.dot(mean))

    def covariance(self, rows: Array, covariance: Array) -> Array:
        """The covariance of `rows @ weights`, from that of v."""
        along = rows.dot(self.factor)
        product = along.dot(covariance).dot(along.T)
        return np.asarray((product + product.T) / 2)
