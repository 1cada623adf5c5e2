"""What a belief expects at some inputs."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.distribution import Distribution
from bayescope.inference.mixture import Mixture

if TYPE_CHECKING:
    import pandas as pd

_MOST_SHOWN = 20
_TINY = 1e-300
NEEDS_SD = "each point of this belief has its own noise sd, so a new one needs it too: give sd="


class Predictives(NamedTuple):
    """The predictions at a run of consecutive inputs."""

    function: Distribution
    observation: Distribution


class Unbounded(NamedTuple):
    """At which inputs the function, and a new observation, have no finite variance."""

    function: Array
    observation: Array


def one_y_each(y: ArrayLike, shape: tuple[int, ...]) -> Array:
    """A y for each input of a prediction of this shape, or a ValueError."""
    values = np.asarray(y, float)
    try:
        return np.broadcast_to(values, shape)
    except ValueError:
        raise ValueError(
            f"give one y for all the inputs, or one for each: they have the shape {shape}, and y has {values.shape}"
        ) from None


class Prediction:
    """The function and a new observation at some inputs. Every result has the shape of x.

    This class holds normal predictions, as known noise gives.

    Attributes
    ----------
    mean : array
        The expected y. For counts it is the probability, or the rate for each unit of exposure.
    function_sd : array
        The standard deviation of the function's value.
    sd : array
        The standard deviation of a new observation, noise included.
    """

    def __init__(self, mean: Any, function_variance: Any, noise_variance: Any) -> None:
        self.mean: Array = mean
        self.function_sd: Array = function_variance**0.5
        self.sd: Array = (function_variance + noise_variance) ** 0.5

    @cached_property
    def _runs(self) -> Iterable[Predictives]:
        means = np.reshape(self.mean, (-1, 1))
        function, observation = (
            Mixture(np.ones(1), means, np.reshape(sd, (-1, 1)) ** 2) for sd in (self.function_sd, self.sd)
        )
        return [Predictives(function, observation)]

    def _gather(self, pieces: Sequence[Array]) -> Array:
        gathered: Array = np.concatenate([piece.ravel() for piece in pieces]).reshape(np.shape(self.mean))[()]
        return gathered

    def _interval(self, parts: Iterable[Distribution], level: float) -> tuple[Array, Array]:
        with np.errstate(invalid="ignore"):
            lower, upper = zip(*(part.interval(level) for part in parts), strict=True)
        return self._gather(lower), self._gather(upper)

    def _at(self, y: ArrayLike, method: Callable[[Distribution, Array], Array]) -> Array:
        observed = one_y_each(y, np.shape(self.mean))
        values = observed.ravel()
        pieces = []
        for _, part in self._runs:
            shape = part.mean.shape
            count = math.prod(shape)
            with np.errstate(invalid="ignore", divide="ignore"):
                pieces.append(method(part, values[:count].reshape(shape)))
            values = values[count:]
        return np.where(np.isnan(observed), np.nan, self._gather(pieces))[()]

    def interval(self, level: float = 0.95) -> tuple[Array, Array]:
        """The central interval that holds a new observation with probability `level`.

        Returns
        -------
        lower, upper : arrays
            The quantiles at (1 − level) / 2 and (1 + level) / 2, with the shape of x.
        """
        return self._interval((run.observation for run in self._runs), level)

    def function_interval(self, level: float = 0.95) -> tuple[Array, Array]:
        """The central interval that holds the function's value with probability `level`."""
        return self._interval((run.function for run in self._runs), level)

    @property
    def median(self) -> Array:
        """That of a new observation."""
        with np.errstate(invalid="ignore"):
            return self._gather([run.observation.quantiles([0.5]) for run in self._runs])

    def log_density(self, y: ArrayLike) -> Array:
        """ln p(y | x, the points so far) at each input: a density or, for a count, a probability.

        Parameters
        ----------
        y : float or array_like
            One for all the inputs, or one for each. NaN gives NaN.
        """
        return self._at(y, lambda part, values: np.where(np.isinf(values), -np.inf, part.log_density(values)))

    def cdf(self, y: ArrayLike) -> Array:
        """The probability that an observation is y or less, for a y as in `log_density`."""
        return self._at(y, lambda part, values: part.cdf(values))

    def summary(self, level: float = 0.95) -> "pd.DataFrame":
        """A table with a row for each input: the function, and then a new observation if its noise is known."""
        import pandas as pd

        columns = {"mean": self.mean, "function_sd": self.function_sd}
        columns["function_lower"], columns["function_upper"] = self.function_interval(level)
        with suppress(ValueError):
            columns |= {"sd": self.sd, "median": self.median}
            columns["lower"], columns["upper"] = self.interval(level)
        return pd.DataFrame({name: np.ravel(values) for name, values in columns.items()})

    def __repr__(self) -> str:
        return f"<Prediction, with 95% intervals>\n{self.summary().to_string(max_rows=_MOST_SHOWN)}"

    def _repr_html_(self) -> str:
        """For notebooks."""
        return f"<p>Prediction, with 95% intervals</p>{self.summary().to_html(max_rows=_MOST_SHOWN)}"


