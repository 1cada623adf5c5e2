"""Predictions at any number of inputs, a run of them at a time."""

from collections.abc import Callable, Iterator

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.prediction import Prediction, Predictives, Unbounded
from bayescope.inference.weighted.predictive import Linked

_RUN = 128
_MOST_KEPT = 4
"""The values at the nodes are kept for so many runs. For more they would fill the memory, and are made anew."""


class _Runs:
    def __init__(self, run_at: Callable[[slice], Predictives], count: int) -> None:
        self._run_at = run_at
        self._slices = [slice(start, start + _RUN) for start in range(0, max(count, 1), _RUN)]
        self._kept = list(map(run_at, self._slices)) if len(self._slices) <= _MOST_KEPT else None

    def __iter__(self) -> Iterator[Predictives]:
        return iter(self._kept or map(self._run_at, self._slices))


def _moments(run: Predictives) -> Array:
    """The mean, the function's sd and an observation's sd, with NaN for any that cannot be trusted."""
    moments = np.array([run.function.mean, run.function.sd, run.observation.sd])
    if isinstance(run.function, Linked):
        mean, sd = run.function.known_moments()
        moments[~np.array([mean, sd, sd])] = np.nan
    return moments


class SampledPrediction(Prediction):
    """From weighted nodes. `run_at` gives the predictions at a slice of the inputs."""

    def __init__(self, run_at: Callable[[slice], Predictives], unbounded: Unbounded, shape: tuple[int, ...]) -> None:
        self._runs = _Runs(run_at, len(unbounded.function))
        mean, function_sd, sd = np.hstack(list(map(_moments, self._runs)))
        self.mean = mean.reshape(shape)[()]
        self.function_sd = np.where(unbounded.function, np.inf, function_sd).reshape(shape)[()]
        self.sd = np.where(unbounded.observation, np.inf, sd).reshape(shape)[()]
