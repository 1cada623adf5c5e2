"""x as a date: counted in a readable unit from 1970, and shown in the data's zone."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.data.date_ticks import round_dates
from bayescope.data.transform import Numbers, Transform, Warped
from bayescope.models.clock import EARLIEST, LATEST, Clock
from bayescope.models.columns import SECONDS, Columns
from bayescope.models.warp import LOG
from bayescope.models.zone import offset_text
from bayescope.ticks import Ticks

_MILLISECONDS_A_DAY = 86_400_000


@dataclass(frozen=True)
class Dates(Clock, Transform):
    """x as a date, as users type it and as tables and axes show it."""

    def forward(self, values: Array) -> Array:
        return values / SECONDS[self.unit]

    def parse(self, text: str, date_order: str | None = None) -> float:
        from bayescope.data.tables import parse_stamp

        stamp = parse_stamp(text, date_order)
        return self._from_clock(stamp.seconds) if stamp.utc_offset is None else stamp.seconds / SECONDS[self.unit]

    def brief(self, x: float) -> str:
        if SECONDS[self.unit] >= SECONDS["day"]:
            return self.to_date(x).date().isoformat()
        return self.format(x)

    def json(self, x: float) -> str:
        return self.format(x)

    def column(self, x: Array) -> Array:
        """The dates to the coarsest of day, second and millisecond that loses nothing; with a zone, as text."""
        seconds = (x * SECONDS[self.unit]).clip(EARLIEST, LATEST)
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


def transform_of(columns: Columns) -> Transform:
    """The kind of x that these columns have."""
    if columns.x_as:
        return Warped(columns.x_as, columns.x)
    return Dates(columns.time_unit, columns.zone) if columns.time_unit else Numbers()


def y_transform_of(columns: Columns) -> Transform:
    """How the y that the model sees is read, shown and ticked."""
    return Warped(LOG, columns.y) if columns.log_y else Numbers()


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
