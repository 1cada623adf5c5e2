"""The posterior over one or two chosen weights: the density itself where that is quick, or else a smooth fit."""

import math
from collections.abc import Callable

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.caching import cached_property
from bayescope.inference.families.noise import NoisePrior
from bayescope.inference.gaussian.joint import lower_root
from bayescope.inference.posterior import Joint
from bayescope.inference.quadrature import log_sum_exp, quadrature
from bayescope.inference.weighted.design import Block
from bayescope.inference.weighted.importance import effective_count
from bayescope.inference.weighted.marginal import Sampled, Smooth, humps_of
from bayescope.inference.weighted.nodes import Nodes
from bayescope.inference.weighted.peaks import Problem

_MOST_POINTS = 400
_MOST_POINTS_WITH_NOISE = 25
"""With more, the density itself is too slow for a picture, and its shape is simple enough to fit."""
_NOISE_NODES = 24
_NODES_PER_SD = 1.0
_CACHED = 15_000
_EXTENT_SHARES = (0.001, 0.999)
_EXTENT_MARGIN = 0.1
_FARTHEST_SCORE = 3.0
_FARTHEST_LOG_SPREAD = 20.0
"""Only the fit to a peak whose nodes all coincide goes further."""
_NOISE_SHARES = (1e-3, 1 - 1e-3)


def is_quick(problem: Problem, count: int) -> bool:
    """Whether `log_joint` of so many points can fill a picture."""
    return count <= (_MOST_POINTS_WITH_NOISE if isinstance(problem.noise, NoisePrior) else _MOST_POINTS)


def noise_span(nodes: Nodes) -> Span:
    """The range of u that holds nearly all the mass."""
    low, high = Sampled(np.zeros(1), nodes.u[None], nodes.masses, nodes.peaks).quantiles(_NOISE_SHARES)[:, 0]
    return float(low), float(high)


