"""The bases on offer."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from bayescope.arrays import Array, Span, finite
from bayescope.inference.bases.basis import Basis, check_size, checked_span
from bayescope.words import superscript


def _set_whole(basis: Basis, field: str, least: int, name: str = "") -> None:
    value = getattr(basis, field)
    if not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name or field} must be a whole number, {least} or more, not {value!r}")
    object.__setattr__(basis, field, int(value))


def _set_positive(basis: Basis, field: str) -> None:
    value = finite(getattr(basis, field), field)
    if value.size != 1 or not value > 0:
        raise ValueError(f"{field} must be above 0, and one number, not {getattr(basis, field)}")
    object.__setattr__(basis, field, value.item())


def _set_intercept(basis: Basis) -> None:
    if np.ndim(basis.intercept) or basis.intercept not in (0, 1):
        raise ValueError(f"intercept must be True or False, not {basis.intercept!r}")
    object.__setattr__(basis, "intercept", bool(basis.intercept))


def _after_ones(columns: Array, intercept: bool) -> Array:
    return np.concatenate([np.ones((len(columns), 1)), columns], axis=1) if intercept else columns


@dataclass(frozen=True)
class Polynomial(Basis):
    """1, x, x², … With a `domain` the arithmetic runs on Chebyshev polynomials over it, which round less."""

    degree: int
    intercept: bool = True
    domain: Span | None = None

    def __post_init__(self) -> None:
        _set_whole(self, "degree", 0)
        _set_intercept(self)
        check_size(self.degree + self.intercept)
        if self.domain is not None:
            object.__setattr__(self, "domain", checked_span(self.domain))

    def labels(self, variable: str) -> tuple[str, ...]:
        powers = [variable + superscript(str(power)) for power in range(2, self.degree + 1)]
        return ("1", variable, *powers)[1 - self.intercept : self.degree + 1]

    def _terms(self, x: Any, one: Any) -> list[Any]:
        """The features, for x a number, an array or a NumPy polynomial."""
        if self.domain is None:
            terms = [one if self.intercept else x]
            for _ in range(self.size - 1):
                terms.append(terms[-1] * x)
            return terms
        low, high = self.domain
        u = (x - (low + high) / 2) / ((high - low) / 2)
        terms = [one if self.intercept else x / max(abs(low), abs(high))]
        terms.append(terms[0] * u)
        twice = 2 * u
        for _ in range(self.size - 2):
            terms.append(twice * terms[-1] - terms[-2])
        return terms[: self.size]

    def features(self, x: Array) -> Array:
        return np.array(self._terms(x, np.ones_like(x))).T

    def row(self, x: Any) -> Array:
        return np.array(self._terms(x, 1.0))

    def design(self, x: Array, origin: float = 0.0) -> Array:
        return Polynomial(self.degree, self.intercept).features(x - origin * self.intercept)

    def conversion(self, origin: float = 0.0) -> Array:
        return self._conversion_about_zero if origin == 0 else self._convert(origin)

    @cached_property
    def _conversion_about_zero(self) -> Array:
        return self._convert(0.0)

    def _convert(self, origin: float) -> Array:
        x = np.polynomial.Polynomial([origin * self.intercept, 1.0])
        matrix = np.zeros((self.degree + 1, self.size))
        with np.errstate(all="ignore"):
            for column, term in enumerate(self._terms(x, x**0)):
                matrix[: len(term.coef), column] = term.coef
        matrix.flags.writeable = False
        return matrix[1 - self.intercept :]

    @property
    def largest_input(self) -> float:
        unit = min(1.0, self.domain[1] - self.domain[0]) if self.domain else 1.0
        return unit * math.pow(10, 100 / max(self.degree, 1)) / 4


@dataclass(frozen=True)
class _Placed(Basis):
    """One shape, repeated at each centre."""

    centres: Sequence[float] | Array
    width: float
    intercept: bool = True
    noun: ClassVar[str]

    def __post_init__(self) -> None:
        object.__setattr__(self, "centres", tuple(finite(self.centres, "centres").ravel().tolist()))
        _set_positive(self, "width")
        _set_intercept(self)
        check_size(len(self.centres) + self.intercept)

    @abstractmethod
    def shape(self, distance: Array) -> Array:
        """The function's value at `distance` widths from its centre."""

    def labels(self, variable: str) -> tuple[str, ...]:
        return ("1",) * self.intercept + tuple(f"{self.noun} {i + 1}" for i in range(len(self.centres)))

    @cached_property
    def _centres(self) -> Array:
        return np.array(self.centres)

    def features(self, x: Array) -> Array:
        return _after_ones(self.shape((x[:, None] - self._centres) / self.width), self.intercept)

    @property
    def local(self) -> bool:
        return True


