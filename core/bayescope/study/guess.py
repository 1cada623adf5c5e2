"""A guess at the hidden truth: a curve that is drawn stroke by stroke."""

from dataclasses import dataclass, replace

import numpy as np

from bayescope.arrays import Array, Span

KNOTS = 129
"""A guess has a height at up to so many x, evenly over the generator's range."""
_LARGEST = 1e100

PenPosition = tuple[float, float]


@dataclass(frozen=True)
class Guess:
    """A curve that runs straight between its knots.

    Attributes
    ----------
    x, y : tuple of float
        The knots, by rising x. With fewer than two, the posterior mean stands in for the guess.
    revealed_at : int or None
        The step at which the truth was revealed. The verdict belongs to that step.
    """

    x: tuple[float, ...] = ()
    y: tuple[float, ...] = ()
    revealed_at: int | None = None

    def __post_init__(self) -> None:
        if len(self.x) != len(self.y) or (np.diff(self.x) <= 0).any():
            raise ValueError("a guess needs one height for each x, and its x must rise")
        if any(abs(value) > _LARGEST for value in (*self.x, *self.y)):
            raise ValueError("a guess must stay below 1e100 in size")

    @property
    def drawn(self) -> bool:
        """Whether there is a curve."""
        return len(self.x) > 1

    def at(self, x: Array) -> Array:
        """The height of a drawn curve. Beyond its ends it runs level."""
        return np.asarray(np.interp(x, self.x, self.y))

    def with_stroke(self, span: Span, start: PenPosition, end: PenPosition) -> "Guess":
        """With the knots between two places of the pen on the line that joins them. Knots lie evenly over `span`."""
        (left, left_y), (right, right_y) = sorted((start, end))
        knots = np.linspace(*span, KNOTS)
        first, last = (int(np.abs(knots - x).argmin()) for x in (left, right))
        x = knots[first : last + 1]
        y = np.interp(x, (left, right), (left_y, right_y))
        heights = dict(zip(self.x, self.y, strict=True)) | dict(zip(x.tolist(), y.tolist(), strict=True))
        rising = sorted(heights)
        return replace(self, x=tuple(rising), y=tuple(heights[knot] for knot in rising))
