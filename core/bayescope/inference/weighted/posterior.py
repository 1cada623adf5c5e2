"""The posterior of the weighted engine, from its nodes."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, cast

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.engine import Statistics
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.grid import NoiseGrid
from bayescope.inference.gaussian.posterior import GaussianPosterior
from bayescope.inference.gaussian.statistics import GaussianStatistics
from bayescope.inference.posterior import NoisePosterior
from bayescope.inference.quadrature import log_sum_exp
from bayescope.inference.weighted.design import Design, block_of
from bayescope.inference.weighted.importance import effective_count
from bayescope.inference.weighted.joint import SampledJoint, is_quick, log_joint, noise_span
from bayescope.inference.weighted.linked import LinkedPosterior
from bayescope.inference.weighted.marginal import Sampled
from bayescope.inference.weighted.nodes import log_likelihoods
from bayescope.inference.weighted.noise import SampledNoise
from bayescope.inference.weighted.peaks import Problem, first_guess
from bayescope.inference.weighted.solution import COARSE, FINE, Solution, solve
from bayescope.inference.weighted.statistics import KeptPoints
from bayescope.inference.weighted.step import normal_grid
from bayescope.inference.weighted.thinning import expand_all

if TYPE_CHECKING:
    from bayescope.inference.weighted.engine import WeightedEngine

_SPARE_POINTS = 8
_LEAST_SHARE = 0.7
"""Nodes serve the posterior before their own if so much of their worth is left, and that has points to spare."""
_LEAST_RELIABLE = 1500
"""With fewer effective nodes, a table's numbers would be off by more than a tenth of an sd."""
_LEAST_FOR_PICTURES = 10
"""With fewer, a picture would show the scatter of a few nodes as the whole uncertainty."""
_ENDLESS = "under a flat prior the weights grow without end, as when yes and no are perfectly separated"
_UNRELIABLE = "the posterior is too irregular to compute reliably: use a narrower prior, or fewer weights"


class _Improper(LinkedPosterior):
    """A flat prior that the points do not make proper."""

    @property
    def determined(self) -> bool:
        return False

    @property
    def shortfall(self) -> str | None:
        return _ENDLESS if self.gaussian.determined else self.gaussian.shortfall


class WeightedPosterior(LinkedPosterior):
    """The posterior itself. Its `gaussian` is the reweighted least squares at the greatest peak, over offsets."""

    def __init__(self, engine: "WeightedEngine", points: KeptPoints, solution: Solution, coarse: bool) -> None:
        super().__init__(engine, points, solution.frame.grid, coarse)
        self._solution = solution
        self.nodes = solution.nodes

    @property
    def _reliable(self) -> bool:
        return self.nodes.effective >= (_LEAST_FOR_PICTURES if self._coarse else _LEAST_RELIABLE)

    @property
    def determined(self) -> bool:
        return self._reliable

    @property
    def shortfall(self) -> str | None:
        return self.gaussian.shortfall or (None if self._reliable else _UNRELIABLE)

    @cached_property
    def _log_constant(self) -> float:
        return self.engine.log_constant(self.points)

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
        prior = self.problem.prior.log_det - ((offsets @ rows[:, :-1].T - rows[:, -1]) ** 2).sum(axis=1) / 2
        prior -= offsets.shape[1] * math.log(2 * math.pi) / 2
        joint = log_joint(self.problem, self.block, self.nodes.centre, offsets, noise_span(self.nodes), farthest)
        return np.asarray(joint + prior - self._solution.log_evidence - self._log_constant)

    def joint(self, rows: Array) -> SampledJoint:
        return SampledJoint(self.nodes, rows, self._log_density if is_quick(self.problem, self.points.kept) else None)

    def samples(self, normals: Array, uniforms: Array) -> tuple[Array, Array]:
        weights, u = self.nodes.drawn(uniforms, gliding=self._coarse)
        return weights, np.exp(-u / 2)

    def without_newest(self, earlier: Statistics) -> "WeightedPosterior | None":
        """The same nodes, each over its likelihood for that point, if most of them still count."""
        nodes = self.nodes
        if self.engine.fading or len(nodes.peaks) > 1 or earlier.count < nodes.offsets.shape[1] + _SPARE_POINTS:
            return None
        block = block_of(self.engine.basis, self.points.newest(1))
        logs = nodes.log_masses - log_likelihoods(self._family, nodes, block)
        log_gain = float(log_sum_exp(logs))
        masses = np.exp(logs - log_gain)
        share = effective_count(masses) / effective_count(nodes.masses)
        if share < _LEAST_SHARE or self.engine.prior.flat:
            return None
        reweighted = replace(nodes, masses=masses, effective=min(share, 1.0) * nodes.effective)
        solution = Solution(reweighted, self._solution.log_evidence + log_gain, self._solution.frame)
        return WeightedPosterior(self.engine, cast(KeptPoints, earlier), solution, self._coarse)

    @property
    def normal(self) -> GaussianPosterior:
        return self.approximation.gaussian

    @cached_property
    def approximation(self) -> LinkedPosterior:
        """From the curvature at the greatest peak, with a learned noise integrated out to second order."""
        frame = self._solution.frame
        root = frame.inverse
        if not self._family.concave:
            expansion, _ = expand_all(self._family, self._design, frame)
            curvature = expansion.curvature
            prior = frame.prior.rows[:, :-1] @ frame.directions
            precision = curvature[:-1, :-1] + prior.T @ prior
            precision -= np.outer(curvature[-1, :-1], curvature[-1, :-1]) / max(curvature[-1, -1], 1.0)
            values, vectors = np.linalg.eigh(precision)
            if values[0] > 0:
                root = np.sqrt(values)[:, None] * vectors.T @ root
        mode = frame.peak.weights + frame.grid.conditional.centre
        grid = normal_grid(np.column_stack([root, root @ mode]), math.exp(frame.peak.u))
        return LinkedPosterior(self.engine, self.points, grid, self._coarse)


def posterior_of(engine: "WeightedEngine", points: KeptPoints, coarse: bool) -> LinkedPosterior:
    """See `Engine.posterior`."""
    problem = Problem(engine.family, engine.prior)
    if not points.runs:
        nothing = GaussianStatistics.empty(engine.basis.size)
        grid = NoiseGrid(Conditional(nothing, engine.prior, problem.noise), coarse)
        return LinkedPosterior(engine, points, grid, coarse)
    design = Design(engine.basis, points.whole)
    if solution := solve(problem, design, COARSE if coarse else FINE):
        return WeightedPosterior(engine, points, solution, coarse)
    guess, _ = first_guess(problem, design)
    return _Improper(engine, points, NoiseGrid(guess), coarse)