class FunctionPrediction(Prediction):
    """The function alone, where the noise of a new observation has not been given."""

    def __init__(self, whole: Prediction) -> None:
        self.mean = whole.mean
        self.function_sd = whole.function_sd
        self._whole = whole

    def function_interval(self, level: float = 0.95) -> tuple[Array, Array]:
        return self._whole.function_interval(level)

    def _refuse(self) -> NoReturn:
        raise ValueError(f"{NEEDS_SD} to predict, or use function_sd and function_interval")

    sd = property(_refuse)
    _runs = property(_refuse)


class MixedPrediction(Prediction):
    """Predictions that are mixtures over the noise."""

    def __init__(self, runs: Sequence[Predictives], unbounded: Unbounded, shape: tuple[int, ...]) -> None:
        self._runs = runs
        self.mean = np.empty(shape)
        self.mean = self._gather([run.function.mean for run in runs])
        self.function_sd = self._sds([run.function for run in runs], unbounded.function)
        self.sd = self._sds([run.observation for run in runs], unbounded.observation)

    def _sds(self, mixtures: Sequence[Distribution], unbounded: Array) -> Array:
        sds = self._gather([mixture.sd for mixture in mixtures])
        return np.where(unbounded.reshape(np.shape(self.mean)), np.inf, sds)[()]


class JoinedPrediction(Prediction):
    """Predictions at rows of inputs, one after another."""

    def __init__(self, parts: Sequence[Prediction]) -> None:
        self._runs = [run for part in parts if part.mean.size for run in part._runs]
        self.mean = np.concatenate([part.mean for part in parts])
        self.function_sd = np.concatenate([part.function_sd for part in parts])
        self.sd = np.concatenate([part.sd for part in parts])


class PartialPrediction(Prediction):
    """A prediction that holds only at the inputs that are `known`. Elsewhere its sds are infinite, and the rest NaN."""

    def __init__(self, whole: Prediction, known: Array) -> None:
        self._known = known
        self._runs = whole._runs
        self.mean = np.where(known, whole.mean, np.nan)[()]
        self.function_sd = np.where(known, whole.function_sd, np.inf)[()]
        self.sd = np.where(known, whole.sd, np.inf)[()]

    def _gather(self, pieces: Sequence[Array]) -> Array:
        return np.where(self._known, super()._gather(pieces), np.nan)[()]


class ExponentialPrediction(Prediction):
    """That of y, from one of ln y. The function is the median of y.

    Its quantiles are exact. Under learned noise y has no mean, strictly, so the mean and the sds are those of the
    log-normal distributions whose logarithms have the same mean and sd.
    """

    def __init__(self, logs: Prediction) -> None:
        self._logs = logs
        _, self.function_sd = self._log_normal(logs.function_sd)

    def _log_normal(self, log_sd: Array) -> tuple[Array, Array]:
        with np.errstate(over="ignore", invalid="ignore"):
            mean = np.exp(self._logs.mean + log_sd**2 / 2)
            return mean, np.where(np.isinf(log_sd), np.inf, mean * np.sqrt(np.expm1(log_sd**2)))[()]

    @cached_property
    def mean(self) -> Array:  # type: ignore[override]
        """The expected y; without the noise of a new observation, that of the function."""
        logs = self._logs
        mean, _ = self._log_normal(logs.function_sd if isinstance(logs, FunctionPrediction) else logs.sd)
        return mean

    @cached_property
    def sd(self) -> Array:  # type: ignore[override]
        """The standard deviation of a new observation."""
        _, sd = self._log_normal(self._logs.sd)
        return sd

    @staticmethod
    def _raised(logs: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.exp(logs)[()]

    @property
    def median(self) -> Array:
        return self._raised(self._logs.median)

    def interval(self, level: float = 0.95) -> tuple[Array, Array]:
        lower, upper = map(self._raised, self._logs.interval(level))
        return lower, upper

    def function_interval(self, level: float = 0.95) -> tuple[Array, Array]:
        lower, upper = map(self._raised, self._logs.function_interval(level))
        return lower, upper

    def log_density(self, y: ArrayLike) -> Array:
        logs = np.log(np.maximum(y, _TINY))
        return np.where(np.less_equal(y, 0), -np.inf, self._logs.log_density(logs) - logs)[()]

    def cdf(self, y: ArrayLike) -> Array:
        return np.where(np.less_equal(y, 0), 0.0, self._logs.cdf(np.log(np.maximum(y, _TINY))))[()]