def log_joint(problem: Problem, block: Block, centre: Array, offsets: Array, span: Span, farthest: float) -> Array:
    """ln p(y | weights) at `centre` plus (P, M) offsets, with a learned noise integrated out.

    `span` is where u lies near the peak. The offsets reach to the squared distance `farthest`, in sds, and weights
    that far from the fit imply a larger noise.
    """
    family = problem.family
    low, high = problem.noise_range
    u = np.array([low])
    log_weights = np.zeros(1)
    if isinstance(problem.noise, NoisePrior):
        mass = float(block.share.sum()) + problem.noise.pseudo_data.points
        low = max(span[0] - math.log1p(farthest / max(mass, 1.0)), low)
        high = min(span[1] + 1e-9, high)
        u, log_weights = quadrature(np.array(low), np.array(high), np.array(mass / 2), _NODES_PER_SD, _NOISE_NODES)
        log_weights = log_weights + problem.noise.log_density(u)
    if not len(block.y):
        return np.zeros(len(offsets))
    eta, y = family.recentred(block.features @ centre, block.y)
    length = max(_CACHED // (len(y) * len(u)), 1)
    # The points run along the first axis, since there may be too few of them to fill a vector.
    logs = [
        np.tensordot(
            block.share,
            family.log_likelihood(
                (block.features @ offsets[start : start + length].T + eta[:, None])[:, None],
                y[:, None, None],
                block.weight[:, None, None],
                u[:, None],
            ),
            1,
        )
        for start in range(0, len(offsets), length)
    ]
    constant = float(family.log_constants(block.y, block.weight) @ block.share)
    return log_sum_exp(np.hstack(logs) + log_weights[:, None], axis=0) + constant


def _regression(columns: Array, targets: Array, masses: Array, kept: int) -> Array:
    """Weighted least squares. After the first `kept`, a coefficient is shrunk if it may be only the nodes' scatter."""
    inverse = np.linalg.pinv((columns * masses) @ columns.T, hermitian=True)
    coefficients = inverse @ (columns @ (masses * targets))
    doubts = inverse.diagonal() * (masses @ (targets - coefficients @ columns) ** 2) / effective_count(masses)
    coefficients[kept:] *= (coefficients**2 / (coefficients**2 + 2 * doubts + 1e-300))[kept:]
    return np.asarray(coefficients)


class _Hump:
    """A smooth density of the first coordinate, and of the second about a centre and a spread that bend with it."""

    def __init__(self, z: Array, masses: Array) -> None:
        masses = masses / masses.sum()
        self._first = Smooth(z[0], masses)
        if len(z) == 1:
            return
        centre_terms, spread_terms = self._terms(z[0])
        self._centre = _regression(centre_terms, z[1], masses, kept=2)
        sizes = np.abs(z[1] - self._centre @ centre_terms)
        # A floor keeps the logarithm from following the smallest residuals, and flattens it by about a third.
        self._spread = 1.4 * _regression(spread_terms, np.log(sizes + (masses @ sizes) / 4 + 1e-300), masses, kept=1)
        self._spread[0] = 0.0
        self._second = Smooth(self._residuals(z)[0], masses)

    def _terms(self, first: Array) -> tuple[Array, Array]:
        scores = self._first.score(first).clip(-_FARTHEST_SCORE, _FARTHEST_SCORE)
        ones = np.ones(len(first))
        return np.array([ones, first, scores * scores - 1]), np.array([ones, scores, scores * scores - 1])

    def _residuals(self, z: Array) -> tuple[Array, Array]:
        centre_terms, spread_terms = self._terms(z[0])
        log_spreads = (self._spread @ spread_terms).clip(-_FARTHEST_LOG_SPREAD, _FARTHEST_LOG_SPREAD)
        return (z[1] - self._centre @ centre_terms) * np.exp(-log_spreads), log_spreads

    def log_density(self, z: Array) -> Array:
        logs = self._first.log_density(z[0])
        if len(z) == 1:
            return logs
        residuals, log_spreads = self._residuals(z)
        return np.asarray(logs + self._second.log_density(residuals) - log_spreads)


class SampledJoint(Joint):
    """The distribution of θ = rows @ weights.

    Parameters
    ----------
    exact : callable, optional
        Gives the log posterior density at (P, M) offsets from the nodes' centre, and the squared distance to the
        farthest. It is used where θ is all the weights.
    """

    normal = False

    def __init__(self, nodes: Nodes, rows: Array, exact: Callable[[Array, float], Array] | None) -> None:
        self._nodes = nodes
        self._exact = exact if rows.shape[0] == rows.shape[1] else None
        along = rows @ nodes.spread.T
        self.centre = rows @ (nodes.centre + nodes.mean_offset)
        self.root = lower_root(along)
        whitening = np.linalg.solve(self.root, rows)
        self._z = whitening @ (nodes.offsets - nodes.mean_offset).T
        self._pull = nodes.spread.T @ (nodes.spread @ whitening.T)
        """How the weights' mean moves with z."""
        self.peaks = len(humps_of(nodes.masses, nodes.peaks))

    @cached_property
    def box(self) -> Array:
        ends = Sampled(np.zeros(len(self._z)), self._z, self._nodes.masses, ()).quantiles(_EXTENT_SHARES).T
        return np.asarray(ends + np.diff(ends) * [-_EXTENT_MARGIN, _EXTENT_MARGIN])

    @cached_property
    def _humps(self) -> list[tuple[_Hump, float]]:
        masses = self._nodes.masses
        return [(_Hump(self._z[:, peak], masses[peak]), log) for peak, log in humps_of(masses, self._nodes.peaks)]

    def standard_log_density(self, z: Array) -> Array:
        if self._exact is None:
            return log_sum_exp(np.array([hump.log_density(z) + log for hump, log in self._humps]), axis=0)
        logs = self._exact(self._nodes.mean_offset + (self._pull @ z).T, float((z * z).sum(axis=0).max()))
        return np.asarray(logs + np.linalg.slogdet(self._pull)[1])

    def weights_at(self, theta: Array) -> Array:
        z = np.linalg.solve(self.root, theta - self.centre)
        return np.asarray(self._nodes.centre + self._nodes.mean_offset + self._pull @ z)
