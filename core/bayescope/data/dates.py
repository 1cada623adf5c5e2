"""x as a date: counted in a readable unit from 1970, and shown in the data's zone."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.data.date_ticks import EPOCH, round_dates
from bayescope.data.transform import Numbers, Transform
from bayescope.models.columns import SECONDS, Columns
from bayescope.models.zone import Zone, offset_text
from bayescope.ticks import Ticks

_EARLIEST = -62_000_000_000.0
_LATEST = 253_000_000_000.0
"""Seconds from 1970 that stay within the years 1 to 9999."""
_MILLISECONDS_A_DAY = 86_400_000


def time_unit_for(seconds: float) -> str:
    """The longest unit, a key of SECONDS, that fits twice into this span of time. "day" for no span at all."""
    if not seconds:
        return "day"
    return next((unit for unit in reversed(SECONDS) if seconds >= 2 * SECONDS[unit]), "second")


@dataclass(frozen=True)
class Dates(Transform):
    """x as a count of time from 1970 in UTC.

    Attributes
    ----------
    unit : str
        What x counts: a key of SECONDS.
    zone : Zone, optional
        The zone in which dates are shown, and in which a typed time lies if it names none.
    """

    unit: str
    zone: Zone | None = None

    def forward(self, values: Array) -> Array:
        return values / SECONDS[self.unit]

    def parse(self, text: str, date_order: str | None = None) -> float:
        from bayescope.data.tables import parse_stamp

        stamp = parse_stamp(text, date_order)
        return self._from_clock(stamp.seconds) if stamp.utc_offset is None else stamp.seconds / SECONDS[self.unit]

    def format(self, x: float, digits: int = 12) -> str:
        date = self.to_date(x)
        text = date.isoformat(" ", "milliseconds" if date.microsecond else "seconds")
        return text + offset_text(self._offset(x)) if self.zone else text.removesuffix(" 00:00:00")

    def brief(self, x: float) -> str:
        if SECONDS[self.unit] >= SECONDS["day"]:
            return self.to_date(x).date().isoformat()
        return self.format(x)

    def json(self, x: float) -> str:
        return self.format(x)

    def column(self, x: Array) -> Array:
        """The dates to the coarsest of day, second and millisecond that loses nothing; with a zone, as text."""
        seconds = (x * SECONDS[self.unit]).clip(_EARLIEST, _LATEST)
        milliseconds = np.round(seconds * 1000).astype(np.int64)
        whole_seconds = not (milliseconds % 1000).any()
        if self.zone:
            offsets = self.zone.offset_at(milliseconds / 1000)
            clock = (milliseconds + np.round(offsets * 1000).astype(np.int64)).astype("datetime64[ms]")
            distinct, which = np.unique(offsets, return_inverse=True)
            suffixes = np.array([offset_text(offset) for offset in distinct.tolist()], str)
            return np.char.add(np.datetime_as_string(clock, "s" if whole_seconds else "ms"), suffixes[which])
        dates = milliseconds.astype("datetime64[ms]")
        if not whole_seconds:
            return np.asarray(dates)
        return np.asarray(dates, "datetime64[s]" if (milliseconds % _MILLISECONDS_A_DAY).any() else "datetime64[D]")

    def ticks(self, span: Span) -> Ticks:
        return _date_ticks(self, span)

    def label(self, name: str) -> str:
        if not self.zone:
            return name
        offsets = sorted(set(self.zone.offsets))
        if len(offsets) > 2:
            return f"{name} (local)"
        return f"{name} (UTC{' or '.join(map(offset_text, offsets))})"

    def to_date(self, x: float) -> datetime:
        """What calendars and clocks in the zone show at x, to the millisecond."""
        return EPOCH + timedelta(seconds=self._seconds(x) + self._offset(x))

    def from_date(self, date: datetime) -> float:
        """The inverse of `to_date`."""
        return self._from_clock((date - EPOCH).total_seconds())

    def _seconds(self, x: float) -> float:
        return round(min(max(x * SECONDS[self.unit], _EARLIEST), _LATEST), 3)

    def _offset(self, x: float) -> float:
        return float(self.zone.offset_at(self._seconds(x))) if self.zone else 0.0

    def _from_clock(self, seconds: float) -> float:
        return (float(self.zone.to_utc(seconds)) if self.zone else seconds) / SECONDS[self.unit]


def transform_of(columns: Columns) -> Transform:
    """The kind of x that these columns have."""
    return Dates(columns.time_unit, columns.zone) if columns.time_unit else Numbers()


@lru_cache(maxsize=64)
def _date_ticks(dates: Dates, span: Span) -> Ticks:
    """Ticks at round times on the clocks of the data's zone."""
    low, high = span
    ticks = []
    for date, label in round_dates(dates.to_date(low), dates.to_date(high)):
        x = dates.from_date(date)
        # A time that the clocks skip in spring has no place.
        if low <= x <= high and dates.to_date(x) == date:
            ticks.append((x, label))
    return tuple(ticks)
