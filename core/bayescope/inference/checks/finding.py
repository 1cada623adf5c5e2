"""What a check has found, in numbers."""

from dataclasses import dataclass
from enum import Enum, auto

ALARM = 0.00125
"""Each check fails on about this share of the sets that fit. Seven of them stay well below one in fifty."""


class Fault(Enum):
    """What is wrong. The comments say what a finding's `size` and `place` then are."""

    OUTLIERS = auto()  # the farthest one's distance in sds, and its x
    BEND = auto()  # the degree of the polynomial that follows it
    WIGGLE = auto()
    STEP = auto()  # the last x before it, and the first after it
    WAVE = auto()  # its period
    OTHER_INPUT = auto()  # a bend along another input than the first, or along the function
    WANDER = auto()  # the correlation of neighbours in x
    RUNS = auto()  # the correlation of successive rows
    DRIFT = auto()  # faster than the points fade
    SPREAD = auto()  # the greatest sd over the least
    NOISE = auto()  # the scatter over the stated one
    PRIOR = auto()  # the distance between the prior and the data, in sds
    YES_NO = auto()
    COUNTS = auto()
    SKEW = auto()
    OVERDISPERSION = auto()  # the scatter over that of chance
    EXPONENTIAL = auto()
    POWER_LAW = auto()
    PROPORTIONAL = auto()  # a scatter that grows with y
    LOG_NORMAL = auto()


@dataclass(frozen=True)
class Finding:
    """A fault, with the numbers that describe it.

    Attributes
    ----------
    count : int
        Of outliers.
    along : int or None
        The input along which it shows. None is the function's own value.
    """

    fault: Fault
    size: float = 0.0
    place: float = 0.0
    count: int = 0
    along: int | None = 0
