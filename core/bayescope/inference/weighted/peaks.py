"""The peaks of the posterior, by reweighted least squares from one start or from many side by side.

The noise is taken where its marginal peaks, with the weights integrated out. The joint peak would not do: with few
points, it lies where the function passes through some of them exactly.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.families.noise import Noise, NoisePrior
from bayescope.inference.families.smooth import Derivatives, SmoothFamily
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.factors import triangle_of
from bayescope.inference.gaussian.statistics import GaussianStatistics
from bayescope.inference.prior import Prior
from bayescope.inference.weighted.design import Block, Design

_MOST_ROUNDS = 120
_SETTLED = 1e-3
"""The squared length of a step, in sds, after which a climb ends."""
_SETTLED_SLOWLY = 0.02
"""The same where the climb is not Newton's, and each further digit takes several rounds."""
_ASTRAY = 100.0
"""A Newton climb whose last step has a greater squared length has found no peak."""
_INSISTENCE = 1e6
"""A second start gives the points' own fits an sd that is so many times smaller, which leaves the prior little say."""
_HOPELESS = 20.0
"""A climb is given up if its log mass lies this far below the greatest, even after ten more steps like its last."""
_LEVEL = 1e-10
"""A step that is this short in sds, and yet moves the function, follows a ridge that never ends."""
_STILL = 0.02
"""A change in η that counts as none."""
_SAME_PEAK = 2.0
"""The squared distance, in sds, within which two climbs are one."""
_NEGLIGIBLE = 9.0
"""A peak is dropped if the logarithm of its mass lies this far below the greatest."""
_MOST_PEAKS = 6
_LONGEST_STRIDE = 6.0
"""A step in u is at most so many times that of the EM algorithm. Each time that it turns back, half as many."""
_LOWEST_U = -460.0
_LEAST_REWEIGHTING = 1e-12
"""As a share of the squared slope. A point that is far on the wrong side would otherwise overflow the rows."""
_FIRST_POINTS = 1024
_GROWTH = 32
"""A climb through many points starts where one through this many times fewer has ended."""
_SLACK = 1e-4
"""A start that passes through a few points gives the rest of the fit this much of its say."""
_CLOSE_SHARE = 0.4
"""Such a start takes its noise from the residual that this share of the other points stays within."""


class Problem(NamedTuple):
    """A family and a prior on the weights."""

    family: SmoothFamily
    prior: Prior

    @property
    def noise(self) -> Noise:
        """The noise precision or its prior; 1 for a family without noise."""
        return self.family.noise_precision

    @property
    def learns_noise(self) -> bool:
        """Whether u is a parameter."""
        return isinstance(self.noise, NoisePrior)

    @property
    def noise_range(self) -> Span:
        """The range of u."""
        if not isinstance(self.noise, NoisePrior):
            return math.log(self.noise), math.log(self.noise)
        low, high = self.noise.support
        return max(low, _LOWEST_U), high

    def prior_rows(self, weights: Array) -> Array:
        """The prior's rows for a change to each of (S, M) weights."""
        rows = np.repeat(self.prior.rows[None], len(weights), axis=0)
        rows[..., -1] -= weights @ self.prior.rows[:, :-1].T
        return rows


class Peak(NamedTuple):
    """A peak, and the least squares that stands in for the posterior about it.

    Attributes
    ----------
    weights : (M,) array
    u : float
    triangle : (M + 1, M + 1) array
        The factor of the points' reweighted rows, for a change to the weights.
    log_mass : float
        Laplace's approximation to the evidence of this peak, less the family's constants.
    """

    weights: Array
    u: float
    triangle: Array
    log_mass: float


class _Survey(NamedTuple):
    """One pass through the points. Each field has a leading axis over the climbs."""

    triangle: Array
    log_likelihood: Array
    misfit: Array
    noise_curvature: Array


def _stacked(triangle: Array, block: Block, derivatives: Derivatives, shift: Array | float = 0.0) -> Array:
    """The factor of earlier rows, and of rows whose least squares gives `shift` plus a Newton step in η."""
    climbs, width, _ = triangle.shape
    slope = derivatives.slope * block.share
    root = np.sqrt(np.maximum(derivatives.reweighting * block.share, _LEAST_REWEIGHTING * slope * slope) + 1e-300)
    columns = np.empty((climbs, width, len(block.y) + width))
    np.multiply(block.features.T, root[..., None, :], out=columns[:, :-1, :-width])
    columns[:, -1, :-width] = slope / root + shift * root
    columns[..., -width:] = triangle.swapaxes(1, 2)
    return triangle_of(columns.swapaxes(1, 2))


