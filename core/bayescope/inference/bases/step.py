"""A change of level at a known x."""

from dataclasses import dataclass

from bayescope.arrays import Array, finite
from bayescope.inference.bases.basis import Basis, after_one, after_ones
from bayescope.inference.fields import set_intercept


@dataclass(frozen=True)
class Step(Basis):
    """1, then a function that is 0 before `at` and 1 from there on.

    Parameters
    ----------
    at : float
    intercept : bool
        Whether the constant is among the functions.
    falling : bool
        Whether "from there on" means towards smaller x, as it does once x has gone through 1/x.
    place : str
        How the weight's name writes `at`, if not as that number.
    """

    at: float
    intercept: bool = True
    falling: bool = False
    place: str = ""

    def __post_init__(self) -> None:
        at = finite(self.at, "the place of a step")
        if at.size != 1:
            raise ValueError("a step is at one x: for several, add steps together")
        object.__setattr__(self, "at", at.item() + 0.0)
        object.__setattr__(self, "falling", bool(self.falling))
        set_intercept(self)

    def labels(self, variable: str) -> tuple[str, ...]:
        return after_one(self.intercept, [f"step at {self.place or format(self.at, '.15g')}"])

    def features(self, x: Array) -> Array:
        applies = x <= self.at if self.falling else x >= self.at
        return after_ones(applies[:, None].astype(float), self.intercept)

    @property
    def jumps(self) -> tuple[float, ...]:
        return (self.at,)
