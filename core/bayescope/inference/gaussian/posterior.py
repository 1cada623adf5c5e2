"""One posterior of the Gaussian engine, as views and reports see it."""

import math
from collections.abc import Callable
from functools import partial
from typing import cast

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.distribution import LEVEL, Distribution
from bayescope.inference.estimates import NOISE_SD, Estimate
from bayescope.inference.gaussian.grid import NoiseGrid
from bayescope.inference.gaussian.joint import GaussianJoint, GaussianLikelihood, anchored
from bayescope.inference.mixture import Mixture
from bayescope.inference.posterior import BeforeAndAfter, Joint, LikelihoodPeaks, NoisePosterior, Posterior, UpdateTerms
from bayescope.inference.prediction import MixedPrediction, Predictives, Unbounded
from bayescope.words import counted

_ROUNDING = 1e-12
_LEAST_GAIN = 1e-6  # in precision, as a share of that before, for a step to say anything of a weight
_MODE_ROUNDS = 3
_MODE_NODES = 41
_STEADY_STRIDE = 8
_CHANGING_STRIDE = 2


class GaussianNoisePosterior(NoisePosterior):
    """The noise sd σ, from the grid over u = ln τ."""

    def __init__(self, grid: NoiseGrid, name: str) -> None:
        self.name = name
        self._grid = grid
        self.learned = grid.noise_prior is not None

    @property
    def typical_sd(self) -> float:
        return math.exp(-float(self._grid.typical[0]) / 2)

    def quantiles(self, shares: Array) -> Array:
        return self._grid.noise_sd_at(shares)

    def curve(self) -> tuple[Array, Array]:
        u, density, _ = self._grid.noise_table
        sd = np.exp(-u[::-1] / 2)
        return sd, 2 * density[::-1] / sd

    def estimate(self, level: float = LEVEL) -> Estimate:
        grid = self._grid
        if self.learned and not (grid.conditional.determined and grid.noise_learned):
            return Estimate(self.name)
        sds = np.exp(-grid.log_precisions / 2)
        mean = float(grid.weights @ sds)
        sd = float(np.sqrt(grid.weights @ (sds - mean) ** 2))
        mode = self._mode() if self.learned else mean
        return self._estimate(mean if grid.tail > 1 else None, sd if grid.tail > 2 else None, mode, level)

    def _mode(self) -> float:
        u = self._grid.noise_table.u
        for _ in range(_MODE_ROUNDS):
            best = int(np.argmax(self._grid.conditional.log_joint(u) + u / 2))  # p(σ) = 2 p(u) / σ
            u = np.linspace(u[max(best - 1, 0)], u[min(best + 1, len(u) - 1)], _MODE_NODES)
        return float(np.exp(-u[_MODE_NODES // 2] / 2))


class GaussianPosterior(Posterior):
    """A mixture of Gaussians over the noise. Without `shared_noise`, each point has its own sd."""

    def __init__(self, grid: NoiseGrid, shared_noise: bool, noise_name: str = NOISE_SD) -> None:
        self._noise_name = noise_name
        self.grid = grid
        self._conditional = grid.conditional
        self._shared_noise = shared_noise

    @property
    def count(self) -> int:
        return int(self._conditional.statistics.count)

    @property
    def determined(self) -> bool:
        return bool(self._conditional.determined)

    @property
    def noise_learned(self) -> bool:
        return bool(self.grid.noise_learned)

    @property
    def shortfall(self) -> str | None:
        if not self.determined:
            missing = self._conditional.prior.flat - self.count
            needed = counted(missing, "more point") if missing > 0 else "points at more values of x"
            return f"a flat prior needs {needed}"
        if self.noise_learned:
            return None
        if self._conditional.statistics.latest is not None and self.count > self._conditional.size:
            return "learning the noise needs more recent points, or a longer half-life"
        return f"learning the noise needs {counted(max(1, self._conditional.size + 1 - self.count), 'more point')}"

    @property
    def rests_on_prior(self) -> bool:
        unit_columns = self._conditional.statistics.unit_columns()
        return bool(np.linalg.matrix_rank(unit_columns, tol=_ROUNDING) < self._conditional.size)

    @property
    def predicts_observations(self) -> bool:
        return self._shared_noise and self.noise_learned

    @property
    def log_evidence(self) -> float:
        return float(self.grid.log_evidence)

    @cached_property
    def noise(self) -> GaussianNoisePosterior | None:
        return GaussianNoisePosterior(self.grid, self._noise_name) if self._shared_noise else None

    @property
    def central_weights(self) -> Array:
        return self._conditional.centre

    @property
    def band_stride(self) -> int:
        # Where the data outweighs the prior in every direction, the shape is the same Student's t at every x.
        steady = self.noise_learned and self._conditional.from_prior.max() < 0.5
        return _STEADY_STRIDE if steady else _CHANGING_STRIDE

    def marginals(self, rows: Array) -> Mixture:
        return self.grid.project(rows)

    def covariance(self, rows: Array) -> Array:
        return self.grid.covariance(rows)

    def unbounded(self, rows: Array) -> Array:
        return self.grid.unbounded(rows)

    def joint(self, rows: Array) -> GaussianJoint:
        return GaussianJoint(self.grid, rows)

    def function(self, features: Array) -> Mixture:
        return self.grid.function(features)

    def observation(self, function: Distribution, weight: Array | float = 1.0) -> Mixture:
        return self.grid.with_noise(cast(Mixture, function), weight)

    def predict(self, features: Array, shape: tuple[int, ...], weight: Array | float = 1.0) -> MixedPrediction:
        from bayescope.inference.gaussian.outliers import observation_of, pick

        function = self.function(features)
        observation = observation_of(self.grid, function, weight, partial(pick, self.grid, features))
        unbounded = Unbounded(self.unbounded(features), np.full(len(features), self.grid.tail <= 2))
        return MixedPrediction([Predictives(function, observation)], unbounded, shape)

    def information(self, features: Array, weight: Array | float = 1.0) -> Array:
        return self.grid.information(features, weight)

    def samples(self, normals: Array, uniforms: Array) -> tuple[Array, Array]:
        return self.grid.transform(normals, uniforms)

    def rms_residual(self, weights: Array) -> float:
        statistics = self._conditional.statistics
        return float(np.linalg.norm(statistics.triangle @ np.append(weights, -1)) / np.sqrt(statistics.mass))

    def likelihood(
        self, before: Posterior, rows: Array, spans: Array, joint_of: Callable[[Posterior], Joint]
    ) -> GaussianLikelihood | None:
        sides = [cast(GaussianPosterior, before), self]
        if not all(side.determined for side in sides):
            sides = [GaussianPosterior(anchored(side.grid, rows, spans), self._shared_noise) for side in sides]
        if not all(side.determined for side in sides):
            return None
        return GaussianLikelihood(*(cast(GaussianJoint, joint_of(side)) for side in sides))

    def likelihood_peaks(self, before: Posterior, rows: Array) -> LikelihoodPeaks:
        noise = self.grid.typical
        mean, root = cast(GaussianPosterior, before)._moments(rows, noise)
        later_mean, later_root = self._moments(rows, noise)
        precision = 1 / (root**2).sum(axis=1)
        later_precision = 1 / (later_root**2).sum(axis=1)
        gained = np.maximum(later_precision - precision, _ROUNDING * precision)
        peak = mean + (later_mean - mean) * later_precision / gained
        return LikelihoodPeaks(peak, gained**-0.5, gained > _LEAST_GAIN * precision)

    def update_terms(self, before: Posterior, rows: Array) -> UpdateTerms:
        earlier = cast(GaussianPosterior, before)
        noise = self.grid.typical
        means = None
        precisions = None
        if earlier.determined and self.determined:
            mean, root = earlier._moments(rows, noise)
            later_mean, later_root = self._moments(rows, noise)
            means = BeforeAndAfter(mean[:, None], later_mean[:, None])
            if len(rows) == 1 and later_root.any():
                precisions = BeforeAndAfter(1 / (root @ root.T), 1 / (later_root @ later_root.T))
        if len(rows) == self._conditional.size:
            precisions = BeforeAndAfter(earlier._precision(rows, noise), self._precision(rows, noise))
        return UpdateTerms(means, precisions)

    def _moments(self, rows: Array, log_precision: Array) -> tuple[Array, Array]:
        """The mean of `rows @ weights` at one noise precision, and a square root of their covariance."""
        (shift,), (variances,) = self._conditional.shifts_and_variances(log_precision)
        along = rows @ self._conditional.factor
        return rows @ self._conditional.centre + along @ shift, along * np.sqrt(variances)

    def _precision(self, rows: Array, log_precision: Array) -> Array:
        """For display only: the arithmetic never forms this matrix. It exists under a flat prior too."""
        data = self._conditional.statistics.triangle[:, :-1] * np.exp(log_precision / 2)
        root = np.vstack([data, self._conditional.prior.rows[:, :-1]]) @ np.linalg.inv(rows)
        precision = root.T @ root
        scale = np.sqrt(precision.diagonal())
        return np.where(np.abs(precision) < _ROUNDING * np.outer(scale, scale), 0.0, precision)
