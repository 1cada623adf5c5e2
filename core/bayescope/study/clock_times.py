"""On which day a batch of times alone lies, among the earlier data.

A table by itself begins on day 0. As a batch, it lies where its rows are already absorbed, or else where it goes on
from the earlier data. But the same hours may be meant as the same x, as in a daily profile or a stopwatch's second run.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Span
from bayescope.data.tables import Reading
from bayescope.data.tables.dates import DAY, HOUR
from bayescope.data.tables.midnight import PAUSE, counted_on
from bayescope.models.belief import Belief
from bayescope.models.columns import Columns
from bayescope.models.fingerprint import HEAD, digest_of
from bayescope.study.overlap import MaybeAbsorbed, PartlyAbsorbed, Seen, seen_by
from bayescope.study.rows import Rows
from bayescope.words import counted

_DECIMALS = 5
"""Of a second, in comparing times that may have been through a formula and back."""
_MOST_TURNS = 10_000
"""How many days back an absorbed file is looked for."""


class Past(NamedTuple):
    """The data before a batch. `covered` is its range of x as the model sees it, if that is known."""

    columns: Columns
    covered: Span | None
    points: int
    batches: Sequence[Seen]

    @classmethod
    def of(cls, belief: Belief) -> "Past":
        """That behind a belief."""
        return cls(belief.record.columns, belief.record.covered_by(belief.count), belief.count, seen_by(belief))


class UnclearDay(ValueError):
    """The times may follow the earlier ones, or be among them. `repeatable` if no earlier time of day has two x."""

    def __init__(self, name: str, repeatable: bool) -> None:
        super().__init__(f"{name} has times but no dates, and they may follow the earlier times or be among them")
        self.repeatable = repeatable


def shifted(reading: Reading, seconds: float) -> Reading:
    """With its times so much later."""
    return replace(reading, x=counted_on(reading.x, seconds)) if seconds else reading


def shift_note(name: str, seconds: float) -> str:
    """What the user is told of a shift."""
    days, rest = divmod(round(seconds), DAY)
    amount = counted(round(seconds / HOUR), "hour") if rest else counted(days, "day")
    return f"The times of {name} are counted on from the earlier data, by {amount}."


def shift_for(name: str, reading: Reading, past: Past, count_on: bool | None = None) -> float:
    """The seconds to add to the x of a batch: whole days, or whole hours for minutes and seconds.

    Parameters
    ----------
    count_on : bool, optional
        Whether the times follow the earlier ones, if the user has said. Rows that are absorbed keep their place.

    Raises
    ------
    UnclearDay
        If neither the user nor the data says.
    """
    period = reading.clock_period
    if not (period and past.covered and len(reading.x)) or past.columns.time_unit:
        return 0.0
    low, high = sorted(np.round(past.columns.own_x(past.covered), _DECIMALS).tolist())
    first = round(float(reading.x.min()), _DECIMALS)
    turns: int = math.floor((high - first) / period) + 1  # the fewest that put the batch after the earlier data
    if turns <= 0:
        return 0.0
    if count_on is None and _goes_on(reading, (low, high), past.points, period, first + turns * period):
        count_on = True
    # A few values may well be those of the same hours on an earlier day. Outcomes have their own test of that.
    may_recur = count_on and not reading.counts and len(np.unique(reading.y)) < HEAD
    for turn in _absorbed_turns(name, reading, past, period, turns):
        holds_latest = round(reading.x.max() + turn * period, _DECIMALS) >= high
        if holds_latest or not may_recur:
            return turn * period
    repeatable = high - low < period
    if count_on is None:
        raise UnclearDay(name, repeatable)
    if count_on:
        return turns * period
    return (turns - 1) * period if repeatable else 0.0


def _goes_on(reading: Reading, covered: Span, points: int, period: int, start: float) -> bool:
    """Whether the times clearly continue the earlier ones, if they are counted on from `start`."""
    low, high = covered
    gap = start - high
    own_step = np.ptp(reading.x) / max(len(reading.x) - 1, 1)
    earlier_step = (high - low) / max(points - 1, 1)
    without_pause = gap <= PAUSE * max(own_step, earlier_step)
    at_new_hours = start - period < low
    if np.abs(np.diff(reading.x)).max(initial=gap) > period / 2:
        return False
    if high >= period:  # the earlier data is counted on itself
        return bool(without_pause or at_new_hours)
    return bool(without_pause and at_new_hours)


def _absorbed_turns(name: str, reading: Reading, past: Past, period: int, turns: int) -> Iterator[int]:
    """Each number of periods below `turns` at which some of the rows are already absorbed, the greatest first."""
    plain = replace(reading, options=replace(reading.options, x_as=None))
    rows = Rows.of(name, plain, replace(past.columns, x_as=None))

    def at(rows: Rows, turn: int) -> Rows | None:
        try:
            return replace(rows, x=past.columns.model_x(counted_on(rows.x, turn * period)))
        except ValueError:  # no absorbed row can lie where the formula has no value
            return None

    heads = {batch.fingerprint.head for batch in past.batches}
    top = rows[:HEAD]
    # A window reaches back no further than its own length. An older file is known by how it begins.
    earliest_window = turns - 1 - math.ceil(np.ptp(rows.x) / period)
    for turn in reversed(range(max(turns - _MOST_TURNS, 0), turns)):
        head = at(top, turn)
        likely = head and (turn >= earliest_window or not turn or digest_of(head.inputs, head.y) in heads)
        if likely and (moved := at(rows, turn)) and _has_absorbed(moved, past.batches):
            yield turn


def _has_absorbed(rows: Rows, batches: Sequence[Seen]) -> bool:
    try:
        return len(rows.unseen(batches).y) < len(rows.y)
    except MaybeAbsorbed:
        return False
    except PartlyAbsorbed:
        return True
