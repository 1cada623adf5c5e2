"""The log likelihood of any number of points, at the cost of a few.

Its expansion to second order about a peak is exact, from one pass through all the points. Only what that leaves out
is taken from a sample, which favours the points that leave out the most.
"""

import math
from functools import reduce
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.families.smooth import SmoothFamily
from bayescope.inference.weighted.design import Block, Design, block_of
from bayescope.inference.weighted.frame import Frame

_PROBED_SDS = 2.0
_EVEN_SHARE = 0.25
"""So much of the sample is spread over the points alike."""
_FILLING_ROUNDS = 3
_TRUSTED_SQUARES = 50.0
"""Beyond this squared distance from the peak, and four more for each weight, the quadratic term stops growing."""


class Expansion(NamedTuple):
    """value + gradientᵀa − aᵀ curvature a / 2, where a is the move along a frame's directions, and then that in u."""

    value: float
    gradient: Array
    curvature: Array

    def plus(self, other: "Expansion", times: float = 1.0) -> "Expansion":
        """With a multiple of another added."""
        return Expansion(
            self.value + times * other.value,
            self.gradient + times * other.gradient,
            self.curvature + times * other.curvature,
        )

    def at(self, moves: Array) -> Array:
        """Its value at (K, M + 1) moves."""
        trusted = _TRUSTED_SQUARES + 4 * moves.shape[1]
        damping = trusted / np.maximum((moves[:, :-1] ** 2).sum(axis=1), trusted)
        quadratic = ((moves @ self.curvature) * moves).sum(axis=1)
        return np.asarray(self.value + moves @ self.gradient - damping * quadratic / 2)

    def slope(self, moves: Array) -> Array:
        """Its gradient near the peak."""
        return np.asarray(self.gradient - moves @ self.curvature)


def expand(family: SmoothFamily, block: Block, frame: Frame) -> tuple[Expansion, Array]:
    """The expansion of a block's log likelihood, and how much of each point's it leaves out."""
    along = frame.directions.T @ block.features.T
    eta, y = family.recentred(block.features @ frame.peak.weights, block.y)

    def logs_at(shift: Array | float) -> Array:
        return family.log_likelihood(eta + shift, y, block.weight, frame.peak.u)

    logs = logs_at(0.0)
    derivatives = family.derivatives(eta, y, block.weight, frame.peak.u)
    gradient = np.append(along @ (derivatives.slope * block.share), 0.0)
    curvature = np.zeros((len(gradient), len(gradient)))
    curvature[:-1, :-1] = (along * (derivatives.curvature * block.share)) @ along.T
    if frame.learned:
        gradient[-1] = (1 - derivatives.misfit) @ block.share / 2
        curvature[-1, :-1] = curvature[:-1, -1] = along @ (derivatives.mixed * block.share)
        curvature[-1, -1] = derivatives.noise_curvature @ block.share
    reach = _PROBED_SDS * np.sqrt(np.einsum("mn,mn->n", along, along))
    even = logs - derivatives.curvature * reach * reach / 2
    odd = derivatives.slope * reach
    left_out = np.abs(logs_at(reach) - even - odd) + np.abs(logs_at(-reach) - even + odd)
    return Expansion(float(logs @ block.share), gradient, curvature), left_out * block.share


def expand_all(family: SmoothFamily, design: Design, frame: Frame) -> tuple[Expansion, Array]:
    """`expand`, for all the points."""
    expansions, left_out = zip(*(expand(family, block, frame) for block in design.blocks()), strict=True)
    return reduce(Expansion.plus, expansions), np.concatenate(left_out)


def _chances(wishes: Array, count: int) -> Array:
    """Chances of at most 1 that follow the wishes, and add up to about `count`."""
    chances: Array = wishes * (count / wishes.sum())
    for _ in range(_FILLING_ROUNDS):
        if chances.max() <= 1:
            break
        chances = np.minimum(chances, 1.0)
        chances *= count / chances.sum()
    return np.minimum(chances, 1.0)


def thinned(family: SmoothFamily, design: Design, frame: Frame, count: int) -> tuple[Block, Expansion]:
    """A sample of about so many points, and what must be added to its log likelihood to give that of them all."""
    whole, left_out = expand_all(family, design, frame)
    # A few points that leave out a great deal are sure to be taken, and must not crowd out the rest.
    left_out = np.minimum(left_out, 1.0)
    shares = 1.0 if design.run.share is None else design.run.share
    even = (_EVEN_SHARE * left_out.sum() + 1e-300) / design.mass
    chances = _chances(left_out + even * shares, count)
    passed = np.cumsum(chances)
    taken = np.unique(np.searchsorted(passed, np.arange(0.5, math.floor(passed[-1] + 0.5))).clip(max=design.count - 1))
    block = block_of(design.basis, design.run.pick(taken))
    block = block._replace(share=block.share / chances[taken])
    return block, whole.plus(expand(family, block, frame)[0], -1.0)
