"""Outcomes that depend on one unknown θ: successes in trials, events in an exposure, or measurements of a mean."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.families.family import Family
from bayescope.inference.families.noise import Gamma, LogUniform, Noise, NoisePrior, checked_noise
from bayescope.inference.observations import Observations

MAX_COUNT = 1e12
"""Of one point's trials or events. With more, the log likelihood would be lost in its rounding."""
_LOG_2PI = math.log(2 * math.pi)
_SIMULATED_SDS = 10


class Tally(NamedTuple):
    """The sufficient statistics of outcomes. The three may be arrays of one shape.

    Attributes
    ----------
    size
        The trials, the exposure, or the number of measurements.
    total
        The successes, the events, or the sum of the measurements.
    squares
        The sum of the squared distances of measurements from their mean.
    """

    size: Any
    total: Any
    squares: Any

    @property
    def mean(self) -> Array:
        """The total for each unit of size, or 0 without any."""
        return np.asarray(self.total / np.where(self.size > 0, self.size, 1.0))

    def joined(self, other: "Tally") -> "Tally":
        """That of both sets of outcomes, by the pairwise formula of Chan, Golub and LeVeque."""
        size = self.size + other.size
        between = (self.mean - other.mean) ** 2 * self.size * (other.size / np.where(size > 0, size, 1.0))
        return Tally(size, self.total + other.total, self.squares + other.squares + between)

    def times(self, share: Any) -> "Tally":
        """With each outcome counting `share` times as much."""
        return Tally(*(part * share for part in self))

    def pick(self, index: Any) -> "Tally":
        """Of a tally of arrays, the part at an index."""
        return Tally(*(np.asarray(part)[index] for part in self))


class Tails(NamedTuple):
    """The probabilities of a total that is at most, and at least, the one seen."""

    at_most: Array
    at_least: Array


class OutcomeFamily(Family):
    """How outcomes depend on θ. A point's weight is its size.

    Attributes
    ----------
    quantity : str
        What θ is.
    counts : bool
        Whether outcomes are whole numbers, and each point has a size of its own.
    """

    quantity: ClassVar[str]
    counts: ClassVar[bool] = True
    point_name = "outcome"

    def weight_of(self, extra: Array) -> Array | None:
        return extra if self.counts else None

    def weight_of_sd(self, sd: Array) -> Array:
        raise ValueError(f"the outcomes for a {self.quantity} cannot have their own sd")

    @abstractmethod
    def log_likelihood(self, theta: Array, tally: Tally) -> Array:
        """ln p(the outcomes | θ), less their `log_constants`."""

    def log_constants(self, y: Array, size: Array) -> Array:
        """The part of each point's log likelihood that does not depend on θ."""
        return np.zeros(len(y))

    @abstractmethod
    def width(self, tally: Tally) -> Array:
        """Roughly the sd of the likelihood, which peaks at the tally's mean."""

    def informs(self, tally: Tally) -> Array:
        """Whether the outcomes are enough to have a likelihood, as none at all are."""
        return np.ones(np.shape(tally.size), bool)

    @abstractmethod
    def tails(self, total: Any, size: Any, theta: Array, earlier: Tally) -> Tails:
        """Where the total of new outcomes lies among those that θ and the `earlier` outcomes predict."""

    def largest_total(self, size: Any) -> Any:
        """The most that outcomes of this size can add up to."""
        return math.inf

    def allows(self, y: float, size: float) -> bool:
        """Whether one outcome passes `check`."""
        most = self.largest_total(size)
        whole_size = most == math.inf or (size.is_integer() and size <= MAX_COUNT)
        return not self.counts or (whole_size and y.is_integer() and 0 <= y <= min(most, MAX_COUNT))

    def count_variance(self, theta: Array, size: float) -> Array:
        """That of a count of this size, given θ."""
        return size * theta

    def count_cdf(self, count: Any, theta: Array, size: Any) -> Array:
        """The probability of this count or less, given θ, for a count of 0 or more."""
        raise ValueError(f"the outcomes for a {self.quantity} are not counts")

    def simulate(self, theta: float, size: float, uniforms: Array) -> Array:
        """A count for each uniform number, from the inverse of its distribution function."""
        expected = theta * size
        reach = _SIMULATED_SDS * (math.sqrt(expected) + 1)
        counts = np.arange(math.floor(max(expected - reach, 0)), min(expected + reach, self.largest_total(size)) + 1)
        cdf = self.count_cdf(counts, np.array(theta), size)
        return np.asarray(counts[np.minimum(np.searchsorted(cdf, uniforms, "right"), len(counts) - 1)], float)