def _survey(family: SmoothFamily, design: Design, weights: Array, u: Array) -> _Survey:
    climbs, size = weights.shape
    triangle = np.zeros((climbs, size + 1, size + 1))
    sums = np.zeros((3, climbs))
    for block in design.blocks():
        arguments = (weights @ block.features.T, block.y, block.weight, u[:, None])
        derivatives = family.derivatives(*arguments)
        triangle = _stacked(triangle, block, derivatives)
        sums[0] += family.log_likelihood(*arguments) @ block.share
        if family.scale:
            sums[1] += derivatives.misfit @ block.share
            sums[2] += derivatives.noise_curvature @ block.share
    return _Survey(triangle, *sums)


def first_guess(problem: Problem, design: Design, insistence: float = 1.0) -> tuple[Conditional, float]:
    """The least squares through each point's own fit, and the u at which it is made."""
    spread = float(np.var(design.run.y * np.sqrt(1.0 if design.run.weight is None else design.run.weight)))
    u = float(np.clip(-math.log(spread) if spread else math.inf, *problem.noise_range))
    width = design.basis.size + 1
    triangle = np.zeros((1, width, width))
    for block in design.blocks():
        eta = problem.family.own_fit(block.y, block.weight)
        triangle = _stacked(triangle, block, problem.family.derivatives(eta, block.y, block.weight, u), eta)
    return Conditional(GaussianStatistics(insistence * triangle[0], design.count, design.mass), problem.prior, 1.0), u


@lru_cache(maxsize=8)
def _places(starts: int, size: int) -> Array:
    """Fixed shares of the way through the points, a row for each start."""
    return np.random.default_rng(0).random((starts, size))


def _other_starts(problem: Problem, design: Design, guess: Conditional, u: float, count: int) -> tuple[Array, Array]:
    """Functions through a few of the points, and that of the prior, each with a noise that suits its near points."""
    (block,) = design.blocks()
    size = design.basis.size
    rows = np.column_stack([block.features, block.y]) * np.sqrt(block.weight * math.exp(u))[:, None]
    root = np.linalg.inv(guess.factor)
    slack = _SLACK * np.column_stack([root, root @ guess.centre])
    few = rows[(_places(count, size) * design.count).astype(int)]
    few[0] = problem.prior.rows
    triangles = triangle_of(np.concatenate([few, np.broadcast_to(slack, few.shape)], axis=1))
    weights = np.linalg.solve(triangles[:, :size, :size], triangles[:, :size, size:])[..., 0]
    rank = min(size + int(_CLOSE_SHARE * max(design.count - size, 0)), design.count - 1)
    squares = np.partition((weights @ block.features.T - block.y) ** 2 * block.weight, rank)[:, rank]
    return weights, np.clip(-np.log(squares + 1e-300), *problem.noise_range)


def _noise_step(
    problem: Problem, mass: float, survey: _Survey, inverse: Array, u: Array, strides: Array
) -> tuple[Array, Array]:
    """The next u, and the curvature of its marginal."""
    if not isinstance(problem.noise, NoisePrior):
        return u, np.full(len(u), 2 * math.pi)  # which leaves Laplace's approximation as it is
    points, squares = problem.noise.pseudo_data
    fitted = inverse.shape[-1] - ((problem.prior.rows[:, :-1] @ inverse) ** 2).sum(axis=(1, 2))
    wanted = np.maximum(mass - fitted + points, 1e-6)
    misfit = survey.misfit + squares * np.exp(u) + 1e-6
    curvature = survey.noise_curvature + (squares * np.exp(u) + 1e-6) / 2
    step = np.log(wanted / misfit) * np.minimum(misfit / curvature / 2, strides)
    return np.clip(u + step, *problem.noise_range), np.maximum(curvature, 0.1)


def _distinct(weights: Array, u: Array, roots: Array, curvature: Array) -> Array:
    """Which climbs have not met an earlier one."""
    distances = (((weights - weights[:, None]) @ roots.swapaxes(1, 2)) ** 2).sum(axis=-1)
    distances += (u - u[:, None]) ** 2 * curvature[:, None]
    return np.asarray(~np.triu(distances < _SAME_PEAK, 1).any(axis=0))


def _moves(design: Design, step: Array) -> bool:
    return any(np.abs(step @ block.features.T).max() > _STILL for block in design.blocks())


