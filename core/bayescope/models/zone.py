"""The time zone of a series, as far as its own stamps show it."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array

_MOST_CHANGES = 400  # two centuries of summer time
_DAY = 86400


@dataclass(frozen=True)
class Zone:
    """From each of `starts`, in seconds since 1970 in UTC, clocks are the matching `offsets` seconds ahead of UTC.

    The first offset also holds before its start, and the last for ever after.
    """

    starts: tuple[float, ...]
    offsets: tuple[float, ...]

    def __post_init__(self) -> None:
        ordered = list(self.starts) == sorted(self.starts)
        if not (ordered and 0 < len(self.starts) == len(self.offsets) and max(map(abs, self.offsets)) < _DAY):
            raise ValueError("the time zone is not valid: an offset from UTC must be less than a day")

    @classmethod
    def of(cls, seconds: ArrayLike, offsets: ArrayLike) -> "Zone":
        """The zone of stamps, in any order, at these moments and with these offsets."""
        order = np.argsort(seconds, kind="stable")
        moments = np.asarray(seconds)[order]
        ahead = np.asarray(offsets)[order]
        firsts = np.append(0, np.flatnonzero(np.diff(ahead)) + 1)
        if len(firsts) > _MOST_CHANGES:
            firsts = firsts[-1:]  # the stamps come from several places, and the newest speaks for all
        return cls(tuple(moments[firsts].tolist()), tuple(ahead[firsts].tolist()))

    def __add__(self, other: "Zone") -> "Zone":
        return Zone.of(self.starts + other.starts, self.offsets + other.offsets)

    def offset_at(self, seconds: ArrayLike) -> Array:
        """How far clocks are ahead at these moments in UTC."""
        return np.asarray(np.take(self.offsets, np.searchsorted(self.starts[1:], seconds, "right")))

    def agrees(self, seconds: float, offset: float) -> bool:
        """Whether this is the `offset_at` one moment, without NumPy's overhead."""
        return self.offsets[bisect_right(self.starts, seconds, 1) - 1] == offset

    def to_utc(self, clock: ArrayLike) -> Array:
        """The moments at which clocks show these times. Of a time that comes twice, the first."""
        before = np.array(self.offsets[:-1])
        after = np.array(self.offsets[1:])
        changes_on_the_clock = np.array(self.starts[1:]) + np.maximum(before, after)
        return np.asarray(clock - np.take(self.offsets, np.searchsorted(changes_on_the_clock, clock, "right")))


def offset_text(offset: float) -> str:
    """An offset as ISO 8601 writes it, such as +02:00."""
    hours, minutes = divmod(round(abs(offset) / 60), 60)
    return f"{'-' if offset < 0 else '+'}{hours:02}:{minutes:02}"
