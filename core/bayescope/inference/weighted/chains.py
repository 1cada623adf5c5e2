"""Hamiltonian Monte Carlo in many short chains side by side, for posteriors that no one proposal fits.

The chains start from the weighted nodes, and their random numbers are fixed.
"""

import math

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.quadrature import log_sum_exp
from bayescope.inference.weighted.importance import Proposal, WeightedSample
from bayescope.inference.weighted.nodes import resampled
from bayescope.inference.weighted.target import Target

_FIRST_STEP = 0.35
_ACCEPTED = 0.75
"""The share of the moves that the step's length aims at."""
_PATH = 1.6
"""In sds: about a quarter of a swing through a normal distribution, which forgets where it began."""
_MOST_STEPS = 24
_WARMING_PER_MATCH = 3
_MOST_MATCHES = 4
_BRIDGE_ROUNDS = 30


class _Chains:
    """Where each chain is, and the coordinates in which they move."""

    def __init__(self, target: Target, proposal: Proposal, start: WeightedSample, count: int) -> None:
        self._target = target
        self._rng = np.random.default_rng(0)
        self._step = _FIRST_STEP
        self.proposal = proposal
        self.points = start.points[resampled(start.masses, count)]
        self.logs = target.log_density(self.points)
        self._slopes = target.slope(self.points)

    def move(self) -> None:
        """Try one path from each point."""
        root = self.proposal.root
        count = len(self.points)
        first = self._rng.standard_normal(self.points.shape)
        # Steps of several lengths get a chain past a steep wall, where one length would always be refused.
        step = self._step * self._rng.uniform(0.5, 1.5, (count, 1))
        points = self.points
        slopes = self._slopes
        momenta = first
        for _ in range(min(math.ceil(_PATH / self._step), _MOST_STEPS)):
            momenta = momenta + step / 2 * (slopes @ root)
            points = points + step * (momenta @ root.T)
            slopes = self._target.slope(points)
            momenta = momenta + step / 2 * (slopes @ root)
        logs = self._target.log_density(points)
        gain = logs - self.logs + ((first**2).sum(axis=1) - (momenta**2).sum(axis=1)) / 2
        taken = -self._rng.exponential(size=count) < gain
        self.points = np.where(taken[:, None], points, self.points)
        self.logs = np.where(taken, logs, self.logs)
        self._slopes = np.where(taken[:, None], slopes, self._slopes)
        self._step *= math.exp(float(taken.mean()) - _ACCEPTED)

    def rematch(self, points: Array) -> None:
        """Move in coordinates that suit these points."""
        self.proposal = self.proposal.matched(_evenly(points))


def _evenly(points: Array, log_evidence: float = 0.0, effective: float = 0.0) -> WeightedSample:
    return WeightedSample(points, np.full(len(points), 1 / len(points)), log_evidence, effective)


def _bridged(from_target: Array, from_proposal: Array) -> float:
    """Meng and Wong's (1996) log evidence, from ln(target / proposal) at equally many draws from each."""
    estimate = float(np.median(from_target))
    for _ in range(_BRIDGE_ROUNDS):
        over = log_sum_exp(from_proposal - np.logaddexp(from_proposal, estimate))
        under = log_sum_exp(-np.logaddexp(from_target, estimate))
        estimate = float(over - under)
    return estimate


def _effective(history: Array) -> float:
    """Of (moves, chains, D) points, from how much the chains' means differ in the slowest coordinate.

    Chains that are stuck where they began together are not independent, so no point counts more than once.
    """
    between = history.mean(axis=0).var(axis=0)
    if_independent = history.shape[1] * (history.var(axis=(0, 1)) / (between + 1e-300)).min()
    return float(min(if_independent, len(np.unique(history[..., 0]))))


def run_chains(
    target: Target, proposal: Proposal, start: WeightedSample, count: int, wanted: int, most_moves: int
) -> WeightedSample:
    """Draws from `count` chains, until they are worth `wanted` independent ones.

    The chains warm up for a third of `most_moves` at most, and then make no more than that many moves.
    """
    chains = _Chains(target, proposal, start, count)
    matches = min(most_moves // 3 // _WARMING_PER_MATCH, _MOST_MATCHES)
    for _ in range(max(matches, 1)):
        visited = []
        for _ in range(_WARMING_PER_MATCH):
            chains.move()
            visited.append(chains.points)
        chains.rematch(np.vstack(visited[1:]))
    history: list[Array] = []
    logs = []
    effective = 0.0
    while len(history) < most_moves and effective < wanted:
        chains.move()
        history.append(chains.points)
        logs.append(chains.logs)
        if len(history) * count >= wanted:
            effective = _effective(np.array(history))
    points = np.vstack(history)
    _, from_proposal = chains.proposal.log_ratios(target, len(points))
    log_evidence = _bridged(np.concatenate(logs) - chains.proposal.log_density(points), from_proposal)
    return _evenly(points, log_evidence, effective)
