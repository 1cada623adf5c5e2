"""A function of several inputs, seen along one of them."""

from dataclasses import dataclass

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.bases.basis import Anchor, Basis
from bayescope.inference.bases.process import GaussianProcess


@dataclass(frozen=True)
class Slice:
    """A line along one input, on which the others are held.

    Attributes
    ----------
    along : int
        The number of that input, from 0.
    values : tuple of float
        One for each input, as the engine takes them. That of `along` has no effect. With a single input there are none.
    """

    along: int = 0
    values: tuple[float, ...] = ()

    def inputs_at(self, x: Array) -> Array:
        """The engine's (P, inputs) inputs at P values along it; with a single input, those values themselves."""
        if not self.values:
            return x
        inputs = np.tile(self.values, (len(x), 1))
        inputs[:, self.along] = x
        return inputs


@dataclass(frozen=True)
class Sliced(Basis):
    """The functions of `whole` on a slice. They are straight along any input but the first, and have its weights."""

    whole: Basis
    slice: Slice

    def __post_init__(self) -> None:
        object.__setattr__(self, "intercept", self.whole.intercept)

    def labels(self, variable: str) -> tuple[str, ...]:
        return self.whole.labels(variable)

    def features(self, x: Array) -> Array:
        return self.whole.features(self.slice.inputs_at(x))

    def design(self, x: Array, origin: float | None = None) -> Array:
        return self.whole.design(self.slice.inputs_at(x), origin)

    def conversion(self, origin: float | None = None) -> Array:
        return self.whole.conversion(origin)

    @property
    def process(self) -> GaussianProcess | None:
        return self.whole.process

    @property
    def anchor(self) -> Anchor | None:
        return self.whole.anchor

    @property
    def powers(self) -> Array:
        return self.whole.powers

    @property
    def constant(self) -> Array:
        return self.whole.constant

    @property
    def largest_input(self) -> float:
        return super().largest_input if self.slice.along else self.whole.largest_input

    @property
    def local(self) -> bool:
        return self.whole.local and not self.slice.along

    @property
    def reach(self) -> Span:
        return super().reach if self.slice.along else self.whole.reach

    @property
    def jumps(self) -> tuple[float, ...]:
        return () if self.slice.along else self.whole.jumps

    @property
    def shortest_wave(self) -> float:
        return super().shortest_wave if self.slice.along else self.whole.shortest_wave
