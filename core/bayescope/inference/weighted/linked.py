"""What all the weighted engine's posteriors share: the way from weights to the function and to new observations."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.distribution import Distribution
from bayescope.inference.families.counts import CountFamily
from bayescope.inference.families.student import Student
from bayescope.inference.gaussian.grid import NoiseGrid
from bayescope.inference.gaussian.posterior import GaussianPosterior
from bayescope.inference.observations import Observations
from bayescope.inference.posterior import Joint, Likelihood, NoisePosterior, Posterior
from bayescope.inference.prediction import Prediction, Predictives, Unbounded
from bayescope.inference.weighted.design import Block, Design, block_of
from bayescope.inference.weighted.lattice import normal_draws
from bayescope.inference.weighted.marginal import Sampled
from bayescope.inference.weighted.nodes import Nodes
from bayescope.inference.weighted.peaks import Problem
from bayescope.inference.weighted.prediction import SampledPrediction
from bayescope.inference.weighted.predictive import Linked, NewCount, NewMeasurement
from bayescope.inference.weighted.statistics import KeptPoints
from bayescope.inference.weighted.step import step_likelihood

if TYPE_CHECKING:
    from bayescope.inference.weighted.engine import WeightedEngine

_FINE_NODES = 8192
_COARSE_NODES = 1024
_FEW_NODES = 256
"""These serve for averages that are worked out at very many points."""
_MANY_INPUTS = 4096
"""Predictions at more are made from fewer nodes."""
_MANY_INFORMED_INPUTS = 768
"""And so is the information at more than these."""
_INPUTS_AT_ONCE = 256
_BAND_STRIDE = 5
_RESIDUAL_POINTS = 1000


class LinkedPosterior(Posterior):
    """A posterior whose weights are those of a Gaussian one: the prior, or Laplace's approximation.

    Attributes
    ----------
    engine : WeightedEngine
    problem : Problem
    points : KeptPoints
    gaussian : GaussianPosterior
        It says what the points leave undetermined.
    """

    def __init__(self, engine: "WeightedEngine", points: KeptPoints, grid: NoiseGrid, coarse: bool) -> None:
        self.engine = engine
        self._family = engine.family
        self.problem = Problem(engine.family, engine.prior)
        self._coarse = coarse
        self.points = points
        self._shared_noise = bool(self._family.scale and not self._family.needs_sd)
        self.gaussian = GaussianPosterior(grid, self._shared_noise, self._family.noise_name)

    @cached_property
    def nodes(self) -> Nodes:
        """Weighted nodes that stand for it."""
        count = _COARSE_NODES if self._coarse else _FINE_NODES
        normals, uniforms = normal_draws(count // 2, self.engine.basis.size)
        weights, scales = self.gaussian.samples(np.vstack([normals, -normals]), np.tile(uniforms, 2))
        centre = self.gaussian.central_weights
        return Nodes(centre, weights - centre, -2 * np.log(scales), np.full(count, 1 / count), (slice(None),), count)

    @property
    def count(self) -> int:
        return self.points.count

    @property
    def determined(self) -> bool:
        return self.gaussian.determined

    @property
    def noise_learned(self) -> bool:
        return self.gaussian.noise_learned

    @property
    def shortfall(self) -> str | None:
        return self.gaussian.shortfall

    @property
    def rests_on_prior(self) -> bool:
        return self.gaussian.rests_on_prior

    @property
    def predicts_observations(self) -> bool:
        return self.noise_learned and not self._family.needs_sd

    @property
    def log_evidence(self) -> float:
        return math.nan if self.count else 0.0

    @property
    def noise(self) -> NoisePosterior | None:
        return self.gaussian.noise

    @property
    def central_weights(self) -> Array:
        return self.nodes.centre

    @property
    def band_stride(self) -> int:
        return _BAND_STRIDE

    def marginals(self, rows: Array) -> Distribution:
        return self.gaussian.marginals(rows)

    def covariance(self, rows: Array) -> Array:
        return self.gaussian.covariance(rows)

    def unbounded(self, rows: Array) -> Array:
        return self.gaussian.unbounded(rows)

    def joint(self, rows: Array) -> Joint:
        return self.gaussian.joint(rows)

    def samples(self, normals: Array, uniforms: Array) -> tuple[Array, Array]:
        return self.gaussian.samples(normals, uniforms)

    def _linear(self, features: Array, nodes: Nodes) -> Sampled:
        offsets = features @ nodes.offsets.T
        unexplained = self.engine.basis.unexplained(features)
        if unexplained is not None:
            offsets += np.outer(np.sqrt(unexplained), nodes.spare_normals)
        return Sampled(features @ nodes.centre, offsets, nodes.masses, nodes.peaks)

    def _function(self, features: Array, nodes: Nodes) -> Distribution:
        linear = self._linear(features, nodes)
        return Linked(linear, self._family) if isinstance(self._family, CountFamily) else linear

    def _observation(self, function: Distribution, weight: Array | float, nodes: Nodes) -> Distribution:
        if isinstance(function, Linked):
            return NewCount(function, weight)
        return NewMeasurement(cast(Sampled, function), cast(Student, self._family), nodes.u, weight)

    def function(self, features: Array) -> Distribution:
        return self._function(features, self.nodes)

    def observation(self, function: Distribution, weight: Array | float = 1.0) -> Distribution:
        return self._observation(function, weight, self.nodes)

    def predict(self, features: Array, shape: tuple[int, ...], weight: Array | float = 1.0) -> Prediction:
        nodes = self.nodes if len(features) <= _MANY_INPUTS else self.nodes.thinned(_COARSE_NODES)
        weights = np.broadcast_to(weight, len(features))

        def run_at(inputs: slice) -> Predictives:
            function = self._function(features[inputs], nodes)
            return Predictives(function, self._observation(function, weights[inputs], nodes))

        unbounded = Unbounded(self.unbounded(features), np.full(len(features), self.gaussian.grid.tail <= 2))
        return SampledPrediction(run_at, unbounded, shape)

    def information(self, features: Array, weight: Array | float = 1.0) -> Array:
        nodes = self.nodes if len(features) <= _MANY_INFORMED_INPUTS else self.nodes.thinned(_FEW_NODES)
        u = float(nodes.masses @ nodes.u)
        weights = np.broadcast_to(weight, len(features))
        runs = [slice(start, start + _INPUTS_AT_ONCE) for start in range(0, max(len(features), 1), _INPUTS_AT_ONCE)]
        gains = [
            self._family.information(self._linear(features[run], nodes).values, nodes.masses, weights[run], u)
            for run in runs
        ]
        return np.concatenate(gains)

    def holds(self, points: Observations) -> Array | None:
        if not (isinstance(self._family, Student) and self.usable and self.count):
            return None
        nodes = self.nodes.thinned(_FEW_NODES)
        features = self.engine.basis.features(points.x)
        weight = np.ones(1) if points.weight is None else points.weight
        holds = self._family.hold(
            nodes.offsets @ features.T, points.y - features @ nodes.centre, weight, nodes.u[:, None]
        )
        return np.asarray(nodes.masses @ holds)

    @cached_property
    def _design(self) -> Design:
        return Design(self.engine.basis, self.points.whole)

    def rms_residual(self, weights: Array) -> float:
        (block,) = self._design.thinned(_RESIDUAL_POINTS).blocks()
        squares = (block.y - self._family.expected(block.features @ weights)) ** 2
        if self._family.needs_sd:
            squares *= block.weight
        return math.sqrt(np.average(squares, weights=block.share))

    @cached_property
    def block(self) -> Block:
        """All the points at once, if there are any."""
        if not self.points.runs:
            return Block(np.empty((0, self.engine.basis.size)), *np.empty((3, 0)))
        return block_of(self.engine.basis, self.points.whole)

    @property
    def normal(self) -> GaussianPosterior:
        """A Gaussian posterior that is near this one, over the weights themselves."""
        return self.gaussian

    def likelihood(
        self, before: Posterior, rows: Array, spans: Array, joint_of: Callable[[Posterior], Joint]
    ) -> Likelihood | None:
        return step_likelihood(cast(LinkedPosterior, before), self, rows, spans, joint_of)