def _times_log(count: Any, log: np.ufunc, values: Array) -> Array:
    """count · log(values), and 0 for a count of 0. Each logarithm is taken once, however many counts it meets."""
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = log(values)
        product = count * logs
    return np.asarray(product if np.isfinite(logs).all() else np.where(count == 0, 0.0, product))


def _check_counts(values: Array, name: str) -> None:
    wrong = (values < 0) | (values > MAX_COUNT) | (values != np.floor(values))
    if wrong.any():
        raise ValueError(f"{name} must be a whole number from 0 to {MAX_COUNT:g}, not {values[wrong][0]:.12g}")


@dataclass(frozen=True)
class Trials(OutcomeFamily):
    """y ~ Binomial(size, θ)."""

    name = "binomial"
    quantity = "proportion"
    size_name = "trials"
    support = (0.0, 1.0)

    def check(self, points: Observations) -> None:
        if points.weight is None and np.count_nonzero(points.y == 1) == np.count_nonzero(points.y):
            return
        trials = np.ones_like(points.y) if points.weight is None else points.weight
        _check_counts(points.y, "a number of successes")
        _check_counts(trials, "a number of trials")
        if (excess := points.y > trials).any():
            hint = ": give the number of trials too" if points.weight is None else ""
            raise ValueError(f"{points.y[excess][0]:.0f} successes out of {trials[excess][0]:.0f} is impossible{hint}")

    def log_likelihood(self, theta: Array, tally: Tally) -> Array:
        failures = np.maximum(tally.size - tally.total, 0.0)
        return np.asarray(_times_log(tally.total, np.log, theta) + _times_log(failures, np.log1p, -theta))

    def log_constants(self, y: Array, size: Array) -> Array:
        if size.max(initial=1.0) == 1:
            return np.zeros(len(y))
        from scipy.special import betaln

        return np.asarray(-np.log1p(size) - betaln(y + 1, size - y + 1))

    def width(self, tally: Tally) -> Array:
        share = (tally.total + 1) / (tally.size + 2)
        return np.asarray(np.sqrt(share * (1 - share) / (tally.size + 3)))

    def tails(self, total: Any, size: Any, theta: Array, earlier: Tally) -> Tails:
        from scipy.special import betainc

        at_least = np.where(total > 0, betainc(np.maximum(total, 1), size - total + 1, theta), 1.0)
        return Tails(self.count_cdf(total, theta, size), at_least)

    def count_cdf(self, count: Any, theta: Array, size: Any) -> Array:
        if np.all(size == 1):
            return np.where(count < 1, 1 - theta, 1.0)
        from scipy.special import betainc

        return np.where(count < size, betainc(np.maximum(size - count, 1), count + 1, 1 - theta), 1.0)

    def largest_total(self, size: Any) -> Any:
        return size

    def count_variance(self, theta: Array, size: float) -> Array:
        return np.asarray(size * theta * (1 - theta))


@dataclass(frozen=True)
class Events(OutcomeFamily):
    """y ~ Poisson(size · θ)."""

    name = "poisson"
    quantity = "rate"
    size_name = "exposure"
    support = (0.0, math.inf)

    def check(self, points: Observations) -> None:
        _check_counts(points.y, "a number of events")

    def log_likelihood(self, theta: Array, tally: Tally) -> Array:
        return np.asarray(_times_log(tally.total, np.log, theta) - tally.size * theta)

    def log_constants(self, y: Array, size: Array) -> Array:
        from scipy.special import gammaln

        return np.asarray(y * np.log(size) - gammaln(y + 1))

    def width(self, tally: Tally) -> Array:
        return np.asarray(np.sqrt(tally.total + 1) / np.where(tally.size > 0, tally.size, 1.0))

    def tails(self, total: Any, size: Any, theta: Array, earlier: Tally) -> Tails:
        from scipy.special import gammainc

        at_least = np.where(total > 0, gammainc(np.maximum(total, 1), size * theta), 1.0)
        return Tails(self.count_cdf(total, theta, size), at_least)

    def count_cdf(self, count: Any, theta: Array, size: Any) -> Array:
        from scipy.special import gammaincc

        return np.asarray(gammaincc(count + 1, size * theta))


