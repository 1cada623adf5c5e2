"""Round dates and times for the ticks of an axis."""

from datetime import datetime, timedelta
from typing import NamedTuple

from bayescope.models.columns import SECONDS
from bayescope.ticks import multiples, round_up

EPOCH = datetime(1970, 1, 1)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MINUTE = 60
_HOUR = 3600
_DAY = 86_400
_MONTH = 30.5 * _DAY
_GAPS = 6
"""About so many lie between the ticks of an axis."""
_YEAR_SLACK = 0.85
"""Years have short labels, so they may stand a little closer than other ticks."""
_LONGEST_MONTHLY_GAP = 180 * _DAY
_MONTH_STEPS = (1, 2, 3, 6)
_STEPS = (
    *(0.001, 0.01, 0.1, 0.5, 1, 5, 15, 30),
    *(minutes * _MINUTE for minutes in (1, 5, 15, 30)),
    *(hours * _HOUR for hours in (1, 3, 6, 12)),
    *(days * _DAY for days in (1, 2, 7, 14)),
)
"""In seconds, for gaps shorter than a month."""


class DateTick(NamedTuple):
    """A time on the clock, in no zone, and its label."""

    date: datetime
    label: str


def round_dates(first: datetime, last: datetime) -> list[DateTick]:
    """A few round times from `first` to `last`. The first year or month may start before `first`."""
    low = (first - EPOCH).total_seconds()
    high = (last - EPOCH).total_seconds()
    gap = (high - low) / _GAPS
    if gap > _LONGEST_MONTHLY_GAP:
        return _years(first, last, gap)
    if gap > _STEPS[-1]:
        return _months(first, last, gap)
    return _days_and_times(low, high, gap) if gap > 0 else []


def _years(first: datetime, last: datetime, gap: float) -> list[DateTick]:
    step = max(1, round_up(gap / SECONDS["year"] * _YEAR_SLACK))
    return [DateTick(datetime(int(year), 1, 1), f"{year:.0f}") for year in multiples((first.year, last.year), step)]


def _months(first: datetime, last: datetime, gap: float) -> list[DateTick]:
    step = next(months for months in _MONTH_STEPS if months * _MONTH >= gap)
    low, high = (12 * date.year + date.month - 1 for date in (first, last))
    ticks = []
    for months in multiples((low, high), step):
        year, month = divmod(int(months), 12)
        ticks.append(DateTick(datetime(year, month + 1, 1), f"{_MONTHS[month]} {year}"))
    return ticks


def _days_and_times(low: float, high: float, gap: float) -> list[DateTick]:
    """Only the first day is given its year, and only the first time of each day is given the day."""
    step = next(step for step in _STEPS if step >= gap)
    ticks: list[DateTick] = []
    for seconds in multiples((low, high), step):
        date = EPOCH + timedelta(seconds=round(seconds, 3))
        day = f"{date.day} {_MONTHS[date.month - 1]}"
        if step >= _DAY:
            label = day if ticks else f"{day} {date.year}"
        elif ticks and ticks[-1].date.date() == date.date():
            label = _clock(date, step)
        else:
            label = f"{day} {_clock(date, step)}"
        ticks.append(DateTick(date, label))
    return ticks


def _clock(date: datetime, step: float) -> str:
    if step >= _MINUTE:
        return date.time().isoformat("minutes")
    return date.time().isoformat("seconds" if step >= 1 else "milliseconds")
