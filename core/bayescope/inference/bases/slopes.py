"""A basis on the first input, and a slope or a weight for each group in each other one."""

from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.caching import cached_property
from bayescope.inference.bases.basis import Anchor, Basis, check_size
from bayescope.inference.bases.process import GaussianProcess


class _Term(NamedTuple):
    """A function of one column of x: the column itself or, with a `group` above 0, whether it is that number."""

    label: str
    column: int
    group: int = 0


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
    groups : tuple of tuple of str, optional
        For each of them, the names of its groups, or none if it holds numbers. Such a column holds the number of a
        row's group, and gives a function for each group but the first, which is 1 in that group and else 0.
    """

    first: Basis
    inputs: tuple[str, ...]
    spans: tuple[Span, ...]
    groups: tuple[tuple[str, ...], ...] = ()

    def __post_init__(self) -> None:
        if (
            self.first.input_shape
            or len(self.inputs) != len(self.spans)
            or len(self.groups) not in (0, len(self.inputs))
            or any(low >= high for low, high in self.spans)
        ):
            raise ValueError("each further input needs a name and a range")
        object.__setattr__(self, "intercept", self.first.intercept)
        check_size(self.size)

    def labels(self, variable: str) -> tuple[str, ...]:
        return (*self.first.labels(variable), *(term.label for term in self._terms))

    @cached_property
    def _terms(self) -> list[_Term]:
        terms = []
        for column, (name, groups) in enumerate(zip_longest(self.inputs, self.groups), 1):
            if groups:
                terms += [_Term(f"{name}: {groups[number]}", column, number) for number in range(1, len(groups))]
            else:
                terms.append(_Term(name, column))
        return terms

    def _further(self, x: Array) -> Array:
        """The (N, terms) values of the functions of the other columns."""
        if not any(self.groups):
            return x[:, 1:]
        values = x[:, [term.column for term in self._terms]]
        groups = np.array([term.group for term in self._terms])
        return np.where(groups > 0, values == groups, values)

    @cached_property
    def _centres_and_units(self) -> tuple[Array, Array]:
        # A group's function stays as it is, so that a new one is 0 for all the earlier points.
        spans = [(-1.0, 1.0) if term.group else self.spans[term.column - 1] for term in self._terms]
        low, high = np.reshape(spans, (-1, 2)).T
        if self.intercept:
            return (low + high) / 2, (high - low) / 2
        return np.zeros(len(low)), np.maximum(np.abs(low), np.abs(high))

    def features(self, x: Array) -> Array:
        centres, units = self._centres_and_units
        named, latent = np.hsplit(self.first.features(x[:, 0]), [len(self.first.names)])
        return np.hstack([named, (self._further(x) - centres) / units, latent])

    @cached_property
    def _scaled_terms(self) -> list[tuple[int, int, float, float]]:
        scalings = zip(self._terms, *(part.tolist() for part in self._centres_and_units), strict=True)
        return [(term.column, term.group, centre, unit) for term, centre, unit in scalings]

    def row(self, x: Any) -> Array:
        first = self.first.row(x[0]).tolist()
        named = len(self.first.names)
        first[named:named] = [
            ((x[column] == group if group else x[column]) - centre) / unit
            for column, group, centre, unit in self._scaled_terms
        ]
        return np.array(first)

    @property
    def process(self) -> GaussianProcess | None:
        return self.first.process

    def design(self, x: Array, origin: float | None = None) -> Array:
        return np.hstack([self.first.design(x[:, 0], origin), self._further(x)])

    def conversion(self, origin: float | None = None) -> Array:
        centres, units = self._centres_and_units
        own = len(self.first.names)
        matrix = np.diag(np.append(np.zeros(own), 1 / units))
        matrix[:own, :own] = self.first.conversion(origin)[:, :own]
        matrix[:own, own:] = -np.outer(self.first.constant[:own], centres / units)
        return np.pad(matrix, ((0, 0), (0, self.latent)))

    def _padded(self, values: Array) -> Array:
        return np.pad(values, (0, len(self._terms)))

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
        return np.append(self.first.orders, np.ones(len(self._terms)))

    @property
    def input_numbers(self) -> Array:
        return np.insert(self.first.input_numbers, len(self.first.names), [term.column for term in self._terms])

    @property
    def constant(self) -> Array:
        return self._padded(self.first.constant)

    @property
    def input_shape(self) -> tuple[int, ...]:
        return (1 + len(self.inputs),)

    @property
    def largest_input(self) -> float:
        _, units = self._centres_and_units
        return min(self.first.largest_input, super().largest_input * float(units.min(initial=1.0)))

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
