"""Counting on where a column of clock times passes midnight."""

from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.dates import DAY, HOUR

_AGREEMENT = 0.9
"""The share of steps that must go one way, for the rows to be in order of time."""
PAUSE = 3
"""A step this many times the longest other one is a break in the record."""
_REMEMBERED_ROWS = 100
_DECIMALS = 7


def counted_on(seconds: Array, shift: Array | float) -> Array:
    """Times with a shift. They are rounded, so that a row has the same x whether it is shifted at once or in steps."""
    return np.where(shift, np.round(seconds + shift, _DECIMALS), seconds)


class ClockState(NamedTuple):
    """The state of a column of clock times after the rows so far."""

    recent: Array = np.empty(0)
    """The last times, as written."""
    shift: float = 0.0
    """The seconds that were added to the last of them. Below 0 if the rows run newest first."""
    period: int = DAY
    """An hour for minutes and seconds that start again after 59:59."""
    durations: bool = False
    """Whether a time was written that no clock shows, such as 36:00:00."""

    def unwrap(self, seconds: Array) -> "ClockState":
        """Add whole periods to `seconds`, in place. Gives the clock for the rows that follow."""
        rows = np.flatnonzero(np.isfinite(seconds))
        if not len(rows):
            return self
        times = np.append(self.recent, seconds[rows])
        period = self.period
        if not self.shift:
            period = HOUR if times.max() < HOUR else DAY
        turns = np.append(0, np.cumsum(self._turns(times, period)))
        turns_so_far = turns[max(len(self.recent) - 1, 0)]
        shifts = self.shift + period * (turns - turns_so_far)
        seconds[rows] = counted_on(seconds[rows], shifts[len(self.recent) :])
        durations = self.durations or bool(times.min() < 0 or times.max() > DAY)
        return ClockState(times[-_REMEMBERED_ROWS:], float(shifts[-1]), period, durations)

    def cycle(self, in_minutes: bool) -> int | None:
        """The seconds after which this clock starts again, if it is one. `in_minutes` if it is said to be mm:ss."""
        if self.durations or not len(self.recent):
            return None
        if in_minutes:
            return HOUR if self.period == HOUR else None
        return DAY

    def _turns(self, times: Array, period: int) -> Array:
        """For each step, 1 if the clock starts again, -1 if it does so backwards, and otherwise 0."""
        steps = np.diff(times)
        none = np.zeros(len(steps), np.int64)
        ordinary = steps[(steps != 0) & (np.abs(steps) <= period / 2)]
        if times.min() < 0 or times.max() > period or not (len(ordinary) or len(self.recent)):
            return none
        rising = np.mean(ordinary > 0) if len(ordinary) else 1.0
        if 1 - _AGREEMENT < rising < _AGREEMENT:
            return none
        direction = 1 if rising >= _AGREEMENT else -1
        turned = direction * steps < -period / 2
        paused = period - np.abs(steps) > PAUSE * np.abs(ordinary).max(initial=0)
        # After a break, a return to the first time is another run, and minutes say nothing of the hours between.
        turned &= ~(paused & ((times[1:] == times[0]) | (period == HOUR)))
        return np.where(turned, direction, none)
