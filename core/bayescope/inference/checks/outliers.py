"""Points that lie too far from the fit to the others."""

import math
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.checks.finding import ALARM, Fault, Finding
from bayescope.inference.checks.residuals import Residuals, fitted, reweighted, span_of
from bayescope.inference.checks.tails import f_above, normal_limit
from bayescope.inference.families.counts import CountFamily
from bayescope.inference.families.student import Student

_MOST_SHARE = 0.3
_LEAST_FREE = 2
_ROBUST_DEGREES = 2.0
_PLAUSIBLE = 0.05
"""The other points bear out a stated noise if their χ² has this p."""
_LEAST_STEPS = 1.5


class Outliers(NamedTuple):
    """What was found, if anything, and the fit to the points that are left."""

    finding: Finding | None
    rest: Residuals
    rows: Array = np.empty(0, int)


def _without(fit: Residuals, rows: Array) -> Residuals:
    return fitted(fit.sample.pick(np.delete(np.arange(fit.count), rows)))


def _found(fit: Residuals, rest: Residuals, rows: Array, distances: Array) -> Outliers:
    place = float(fit.sample.inputs[rows[distances.argmax()], 0])
    return Outliers(Finding(Fault.OUTLIERS, float(distances.max()), place, len(rows)), rest, rows)


def _farthest(sizes: Array, limit: float, fit: Residuals) -> Array:
    """The rows beyond the limit, but no more than can be spared."""
    most = min(math.ceil(_MOST_SHARE * fit.count), fit.free - _LEAST_FREE)
    beyond = np.flatnonzero(sizes > limit)
    return np.asarray(beyond[np.argsort(-sizes[beyond])[: max(most, 0)]])


def _misses(fit: Residuals, rest: Residuals, rows: Array) -> Array:
    """How far the fit to the `rest` misses these rows, allowing for its own doubt. Rounding counts as no miss."""
    sample = fit.sample
    _, back = span_of(np.vstack([rest.sample.features * rest.root[:, None], sample.penalty[:, :-1]]))
    misses = np.abs(sample.y[rows] - sample.features[rows] @ rest.weights)
    doubt = ((sample.features[rows] @ back) ** 2).sum(axis=1)
    misses[misses <= _LEAST_STEPS * sample.steps[rows]] = 0.0
    return np.asarray(misses / np.sqrt(1 / sample.weight[rows] + doubt))


def _confirmed(fit: Residuals, rows: Array, total: int, known: bool) -> Outliers | None:
    """Each suspect must be too far out for the worst of `total` points, and all together for the worst such group."""
    while len(rows):
        rest = _without(fit, rows)
        if rest.span.shape[1] < fit.span.shape[1]:
            return None
        variance = max(rest.variance, rest.least_variance)
        free: float = rest.free
        if known and f_above(variance, free) > _PLAUSIBLE:
            variance = 1.0
            free = math.inf
        distances = _misses(fit, rest, rows) / math.sqrt(variance)
        order = np.argsort(distances)
        near = next((k for k, at in enumerate(order) if total * f_above(distances[at] ** 2, 1, free) < ALARM), None)
        if near is None:
            return None
        if near:
            rows = rows[order[near:]]
            continue
        size = len(rows)
        groups = math.lgamma(fit.count + 1) - math.lgamma(size + 1) - math.lgamma(fit.count - size + 1)
        chance = f_above((fit.squares - rest.squares) / size / variance, size, free)
        if size == 1 or not chance or math.log(chance * size**2) + groups < math.log(ALARM):
            return _found(fit, rest, rows, distances)
        return None
    return None


def _among_measurements(fit: Residuals, total: int, known: bool) -> Outliers | None:
    """Several outliers hide each other from least squares, so the suspects come from a robust fit."""
    move, scale = reweighted(fit, _ROBUST_DEGREES, robust_scale=True)
    sizes = np.abs(fit.values - fit.span[: fit.count] @ move) / scale
    several = _farthest(sizes, normal_limit(ALARM / total), fit)
    worst = np.argmax(fit.values**2 / fit.room, keepdims=True)
    return _confirmed(fit, several, total, known) or _confirmed(fit, worst, total, known)


def count_distances(family: CountFamily, function: Array, y: Array, size: Array) -> Array:
    """The roots of the counts' deviances d. By Chernoff's bound, each tail holds at most exp(−d / 2)."""
    own = np.clip(family.linear(y), -40.0, 40.0)
    gain = family.log_likelihood(own, y, size, 0.0) - family.log_likelihood(function, y, size, 0.0)
    return np.asarray(np.sqrt(2 * np.maximum(gain, 0.0)))


def _among_counts(fit: Residuals, family: CountFamily, total: int) -> Outliers | None:
    """A huge count drags the fit from all the others, so the farthest are judged again without it."""
    sample = fit.sample
    limit = math.sqrt(2 * math.log(total / ALARM))
    rows = _farthest(count_distances(family, fit.function, sample.y, sample.weight), limit, fit)
    if not len(rows):
        return None
    rest = _without(fit, rows)
    distances = count_distances(family, sample.features @ rest.weights, sample.y, sample.weight)
    distances /= max(1.0, float(np.median(distances)) / normal_limit(0.5))
    rows = rows[distances[rows] > limit]
    return _found(fit, _without(fit, rows), rows, distances[rows]) if len(rows) else None


def outliers(fit: Residuals, total: int, known: bool) -> Outliers:
    """Those of a sample that holds the farthest of `total` points. `known` says that the noise was stated.

    Student-t noise expects wild points, and has none.
    """
    family = fit.sample.family
    if isinstance(family, Student) or fit.free <= _LEAST_FREE:
        return Outliers(None, fit)
    if isinstance(family, CountFamily):
        found = _among_counts(fit, family, total)
    else:
        found = _among_measurements(fit, total, known)
    return found or Outliers(None, fit)
