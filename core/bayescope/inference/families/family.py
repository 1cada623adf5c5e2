"""What every family of observations offers."""

import math
from abc import ABC
from typing import ClassVar

from bayescope.arrays import Array, Span
from bayescope.inference.estimates import NOISE_SD
from bayescope.inference.observations import Observations


class Family(ABC):  # noqa: B024
    """How y scatters about the function. A subclass is a frozen dataclass.

    The defaults suit points that are x and y alone, about a function that is the weighted sum of the features.

    Attributes
    ----------
    name : str
        As `--family` has it.
    link : str or None
        What the weighted sum of the features is, if it is not the expected y itself.
    support : (float, float)
        The values that the expected y can take.
    whole : bool
        Whether observations are counts.
    noise_name : str
        What the size of the noise is called.
    classical : str
        The name of the estimate that the data gives without a prior.
    extra : str or None
        The name of a third number that each point must carry, such as "sd".
    size_name : str
        What the amount of data is counted in.
    point_name : str
        What one row of data is called.
    """

    name: ClassVar[str] = "gaussian"
    link: ClassVar[str | None] = None
    support: ClassVar[Span] = (-math.inf, math.inf)
    whole: ClassVar[bool] = False
    noise_name: ClassVar[str] = NOISE_SD
    classical: ClassVar[str] = "least squares"
    extra: str | None = None
    size_name: ClassVar[str] = "points"
    point_name: ClassVar[str] = "point"

    @property
    def needs_sd(self) -> bool:
        """Whether a new observation cannot be predicted without its own noise sd."""
        return self.extra == "sd"

    @property
    def shows_scatter(self) -> bool:
        """Whether one band along x can show where new points will lie."""
        return self.extra is None

    def check(self, points: Observations) -> None:  # noqa: B027
        """Raise ValueError, with the cause, for a y that cannot occur."""

    def expected(self, linear: Array) -> Array:
        """The expected y, given the weighted sum of the features."""
        return linear

    def linear(self, expected: Array) -> Array:
        """The inverse of `expected`."""
        return expected

    def counted(self, y: Array, extra: Array | float) -> Array:
        """Points' y as users write it. Counts that have a size are held, and plotted, over that size."""
        return y

    def placed(self, count: Array, extra: Array | float) -> Array:
        """The inverse of `counted`."""
        return count

    def nearest(self, y: float, extra: float) -> float:
        """The nearest y that a point with this third number can have."""
        return y

    def weight_of(self, extra: Array) -> Array | None:
        """How much points count, given their third numbers. None stands for ones."""
        return None

    def weight_of_sd(self, sd: Array) -> Array:
        """How much points count that have this known noise sd. Raises ValueError where they cannot have one."""
        raise ValueError("this belief learns the noise, so a point cannot have a known sd: give it a weight")

    def error_bars(self, extra: Array) -> Array | None:
        """The half-length of each point's error bar, if points have any."""
        return None

    def known_scatter(self, weight: Array | None) -> float:
        """The sd that the noisiest of these points is known to have, or else 0."""
        return 0.0
