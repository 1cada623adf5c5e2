"""From weights to the function's values, and from a known function to weights."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.generator import Generator
from bayescope.data.points import EXTRA, X, Y
from bayescope.inference.bases.basis import Basis
from bayescope.inference.distribution import Distribution
from bayescope.inference.engine import Engine
from bayescope.inference.families.family import Family
from bayescope.inference.observations import Observations

_RANK_TOLERANCE = 1e-11
"""Combinations of features that are smaller than this share of the largest are only rounding."""
_EXACT = 1e-9
"""A basis expresses the truth if it misses by no more than this share of the truth's size."""
_TYPICAL_POINTS = 100
_MEDIAN_LEVEL = 0.02
"""The middle of so narrow an interval is the median."""


class NearestWeights(NamedTuple):
    """The weights of the features that come closest to a function, and whether they give it exactly."""

    weights: Array
    exact: bool


def expected_y(engine: Engine, weights: Array, features: Array) -> Array:
    """The function with (M,) or (n, M) weights, at (P, M) features. The result is (P,) or (n, P)."""
    return engine.family.expected(weights @ features.T)


def centre_name(family: Family) -> str:
    """What `centre_of` gives. The mean of an uncertain rate lies far out in its tail, even above its band."""
    _, most = family.support
    return "median" if family.link and math.isinf(most) else "mean"


def centre_of(function: Distribution, family: Family, stride: int = 1) -> Array:
    """The one curve that stands for a belief about the function, in pictures. See `rough_interval` for `stride`."""
    if centre_name(family) == "mean":
        return function.mean
    low, high = function.rough_interval(stride, _MEDIAN_LEVEL)
    return np.asarray((low + high) / 2)


@lru_cache(maxsize=16)
def nearest_weights(generator: Generator, basis: Basis) -> NearestWeights:
    """The least-squares fit of the basis to the generator's truth."""
    features = basis.features(generator.grid)
    truth = generator.linear(generator.grid)
    weights, *_ = np.linalg.lstsq(features, truth, rcond=_RANK_TOLERANCE)
    miss = np.abs(features @ weights - truth).max()
    return NearestWeights(weights, bool(miss <= _EXACT * np.abs(truth).max()))


@lru_cache(maxsize=16)
def typical_weights(generator: Generator, engine: Engine) -> Array:
    """Where the weights are heading, for a truth that the basis can only approximate."""
    table = generator.points(0, _TYPICAL_POINTS)
    sizes = table[EXTRA] if generator.outcomes else None
    statistics = engine.summarise(Observations(table[X], table[Y], sizes))
    return engine.posterior(statistics, coarse=True).central_weights