class Precision(NamedTuple):
    """A Gamma distribution of the noise precision."""

    shape: Any
    rate: Any


@dataclass(frozen=True)
class Measurements(OutcomeFamily):
    """y ~ N(θ, 1 / τ), where τ is known, or has a Gamma prior or a vague log-uniform one and is integrated out."""

    noise: Noise

    quantity = "mean"
    size_name = "measurements"
    counts = False

    def __post_init__(self) -> None:
        noise = checked_noise(self.noise)
        if isinstance(noise, NoisePrior) and not (isinstance(noise, Gamma) or noise.vague):
            raise ValueError("the noise of a mean must be known, learned from the data alone, or have a Gamma prior")
        object.__setattr__(self, "noise", noise)

    @property
    def known_precision(self) -> float | None:
        """τ, if it is known."""
        return None if isinstance(self.noise, NoisePrior) else self.noise

    @property
    def vague(self) -> bool:
        """Whether only the data can tell the size of the noise."""
        return isinstance(self.noise, LogUniform)

    def known_scatter(self, weight: Array | None) -> float:
        return float(self.known_precision**-0.5) if self.known_precision else 0.0

    def check(self, points: Observations) -> None:
        if points.weight is not None and (points.weight != 1).any():
            raise ValueError("the measurements of a mean cannot have weights")

    def precision_given(self, theta: Any, tally: Tally) -> Precision:
        """The posterior of a learned τ, were the mean θ."""
        points, squares = self.noise.pseudo_data if isinstance(self.noise, NoisePrior) else (0.0, 0.0)
        return Precision((points + tally.size) / 2, (squares + self._misfit(theta, tally)) / 2)

    def _misfit(self, theta: Any, tally: Tally) -> Array:
        return np.asarray(tally.squares + tally.size * (theta - tally.mean) ** 2)

    def log_likelihood(self, theta: Array, tally: Tally) -> Array:
        if not isinstance(self.noise, NoisePrior):
            misfit = self.noise * self._misfit(theta, tally)
            return np.asarray((tally.size * (math.log(self.noise) - _LOG_2PI) - misfit) / 2)
        from scipy.special import gammaln

        if isinstance(self.noise, Gamma):
            log_scale = self.noise.shape * math.log(self.noise.rate) - math.lgamma(self.noise.shape)
        else:
            log_scale = float(self.noise.log_density(np.zeros(1))[0])
        shape, rate = self.precision_given(theta, tally)
        with np.errstate(divide="ignore", invalid="ignore"):
            integral = log_scale + gammaln(shape) - shape * np.log(rate) - tally.size * _LOG_2PI / 2
        return np.where(tally.size > 0, integral, 0.0)

    def width(self, tally: Tally) -> Array:
        shape, rate = self.precision_given(tally.mean, tally)
        variance = 1 / self.known_precision if self.known_precision else rate / np.where(shape > 0, shape, 1.0)
        return np.asarray(np.sqrt(variance / np.where(tally.size > 0, tally.size, 1.0)))

    def informs(self, tally: Tally) -> Array:
        if not self.vague:
            return super().informs(tally)
        # Equal values leave squares of the size of their mean's rounding.
        varied = tally.squares > tally.size * (4 * np.finfo(float).eps * tally.mean) ** 2
        return np.asarray((tally.size == 0) | varied)

    def tails(self, total: Any, size: Any, theta: Array, earlier: Tally) -> Tails:
        from scipy.special import ndtr, stdtr

        distance = (total / size - theta) * np.sqrt(size)
        if self.known_precision:
            z = distance * math.sqrt(self.known_precision)
            return Tails(ndtr(z), ndtr(-z))
        shape, rate = self.precision_given(theta, earlier)
        t = distance * np.sqrt(shape / rate)
        return Tails(stdtr(2 * shape, t), stdtr(2 * shape, -t))