@dataclass(frozen=True)
class Gaussian(_Placed):
    """1, then exp(−(x − c)² / 2 width²) for each centre c."""

    noun = "bump"

    def shape(self, distance: Array) -> Array:
        # The floor of e⁻²⁰⁰ keeps subnormal numbers, which are slow, out of the factorisations.
        bump: Array = np.exp(-0.5 * np.minimum(np.abs(distance), 20.0) ** 2)
        return bump


@dataclass(frozen=True)
class Sigmoid(_Placed):
    """1, then 1 / (1 + exp(−(x − c) / width)) for each centre c."""

    noun = "sigmoid"

    def shape(self, distance: Array) -> Array:
        rise: Array = 1 / (1 + np.exp(-np.maximum(distance, -200.0)))
        return rise


@dataclass(frozen=True)
class Fourier(Basis):
    """1, then cos(2πkx / period) and sin(2πkx / period) for k = 1 … harmonics."""

    harmonics: int
    period: float
    intercept: bool = True

    def __post_init__(self) -> None:
        _set_whole(self, "harmonics", 1)
        _set_positive(self, "period")
        _set_intercept(self)
        check_size(2 * self.harmonics + self.intercept)

    def labels(self, variable: str) -> tuple[str, ...]:
        waves = (f"{wave} {k}" for k in range(1, self.harmonics + 1) for wave in ("cos", "sin"))
        return ("1",) * self.intercept + tuple(waves)

    def features(self, x: Array) -> Array:
        phase = np.outer(np.mod(x, self.period), np.arange(1, self.harmonics + 1) * (2 * np.pi / self.period))
        waves = np.stack([np.cos(phase), np.sin(phase)], axis=-1).reshape(len(x), 2 * self.harmonics)
        return _after_ones(waves, self.intercept)

    @property
    def shortest_wave(self) -> float:
        return self.period / self.harmonics


@dataclass(frozen=True)
class Spline(Basis):
    """`count` B-splines on evenly spaced knots, clamped at the ends of `domain`.

    They sum to 1, which is this basis's constant; `intercept=False` leaves the first one out.
    Outside the domain the end pieces continue as polynomials.
    """

    count: int
    domain: Span
    degree: int = 3
    intercept: bool = True

    def __post_init__(self) -> None:
        _set_whole(self, "degree", 0)
        _set_whole(self, "count", self.degree + 1, f"the number of splines of degree {self.degree}")
        _set_intercept(self)
        check_size(self.count - 1 + self.intercept)
        object.__setattr__(self, "domain", checked_span(self.domain))

    def labels(self, variable: str) -> tuple[str, ...]:
        return tuple(f"spline {i + 1}" for i in range(1 - self.intercept, self.count))

    @cached_property
    def _splines(self) -> Any:
        from scipy.interpolate import BSpline

        knots = np.pad(np.linspace(0, 1, self.count - self.degree + 1), self.degree, mode="edge")
        return BSpline(knots, np.eye(self.count)[:, 1 - self.intercept :], self.degree)

    def features(self, x: Array) -> Array:
        low, high = self.domain
        values: Array = self._splines((x - low) / (high - low))
        return values

    @property
    def constant(self) -> Array:
        return np.full(self.size, float(self.intercept))

    @property
    def largest_input(self) -> float:
        return Polynomial(self.degree, domain=self.domain).largest_input

    @property
    def local(self) -> bool:
        return True


@dataclass(frozen=True)
class Linear(Basis):
    """1, then each column of an (N, inputs) array."""

    inputs: int
    intercept: bool = True

    def __post_init__(self) -> None:
        _set_whole(self, "inputs", 1)
        _set_intercept(self)
        check_size(self.inputs + self.intercept)

    def labels(self, variable: str) -> tuple[str, ...]:
        return ("1",) * self.intercept + tuple(f"{variable}{i + 1}" for i in range(self.inputs))

    def features(self, x: Array) -> Array:
        return _after_ones(x, self.intercept)

    def row(self, x: Any) -> Array:
        return np.array([1.0, *x] if self.intercept else x)

    @property
    def input_shape(self) -> tuple[int, ...]:
        return (self.inputs,)
