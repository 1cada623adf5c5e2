"""Fixed points that fill space evenly, so that results repeat, and glide as the data changes.

They are a shifted Korobov lattice in the order of Hickernell, Hong, L'Ecuyer and Lemieux (2000): the first 2ᵏ are a
lattice for every k. Sobol points would serve as well, but importing SciPy's takes as long as a hundred posteriors.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.quadrature import log_sum_exp

_BITS = 20
_MULTIPLIER = 17797
_EVEN_DIMENSIONS = 16
"""Further ones are random, since a small lattice would repeat itself in them."""
_LEAST_DEGREES = 6
_TABLE_ROWS = 4001
_STRETCHES = np.array([3.0, 10.0, 40.0, 250.0, 2000.0])
_STRETCH_SHARES = np.array([0.16, 0.07, 0.03, 0.015, 0.01])
_GOLDEN = 0.6180339887


class Draws(NamedTuple):
    """(K, D) points, and the logarithm of the density that each is drawn from."""

    points: Array
    log_density: Array


def uniforms(count: int, dimensions: int) -> Array:
    """(count, dimensions) points in the unit cube. A greater count begins with the same points."""
    index = np.arange(count)
    reversed_bits = sum(((index >> bit) & 1) << (_BITS - 1 - bit) for bit in range(count.bit_length()))
    even = min(dimensions, _EVEN_DIMENSIONS)
    generator = [pow(_MULTIPLIER, power, 2**_BITS) for power in range(even)]
    rng = np.random.default_rng(0)
    lattice = (np.outer(reversed_bits, generator) / 2**_BITS + rng.random(_EVEN_DIMENSIONS)[:even]) % 1
    return np.hstack([lattice, rng.random((count, dimensions - even))])


def normals_from(shares: Array) -> Array:
    """Standard normals from an even number of columns of uniforms, by Box and Muller's transform."""
    radius = np.sqrt(-2 * np.log1p(-shares[:, ::2]))
    angle = 2 * math.pi * shares[:, 1::2]
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=-1).reshape(shares.shape)


@lru_cache(maxsize=4)
def normal_draws(count: int, dimensions: int) -> tuple[Array, Array]:
    """(count, dimensions) standard normals, and `count` uniforms."""
    shares = uniforms(count, 1 + dimensions + dimensions % 2)
    return normals_from(shares[:, 1:])[:, :dimensions], shares[:, 0]


def _degrees(dimensions: int) -> int:
    """In many dimensions, heavy tails would waste most of the nodes on radii that hold no mass."""
    return _LEAST_DEGREES + dimensions // 2


def student_log_density(points: Array) -> Array:
    """That of `student_draws`, at (K, D) points."""
    return _log_density(np.einsum("kd,kd->k", points, points), points.shape[1])


def _log_density(squares: Array, dimensions: int) -> Array:
    degrees = _degrees(dimensions)
    power = (degrees + dimensions) / 2
    constant = math.lgamma(power) - math.lgamma(degrees / 2) - dimensions / 2 * math.log(degrees * math.pi)
    return np.asarray(constant - power * np.log1p(squares / degrees))


@lru_cache(maxsize=6)
def student_draws(count: int, dimensions: int) -> Draws:
    """Points from a standard Student's t, whose tails are heavier than those of any posterior that it stands in for."""
    normals, shares = normal_draws(count, dimensions)
    degrees = _degrees(dimensions)
    logs = np.linspace(-12, 4, _TABLE_ROWS) * math.sqrt(2 / degrees)  # of χ² over its degrees of freedom
    densities = np.exp(degrees / 2 * (logs - np.expm1(logs)))
    below = np.cumsum(densities) - densities / 2
    points = normals * np.exp(-np.interp(shares, below / densities.sum(), logs) / 2)[:, None]
    return Draws(points, student_log_density(points))


def stretched_draws(count: int, axes: Array) -> Draws:
    """`student_draws`, of which a few are stretched far along one of these (J, D) unit vectors."""
    points = student_draws(count, axes.shape[1]).points.copy()
    shares = np.tile(_STRETCH_SHARES / len(axes), len(axes))
    stretches = np.tile(_STRETCHES, len(axes))
    each_axis = np.repeat(axes, len(_STRETCHES), axis=0)
    kinds = np.searchsorted(np.cumsum(shares), np.arange(count) * _GOLDEN % 1)
    chosen = kinds < len(shares)
    own_axes = each_axis[kinds[chosen]]
    points[chosen] += own_axes * ((points[chosen] * own_axes).sum(axis=1) * (stretches[kinds[chosen]] - 1))[:, None]
    squares = np.einsum("kd,kd->k", points, points)
    shrunk = np.maximum(squares - (each_axis @ points.T) ** 2 * (1 - stretches**-2)[:, None], 0.0)
    logs = _log_density(shrunk, axes.shape[1]) + np.log(shares / stretches)[:, None]
    plain = _log_density(squares, axes.shape[1]) + math.log1p(-shares.sum())
    return Draws(points, np.logaddexp(plain, log_sum_exp(logs, axis=0)))