def _log_masses(problem: Problem, heights: Array, inverse: Array, curvature: Array, u: Array) -> Array:
    """Laplace's approximation to each peak's evidence, from its height, its inverse root and its curvature in u."""
    volumes = np.log(np.abs(inverse.diagonal(0, 1, 2))).sum(axis=1) + np.log(2 * math.pi / curvature) / 2
    noise_prior = problem.noise.log_density(u) if isinstance(problem.noise, NoisePrior) else 0.0
    return np.asarray(heights + volumes + noise_prior + problem.prior.log_det)


def _hopeless(log_masses: Array, lengths: Array) -> Array:
    """Which climbs cannot catch up with the best, given the squared lengths of their steps."""
    return np.asarray(log_masses + 10 * lengths < log_masses.max() - _HOPELESS - lengths[log_masses.argmax()])


def _greatest(peaks: list[Peak]) -> list[Peak]:
    """Those that matter, in order."""
    peaks = sorted(peaks, key=lambda peak: -peak.log_mass)
    return [peak for peak in peaks[:_MOST_PEAKS] if peak.log_mass >= peaks[0].log_mass - _NEGLIGIBLE]


def _climb(problem: Problem, design: Design, weights: Array, u: Array) -> list[Peak]:
    """The different peaks that (S, M) weights lead to. There is none if the posterior rises for ever."""
    size = design.basis.size
    concave = problem.family.concave
    highest = -math.inf
    step = np.zeros_like(weights)
    strides = np.full(len(u), _LONGEST_STRIDE)
    rises = np.zeros(len(u))
    for rounds_left in reversed(range(_MOST_ROUNDS)):
        survey = _survey(problem.family, design, weights, u)
        prior_rows = problem.prior_rows(weights)
        heights = survey.log_likelihood - (prior_rows[..., -1] ** 2).sum(axis=1) / 2
        overshot = heights[0] < highest - _SETTLED - 1e-14 * abs(highest)
        if concave and rounds_left and overshot:
            step = step / 2
            weights = weights - step
            continue
        highest = heights[0]
        both = triangle_of(np.concatenate([survey.triangle, prior_rows], axis=1))
        roots = both[:, :size, :size]
        inverse = np.linalg.inv(roots)
        step = (inverse @ both[:, :size, size:])[..., 0]
        next_u, curvature = _noise_step(problem, design.mass, survey, inverse, u, strides)
        lengths = (both[:, :size, size] ** 2).sum(axis=1) + (next_u - u) ** 2 * curvature
        settled = (lengths < (_SETTLED if concave else _SETTLED_SLOWLY)) | (rounds_left == 0)
        if concave and not rounds_left and lengths[0] > _ASTRAY:
            return []
        if concave and problem.prior.flat and settled[0] and _moves(design, step):
            if lengths[0] < _LEVEL:
                return []
            settled[0] = False
        tops = heights + lengths / 2 if rounds_left else heights
        log_masses = _log_masses(problem, tops, inverse, curvature, u)
        going = ~_hopeless(log_masses, lengths)
        if going.sum() > 1:
            going[going] = _distinct((weights + step)[going], next_u[going], roots[going], curvature[going])
        if settled[going].all():
            peaks = [Peak(weights[i], float(u[i]), survey.triangle[i], log_masses[i]) for i in np.flatnonzero(going)]
            return _greatest(peaks)
        step = step[going]
        weights = weights[going] + step
        strides = np.where((next_u - u) * rises < 0, strides / 2, strides)[going]
        rises = (next_u - u)[going]
        u = next_u[going]
    return []


def find_peaks(problem: Problem, design: Design, starts: int = 0) -> list[Peak]:
    """The peaks that matter, greatest first. There is none if a flat prior leaves the posterior improper.

    `starts` more climbs set out from elsewhere, if the family can have several peaks.
    """
    if design.count > _FIRST_POINTS:
        earlier = find_peaks(problem, design.thinned(max(design.count // _GROWTH, _FIRST_POINTS)), starts)
        if earlier:
            weights, u, *_ = map(np.array, zip(*earlier, strict=True))
            return _climb(problem, design, weights, u)
        starts = 0
    guess, first_u = first_guess(problem, design)
    if not guess.determined:
        return []
    weights = guess.centre[None]
    u = np.array([first_u])
    if starts and not problem.family.concave:
        other_weights, other_u = _other_starts(problem, design, guess, first_u, starts)
        weights = np.vstack([weights, other_weights])
        u = np.append(u, other_u)
    peaks = _climb(problem, design, weights, u)
    if peaks or not problem.family.concave:
        return peaks
    # A prior far above the counts pulls the start up an exponential, down which Newton's steps in η are only 1 long.
    guess, _ = first_guess(problem, design, _INSISTENCE)
    return _climb(problem, design, guess.centre[None], u) if guess.determined else []
