"""Between x as a count of time from 1970, and what calendars and clocks show."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from typing import Any, cast

import numpy as np

from bayescope.arrays import Array, finite
from bayescope.models.columns import SECONDS
from bayescope.models.zone import Zone, offset_text

EARLIEST = -62_000_000_000.0
LATEST = 253_000_000_000.0
"""Seconds from 1970 that stay within the years 1 to 9999."""
_EPOCH = datetime(1970, 1, 1)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def time_unit_for(seconds: float) -> str:
    """The longest unit, a key of SECONDS, that fits twice into this span of time. "day" for no span at all."""
    if not seconds:
        return "day"
    return next((unit for unit in reversed(SECONDS) if seconds >= 2 * SECONDS[unit]), "second")


def _is_date(value: object) -> bool:
    return isinstance(value, date | np.datetime64) or (isinstance(value, str) and bool(_ISO_DATE.match(value)))


def _checked_date(value: Any) -> Any:
    """pandas would take a number for nanoseconds, and guess at the order of 03/04/2024."""
    if not _is_date(value):
        raise ValueError(f"{value!r} is neither a date nor written like 2024-03-31")
    return str(value) if isinstance(value, str) else value


def begins_with_date(values: Any) -> bool:
    """Whether a list, or a column of objects or of text, has a date or ISO 8601 text in its first place."""
    kind = getattr(getattr(values, "dtype", None), "kind", None)
    holds_objects = isinstance(values, list | tuple) or kind in ("O", "U", "T")
    return holds_objects and getattr(values, "ndim", 1) == 1 and _is_date(next(iter(values), None))


def as_dates(values: Any) -> Any:
    """A list or a column of Python's dates or of ISO 8601 text as pandas's dates. Anything else stays as it is."""
    if isinstance(values, str):
        return as_dates([values])[0]
    if not begins_with_date(values):
        return values
    import pandas as pd

    try:
        stamps: list[Any] = [pd.Timestamp(_checked_date(value)) for value in values]
        zones = {stamp.tz for stamp in stamps if stamp is not pd.NaT}
        if None in zones and len(zones) > 1:
            raise ValueError("some name a time zone, and some do not")
        return pd.DatetimeIndex(pd.to_datetime(stamps, utc=len(zones) > 1))
    except (TypeError, ValueError) as error:
        raise ValueError(f"x begins with a date, but cannot be read as dates: {error}") from None


def seconds_of(values: Any) -> Array | None:
    """The seconds from 1970 in UTC of one date, or of an array of NumPy's or pandas's. None for anything else."""
    if isinstance(values, datetime) and values.tzinfo:
        return np.asarray(values.timestamp())
    if type(values) is datetime:
        return np.asarray((values - _EPOCH).total_seconds())
    if isinstance(values, date):
        values = np.datetime64(values if values == values else "NaT")  # NumPy cannot read pandas's NaT
    if getattr(getattr(values, "dtype", None), "kind", "") != "M":
        return None
    return np.asarray((np.asarray(values, "datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s"))


def names_zone(values: Any) -> bool:
    """Whether one date, or a pandas column or index of them, has a time zone."""
    return getattr(getattr(values, "dt", values), "tz", None) is not None or bool(getattr(values, "tzinfo", None))


def zone_of(given: Any, dates: Any) -> Zone | None:
    """The zone that one date or several name, if they do. `dates` is `as_dates(given)`."""
    if not names_zone(dates):
        return None
    seconds = np.ravel(finite(cast(Array, seconds_of(dates)), "x"))
    if not seconds.size:
        return None
    if isinstance(dates, datetime):
        return Zone.of(seconds, [offset_of(dates)])
    if dates is not given:  # pandas holds dates with several offsets in UTC
        import pandas as pd

        return Zone.of(seconds, [offset_of(pd.Timestamp(_checked_date(value))) for value in given])
    on_the_clock = np.ravel(cast(Array, seconds_of(getattr(dates, "dt", dates).tz_localize(None))))
    return Zone.of(seconds, np.round(on_the_clock - seconds))


def offset_of(moment: datetime) -> float:
    """The seconds by which a date that names its zone is ahead of UTC."""
    return cast(timedelta, moment.utcoffset()).total_seconds()


@dataclass(frozen=True)
class Clock:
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

    def format(self, x: float, digits: int = 12) -> str:
        """x in ISO 8601, to the day, the second or the millisecond."""
        moment = self.to_date(x)
        text = moment.isoformat(" ", "milliseconds" if moment.microsecond else "seconds")
        return text + offset_text(self._offset(x)) if self.zone else text.removesuffix(" 00:00:00")

    def to_date(self, x: float) -> datetime:
        """What calendars and clocks in the zone show at x, to the millisecond."""
        return _EPOCH + timedelta(seconds=self._seconds(x) + self._offset(x))

    def to_moment(self, x: float) -> datetime:
        """The same, with its offset from UTC if there is a zone."""
        shown = self.to_date(x)
        return shown.replace(tzinfo=timezone(timedelta(seconds=self._offset(x)))) if self.zone else shown

    def from_date(self, moment: datetime) -> float:
        """The inverse of `to_date`. A date that names its own zone is taken in that one."""
        if moment.tzinfo:
            return moment.timestamp() / SECONDS[self.unit]
        return self._from_clock((moment - _EPOCH).total_seconds())

    def _seconds(self, x: float) -> float:
        return round(min(max(x * SECONDS[self.unit], EARLIEST), LATEST), 3)

    def _offset(self, x: float) -> float:
        return float(self.zone.offset_at(self._seconds(x))) if self.zone else 0.0

    def _from_clock(self, seconds: float) -> float:
        return (float(self.zone.to_utc(seconds)) if self.zone else seconds) / SECONDS[self.unit]
