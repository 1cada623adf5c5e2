"""The answer to a question about x: a distribution, and what is wrong with the question, if anything."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.distribution import EXACT, Distribution
from bayescope.models.clock import Clock
from bayescope.models.columns import Columns
from bayescope.models.input_arrays import own_inputs
from bayescope.models.marginal import Marginal
from bayescope.models.validation import one_number

_TRIMMED = 1e-4
"""The mean and the sd leave out this share at each end. That of a ratio, such as a line's crossing, has neither."""
_MOMENT_SHARES = 4000


class Problem(StrEnum):
    """Why an answer is not one plain interval. The value is its name in JSON."""

    FLAT = "flat"
    TWICE = "twice"
    BEYOND = "beyond"
    EDGE = "edge"
    PASSED = "passed"
    NEVER = "never"
    UNANSWERED = "unanswered"


@dataclass(frozen=True, eq=False)
class CdfTable(Distribution):
    """One distribution whose cdf is straight between rising `places`.

    What `below` lacks of starting at 0 lies at −∞, and what it lacks of ending at 1 lies at +∞. With no places, every
    result is NaN. If it is `drawn`, it comes from draws, and its density is ragged.
    """

    places: Array
    below: Array
    drawn: bool = False

    @cached_property
    def _bulk(self) -> Array:
        middles = (np.arange(_MOMENT_SHARES) + 0.5) / _MOMENT_SHARES
        return self.quantiles(middles.clip(_TRIMMED, 1 - _TRIMMED).tolist())

    @property
    def mean(self) -> Array:
        with np.errstate(invalid="ignore"):
            return np.asarray(self._bulk.mean(axis=0))

    @property
    def sd(self) -> Array:
        return np.full(1, np.inf) if np.isinf(self._bulk).any() else np.asarray(self._bulk.std(axis=0))

    def mode(self) -> Array:
        middles = (self.places[1:] + self.places[:-1]) / 2
        return np.array([middles[self.log_density(middles).argmax()] if middles.size else np.nan])

    def quantiles(self, shares: Sequence[float], tolerance: float = EXACT) -> Array:
        if not self.places.size:
            return np.full((len(shares), 1), np.nan)
        return np.asarray(np.interp(shares, self.below, self.places, -np.inf, np.inf))[:, None]

    def cdf(self, values: ArrayLike) -> Array:
        at = np.asarray(values, float)
        return np.asarray(np.interp(at, self.places, self.below)) if self.places.size else at * np.nan

    def log_density(self, values: ArrayLike) -> Array:
        if not self.places.size:
            return np.full(np.shape(values), np.nan)
        heights = np.pad(np.diff(self.below) / np.diff(self.places), 1)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(heights[np.searchsorted(self.places, values)]))


NOWHERE = CdfTable(np.empty(0), np.empty(0))


class Answer(Marginal):
    """A distribution over x, in its own units. Dates count the belief's unit of time from 1970.

    Attributes
    ----------
    table : CdfTable
    problem : Problem or None
    note : str or None
        The problem in a sentence.
    """

    def __init__(self, table: CdfTable, columns: Columns, problem: Problem | None, note: str | None) -> None:
        self.name = columns.x
        self.distribution = table
        self.table = table
        self.problem = problem
        self.note = note
        self._columns = Columns(time_unit=columns.time_unit, zone=columns.zone)

    @property
    def mean(self) -> float:  # type: ignore[override]
        """That of all but the outer 0.01% on each side."""
        return float(self.table.mean.item())

    @property
    def sd(self) -> float:  # type: ignore[override]
        """That of all but the outer 0.01% on each side."""
        return float(self.table.sd.item())

    def cdf(self, value: Any) -> Any:
        """The probability that x is `value`, a number or a date, or less."""
        places = self.table.places
        start = (places[0], places[0]) if places.size else None  # that of the data, or just after it
        return super().cdf(own_inputs(value, self._columns, start))

    def date(self, p: float = 0.5) -> datetime | None:
        """The `quantile` as a date in the data's own zone, or None if it does not exist."""
        if not self._columns.time_unit:
            raise ValueError(f"{self.name} holds no dates: use quantile")
        x = self.quantile(one_number(p, "p"))
        return Clock(self._columns.time_unit, self._columns.zone).to_moment(x) if math.isfinite(x) else None

    def __repr__(self) -> str:
        median, low, high = (self._written(p) for p in (0.5, 0.025, 0.975))
        return f"<{self.name}: {median}, 95% from {low} to {high}{'. ' + self.note if self.note else ''}>"

    def _written(self, p: float) -> str:
        date = self._columns.time_unit and self.date(p)
        return date.isoformat(" ", "seconds") if date else f"{self.quantile(p):.6g}"


class Crossing(Answer):
    """Where the function reaches a limit. A quantile is +∞ if it is not reached with that probability.

    Attributes
    ----------
    probability : float
        That it is ever reached.
    passed : float
        The probability that it is beyond the limit already, at the end of the data.
    rising : bool
        Whether it is reached from below.
    horizon : float
        The x after which the model says nothing, or ∞.
    """

    def __init__(
        self,
        table: CdfTable,
        columns: Columns,
        problem: Problem | None,
        note: str | None,
        passed: float,
        rising: bool,
        horizon: float,
    ) -> None:
        super().__init__(table, columns, problem, note)
        self.probability = float(table.below[-1])
        self.passed = passed
        self.rising = rising
        self.horizon = horizon
