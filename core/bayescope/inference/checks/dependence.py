"""Residuals that resemble their neighbours."""

import math

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.checks.finding import ALARM, Fault, Finding
from bayescope.inference.checks.residuals import Residuals
from bayescope.inference.checks.tails import beta_below, normal_beyond

_LEAST_CORRELATION = 0.15
_LEAST_FREE = 6
_LEAST_COUNT_VARIANCE = 6.0
"""Of the sum of all the counts. With less, as in two dozen of yes and no, the test's p is too small."""
_JAGGED = -0.3
"""Of the correlation of successive rises, which is −0.5 in independent noise and 0 in a random walk."""
_LAGS = (1, 4)
_POINTS_A_LAG = 8


def _is_sorted(values: Array) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _correlation(fit: Residuals, order: Array) -> tuple[float, float]:
    """That of neighbours and its p, from the Beta with the mean and the variance that it has under this fit.

    With C = I − QQᵀ, and B holding ½ beside its diagonal, those follow from tr CB and tr CBCB.
    """
    values = fit.values[order]
    span = fit.span[order]
    products = values[1:] * values[:-1]
    correlation = float(products.sum() / (values @ values + 1e-300))
    shifted = np.zeros_like(span)
    shifted[1:] += span[:-1] / 2
    shifted[:-1] += span[1:] / 2
    inner = span.T @ shifted
    free = float(fit.room.sum())
    mean = -float(np.trace(inner)) / free
    second = (fit.count - 1) / 2 - 2 * float((shifted**2).sum()) + float((inner**2).sum())
    variance = 2 * (second - free * mean**2) / (free * (free + 2))
    if not 0 < variance < 1 - mean**2:
        return correlation, 1.0
    size = (1 - mean**2) / variance - 1
    chance = beta_below((1 - correlation) / 2, size * (1 - mean) / 2, size * (1 + mean) / 2)
    if fit.sample.family.whole:  # two rare events side by side make one huge product
        chance = max(chance, normal_beyond(products.sum() / (np.linalg.norm(products) + 1e-300)) / 2)
    return correlation, chance


def dependence(fit: Residuals) -> Finding | None:
    """Along x or, if the rows are sorted neither by x nor by y, from row to row."""
    if fit.exact or fit.room.sum() < _LEAST_FREE:
        return None
    sample = fit.sample
    if sample.family.whole and fit.root @ fit.root < _LEAST_COUNT_VARIANCE:
        return None
    orders = {Fault.WANDER: fit.by_x}
    if not (_is_sorted(sample.inputs[:, 0]) or _is_sorted(sample.y)):
        orders[Fault.RUNS] = np.arange(fit.count)
    results = {fault: _correlation(fit, order) for fault, order in orders.items()}
    fault = min(results, key=lambda each: (results[each][1], -results[each][0]))
    correlation, chance = results[fault]
    return Finding(fault, correlation) if len(orders) * chance < ALARM and correlation > _LEAST_CORRELATION else None


def is_jagged(fit: Residuals) -> bool:
    """Whether a rise along x is mostly followed by a fall, as in independent noise and not in a random walk."""
    rises = np.diff(fit.values[fit.by_x])
    return bool(rises[1:] @ rises[:-1] < _JAGGED * (rises @ rises))


def wandering_cost(fit: Residuals) -> float:
    """The BIC of the residuals as an autoregression along x: n ln(variance of what is new) + ln n for each lag."""
    values = fit.values[fit.by_x]
    count = len(values)

    def cost(lags: int) -> float:
        windows = np.lib.stride_tricks.sliding_window_view(values, lags + 1)
        past = windows[:, :-1]
        present = windows[:, -1]
        new = present - past @ np.linalg.lstsq(past, present, rcond=None)[0]
        return count * math.log(float(np.mean(new**2)) + 1e-300) + lags * math.log(count)

    return min(cost(lags) for lags in _LAGS if lags == 1 or count >= _POINTS_A_LAG * lags)
