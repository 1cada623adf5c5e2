"""Comparing independent quantities: which is the highest, and by how much two differ."""

import math
from collections.abc import Sequence

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.distribution import Distribution
from bayescope.inference.tabulated import Discrete, Piecewise

_BINS = 400
_TAIL = 2e-4
"""The share of the mass at each end that a difference leaves out."""
_DIGITS = 12
"""Two differences of hypotheses are the same if they agree to so many."""


def chances_of_highest(marginals: Sequence[Distribution]) -> Array:
    """The probability that each of some single distributions gives the highest value. Ties are shared equally.

    The axis is cut at every distribution's quantiles. Within a cell all are taken to be spread alike, so the
    chance that the others lie lower is a polynomial in the place, which Gauss–Legendre nodes integrate exactly.
    """
    cuts = np.unique(np.concatenate([marginal.masses().values for marginal in marginals]))
    cdfs = np.array([np.concatenate([[0.0], marginal.cdf(cuts), [1.0]]) for marginal in marginals])
    cells = np.maximum(np.diff(cdfs), 0.0)
    places, weights = np.polynomial.legendre.leggauss(len(marginals) // 2 + 1)
    lower = cdfs[:, :-1, None] + cells[..., None] * (places + 1) / 2
    others_lower = [np.delete(lower, index, axis=0).prod(axis=0) @ weights / 2 for index in range(len(marginals))]
    return np.asarray((cells * others_lower).sum(axis=1))


def difference(first: Distribution, second: Distribution) -> Distribution:
    """That of first − second, for two single distributions. Unless both are discrete, it is exact enough to draw."""
    if first.discrete and second.discrete:
        return _discrete_difference(first, second)
    spans = [marginal.quantiles([_TAIL, 1 - _TAIL]).ravel() for marginal in (first, second)]
    width = max(np.ptp(span) for span in spans) / _BINS or 1.0
    edges = [low + width * np.arange(-1, math.ceil((high - low) / width) + 2) for low, high in spans]
    first_bins, second_bins = (np.diff(each.cdf(cuts)) for each, cuts in zip((first, second), edges, strict=True))
    heights = np.convolve(first_bins, second_bins[::-1])
    lowest = edges[0][0] - edges[1][-2]
    return Piecewise(lowest + width * np.arange(len(heights)), np.maximum(heights, 0.0))


def _discrete_difference(first: Distribution, second: Distribution) -> Discrete:
    ours = first.masses()
    theirs = second.masses()
    gaps = np.subtract.outer(ours.values, theirs.values).ravel()
    scale = np.abs(gaps).max() or 1.0
    _, firsts, index = np.unique(np.round(gaps / scale, _DIGITS), return_index=True, return_inverse=True)
    return Discrete(gaps[firsts], np.bincount(index, np.outer(ours.masses, theirs.masses).ravel()))
