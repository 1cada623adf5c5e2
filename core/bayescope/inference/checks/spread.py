"""A scatter that changes along an input, or with the function."""

from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.checks.finding import ALARM, Fault, Finding
from bayescope.inference.checks.residuals import Residuals, span_of
from bayescope.inference.checks.tails import f_above

_LEAST_FREE = 12
_LEAST_RATIO = 1.6
_LEAST_ROOM = 0.05
_CLIPPED_SHARE = 0.1
"""The largest residuals count as no larger than the rest, so that a few spikes are no change of spread."""
_TREND_SHARE = 0.7
"""Of the false alarms, those allowed to a steady trend. The rest are for a bulge or a waist."""
_STEPS = 12


class Spread(NamedTuple):
    """What was found, and each point's sd over the typical one."""

    finding: Finding
    sds: Array


def _rank_powers(values: Array) -> Array:
    """1, r and r², for ranks r from −1 to 1 that ties share."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks = (2 * np.cumsum(counts) - counts)[places] / len(values) - 1
    return np.vander(ranks, 3, increasing=True)


def _chance(sizes: Array, powers: Array) -> float:
    """The p of a regression of the residuals' sizes on the powers."""
    span, _ = span_of(powers)
    size = span.shape[1] - 1
    centred = sizes - sizes.mean()
    gain = float(((span.T @ centred) ** 2).sum())
    free = len(sizes) - size - 1
    return f_above(gain / size / (max(float(centred @ centred) - gain, 1e-300) / free), size, free) if size else 1.0


def _sds(sizes: Array, powers: Array) -> Array:
    """The exponential of a quadratic that follows the sizes."""
    span, _ = span_of(powers)
    logs = np.full(len(sizes), np.log(sizes.mean()))
    for _ in range(_STEPS):
        logs += span @ (span.T @ np.minimum(sizes * np.exp(-logs) - 1, 3.0))
    return np.asarray(np.exp(logs - logs.mean()))


def spread(fit: Residuals) -> Spread | None:
    """Glejser's test, on ranks. Counts have the spread that their family gives them, and are not tested."""
    if fit.sample.family.whole or fit.exact or fit.room.sum() < _LEAST_FREE:
        return None
    sizes = np.abs(fit.values) / np.sqrt(fit.room)
    shown = fit.room > _LEAST_ROOM
    sizes = np.maximum(sizes, fit.sample.steps * fit.root / 2)
    clipped = np.minimum(sizes, np.sort(sizes)[-1 - int(_CLIPPED_SHARE * fit.count)])
    guides: dict[int | None, Array] = dict(enumerate(fit.sample.inputs.T))
    if fit.span.shape[1] > 2:
        guides[None] = fit.function
    powers = {along: _rank_powers(values) for along, values in guides.items()}
    chances = {
        along: min(
            _chance(clipped[shown], each[shown, :2]) / _TREND_SHARE,
            _chance(clipped[shown], each[shown]) / (1 - _TREND_SHARE),
        )
        for along, each in powers.items()
    }
    along = min(chances, key=chances.__getitem__)
    if chances[along] * len(chances) > ALARM:
        return None
    sds = _sds(sizes, powers[along])
    ratio = float(sds.max() / sds.min())
    within_rounding = np.ptp(sds) * sizes.mean() < (fit.sample.steps * fit.root).max() / 2
    return None if ratio < _LEAST_RATIO or within_rounding else Spread(Finding(Fault.SPREAD, ratio, along=along), sds)
