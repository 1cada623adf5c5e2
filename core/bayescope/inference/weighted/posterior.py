"""The posteriors of the weighted engine, as views and reports see them."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.distribution import Distribution
from bayescope.inference.families.counts import CountFamily
from bayescope.inference.families.student import Student
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.grid import NoiseGrid
from bayescope.inference.gaussian.posterior import GaussianPosterior
from bayescope.inference.gaussian.statistics import GaussianStatistics
from bayescope.inference.observations import Observations
from bayescope.inference.posterior import Joint, Likelihood, LikelihoodPeaks, NoisePosterior, Posterior
from bayescope.inference.prediction import Prediction, Run, Unbounded
from bayescope.inference.prior import Prior
from bayescope.inference.weighted.design import Block, Design, block_of
from bayescope.inference.weighted.joint import SampledJoint, is_quick, log_joint, noise_span
from bayescope.inference.weighted.lattice import normal_draws
from bayescope.inference.weighted.likelihood import PointsLikelihood, of_one_point
from bayescope.inference.weighted.marginal import Sampled
from bayescope.inference.weighted.nodes import Nodes
from bayescope.inference.weighted.noise import SampledNoise
from bayescope.inference.weighted.peaks import Problem, first_guess
from bayescope.inference.weighted.prediction import SampledPrediction
from bayescope.inference.weighted.predictive import Linked, NewCount, NewMeasurement
from bayescope.inference.weighted.solution import COARSE, FINE, Solution, solve
from bayescope.inference.weighted.statistics import KeptPoints
from bayescope.inference.weighted.thinning import expand_all

if TYPE_CHECKING:
    from bayescope.inference.weighted.engine import WeightedEngine

_FINE_NODES = 8192
_COARSE_NODES = 1024
_FEW_NODES = 256
"""These serve for averages that are worked out at very many points."""
_MANY_INPUTS = 4096
"""Predictions at more are made from fewer nodes."""
_BAND_STRIDE = 5
_RESIDUAL_POINTS = 1000
_LEAST_RELIABLE = 1500
"""With fewer effective nodes, a table's numbers would be off by more than a tenth of an sd."""
_ENDLESS = "the points are fitted ever better as the weights grow, as when yes and no are perfectly separated"
_UNRELIABLE = "the posterior is too irregular to compute reliably: use a narrower prior, or fewer weights"


