"""Priors that are stated on one unknown quantity itself."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import ClassVar

import numpy as np

from bayescope.arrays import Array, Span, finite
from bayescope.caching import cached_property
from bayescope.inference.beta_gamma import BetaDistribution, GammaDistribution
from bayescope.inference.distribution import Distribution
from bayescope.inference.mixture import Mixture
from bayescope.inference.tabulated import Discrete, Piecewise

MAX_ROWS = 500
"""Of a table, or of hypotheses."""
_LARGEST = 1e100
_MOST_SHAPE = 1e12
_LEAST_SHAPE = 1e-6


class QuantityPrior(ABC):
    """What is believed about θ before any data. A subclass is a frozen dataclass.

    Attributes
    ----------
    title : str
        The name of its kind.
    movable : bool
        Whether it has a shape that `with_moments` can move and widen.
    """

    title: ClassVar[str]
    movable: ClassVar[bool] = True

    @property
    @abstractmethod
    def distribution(self) -> Distribution:
        """The prior as a single distribution."""

    @property
    def numbers(self) -> tuple[float, ...]:
        """Its parameters in the order in which they are typed."""
        return tuple(getattr(self, field.name) for field in fields(self))  # type: ignore[arg-type]

    @property
    def named_values(self) -> dict[float, str]:
        """The values of θ that stand for something, with their names."""
        return {}

    @property
    def bounded(self) -> bool:
        """Whether its density stays finite."""
        return True

    @property
    def truncates(self) -> bool:
        """Whether it may be cut off at the ends of what θ can be. Otherwise it must lie within them."""
        return False

    @classmethod
    def with_moments(cls, mean: float, sd: float, support: Span) -> "QuantityPrior":
        """The prior of this kind that comes nearest to a mean and an sd, for a θ within `support`."""
        raise ValueError("this kind of prior has no shape to move")


def _set_numbers(prior: QuantityPrior, *names: str, least: float = -_LARGEST, most: float = _LARGEST) -> None:
    for name in names:
        value = finite(getattr(prior, name), name)
        if value.ndim or not least <= value <= most:
            raise ValueError(
                f"a {prior.title} prior's {name} must be one number from {least:g} to {most:g}, not {value}"
            )
        object.__setattr__(prior, name, float(value))


@dataclass(frozen=True)
class Beta(QuantityPrior):
    """p(θ) ∝ θ^(a − 1) (1 − θ)^(b − 1).

    Parameters
    ----------
    a, b : float
        Above 0. The prior is worth `a` successes and `b` failures.
    """

    a: float
    b: float

    title = "Beta"

    def __post_init__(self) -> None:
        _set_numbers(self, "a", "b", least=_LEAST_SHAPE, most=_MOST_SHAPE)

    @cached_property
    def distribution(self) -> Distribution:
        return BetaDistribution(np.array(self.a), np.array(self.b))

    @property
    def bounded(self) -> bool:
        return min(self.a, self.b) >= 1

    @classmethod
    def with_moments(cls, mean: float, sd: float, support: Span) -> "Beta":
        """It keeps a single peak, so it is never wider than the flat prior."""
        mean = min(max(mean, 1e-4), 1 - 1e-4)
        worth = min(mean * (1 - mean) / sd**2 - 1, _MOST_SHAPE)
        worth = max(worth, 1 / min(mean, 1 - mean))
        return cls(mean * worth, (1 - mean) * worth)


@dataclass(frozen=True)
class GammaPrior(QuantityPrior):
    """p(θ) ∝ θ^(shape − 1) exp(−rate θ). It is worth `shape` events in an exposure of `rate`."""

    shape: float
    rate: float

    title = "Gamma"

    def __post_init__(self) -> None:
        _set_numbers(self, "shape", least=_LEAST_SHAPE, most=_MOST_SHAPE)
        _set_numbers(self, "rate", least=1 / _LARGEST)

    @cached_property
    def distribution(self) -> Distribution:
        return GammaDistribution(np.array(self.shape), np.array(self.rate))

    @property
    def bounded(self) -> bool:
        return self.shape >= 1

    @property
    def truncates(self) -> bool:
        return True

    @classmethod
    def with_moments(cls, mean: float, sd: float, support: Span) -> "GammaPrior":
        """It keeps a finite peak, so its sd is at most its mean."""
        mean = max(mean, sd / 100)
        shape = min(max((mean / sd) ** 2, 1.0), _MOST_SHAPE)
        return cls(shape, shape / mean)


@dataclass(frozen=True)
class Normal(QuantityPrior):
    """A normal prior. For a proportion or a rate it is cut off where θ cannot lie.

    Parameters
    ----------
    mean, sd : float
        In the units of θ.
    """

    mean: float
    sd: float

    title = "Normal"

    def __post_init__(self) -> None:
        _set_numbers(self, "mean")
        _set_numbers(self, "sd", least=max(1 / _LARGEST, 1e-13 * abs(self.mean)))

    @cached_property
    def distribution(self) -> Distribution:
        return Mixture(np.ones(1), np.array([self.mean]), np.array([self.sd**2]))

    @property
    def truncates(self) -> bool:
        return True

    @classmethod
    def with_moments(cls, mean: float, sd: float, support: Span) -> "Normal":
        return cls(float(np.clip(mean, *support)), sd)


@dataclass(frozen=True)
class Uniform(QuantityPrior):
    """Every value in a range is as likely as any other, and none outside it can be.

    Parameters
    ----------
    low, high : float
    """

    low: float
    high: float

    title = "uniform"

    def __post_init__(self) -> None:
        _set_numbers(self, "low", "high")
        if not self.high - self.low > 1 / _LARGEST:
            raise ValueError("a uniform prior must run from a lower value to a higher one")

    @cached_property
    def distribution(self) -> Distribution:
        return Piecewise(np.array([self.low, self.high]), np.ones(2))

    @classmethod
    def with_moments(cls, mean: float, sd: float, support: Span) -> "Uniform":
        least, most = support
        reach = min(sd * math.sqrt(3), (most - least) / 2)
        centre = min(max(mean, least + reach), most - reach)
        return cls(max(centre - reach, least), min(centre + reach, most))


@dataclass(frozen=True)
class _Listed(QuantityPrior):
    """Values of θ, each with a height."""

    values: Sequence[float] | Array
    heights: Sequence[float] | Array

    movable = False
    height_name: ClassVar[str]
    least_rows: ClassVar[int]

    def __post_init__(self) -> None:
        values = finite(self.values, "a prior's values")
        heights = finite(self.heights, f"a prior's {self.height_name}")
        if values.ndim != 1 or values.shape != heights.shape or not self.least_rows <= len(values) <= MAX_ROWS:
            raise ValueError(
                f"this prior needs from {self.least_rows} to {MAX_ROWS} values, each with its {self.height_name}"
            )
        if heights.min() < 0 or heights.max() < 1 / _LARGEST:
            raise ValueError(f"a prior's {self.height_name} must not be negative, and must be above 0 somewhere")
        if max(np.abs(values).max(), heights.max()) > _LARGEST:
            raise ValueError(f"a prior's numbers must be below {_LARGEST:g} in size")
        order = np.argsort(values)
        if (repeats := np.diff(values[order]) < 1 / _LARGEST).any():
            raise ValueError(f"the prior gives the value {values[order][1:][repeats][0]:g} twice")
        object.__setattr__(self, "values", tuple(values[order].tolist()))
        object.__setattr__(self, "heights", tuple(heights[order].tolist()))

    @property
    def numbers(self) -> tuple[float, ...]:
        return tuple(number for row in zip(self.values, self.heights, strict=True) for number in row)


@dataclass(frozen=True)
class Hypotheses(_Listed):
    """θ has one of a few values.

    Parameters
    ----------
    values, heights : sequence of float
        The values, and the chance of each. The chances need not add up to 1.
    names : sequence of str, optional
        What each value stands for, such as "healthy".
    """

    names: Sequence[str] = ()

    title = "point"
    height_name = "chance"
    least_rows = 1

    def __post_init__(self) -> None:
        given = finite(self.values, "a prior's values")
        names = [str(name) for name in self.names]  # a column of a table is indexed by its labels, not by place
        super().__post_init__()
        if len(names) not in (0, len(given)):
            raise ValueError(f"there are {len(given)} hypotheses, but {len(names)} names")
        order = np.argsort(given) if names else ()
        object.__setattr__(self, "names", tuple(names[index] for index in order))

    @property
    def named_values(self) -> dict[float, str]:
        return dict(zip(self.values, self.names, strict=False))

    @cached_property
    def distribution(self) -> Distribution:
        return Discrete(np.array(self.values), np.array(self.heights))


@dataclass(frozen=True)
class DensityTable(_Listed):
    """A density of any shape, such as one that was drawn: straight between its rows, and 0 outside them.

    Parameters
    ----------
    values, heights : sequence of float
        Values of θ, and the density at each, up to a factor.
    """

    title = "drawn"
    height_name = "density"
    least_rows = 2

    @cached_property
    def distribution(self) -> Distribution:
        return Piecewise(np.array(self.values), np.array(self.heights))
