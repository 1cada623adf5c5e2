"""A basis on the first input, and a slope for each other one."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.bases.basis import Anchor, Basis, check_size
from bayescope.inference.bases.process import GaussianProcess


@dataclass(frozen=True)
class WithSlopes(Basis):
    """The functions of `first` on the first column of x, and then each other column.

    Parameters
    ----------
    first : Basis
    inputs : tuple of str
        The names of the other columns.
    spans : tuple of (float, float)
        Their ranges. The arithmetic runs on columns that are scaled to these, and centred if there is a constant.
    """

    first: Basis
    inputs: tuple[str, ...]
    spans: tuple[Span, ...]

    def __post_init__(self) -> None:
        if (
            self.first.input_shape
            or len(self.inputs) != len(self.spans)
            or any(low >= high for low, high in self.spans)
        ):
            raise ValueError("each further input needs a name and a range")
        object.__setattr__(self, "intercept", self.first.intercept)
        check_size(self.size)

    def labels(self, variable: str) -> tuple[str, ...]:
        return (*self.first.labels(variable), *self.inputs)

    @cached_property
    def _centres_and_units(self) -> tuple[Array, Array]:
        low, high = np.transpose(self.spans)
        if self.intercept:
            return (low + high) / 2, (high - low) / 2
        return np.zeros(len(low)), np.maximum(np.abs(low), np.abs(high))

    def features(self, x: Array) -> Array:
        centres, units = self._centres_and_units
        named, latent = np.hsplit(self.first.features(x[:, 0]), [len(self.first.names)])
        return np.hstack([named, (x[:, 1:] - centres) / units, latent])

    @property
    def process(self) -> GaussianProcess | None:
        return self.first.process

    def design(self, x: Array, origin: float | None = None) -> Array:
        return np.hstack([self.first.design(x[:, 0], origin), x[:, 1:]])

    def conversion(self, origin: float | None = None) -> Array:
        centres, units = self._centres_and_units
        own = len(self.first.names)
        matrix = np.diag(np.append(np.zeros(own), 1 / units))
        matrix[:own, :own] = self.first.conversion(origin)[:, :own]
        matrix[:own, own:] = -np.outer(self.first.constant[:own], centres / units)
        return np.pad(matrix, ((0, 0), (0, self.latent)))

    def _padded(self, values: Array) -> Array:
        return np.pad(values, (0, len(self.inputs)))

    @property
    def anchor(self) -> Anchor | None:
        return self.first.anchor

    def about(self, origin: float, unit: float = 1.0) -> Basis:
        return replace(self, first=self.first.about(origin, unit))

    @property
    def powers(self) -> Array:
        return self._padded(self.first.powers)

    @property
    def orders(self) -> Array:
        return np.append(self.first.orders, np.ones(len(self.inputs)))

    @property
    def constant(self) -> Array:
        return self._padded(self.first.constant)

    @property
    def input_shape(self) -> tuple[int, ...]:
        return (1 + len(self.inputs),)

    @property
    def largest_input(self) -> float:
        return self.first.largest_input

    @property
    def local(self) -> bool:
        return self.first.local

    @property
    def reach(self) -> Span:
        return self.first.reach

    @property
    def shortest_wave(self) -> float:
        return self.first.shortest_wave

    @property
    def jumps(self) -> tuple[float, ...]:
        return self.first.jumps
