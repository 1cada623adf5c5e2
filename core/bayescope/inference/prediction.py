"""What a belief expects at some inputs."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array
from bayescope.inference.mixture import Mixture

NEEDS_SD = "each point of this belief has its own noise sd, so a new one needs it too: give sd="


class Prediction:
    """Normal predictions, as known noise gives. Every result has the shape of x."""

    def __init__(self, mean: Any, function_variance: Any, noise_variance: Any) -> None:
        self.mean: Array = mean
        self.function_sd: Array = function_variance**0.5
        """The standard deviation of the function's value."""
        self.sd: Array = (function_variance + noise_variance) ** 0.5
        """The standard deviation of a new observation, noise included."""

    @cached_property
    def _parts(self) -> Sequence[tuple[Mixture, Mixture]]:
        """The function's and the observation's distribution, for consecutive runs of inputs."""
        means = np.reshape(self.mean, (-1, 1))
        function, observation = (
            Mixture(np.ones(1), means, np.reshape(sd, (-1, 1)) ** 2) for sd in (self.function_sd, self.sd)
        )
        return [(function, observation)]

    def _gather(self, pieces: Sequence[Array]) -> Array:
        gathered: Array = np.concatenate([piece.ravel() for piece in pieces]).reshape(np.shape(self.mean))[()]
        return gathered

    def _interval(self, which: int, level: float) -> tuple[Array, Array]:
        with np.errstate(invalid="ignore"):
            lower, upper = zip(*(part[which].interval(level) for part in self._parts), strict=True)
        return self._gather(lower), self._gather(upper)

    def _at(self, y: ArrayLike, method: Callable[[Mixture, Array], Array]) -> Array:
        values, pieces = np.broadcast_to(np.asarray(y, float), np.shape(self.mean)).ravel(), []
        for _, part in self._parts:
            count = part.means[..., 0].size
            with np.errstate(invalid="ignore", divide="ignore"):
                pieces.append(method(part, values[:count].reshape(part.means.shape[:-1])))
            values = values[count:]
        return self._gather(pieces)

    def interval(self, level: float = 0.95) -> tuple[Array, Array]:
        """The central interval that holds a new observation with probability `level`."""
        return self._interval(1, level)

    def function_interval(self, level: float = 0.95) -> tuple[Array, Array]:
        """The central interval that holds the function's value with probability `level`."""
        return self._interval(0, level)

    def log_density(self, y: ArrayLike) -> Array:
        """ln p(y) for one observation at each input."""
        return self._at(y, Mixture.log_density)

    def cdf(self, y: ArrayLike) -> Array:
        """The probability that an observation falls below y."""
        return self._at(y, Mixture.cdf)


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
    _parts = property(_refuse)


class MixedPrediction(Prediction):
    """Predictions that are mixtures over the noise. `unbounded` marks the infinite function and total sds."""

    def __init__(self, parts: Sequence[tuple[Mixture, Mixture]], unbounded: Array, shape: tuple[int, ...]) -> None:
        self._parts = parts
        self.mean = np.empty(shape)
        self.mean = self._gather([function.mean for function, _ in parts])
        self.function_sd, self.sd = (
            np.where(unbounded[which].reshape(shape), np.inf, self._gather([part[which].sd for part in parts]))[()]
            for which in (0, 1)
        )
