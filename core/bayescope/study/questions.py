"""The questions about x that are saved with a study."""

from collections.abc import Sized
from dataclasses import dataclass

from bayescope.models.columns import Columns
from bayescope.models.validation import checked_replicates

MOST_QUESTIONS = 50


@dataclass(frozen=True)
class Questions:
    """All values are in the data's own units, so that they outlast a change of the axes.

    Attributes
    ----------
    readings : tuple of float
        Values of y, whose x is wanted.
    replicates : int
        Each reading is the mean of so many.
    reading_sd : float or None
        The known sd of one replicate, where each point has its own.
    limits : tuple of float
        Values of y, for which the x at which the function reaches them is wanted.
    deadlines : tuple of float
        Values of x, by which the chance of having reached each limit is wanted.
    """

    readings: tuple[float, ...] = ()
    replicates: int = 1
    reading_sd: float | None = None
    limits: tuple[float, ...] = ()
    deadlines: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "replicates", checked_replicates(self.replicates))
        for values in (self.readings, self.limits, self.deadlines):
            if len(values) > MOST_QUESTIONS or not all(abs(value) < 1e100 for value in values):
                raise ValueError(f"up to {MOST_QUESTIONS} readings or limits can be asked about, below 1e100 in size")
        if self.reading_sd is not None and not 1e-100 < self.reading_sd < 1e100:
            raise ValueError("the sd of a reading must be above 0")

    def __bool__(self) -> bool:
        return bool(self.readings or self.limits)


NO_QUESTIONS = Questions()


def check_askable(columns: Columns, at: Sized, above: Sized) -> None:
    """Raise ValueError for places `at` which to predict one quantity, or values that a function is to be `above`."""
    if len(at) and columns.outcomes:
        raise ValueError("one quantity has no x to predict at")
    if len(above) and not columns.outcomes:
        raise ValueError("--above is about one quantity, so it goes with --quantity")
