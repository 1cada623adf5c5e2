"""How points come to count for less: with each later point, or with their distance below the largest x."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Protocol

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.fields import set_number
from bayescope.inference.observations import first_input

_MOST_HALVINGS = 600
"""After more, a share is exactly 0. Products of smaller ones would be subnormal, and slow to reckon with."""


class Reached(Protocol):
    """How far a series of points has come. Statistics say so."""

    @property
    def count(self) -> int:
        """The number of points."""

    @property
    def latest(self) -> float | None:
        """Their largest x, under a half-life."""


@dataclass(frozen=True)
class Fading:
    """One rule for the share that each point has in the likelihood. The prior never fades.

    Attributes
    ----------
    forgetting : float
        A point k before the newest counts this to the power k.
    half_life : float or None
        A point counts 2^(−(largest x − x) / half_life) times, whenever it came. x is the first input.
    """

    forgetting: float = 1.0
    half_life: float | None = None

    def __post_init__(self) -> None:
        set_number(self, "forgetting", "forgetting")
        if self.half_life is not None:
            set_number(self, "half_life", "the half-life")
        if not 0 < self.forgetting <= 1:
            raise ValueError(f"forgetting must be above 0 and at most 1, not {self.forgetting}")
        if self.half_life is not None and not 1e-100 < self.half_life < 1e100:
            raise ValueError("the half-life must be above 0: from 1e-100 to 1e100")
        if self.half_life and self.forgetting < 1:
            raise ValueError("give forgetting or a half-life, not both")

    def __bool__(self) -> bool:
        """Whether anything fades."""
        return self.forgetting < 1 or self.half_life is not None

    def check(self, reached: Reached) -> None:
        """Raise ValueError unless these statistics could have been made under this rule. For saved files."""
        if (reached.latest is not None) != bool(self.half_life and reached.count):
            raise ValueError("its data does not match its half-life")

    def left_at(self, x: Array | float, latest: Array | float) -> Array:
        """The share, under the half-life, of points at x once the largest x is `latest`."""
        assert self.half_life
        with np.errstate(over="ignore"):
            halvings = np.subtract(latest, x) / self.half_life
        return np.where(halvings < _MOST_HALVINGS, np.exp2(-np.minimum(halvings, _MOST_HALVINGS)), 0.0)

    def left(self, earlier: Reached, later: Reached) -> float:
        """What the shares of some points are multiplied by, while their series goes on to `later`."""
        if earlier.latest is None or later.latest is None:
            return float(self.forgetting ** (later.count - earlier.count))
        return float(self.left_at(earlier.latest, later.latest))

    def joined(self, parts: Sequence[Reached]) -> tuple[list[float], float | None]:
        """For consecutive runs of points, oldest first: what each one's shares are multiplied by, and the `latest`."""
        if not self.half_life:
            later = accumulate((part.count for part in parts[:0:-1]), initial=0)
            return [self.forgetting**count for count in later][::-1], None
        latest = max((part.latest for part in parts if part.latest is not None), default=None)
        if latest is None:
            return [1.0] * len(parts), None
        return [1.0 if part.latest is None else float(self.left_at(part.latest, latest)) for part in parts], latest

    def together(self, x: Array, latest: float | None = None) -> tuple[float, Array, float | None]:
        """What the coming of N > 0 points does, after others that had reached `latest`.

        Returns
        -------
        kept : float
            What the shares of the earlier points are multiplied by.
        shares : (N,) array
            How much each of the new ones counts.
        latest : float or None
        """
        count = len(x)
        if not self.half_life:
            shares = self.forgetting ** np.arange(count - 1.0, -1, -1) if self else np.ones(count)
            return self.forgetting**count, shares, None
        first = first_input(x)
        earlier = -np.inf if latest is None else latest
        latest = max(earlier, float(first.max()))
        return float(self.left_at(earlier, latest)), self.left_at(first, latest), latest

    def one_more(self, x: float, latest: float | None) -> tuple[float, float, float | None]:
        """As `together`, for one point whose first input is x, in plain numbers."""
        if not self.half_life:
            return self.forgetting, 1.0, None
        if latest is None:
            return 1.0, 1.0, x
        halvings = abs(x - latest) / self.half_life
        share = 2.0**-halvings if halvings < _MOST_HALVINGS else 0.0
        return (share, 1.0, x) if x > latest else (1.0, share, latest)

    def in_turn(self, x: Array, latest: float | None) -> tuple[Array, Array, Array | None]:
        """As `together`, for each point when it comes. The N + 1 values of `latest` begin with the given one."""
        if not self.half_life:
            return np.full(len(x), self.forgetting), np.ones(len(x)), None
        first = first_input(x)
        largest = np.maximum.accumulate(np.append(-np.inf if latest is None else latest, first))
        return self.left_at(largest[:-1], largest[1:]), self.left_at(first, largest[1:]), largest


LASTING = Fading()
"""Every point counts in full."""
