"""A formula that a column is fitted through, such as log(x), and the way back to the column's own values."""

import math
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, Span
from bayescope.caching import cached_property

_LOG_BASES = {"log(x)": math.e, "ln(x)": math.e, "log10(x)": 10.0}
_VARIABLE = r"(?<![a-z])x(?!p)"
"""An x that is no part of a word, such as exp."""
_LARGEST = 1e100
_WITHIN = 1025
_OUTWARDS = np.geomspace(1e-3, 1e12, 900)
"""Distances from the data at which the formula is tabulated, in widths of its range."""
_TOWARDS_ZERO = np.geomspace(1e-12, 1, 700)
_CORRECTIONS = 10
_KEPT_DIGITS = 14


def tidied(values: Array) -> Array:
    """To the digits that survive the way there and back, so that 3.385 comes back as 3.385."""
    with np.errstate(all="ignore"):
        places = _KEPT_DIGITS - 1 - np.floor(np.log10(np.abs(values)))
        scale = 10.0 ** np.abs(places)
        rounded = np.where(places >= 0, np.round(values * scale) / scale, np.round(values / scale) * scale)
    return np.where(np.isfinite(rounded), rounded, values)


@dataclass(frozen=True)
class Warp:
    """A formula in x.

    Attributes
    ----------
    formula : str
    span : (float, float)
        The range of the values that it was first used on. Its inverse is that of the branch which holds them.
    """

    formula: str
    span: Span = (1.0, 2.0)

    def __post_init__(self) -> None:
        object.__setattr__(self, "formula", " ".join(self.formula.split()))
        if not (self.log_base or re.search(_VARIABLE, self.formula)):
            raise ValueError(f"the formula “{self.formula}” does not use x: write it like log(x) or 1/(x + 273.15)")

    @classmethod
    def over(cls, formula: str, values: Array) -> "Warp":
        """The formula, for these values."""
        return cls(formula, (float(values.min()), float(values.max()))) if values.size else cls(formula)

    @property
    def log_base(self) -> float | None:
        """That of the logarithm, if the formula is one."""
        return _LOG_BASES.get(self.formula.replace(" ", ""))

    def of(self, name: str) -> str:
        """The formula, with this name in place of x."""
        return re.sub(_VARIABLE, lambda _: name, self.formula)

    def _values(self, x: Array) -> Array:
        from bayescope.formula import evaluate

        return evaluate(self.formula, x)

    def forward(self, x: ArrayLike, name: str = "x") -> Array:
        """Its value at each x. Raises ValueError, naming the column and the value, where it has none."""
        own = np.asarray(x, float)
        values = self._values(own)
        if not (np.abs(values) < _LARGEST).all():
            wrong = own[~(np.abs(values) < _LARGEST)].flat[0]
            raise ValueError(f"{self.of(name)} has no value where {name} is {wrong:.12g}")
        return values

    @cached_property
    def _branch(self) -> tuple[Array, Array] | None:
        """Rising values of the formula, and the x that gives each, as far about the span as it keeps its direction."""
        low, high = self.span
        width = high - low or abs(high) or 1.0
        within = np.linspace(low, high, _WITHIN)
        inwards = np.outer([low, high], _TOWARDS_ZERO).ravel()
        x = np.unique(np.concatenate([within, low - width * _OUTWARDS, high + width * _OUTWARDS, inwards]))
        x = x[np.append(True, np.diff(x) > 1e-9 * np.minimum(np.abs(x[1:]), width))]
        values = self._values(x)
        with np.errstate(invalid="ignore"):
            rises = np.where(np.abs(np.diff(values)) < _LARGEST, np.sign(np.diff(values)), 0.0)
        first, last = np.searchsorted(x, [low + 1e-6 * width, max(high - 1e-6 * width, low + 1e-6 * width)]) - 1
        breaks = np.flatnonzero(rises != rises[first])
        if not rises[first] or ((breaks >= first) & (breaks <= last)).any():
            return None
        start = breaks[breaks < first].max(initial=-1) + 1
        stop = breaks[breaks > last].min(initial=len(rises)) + 1
        order = int(rises[first])
        return values[start:stop][::order], x[start:stop][::order]

    @property
    def invertible(self) -> bool:
        """Whether it only rises, or only falls, over its span."""
        return bool(self.log_base or self._branch)

    def inverse(self, values: ArrayLike) -> Array:
        """The x at which it has these values, or the end of its branch that comes nearest."""
        wanted = np.asarray(values, float)
        if self.log_base:
            return np.asarray(np.exp(np.minimum(wanted * math.log(self.log_base), 700.0)))
        if self._branch is None:
            raise ValueError(f"{self.formula} turns within the range of x, so its values do not tell x")
        table, x = self._branch
        cell = np.searchsorted(table, wanted).clip(1, len(table) - 1)
        slope = (x[cell] - x[cell - 1]) / (table[cell] - table[cell - 1])
        least, most = np.minimum(x[cell], x[cell - 1]), np.maximum(x[cell], x[cell - 1])
        found = np.asarray(np.interp(wanted, table, x))
        for _ in range(_CORRECTIONS):
            found = np.asarray(np.clip(found + (wanted - self._values(found)) * slope, least, most))
        return found


LOG = Warp("ln(x)")
