"""What every family of observations offers."""

from abc import ABC
from typing import ClassVar

from bayescope.arrays import Array
from bayescope.inference.observations import Observations


class Family(ABC):  # noqa: B024
    """How y scatters about the function. A subclass is a frozen dataclass.

    The defaults suit points that are x and y alone, about a function that is the weighted sum of the features.

    Attributes
    ----------
    extra : str or None
        The name of a third number that each point must carry, such as "sd".
    size_name : str
        What the amount of data is counted in.
    point_name : str
        What one row of data is called.
    """

    extra: ClassVar[str | None] = None
    size_name: ClassVar[str] = "points"
    point_name: ClassVar[str] = "point"

    def check(self, points: Observations) -> None:  # noqa: B027
        """Raise ValueError, with the cause, for a y that cannot occur."""

    def expected(self, linear: Array) -> Array:
        """The expected y, given the weighted sum of the features."""
        return linear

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
