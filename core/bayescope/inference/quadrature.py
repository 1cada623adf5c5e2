"""Integration in one variable, on nodes that follow the integrand's mass. Arrays may have a leading axis."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array

_FINEST = 1e-10  # between probes; mass piled against an end would otherwise narrow the range to nothing
_NODE_COUNTS = (12, 16, 24, 32, 48, 64, 96, 192)
_LEAST_CURVATURE = 1.3
_NARROWINGS = 12
_RESOLVED = 16  # probes across the mass, after which the range is narrow enough


class QuadratureRule(NamedTuple):
    """Where an integrand is evaluated, and the logarithm of what each value is multiplied by."""

    places: Array
    log_weights: Array


def log_sum_exp(values: Array, axis: int = -1) -> Array:
    """ln Σ exp(values) along an axis, without overflow."""
    top = values.max(axis=axis, keepdims=True)
    total: Array = np.log(np.exp(values - top).sum(axis=axis)) + top.squeeze(axis)
    return total


def find_mass(
    log_density: Callable[[Array], Array],
    low: Array,
    high: Array,
    curvature: Array,
    depth: float,
    tilt: Array | float = 0.0,
    probes: int = 49,
) -> tuple[Array, Array]:
    """Narrow (low, high) to where the density, or the density times exp(−tilt · u), is within `depth` of its top.

    Parameters
    ----------
    log_density : callable
        From (..., probes) values of u to ln p(u) at each, up to a constant.
    low, high : (...) arrays
        The range to search.
    curvature : (...) array
        The most that −∂² ln p / ∂u² can be. It bounds how much higher a peak is than the probes beside it.
    depth : float
        In the log density.
    """
    for _ in range(_NARROWINGS):
        gap = (high - low) / (probes - 1)
        u = low[..., None] + gap[..., None] * np.arange(probes)
        values = log_density(u)
        slack = (depth + curvature * gap**2 / 6)[..., None]
        keep = values >= values.max(axis=-1, keepdims=True) - slack
        if np.any(tilt):
            values = values - np.asarray(tilt)[..., None] * u
            keep |= values >= values.max(axis=-1, keepdims=True) - slack
        first = np.maximum(keep.argmax(axis=-1) - 1, 0)
        last = np.minimum(probes - keep[..., ::-1].argmax(axis=-1), probes - 1)
        finest = gap < _FINEST
        high = np.where(finest, high, low + last * gap)
        low = np.where(finest, low, low + first * gap)
        if (finest | (last - first > _RESOLVED)).all():
            break
    return low, high


@cache
def _legendre(count: int) -> tuple[Array, Array]:
    nodes, weights = np.polynomial.legendre.leggauss(count)
    return (nodes + 1) / 2, np.log(weights / 2)


def nodes_needed(low: Array, high: Array, curvature: Array, density: float) -> Array:
    """How many give `density` to a standard deviation of the sharpest peak."""
    return np.asarray(density * ((high - low) * np.sqrt(np.maximum(curvature, _LEAST_CURVATURE))))


def quadrature(low: Array, high: Array, curvature: Array, density: float, most: int) -> QuadratureRule:
    """The Gauss–Legendre rule ∫ f(u) du ≈ Σₖ exp(log_weightsₖ) f(placesₖ), from `low` to `high`.

    It has about `density` nodes to a standard deviation of the sharpest peak, 1 / √curvature, and `most` at most.
    """
    needed = float(nodes_needed(low, high, curvature, density).max())
    count = next((count for count in _NODE_COUNTS if most > count >= needed), most)
    nodes, log_weights = _legendre(count)
    width = (high - low)[..., None]
    return QuadratureRule(low[..., None] + width * nodes, np.log(width) + log_weights)
