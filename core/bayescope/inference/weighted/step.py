"""The likelihood of a step between two posteriors, by the most exact way that is quick enough for a picture."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.grid import NoiseGrid
from bayescope.inference.gaussian.joint import rows_over
from bayescope.inference.gaussian.posterior import GaussianPosterior
from bayescope.inference.gaussian.statistics import GaussianStatistics
from bayescope.inference.posterior import Joint, Likelihood, Posterior
from bayescope.inference.prior import Prior
from bayescope.inference.weighted.design import Block, block_of
from bayescope.inference.weighted.joint import is_quick, log_joint, noise_span
from bayescope.inference.weighted.likelihood import Line, PointsLikelihood, of_one_point

if TYPE_CHECKING:
    from bayescope.inference.weighted.linked import LinkedPosterior

_LATER_NOISE = 1.0
"""Before a step, u may reach so much higher than after it."""


def normal_grid(rows: Array, noise: float = 1.0) -> NoiseGrid:
    """The normal distribution with these rows of pseudo-observations."""
    return NoiseGrid(Conditional(GaussianStatistics.empty(len(rows)), Prior(rows, 0, 0.0), noise))


def _whole_view(rows: Array, spans: Array) -> Joint:
    """A normal distribution as wide as the view, for a posterior that has no joint of its own."""
    return GaussianPosterior(normal_grid(rows_over(rows, spans)), shared_noise=False).joint(rows)


def _new_points(before: "LinkedPosterior", after: "LinkedPosterior") -> Block:
    return block_of(after.engine.basis, after.points.newest(after.count - before.count))


def _exact(before: "LinkedPosterior", after: "LinkedPosterior", rows: Array, spans: Array, joint: Joint) -> Likelihood:
    """Where θ is all the weights. Without a learned noise, the earlier points cancel."""
    problem = after.problem
    new = _new_points(before, after)
    inverse = np.linalg.inv(rows)
    middle = spans.mean(axis=1)
    low, high = noise_span(after.nodes) if problem.learns_noise else problem.noise_range

    def log_value(theta: Array) -> Array:
        offsets = (inverse @ (theta - middle[:, None])).T
        farthest = float((np.linalg.solve(joint.root, theta - joint.centre[:, None]) ** 2).sum(axis=0).max())

        def log_joint_of(block: Block) -> Array:
            return log_joint(problem, block, inverse @ middle, offsets, (low, high + _LATER_NOISE), farthest)

        if problem.learns_noise:
            return np.asarray(log_joint_of(after.block) - log_joint_of(before.block))
        return log_joint_of(new)

    line = Line(levels=np.zeros(len(new.y)), slopes=new.features @ inverse, variance=0.0)
    return PointsLikelihood(joint, problem.family, new, line, (low + high) / 2, log_value)


def step_likelihood(
    before: "LinkedPosterior",
    after: "LinkedPosterior",
    rows: Array,
    spans: Array,
    joint_of: Callable[[Posterior], Joint],
) -> Likelihood | None:
    """See `Posterior.likelihood`. That of several points on some of the weights is Laplace's approximation."""
    problem = after.problem
    count = after.count - before.count
    all_weights = rows.shape[0] == rows.shape[1]
    if all_weights and is_quick(problem, after.points.kept if problem.learns_noise else count):
        if after.determined:
            return _exact(before, after, rows, spans, joint_of(after))
        return None if problem.learns_noise else _exact(before, after, rows, spans, _whole_view(rows, spans))
    if not (before.determined and after.determined):
        return None
    if count == 1:
        return of_one_point(before.nodes, joint_of(before), joint_of(after), problem.family, _new_points(before, after))
    return after.normal.likelihood(before.normal, rows, spans, lambda side: side.joint(rows))
