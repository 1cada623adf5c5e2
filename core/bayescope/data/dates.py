"""x as a date: counted in a readable unit from 1970, and shown in the data's zone."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.data.transform import Numbers, Transform
from bayescope.models.columns import SECONDS, Columns
from bayescope.models.zone import Zone, offset_text
from bayescope.ticks import Ticks, multiples, round_up

_EPOCH = datetime(1970, 1, 1)
_EARLIEST = -62_000_000_000.0
_LATEST = 253_000_000_000.0
"""Seconds from 1970 that stay within the years 1 to 9999."""
_MILLISECONDS_A_DAY = 86_400_000
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def time_unit_for(seconds: float) -> str:
    """The longest unit that fits twice into this span of time."""
    return next((unit for unit in reversed(SECONDS) if seconds >= 2 * SECONDS[unit]), "second" if seconds else "day")


@dataclass(frozen=True)
class Dates(Transform):
    """x counts this `unit`, a key of SECONDS, from 1970 in UTC. A time that names no zone is in `zone`."""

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
        """To the coarsest of day, second and millisecond that loses nothing; with a zone, as text."""
        milliseconds = np.round((x * SECONDS[self.unit]).clip(_EARLIEST, _LATEST) * 1000).astype(np.int64)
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
        return f"{name} (UTC{' or '.join(map(offset_text, offsets))})" if len(offsets) <= 2 else f"{name} (local)"

    def to_date(self, x: float) -> datetime:
        """What calendars and clocks in the zone show at x, to the millisecond."""
        return _EPOCH + timedelta(seconds=self._seconds(x) + self._offset(x))

    def from_date(self, date: datetime) -> float:
        """The inverse of `to_date`."""
        return self._from_clock((date - _EPOCH).total_seconds())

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
    """At round times on the clocks of the data's zone."""
    first, last = (dates.to_date(end) for end in span)
    low, high = ((date - _EPOCH).total_seconds() for date in (first, last))
    wanted = (high - low) / 6
    dated: list[tuple[datetime, str]] = []
    if wanted > 180 * 86400:
        years = multiples((first.year, last.year), max(1, round_up(wanted / SECONDS["year"] * 0.85)))
        dated = [(datetime(int(year), 1, 1), f"{year:.0f}") for year in years]
    elif wanted > 14 * 86400:
        step = next(months for months in (1, 2, 3, 6) if months * 30.5 * 86400 >= wanted)
        months = multiples((first.year * 12 + first.month - 1, last.year * 12 + last.month - 1), step)
        dated = [(datetime(int(m // 12), int(m % 12) + 1, 1), f"{_MONTHS[int(m % 12)]} {m // 12:.0f}") for m in months]
    elif wanted > 0:
        steps = (0.001, 0.01, 0.1, 0.5, 1, 5, 15, 30, 60, 300, 900, 1800, 3600, 10800, 21600, 43200)
        gap = next(gap for gap in (*steps, *(days * 86400 for days in (1, 2, 7, 14))) if gap >= wanted)
        for seconds in multiples((low, high), gap):
            date = _EPOCH + timedelta(seconds=round(seconds, 3))
            day, clock = (
                f"{date.day} {_MONTHS[date.month - 1]}",
                f"{date:%H:%M:%S.%f}"[: 5 if gap >= 60 else 8 if gap >= 1 else 12],
            )
            if gap >= 86400:
                dated.append((date, day if dated else f"{day} {date.year}"))
            else:
                dated.append((date, clock if dated and dated[-1][0].date() == date.date() else f"{day} {clock}"))
    ticks = ((dates.from_date(date), date, text) for date, text in dated)
    # A time that the clocks skip in spring has no place.
    return tuple((x, text) for x, date, text in ticks if span[0] <= x <= span[1] and dates.to_date(x) == date)