class LinkedPosterior(Posterior):
    """A posterior whose weights are those of a Gaussian one: the prior, or Laplace's approximation.

    Attributes
    ----------
    points : KeptPoints
    gaussian : GaussianPosterior
        It says what the points leave undetermined.
    """

    def __init__(self, engine: "WeightedEngine", points: KeptPoints, grid: NoiseGrid, coarse: bool) -> None:
        self._engine = engine
        self._family = engine.family
        self._problem = Problem(engine.family, engine.prior)
        self._coarse = coarse
        self.points = points
        self._shared_noise = bool(self._family.scale and not self._family.needs_sd)
        self.gaussian = GaussianPosterior(grid, self._shared_noise, self._family.noise_name)

    @cached_property
    def nodes(self) -> Nodes:
        """Weighted nodes that stand for it."""
        count = _COARSE_NODES if self._coarse else _FINE_NODES
        normals, uniforms = normal_draws(count // 2, self._engine.basis.size)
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

    @property
    def approximation(self) -> "LinkedPosterior | None":
        return None

    def _linear(self, features: Array, nodes: Nodes) -> Sampled:
        offsets = features @ nodes.offsets.T
        unexplained = self._engine.basis.unexplained(features)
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

        def run_at(inputs: slice) -> Run:
            function = self._function(features[inputs], nodes)
            return Run(function, self._observation(function, weights[inputs], nodes))

        unbounded = Unbounded(self.unbounded(features), np.full(len(features), self.gaussian.grid.tail <= 2))
        return SampledPrediction(run_at, unbounded, shape)

    def information(self, features: Array, weight: Array | float = 1.0) -> Array:
        nodes = self.nodes if len(features) <= _FEW_NODES * 3 else self.nodes.thinned(_FEW_NODES)
        u = float(nodes.masses @ nodes.u)
        weights = np.broadcast_to(weight, len(features))
        runs = [slice(start, start + _FEW_NODES) for start in range(0, max(len(features), 1), _FEW_NODES)]
        gains = [
            self._family.information(self._linear(features[run], nodes).values, nodes.masses, weights[run], u)
            for run in runs
        ]
        return np.concatenate(gains)

    def holds(self, points: Observations) -> Array | None:
        if not (isinstance(self._family, Student) and self.usable and self.count):
            return None
        nodes = self.nodes.thinned(_FEW_NODES)
        features = self._engine.basis.features(points.x)
        weight = np.ones(1) if points.weight is None else points.weight
        holds = self._family.hold(
            nodes.offsets @ features.T, points.y - features @ nodes.centre, weight, nodes.u[:, None]
        )
        return np.asarray(nodes.masses @ holds)

    @cached_property
    def _design(self) -> Design:
        return Design(self._engine.basis, self.points.whole)

    def rms_residual(self, weights: Array) -> float:
        (block,) = self._design.thinned(_RESIDUAL_POINTS).blocks()
        squares = (block.y - self._family.expected(block.features @ weights)) ** 2
        return math.sqrt(np.average(squares * (block.weight if self._family.needs_sd else 1.0), weights=block.share))

    @cached_property
    def _block(self) -> Block:
        """All the points at once, if there are any."""
        if not self.points.runs:
            return Block(np.empty((0, self._engine.basis.size)), *np.empty((3, 0)))
        return block_of(self._engine.basis, self.points.whole)

    def likelihood(
        self, before: Posterior, rows: Array, spans: Array, joint_of: Callable[[Posterior], Joint]
    ) -> Likelihood | None:
        earlier = cast(LinkedPosterior, before)
        count = self.count - earlier.count
        learned = bool(self.noise and self.noise.learned)
        all_weights = rows.shape[0] == rows.shape[1]
        if all_weights and is_quick(self._problem, self.points.kept if learned else count):
            return self._exact_likelihood(earlier, rows, spans, joint_of) if self.determined or not learned else None
        if not (earlier.determined and self.determined):
            return None
        if count == 1:
            new = block_of(self._engine.basis, self.points.newest(1))
            return of_one_point(earlier.nodes, joint_of(earlier), joint_of(self), self._family, new)
        return self._normal.likelihood(earlier._normal, rows, spans, lambda side: side.joint(rows))

    def _exact_likelihood(
        self, before: "LinkedPosterior", rows: Array, spans: Array, joint_of: Callable[[Posterior], Joint]
    ) -> Likelihood:
        """Where θ is all the weights. Without a learned noise, the earlier points cancel."""
        new = block_of(self._engine.basis, self.points.newest(self.count - before.count))
        inverse = np.linalg.inv(rows)
        middle = spans.mean(axis=1)
        after = joint_of(self) if self.determined else _whole_view(self.gaussian, rows, spans)
        learned = bool(self.noise and self.noise.learned)
        span = noise_span(self.nodes) if learned else self._problem.noise_range

        def log_value(theta: Array) -> Array:
            offsets = (inverse @ (theta - middle[:, None])).T
            farthest = float((np.linalg.solve(after.root, theta - after.centre[:, None]) ** 2).sum(axis=0).max())
            if not learned:
                return log_joint(self._problem, new, inverse @ middle, offsets, span, farthest)
            wide = (span[0], span[1] + _LATER_NOISE)
            later, earlier = (
                log_joint(self._problem, side._block, inverse @ middle, offsets, wide, farthest)
                for side in (self, before)
            )
            return np.asarray(later - earlier)

        line = (np.zeros(len(new.y)), new.features @ inverse, 0.0)
        return PointsLikelihood(after, self._family, new, line, sum(span) / 2, log_value)

    @property
    def _normal(self) -> GaussianPosterior:
        """A Gaussian posterior that is near this one, over the weights themselves."""
        return (self.approximation or self).gaussian

    def likelihood_peaks(self, before: Posterior, rows: Array) -> LikelihoodPeaks:
        return self._normal.likelihood_peaks(cast(LinkedPosterior, before)._normal, rows)


_LATER_NOISE = 1.0
"""Before a step, u may reach so much higher than after it."""


def _whole_view(gaussian: GaussianPosterior, rows: Array, spans: Array) -> Joint:
    """A normal distribution as wide as the view, for a posterior that has no joint of its own."""
    pseudo = np.column_stack([rows, spans.mean(axis=1)]) / np.ptp(spans, axis=1)[:, None]
    return GaussianPosterior(_normal_grid(pseudo), False).joint(rows)


def _normal_grid(rows: Array, noise: float = 1.0) -> NoiseGrid:
    """The normal distribution with these rows of pseudo-observations."""
    return NoiseGrid(Conditional(GaussianStatistics.empty(len(rows)), Prior(rows, 0, 0.0), noise))


class _Improper(LinkedPosterior):
    """A flat prior that the points do not make proper."""

    @property
    def determined(self) -> bool:
        return False

    @property
    def shortfall(self) -> str:
        return (
            self.gaussian.shortfall
            if not self.gaussian.determined and self.gaussian.shortfall
            else (f"a flat prior gives no posterior, since {_ENDLESS}")
        )


class WeightedPosterior(LinkedPosterior):
    """The posterior itself. Its `gaussian` is the reweighted least squares at the greatest peak, over offsets."""

    def __init__(
        self, engine: "WeightedEngine", points: KeptPoints, design: Design, solution: Solution, coarse: bool
    ) -> None:
        super().__init__(engine, points, solution.frame.grid, coarse)
        self._solution = solution
        self.nodes = solution.nodes
        if design.count <= _RESIDUAL_POINTS:
            self._design = design

    @property
    def _reliable(self) -> bool:
        return self._coarse or self.nodes.effective >= _LEAST_RELIABLE

    @property
    def determined(self) -> bool:
        return self._reliable

    @property
    def shortfall(self) -> str | None:
        return self.gaussian.shortfall or (None if self._reliable else _UNRELIABLE)

    @cached_property
    def _log_constant(self) -> float:
        return self._engine.log_constant(self.points)

    @property
    def log_evidence(self) -> float:
        return self._solution.log_evidence + self._log_constant if self._reliable else math.nan

    @cached_property
    def noise(self) -> NoisePosterior | None:
        if not (self._shared_noise and self._solution.frame.learned):
            return self.gaussian.noise
        return SampledNoise(self.nodes, self._family.noise_name, float(self.gaussian.grid.tail), self.usable)

    def marginals(self, rows: Array) -> Sampled:
        nodes = self.nodes
        return Sampled(rows @ nodes.centre, rows @ nodes.offsets.T, nodes.masses, nodes.peaks)

    def covariance(self, rows: Array) -> Array:
        root = rows @ self.nodes.spread.T
        return np.asarray(root @ root.T)

    def _log_density(self, offsets: Array, farthest: float) -> Array:
        rows = self._solution.frame.prior.rows
        prior = self._problem.prior.log_det - ((offsets @ rows[:, :-1].T - rows[:, -1]) ** 2).sum(axis=1) / 2
        prior -= offsets.shape[1] * math.log(2 * math.pi) / 2
        joint = log_joint(self._problem, self._block, self.nodes.centre, offsets, noise_span(self.nodes), farthest)
        return np.asarray(joint + prior - self._solution.log_evidence - self._log_constant)

    def joint(self, rows: Array) -> SampledJoint:
        return SampledJoint(self.nodes, rows, self._log_density if is_quick(self._problem, self.points.kept) else None)

    def samples(self, normals: Array, uniforms: Array) -> tuple[Array, Array]:
        weights, u = self.nodes.drawn(uniforms, gliding=self._coarse)
        return weights, np.exp(-u / 2)

    @cached_property
    def approximation(self) -> LinkedPosterior:
        """From the curvature at the greatest peak, with a learned noise integrated out to second order."""
        frame = self._solution.frame
        root = frame.inverse
        if not self._family.concave:
            curvature = expand_all(self._family, self._design, frame)[0].curvature
            prior = frame.prior.rows[:, :-1] @ frame.directions
            precision = curvature[:-1, :-1] + prior.T @ prior
            precision -= np.outer(curvature[-1, :-1], curvature[-1, :-1]) / max(curvature[-1, -1], 1.0)
            values, vectors = np.linalg.eigh(precision)
            if values[0] > 0:
                root = np.sqrt(values)[:, None] * vectors.T @ root
        mode = frame.peak.weights + frame.grid.conditional.centre
        grid = _normal_grid(np.column_stack([root, root @ mode]), math.exp(frame.peak.u))
        return LinkedPosterior(self._engine, self.points, grid, self._coarse)


def posterior_of(engine: "WeightedEngine", points: KeptPoints, coarse: bool) -> LinkedPosterior:
    """See `Engine.posterior`."""
    problem = Problem(engine.family, engine.prior)
    if not points.runs:
        nothing = GaussianStatistics.empty(engine.basis.size)
        return LinkedPosterior(
            engine, points, NoiseGrid(Conditional(nothing, engine.prior, problem.noise), coarse), coarse
        )
    design = Design(engine.basis, points.whole)
    if solution := solve(problem, design, COARSE if coarse else FINE):
        return WeightedPosterior(engine, points, design, solution, coarse)
    guess, _ = first_guess(problem, design)
    return _Improper(engine, points, NoiseGrid(guess), coarse)
