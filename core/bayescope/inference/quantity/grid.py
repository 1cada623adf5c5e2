"""A grid that follows the mass of some densities, however narrow they are and wherever they lie."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array

FINE = 2e-8
"""The error that a cell may have, as a share of the whole mass, for tables. Moments are then right to about 1e-6."""
COARSE = 5e-4
"""That for pictures."""
ROUGH = 0.003
"""That for cells with a Gauss–Legendre rule in each."""
_RULES = (3, 5)  # nodes in a cell: the first rule checks the second
_AGREEMENT = 1e-6  # of the two, which leaves the second right to about 1e-9
_CACHED = 2**16  # values of the integrands computed at once
_NEGLIGIBLE = -600.0  # exp is slow where it underflows
_MOST_ROUNDS = 60
_MOST_PIECES = 12
_STEEPEST_PEAK = 1.0
"""A peak whose neighbour lies further below it, in the log density, may hide a far higher one."""
_MOST_NODES = 20_000


class Grid(NamedTuple):
    """Rising nodes, with R log densities at them."""

    nodes: Array
    logs: Array


def follow_mass(log_density: Callable[[Array], Array], nodes: Array, tolerance: float) -> Grid:
    """Split cells until straight lines between the nodes give each density's mass, mean and variance.

    Parameters
    ----------
    log_density : callable
        From P values to (R, P) log densities, each up to a constant.
    nodes : array
        The first grid. It spans all the mass, and has every corner and a node near every peak.
    tolerance : float
        FINE, COARSE or ROUGH.
    """
    grid = Grid(nodes, log_density(nodes))
    for _ in range(_MOST_ROUNDS):
        pieces = np.ceil(np.cbrt(_errors(grid) / tolerance))
        pieces = np.where(_beside_steep_peak(grid.logs), _MOST_PIECES, np.clip(pieces, 1, _MOST_PIECES))
        new = _inner_nodes(grid.nodes, pieces.astype(int))
        if not new.size or len(grid.nodes) > _MOST_NODES:
            break
        nodes = np.concatenate([grid.nodes, new])
        order = nodes.argsort(kind="stable")
        grid = Grid(nodes[order], np.concatenate([grid.logs, log_density(new)], axis=1)[:, order])
    return grid


def log_integrals(
    log_likelihood: Callable[[Array, slice], Array], count: int, edges: Array, log_prior: Callable[[Array], Array]
) -> Array:
    """ln ∫ prior × likelihood for each of `count` likelihoods, or NaN where the cells between the edges are too wide.

    `log_likelihood` takes P values and a run of R likelihoods, and gives an (R, P) array.
    """
    places, shares = np.hstack([np.polynomial.legendre.leggauss(order) for order in _RULES])
    half_widths = np.diff(edges)[:, None] / 2
    nodes = (edges[:-1, None] + half_widths * (places + 1)).ravel()
    priors = log_prior(nodes)
    by_rule = np.repeat(np.eye(2), _RULES, axis=0) * shares[:, None]
    weights = (half_widths[..., None] * by_rule).reshape(-1, 2)
    integrals = np.empty(count)
    step = max(1, _CACHED // len(nodes))
    with np.errstate(invalid="ignore", divide="ignore"):
        for start in range(0, count, step):
            rows = slice(start, start + step)
            logs = log_likelihood(nodes, rows) + priors
            top = logs.max(axis=1, keepdims=True)
            logs -= top
            np.maximum(logs, _NEGLIGIBLE, out=logs)
            check, found = (top + np.log(np.exp(logs, out=logs) @ weights)).T
            integrals[rows] = np.where(np.abs(found - check) < _AGREEMENT, found, np.nan)
    return integrals


def _errors(grid: Grid) -> Array:
    """Each cell's greatest error in any density, as a share of its mass. Far cells count more, as in the variance."""
    heights = np.exp(grid.logs - grid.logs.max(axis=1, keepdims=True))
    widths = np.diff(grid.nodes)
    bends = np.abs(np.diff(np.diff(heights) / widths))
    bend = np.zeros((len(heights), len(widths)))
    bend[:, 1:] = bends
    np.maximum(bend[:, :-1], bends, out=bend[:, :-1])
    errors = widths * np.minimum(bend * widths, np.maximum(heights[:, 1:], heights[:, :-1]))

    masses = (heights[:, 1:] + heights[:, :-1]) * widths
    total = masses.sum(axis=1, keepdims=True)
    masses /= total
    middles = grid.nodes[:-1] + widths / 2
    squares = (np.abs(middles - (masses @ middles)[:, None]) + widths / 2) ** 2
    variance = (masses * squares).sum(axis=1, keepdims=True)
    return np.asarray((errors / total * (2 + squares / variance)).max(axis=0))


def _beside_steep_peak(logs: Array) -> Array:
    """Which cells touch a local maximum that is not yet resolved."""
    ends = np.zeros((len(logs), 1))
    with np.errstate(invalid="ignore"):
        rises = np.concatenate([ends, np.diff(logs), ends], axis=1)
    into = rises[:, :-1]
    out_of = rises[:, 1:]
    steep = ((into >= 0) & (out_of <= 0) & (np.maximum(into, -out_of) > _STEEPEST_PEAK)).any(axis=0)
    return np.asarray(steep[1:] | steep[:-1])


def _inner_nodes(nodes: Array, pieces: Array) -> Array:
    """Those that split each cell evenly, as far as floats can tell them apart."""
    widths = np.diff(nodes)
    room = widths / (2 * np.spacing(np.maximum(np.abs(nodes[1:]), np.abs(nodes[:-1]))) + 1e-150)
    added = np.clip(room, 1, pieces).astype(int) - 1
    cell = np.repeat(np.arange(len(added)), added)
    place = np.arange(len(cell)) - (np.cumsum(added) - added)[cell] + 1
    return np.asarray(nodes[cell] + widths[cell] * (place / (added[cell] + 1)))
