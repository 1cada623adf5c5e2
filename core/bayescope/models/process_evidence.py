"""The evidence of fixed points as the length, the sd and the noise of a model with a Gaussian process change."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import lru_cache
from typing import cast

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.bases.process import GaussianProcess
from bayescope.inference.engine import Engine
from bayescope.inference.gaussian.engine import GaussianEngine
from bayescope.inference.gaussian.process_evidence import LOWEST, ProcessEvidence, Spectra
from bayescope.inference.observations import Observations, first_input
from bayescope.inference.pooling import pools_of
from bayescope.models.columns import Columns
from bayescope.models.model import Model
from bayescope.models.process_spec import AUTO, ProcessSpec, without_process
from bayescope.models.scales import Scales
from bayescope.progress import Progress

MOST_KEPT = 2000
"""A family without sufficient statistics is judged on no more points than this."""
_LEAST_SHARE = 1e-3
"""Among more than that, those that a half-life has faded further are left out."""
_COUNT_POOLS = 500
_POOLS_TO_A_WAVE = 16
_SECONDS_FOR_A_CELL = 1e-6


def left_open(model: Model) -> Model:
    """The model with neither the length nor the sd of its process stated or found."""
    spec = cast(ProcessSpec, ProcessSpec.within(model.basis))
    return replace(model, basis=spec._replace(length=AUTO, sd=AUTO).written_into(model.basis), found=None)


class Evidence(ABC):
    """The log evidence of some points. A flat prior adds a constant to it.

    Attributes
    ----------
    process : GaussianProcess
        With the model's kernel and domain, and a first guess at the rest.
    """

    def __init__(self, model: Model, scales: Scales, columns: Columns) -> None:
        self._model = left_open(model)
        self._scales = scales
        self._columns = columns
        self._engine = self._model.engine(scales, columns)
        self.process = cast(GaussianProcess, self._engine.basis.process)
        self._others = replace(model, basis=without_process(model.basis)).engine(scales, columns)

    def engine_at(self, length: float, sd: float, noise_sd: float | None = None) -> Engine:
        """The model's engine with this process and, if one is given, this known noise."""
        noise = self._model.noise if noise_sd is None else noise_sd**-2
        return replace(self._model, found=(length, sd), noise=noise).engine(self._scales, self._columns)

    def height(self, place: Array) -> float:
        """`at` the logarithms of a length, an sd and perhaps a noise sd. It is always finite."""
        return max(LOWEST, self.at(*np.exp(place).tolist()))

    @abstractmethod
    def at(self, length: float, sd: float, noise_sd: float | None = None) -> float:
        """With a known noise if one is given, and otherwise with the model's own."""

    @abstractmethod
    def table(self, lengths: Array, sds: Array, noise_sds: Array | None, progress: Progress) -> Array:
        """A row for each length, and a column for each pair of an sd and a noise. Either may be one for all."""

    @abstractmethod
    def seconds(self, lengths: Array, columns: int) -> float:
        """Roughly how long a `table` takes."""


class _Exact(Evidence):
    """Under Gaussian noise."""

    def __init__(self, model: Model, scales: Scales, columns: Columns, points: Observations) -> None:
        super().__init__(model, scales, columns)
        others = replace(cast(GaussianEngine, self._others), family=cast(GaussianEngine, self._engine).family)
        self._noise = others.noise
        self._points = ProcessEvidence(others, self.process, points)
        self._at_length = lru_cache(maxsize=4)(lambda length: self._points.spectra(np.array([length])))
        self._spectra: dict[bytes, Spectra] = {}

    def at(self, length: float, sd: float, noise_sd: float | None = None) -> float:
        spectra = self._at_length(length)
        if noise_sd is None:
            return self._points.at(spectra, sd)
        return float(self._points.given(spectra, np.array([sd]), -2 * np.log([noise_sd])).item())

    def table(self, lengths: Array, sds: Array, noise_sds: Array | None, progress: Progress) -> Array:
        key = lengths.tobytes()
        if key not in self._spectra:
            self._spectra[key] = self._points.spectra(lengths)
        u = np.log([cast(float, self._noise)]) if noise_sds is None else -2 * np.log(noise_sds)
        return self._points.given(self._spectra[key], sds, u)

    def seconds(self, lengths: Array, columns: int) -> float:
        factoring = 0.0 if lengths.tobytes() in self._spectra else self._points.seconds(len(lengths))
        return factoring + len(lengths) * columns * _SECONDS_FOR_A_CELL * self._others.basis.size


class _Approximate(Evidence):
    """By Laplace's approximation, for the other families."""

    def __init__(self, model: Model, scales: Scales, columns: Columns, points: Observations) -> None:
        super().__init__(model, scales, columns)
        self._statistics = self._engine.summarise(self._fewer(points))

    def _fewer(self, points: Observations) -> Observations:
        """With forgetting, the newest points; else counts that are added up along x, or points evenly along it."""
        if self._engine.half_life and len(points.y) > MOST_KEPT:
            _, shares, _ = self._engine.fading.together(points.x)
            points = points.pick(shares > _LEAST_SHARE)
        count = len(points.y)
        if count <= MOST_KEPT:
            return points
        if self._model.forgetting < 1:
            return points.pick(np.s_[-MOST_KEPT:])
        smooth = self._others.basis.shortest_wave * _COUNT_POOLS > _POOLS_TO_A_WAVE * np.ptp(self._scales.domain)
        if self._model.kind.quantity and points.x.ndim == 1 and smooth:
            sizes = np.ones(count) if points.weight is None else points.weight
            pools = pools_of(points.x, sizes, _COUNT_POOLS)
            return Observations(pools.x, np.bincount(pools.members, sizes * points.y) / pools.weight, pools.weight)
        scrambled = np.sin(1e3 * points.y / self._scales.y_spread)  # so that ties in x lie in no order of y
        by_x = np.lexsort([scrambled, first_input(points.x)])
        return points.pick(by_x[np.linspace(0, count - 1, MOST_KEPT).astype(int)])

    def at(self, length: float, sd: float, noise_sd: float | None = None) -> float:
        return self.engine_at(length, sd, noise_sd).rough_log_evidence(self._statistics)

    def table(self, lengths: Array, sds: Array, noise_sds: Array | None, progress: Progress) -> Array:
        pairs = [(sd,) for sd in sds] if noise_sds is None else list(np.broadcast(sds, noise_sds))
        rows: list[list[float]] = []
        for length in lengths.tolist():
            progress(len(rows) / len(lengths))
            rows.append([self.at(length, *map(float, pair)) for pair in pairs])
        return np.array(rows)

    def seconds(self, lengths: Array, columns: int) -> float:
        return len(lengths) * columns * self._engine.costs.solving


def evidence_of(model: Model, scales: Scales, columns: Columns, points: Observations) -> Evidence:
    """That of one point or more, under a model that has a process."""
    kind = _Approximate if left_open(model).engine(scales, columns).keeps_points else _Exact
    return kind(model, scales, columns, points)
