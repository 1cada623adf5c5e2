"""Each point's prediction from those before it, for weights and noise that are standard normal."""

import math
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.gaussian.products import gram

_LEAST_BLOCK = 4
_MOST_BLOCK = 32
_NUMBERS_IN_LANES = 2**16  # of all their covariances, which then stay in the processor's cache


class Innovations(NamedTuple):
    """What a run of points gives.

    Attributes
    ----------
    errors, variances : (N,) arrays
        Of each point's prediction, and of the function there.
    change : (M + 1, M + 1) array
        What later rows are multiplied by, for the weights to be standard normal again after these.
    """

    errors: Array
    variances: Array
    change: Array


def innovations(rows: Array) -> Innovations:
    """For (N, M + 1) rows [Φ y], whose features' squares do not add up to much.

    The rows are dealt into lanes, and sums of Gram matrices give the posterior before each lane. The lanes then advance
    side by side, by a Kalman step for each block of a few points.
    """
    count, width = rows.shape
    size = width - 1
    # Powers of two divide a full run, which then needs no padding.
    block = _power_of_two(min(max(_LEAST_BLOCK, width // 3), _MOST_BLOCK))
    lanes = _power_of_two(min(_NUMBERS_IN_LANES // width**2, 4 * math.isqrt(count), count // (2 * width)))
    if padding := -count % (lanes * block):
        rows = np.concatenate([rows, np.zeros((padding, width))])
    dealt = rows.reshape(lanes, -1, width)
    grams = np.cumsum(gram(dealt)[:, :size], axis=0)
    grams = np.concatenate([np.zeros((1, size, width)), grams]) + np.eye(size, width)
    covariances = np.linalg.inv(grams[..., :size])
    states = np.concatenate([covariances, covariances @ grams[..., size:]], axis=2)
    change = np.eye(width)
    change[:size, size] = -states[-1, :, size]
    change[:size, :size] = np.linalg.inv(np.linalg.cholesky(grams[-1, :, :size], upper=True))
    errors, variances = _advance(states[:-1], dealt.reshape(lanes, -1, block, width))
    return Innovations(errors.ravel()[:count], np.maximum(variances.ravel()[:count], 0.0), change)


def _power_of_two(most: int) -> int:
    return 1 << max(most.bit_length() - 1, 0)


def _advance(states: Array, blocks: Array) -> tuple[Array, Array]:
    """The errors and variances for (lanes, steps, B, M + 1) rows. The lanes' `states`, each [Σ m], are used up.

    The Cholesky factor L of a block's predictive covariance holds the conditional variances on its diagonal.
    A border of the identity makes the same call give L⁻ᵀ.
    """
    lanes, steps, block, _ = blocks.shape
    errors, variances, sds = np.empty((3, steps, lanes, block))
    identity = np.eye(block)
    below = np.tri(block, k=-1)
    bordered = np.tile(np.block([[identity, identity], [identity, 2 * identity]]), (lanes, 1, 1))
    for step in range(steps):
        features = blocks[:, step, :, :-1]
        gain = features @ states
        gain[..., -1] -= blocks[:, step, :, -1]
        covariance = gain[..., :-1] @ features.swapaxes(1, 2)
        np.add(covariance, identity, out=bordered[:, :block, :block])
        both = np.linalg.cholesky(bordered)
        gain = both[:, block:, :block].swapaxes(1, 2) @ gain
        states -= gain[..., :-1].swapaxes(1, 2) @ gain
        errors[step] = gain[..., -1]
        sds[step] = both.diagonal(0, 1, 2)[:, :block]
        # Taking what the block's earlier points explain from the variance keeps digits that "diagonal² − 1" loses.
        explained = both[:, :block, :block] * below
        variances[step] = covariance.diagonal(0, 1, 2) - np.einsum("bij,bij->bi", explained, explained)
    return (-errors * sds).swapaxes(0, 1), variances.swapaxes(0, 1)
