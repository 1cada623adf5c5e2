"""From points to weighted nodes, with as much work as they turn out to need."""

import math
from typing import NamedTuple

import numpy as np

from bayescope.inference.quadrature import log_sum_exp
from bayescope.inference.weighted.chains import run_chains
from bayescope.inference.weighted.design import Design
from bayescope.inference.weighted.frame import Frame
from bayescope.inference.weighted.importance import WeightedSample, adapted
from bayescope.inference.weighted.nodes import Nodes
from bayescope.inference.weighted.peaks import Problem, find_peaks
from bayescope.inference.weighted.target import Target


class Effort(NamedTuple):
    """How exact a posterior is to be, and how much work it may take.

    Attributes
    ----------
    wanted, least : int
        Effective numbers of nodes: that which is aimed at, and that below which weighing gives way to chains.
    pilot, most_nodes : int
        The nodes in each round of matching, and the most in the end.
    kept : int
        The most nodes times weights that are kept. Whatever is read from the posterior takes time in step with that.
    rounds : int
        Of matching, at most.
    work : int
        The most likelihoods, as nodes times points, for the last nodes.
    points, points_per_weight : int
        The greater is the number of points above which they are thinned.
    starts, start_work : int
        The most climbs, and the most climbs times points times weights.
    chains, moves : int
        The number of chains, and the most moves that each keeps.
    """

    wanted: int
    least: int
    pilot: int
    most_nodes: int
    kept: int
    rounds: int
    work: int
    points: int
    points_per_weight: int
    starts: int
    start_work: int
    chains: int
    moves: int


FINE = Effort(
    wanted=3700,
    least=3000,
    pilot=1024,
    most_nodes=2**17,
    kept=2**26,
    rounds=8,
    work=2**26,
    points=1024,
    points_per_weight=32,
    starts=64,
    start_work=40_000,
    chains=1024,
    moves=48,
)
COARSE = Effort(
    wanted=350,
    least=60,
    pilot=1024,
    most_nodes=2048,
    kept=2**18,
    rounds=3,
    work=2**18,
    points=256,
    points_per_weight=12,
    starts=20,
    start_work=3000,
    chains=256,
    moves=4,
)
_LEAST_STARTS = 3
_LEAST_NODES = 256
_LEAST_PART = 1 / 16
"""Of the nodes, for a small peak."""
_EVEN_DIMENSIONS = 9
"""In more, an even lattice is little better than random nodes, and up to twice as many are wanted."""
_MOST_POINTS = 8192


class Solution(NamedTuple):
    """The nodes, the logarithm of the evidence less the family's constants, and the frame of the greatest peak."""

    nodes: Nodes
    log_evidence: float
    frame: Frame


def _power_of_two(count: float) -> int:
    return int(2 ** math.ceil(math.log2(max(count, _LEAST_NODES))))


def _sample(target: Target, effort: Effort, part: float) -> WeightedSample:
    """Nodes for a peak that gets this part of the effort."""
    pilot = _power_of_two(effort.pilot * part * (1 + target.frame.dimensions // 32))
    proposal, sample = adapted(target, pilot, effort.rounds)
    wanted = effort.wanted * part * min(max(target.frame.dimensions / _EVEN_DIMENSIONS, 1), 2)
    most = _power_of_two(part * min(effort.most_nodes, effort.work / target.count / 2))
    while sample.effective < wanted and len(sample.masses) < most and sample.share * most > effort.least * part / 2:
        sample = proposal.sample(target, min(_power_of_two(wanted / sample.share), most), far=True)
    if sample.effective >= effort.least * part:
        return sample
    drawn = run_chains(target, proposal, sample, _power_of_two(effort.chains * part), int(wanted), effort.moves)
    return drawn if drawn.effective > sample.effective else sample


def solve(problem: Problem, design: Design, effort: Effort) -> Solution | None:
    """The posterior as nodes, or None if a flat prior leaves it improper."""
    size = design.basis.size
    starts = max(min(effort.starts, effort.start_work // (size * min(design.count, effort.points))), _LEAST_STARTS)
    frames = [Frame(problem, design, peak) for peak in find_peaks(problem, design, starts)]
    if not frames:
        return None
    guesses = np.array([frame.peak.log_mass for frame in frames])
    parts = np.maximum(np.exp(guesses - log_sum_exp(guesses)), _LEAST_PART)
    most_points = min(max(effort.points, effort.points_per_weight * size), _MOST_POINTS)
    samples = [
        _sample(Target(problem, design, frame, frames, most_points), effort, part)
        for frame, part in zip(frames, parts.tolist(), strict=True)
    ]
    evidences = np.array([sample.log_evidence for sample in samples])
    log_evidence = float(log_sum_exp(evidences))
    shares = np.exp(evidences - log_evidence)
    placed = [frame.place(sample.points) for frame, sample in zip(frames, samples, strict=True)]
    centre = frames[0].peak.weights
    ends = np.cumsum([0, *(len(sample.masses) for sample in samples)]).tolist()
    nodes = Nodes(
        centre,
        np.vstack([own.offsets + (frame.peak.weights - centre) for frame, own in zip(frames, placed, strict=True)]),
        np.concatenate([own.u for own in placed]),
        np.concatenate([sample.masses * share for sample, share in zip(samples, shares, strict=True)]),
        tuple(map(slice, ends, ends[1:])),
        1 / float(shares**2 @ [1 / sample.effective for sample in samples]),
    )
    return Solution(nodes.thinned(effort.kept // size), log_evidence, frames[0])
