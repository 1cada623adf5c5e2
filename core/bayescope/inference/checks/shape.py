"""Patterns in the residuals that further features would take up."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.checks.dependence import is_jagged, wandering_cost
from bayescope.inference.checks.finding import ALARM, Fault, Finding
from bayescope.inference.checks.residuals import Residuals, fitted, span_of
from bayescope.inference.checks.tails import f_above

_ROUNDS = 3
_LEAST_FREE = 2
_MORE_DEGREES = (1, 2, 4, 8)
_MOST_FOR_A_BEND = 2
_COSINES = 24
_POINTS_A_FEATURE = 2.5
_LEAST_SIDE = 3
"""Points on each side of a step. Fewer are outliers."""
_LEAST_SEARCHED = 12
_LEAST_CYCLES = 2.5
_PADDING = 16
_MOST_BINS = 2048
_CLEAR = 10.0
"""A difference in BIC that leaves no doubt."""
_CHANCE_VARIANCE = 1.5
_OVERFIT = 1.6
"""A random walk's slow swings look like features, so those pay this times their usual penalty. They pay it twice
beside an autoregression, which gains from the very ripples that fitting them leaves."""


class _Pattern(NamedTuple):
    """Features that might be missing, and the number of others like them from which they were picked."""

    finding: Finding
    columns: Array
    searched: int = 1


class _Cost(NamedTuple):
    """The change in BIC that a pattern brings, and the part of that which is its penalty."""

    change: float
    penalty: float


class _Round(NamedTuple):
    """A pattern that was added, the fit with it and all the earlier ones, and the sum of their penalties."""

    finding: Finding
    fit: Residuals
    penalty: float


class ShapeCheck(NamedTuple):
    """The first pattern that was found, if any, and the fit with the features of all that were."""

    finding: Finding | None
    fit: Residuals


def _centred(values: Array) -> Array:
    """From −1 to 1."""
    return np.asarray(2 * (values - values.min()) / (np.ptp(values) or 1.0) - 1)


def _cosines(angles: Array, most: int) -> Array:
    return np.cos(np.outer(angles, np.arange(most + 1)))


def _step(fit: Residuals, x: Array) -> Iterator[_Pattern]:
    order = np.argsort(x)
    root = fit.root[order]
    totals = np.cumsum(root * fit.values[order])
    masses = np.cumsum(root**2)
    lengths = masses - (np.cumsum(root[:, None] * fit.span[order], axis=0) ** 2).sum(axis=1)
    places = np.flatnonzero((np.diff(x[order]) > 0) & (lengths > 1e-9 * masses)[:-1])
    places = places[(places >= _LEAST_SIDE - 1) & (places < fit.count - _LEAST_SIDE)]
    if len(places):
        best = places[np.argmax(totals[places] ** 2 / lengths[places])]
        last, first = x[order[best : best + 2]].tolist()
        yield _Pattern(Finding(Fault.STEP, last, first), (x >= first)[:, None].astype(float), len(places))


def _wave(fit: Residuals, x: Array) -> Iterator[_Pattern]:
    """The peak of the periodogram, from the residuals summed in even bins."""
    places = len(np.unique(x))
    if places < _LEAST_SEARCHED:
        return
    bins = min(4 * places, _MOST_BINS)
    share = (_centred(x) + 1) / 2
    sums = np.bincount(np.round(share * bins).astype(int), fit.root * fit.values)
    length = 1 << (_PADDING * bins).bit_length()
    power = np.abs(np.fft.rfft(sums, length))
    cycles = np.arange(len(power)) * bins / length
    power[(cycles < _LEAST_CYCLES) | (cycles > min(places / 2 - 1, bins / 4))] = 0.0
    best = float(cycles[power.argmax()]) or _LEAST_CYCLES
    angles = 2 * np.pi * best * share
    columns = np.column_stack([np.cos(angles), np.sin(angles)])
    yield _Pattern(Finding(Fault.WAVE, float(np.ptp(x)) / best), columns, 2 * places)


def _patterns(fit: Residuals, degree: int) -> Iterator[_Pattern]:
    inputs = fit.sample.inputs
    x = inputs[:, 0]
    angles = np.arccos(_centred(x))  # cos(k · angle) is Chebyshev's polynomial of degree k
    for more in _MORE_DEGREES:
        finding = Finding(Fault.BEND, degree + more) if more <= _MOST_FOR_A_BEND else Finding(Fault.WIGGLE)
        if fit.free >= _POINTS_A_FEATURE * more or finding.fault is Fault.BEND:
            yield _Pattern(finding, _cosines(angles, degree + more))
    if fit.free >= _POINTS_A_FEATURE * _COSINES:
        yield _Pattern(Finding(Fault.WIGGLE), _cosines((_centred(x) + 1) * np.pi / 2, _COSINES))
    if fit.count >= _LEAST_SEARCHED:
        yield from _step(fit, x)
        yield from _wave(fit, x)
    if inputs.shape[1] > 1:
        for along, values in [*list(enumerate(inputs.T))[1:], (None, fit.function)]:
            yield _Pattern(Finding(Fault.OTHER_INPUT, along=along), _centred(values)[:, None] ** 2)


def _with(fit: Residuals, pattern: _Pattern) -> Residuals:
    return fitted(replace(fit.sample, start=fit.weights).extended(pattern.columns))


def _misfit(fit: Residuals) -> float:
    """n ln(variance of the residuals), as in a BIC."""
    return fit.count * math.log(float(np.mean(fit.values**2)) + 1e-300)


def _cost(fit: Residuals, pattern: _Pattern, tried: int) -> _Cost | None:
    """That of one among so many patterns; None unless its F test fails."""
    columns = np.vstack(
        [pattern.columns * fit.root[:, None], np.zeros((len(fit.sample.penalty), pattern.columns.shape[1]))]
    )
    new, _ = span_of(columns - fit.span @ (fit.span.T @ columns), 1e3 * np.linalg.norm(columns, axis=0))
    size = new.shape[1]
    free = fit.free - size
    gain = float(((new.T @ fit.leftover) ** 2).sum())
    only_rounding = max(gain, fit.squares - gain) < fit.rounding
    if not size or free < _LEAST_FREE or only_rounding:
        return None
    left = max(fit.squares - gain, 1e-12 * fit.squares)
    limit = ALARM / tried / pattern.searched
    if f_above(gain / size / (left / free), size, free) > limit:
        return None
    if fit.sample.family.whole:  # the squares of rare events mislead, so the likelihood must agree
        richer = _with(fit, pattern)
        if f_above((fit.deviance - richer.deviance) / size, size) > limit:
            return None
    penalty = size * math.log(fit.count) + 2 * math.log(pattern.searched)
    return _Cost(fit.count * math.log(left / fit.squares) + penalty, penalty)


def shape(fit: Residuals, degree: int) -> ShapeCheck:
    """Add the best of the patterns that are significant, a few times over. `degree` is the basis's own.

    A random walk shows such patterns too. They count only if they explain the residuals better than wandering does.
    """
    rounds: list[_Round] = []
    latest = fit
    whole = fit.sample.family.whole
    gains = 0.0  # the residuals of counts are in sds that change with the fit, so their variance does not show these
    penalty = 0.0
    while len(rounds) < _ROUNDS and not latest.exact:
        patterns = list(_patterns(latest, degree))
        costs = [(cost, index) for index, each in enumerate(patterns) if (cost := _cost(latest, each, len(patterns)))]
        if not costs:
            break
        least, index = min(costs)
        gains += least.change - least.penalty
        penalty += least.penalty
        latest = _with(latest, patterns[index])
        rounds.append(_Round(patterns[index].finding, latest, penalty))
    if not rounds:
        return ShapeCheck(None, fit)
    wandering = wandering_cost(fit)
    independent = _misfit(fit) + gains if whole else _misfit(latest)
    independent += penalty if is_jagged(fit) else _OVERFIT * penalty
    down_to_chance = whole and latest.variance < _CHANCE_VARIANCE < fit.variance
    if independent > wandering and not (latest.exact or down_to_chance):
        with_patterns = [wandering_cost(each.fit) + _OVERFIT**2 * each.penalty for each in rounds]
        rounds = rounds[: int(np.argmin([wandering - _CLEAR, *with_patterns]))]
    return ShapeCheck(rounds[0].finding, rounds[-1].fit) if rounds else ShapeCheck(None, fit)
