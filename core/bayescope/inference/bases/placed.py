"""One shape, repeated along x: bumps and sigmoids."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bayescope.arrays import Array, Span, finite
from bayescope.caching import cached_property
from bayescope.inference.bases.basis import Basis, after_one, after_ones, check_size
from bayescope.inference.fields import set_intercept, set_positive

# As arrays, which NumPy takes sooner than floats.
_MINUS_HALF = np.array(-0.5)
_FARTHEST = np.array(20.0)


@dataclass(frozen=True)
class Placed(Basis):
    """One shape, repeated at each centre."""

    centres: Sequence[float] | Array
    width: float
    intercept: bool = True
    noun: ClassVar[str]
    widths_per_gap: ClassVar[int]
    """Centres that lie so many widths apart overlap well."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "centres", tuple(finite(self.centres, "centres").ravel().tolist()))
        set_positive(self, "width")
        set_intercept(self)
        check_size(len(self.centres) + self.intercept)

    @abstractmethod
    def shape(self, distance: Array) -> Array:
        """The function's value at `distance` widths from its centre."""

    def labels(self, variable: str) -> tuple[str, ...]:
        return after_one(self.intercept, (f"{self.noun} {i + 1}" for i in range(len(self.centres))))

    @cached_property
    def _centres(self) -> Array:
        return np.array(self.centres)

    def features(self, x: Array) -> Array:
        return after_ones(self.shape((x[:, None] - self._centres) / self.width), self.intercept)

    @cached_property
    def _places(self) -> Array:
        """The centres, after a stand-in for the constant if there is one."""
        return np.append(0.0, self._centres) if self.intercept else self._centres

    def row(self, x: Any) -> Array:
        row = self.shape((x - self._places) / self.width)
        if self.intercept:
            row[0] = 1.0
        return row

    @property
    def local(self) -> bool:
        return True

    @property
    def _good_gap(self) -> float:
        return self.widths_per_gap * self.width

    @cached_property
    def reach(self) -> Span:
        """To where one more shape would stand on each side."""
        if not len(self.centres):
            return -np.inf, np.inf
        return min(self.centres) - self._good_gap, max(self.centres) + self._good_gap

    @cached_property
    def shortest_wave(self) -> float:
        """Shapes that stand apart need as many x to draw as a wave does. Those that overlap blend."""
        wave = 2 * self._good_gap
        widest_gap = np.diff(np.sort(self._centres)).max() if len(self.centres) > 1 else np.inf
        return wave if widest_gap > wave else np.inf


@dataclass(frozen=True)
class Gaussian(Placed):
    """1, then exp(−(x − c)² / 2 width²) for each centre c.

    Parameters
    ----------
    centres : sequence of float
    width : float
        In the units of x.
    intercept : bool
        Whether the constant is among the functions.
    """

    noun = "bump"
    widths_per_gap = 1

    def shape(self, distance: Array) -> Array:
        # The floor of e⁻²⁰⁰ keeps subnormal numbers, which are slow, out of the factorisations.
        bump: Array = np.exp(_MINUS_HALF * np.square(np.minimum(np.abs(distance), _FARTHEST)))
        return bump


@dataclass(frozen=True)
class Sigmoid(Placed):
    """1, then 1 / (1 + exp(−(x − c) / width)) for each centre c.

    Parameters
    ----------
    centres : sequence of float
    width : float
        In the units of x.
    intercept : bool
        Whether the constant is among the functions.
    """

    noun = "sigmoid"
    widths_per_gap = 2

    def shape(self, distance: Array) -> Array:
        rise: Array = 1 / (1 + np.exp(-np.maximum(distance, -200.0)))
        return rise
