"""The x behind a reading: p(x | y) ∝ p(y | x, data), for an x that is uniform over the data's range beforehand."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.distribution import Distribution
from bayescope.inference.families.noise import checked_sd
from bayescope.inference.families.student import Student
from bayescope.inference.mixture import Mixture
from bayescope.models.questions.answer import NOWHERE, Answer, CdfTable, Problem
from bayescope.models.questions.curve import Curve
from bayescope.models.questions.passage import passing_places, table_of
from bayescope.models.questions.wording import chance_text, place_text
from bayescope.models.validation import checked_replicates

_IMPLAUSIBLE = 0.005
"""A reading that lies so far out in the tail, even at the x that suits it best, gets no interval."""
_CUT_OFF = 0.025
"""If an end of the range explains the reading with more than this tail probability, it cuts the interval short."""
_NEAR = 2.0
"""The function fits a reading within so many sds."""
_APART = 1.0
"""Two places that fit are separate if the function goes so many sds further away between them."""
_FLAT_SDS = 6.0
"""A slope that would move the function by fewer sds over the whole range is flat."""
_WIDE = 0.6
"""A share of the range. If more than this fits the reading, the curve is flat."""
_WARPED_PARTS = 8
"""Under a formula, cells that are even on the axis may be far from even in x. They are split into so many."""
_MOST_NAMED = 3
_SEVERAL = 0.25
"""For counts: if a greater share of the drawn functions has the value more than once, that is reported."""


class _Reading(NamedTuple):
    """A reading as the model sees it, the number of points behind it, and how much each of those counts."""

    level: float
    replicates: int
    weight: float


@lru_cache(maxsize=4)
def _student_variances(degrees: float, replicates: int, count: int) -> Array:
    """Each t is a normal number over √(χ² / ν). Given those χ², the mean of several is normal, with these variances."""
    squares = np.random.default_rng(3).chisquare(degrees, (count, replicates))
    return np.asarray((degrees / squares).mean(axis=1) / replicates)


def _predicted(curve: Curve, x: Array, reading: _Reading) -> Distribution:
    """The mean of the replicates at each x. They share the function and the noise."""
    features = curve.features(x)
    family = curve.engine.family
    if not (isinstance(family, Student) and reading.replicates > 1):
        return curve.posterior.observation(curve.posterior.function(features), reading.weight * reading.replicates)
    weights, scales = curve.draws
    variances = scales**2 * _student_variances(family.degrees, reading.replicates, len(scales)) / reading.weight
    rest = curve.basis.unexplained(features)
    variances = variances + (0.0 if rest is None else rest[:, None])
    return Mixture(np.full(len(scales), 1 / len(scales)), features @ weights.T, variances)


def _weight(curve: Curve, y: float, sd: float | None) -> float:
    family = curve.engine.family
    if sd is None:
        if family.needs_sd:
            raise ValueError("each point has its own sd, so it needs that of the reading too")
        return 1.0
    return float(family.weight_of_sd(checked_sd(sd) / (y if curve.columns.log_y else 1.0)))


def _range_text(curve: Curve) -> str:
    low, high = curve.within[[0, -1]].tolist()
    doubt = float(np.diff(curve.even).min())
    return f"{place_text(low, doubt, curve.columns)} to {place_text(high, doubt, curve.columns)}"


def _outside(curve: Curve) -> Answer:
    note = f"It lies beyond the calibrated range: no {curve.columns.x} from {_range_text(curve)} gives it."
    return Answer(NOWHERE, curve.columns, Problem.BEYOND, note)


def _fitting_places(x: Array, scores: Array) -> list[float]:
    """The best x of each separate stretch that fits the reading."""
    dips = [(math.inf, math.nan)]
    peak = math.inf
    for miss, place in zip(np.abs(scores).tolist(), x.tolist(), strict=True):
        least, _ = dips[-1]
        peak = max(peak, miss)
        if peak > max(least, miss) + _APART:
            dips.append((miss, place))
            peak = miss
        elif miss < least:
            dips[-1] = (miss, place)
            peak = miss
    exact = [place for miss, place in dips if miss < _APART]
    return exact if len(exact) > 1 else [place for miss, place in dips if miss < _NEAR]


def _twice(curve: Curve, places: list[float]) -> str:
    where = f"at {len(places)} places"
    if len(places) <= _MOST_NAMED:
        *others, last = (place_text(place, min(np.diff(places)) / 10, curve.columns) for place in places)
        where = f"near {', '.join(others)} and {last}"
    return f"The curve has this value more than once, {where}, so the reading cannot tell which."


def _judge(curve: Curve, table: CdfTable, scores: Array, ends: Array) -> tuple[Problem | None, str | None]:
    """What is wrong with an answer, given the function's standard scores, and the reading's tails at both ends."""
    x = table.places
    along = np.interp(x, curve.even, np.linspace(0, 1, len(curve.even)))
    masses = np.diff(table.below)
    rises = np.diff(scores)
    fits = np.abs(scores[1:]) < _NEAR
    wide = np.diff(along)[fits].sum() > _WIDE
    places = _fitting_places(x, scores)
    if len(places) > 1 and not wide:
        return Problem.TWICE, _twice(curve, places)
    slow = masses[np.abs(rises) < _FLAT_SDS * np.diff(along)].sum() > 0.5
    turns = min(masses[rises > 0].sum(), masses[rises < 0].sum()) > 2 * _CUT_OFF
    if wide or slow or turns:
        shape = "is flat there, for its noise" if wide or slow else "levels off or turns there"
        return Problem.FLAT, f"The curve {shape}, so the reading says little about {curve.columns.x}."
    holds = f"the interval holds only if {curve.columns.x} is known to lie from {_range_text(curve)}"
    if scores.min() > 0 or scores.max() < 0:
        return Problem.BEYOND, f"It lies beyond the calibrated range, so {holds}."
    if ends.max() > _CUT_OFF:
        return Problem.EDGE, f"It lies at the edge of the calibrated range, so {holds}."
    return None, None


def _from_measurement(curve: Curve, reading: _Reading) -> Answer:
    noise = curve.posterior.noise
    noise_sd = (noise.typical_sd if noise else 1.0) / (reading.weight * reading.replicates) ** 0.5
    places = curve.within
    if curve.columns.x_as:
        places = np.interp(np.arange(0, len(places) - 0.99, 1 / _WARPED_PARTS), np.arange(len(places)), places)
    sds = np.hypot(curve.spread(places), noise_sd)
    x = curve.refined(places, reading.level, sds)
    scores = (curve.centre(x) - reading.level) / np.interp(x, places, sds)
    below = _predicted(curve, x[[np.abs(scores).argmin(), 0, -1]], reading).cdf(np.full(3, reading.level))
    tails = np.minimum(below, 1 - below)
    if not tails[0] > _IMPLAUSIBLE:
        return _outside(curve)
    logs = _predicted(curve, x, reading).log_density(np.full(len(x), reading.level))
    density = np.exp(logs - logs.max())
    masses = np.append(0.0, np.cumsum((density[1:] + density[:-1]) * np.diff(x)))
    table = CdfTable(x, masses / masses[-1])
    return Answer(table, curve.columns, *_judge(curve, table, scores, tails[1:]))


def _from_counts(curve: Curve, level: float) -> Answer:
    """Where the probability or the rate itself has a value, given that this happens within the data's range."""
    paths = curve.paths_within
    above = paths.values > level
    rows, cells = np.nonzero((above[:, 1:] != above[:, :-1]) & ~curve.in_jump(paths.places[:-1], paths.places[1:]))
    passes = np.bincount(rows, minlength=len(above))
    reached = float((passes > 0).mean())
    flat = np.ptp(curve.centre(curve.within)) < _NEAR * np.median(curve.spread(curve.within))
    if reached < 2 * _IMPLAUSIBLE:
        note = f"The curve is flat, and no {curve.columns.x} from {_range_text(curve)} gives it."
        return Answer(NOWHERE, curve.columns, Problem.FLAT, note) if flat else _outside(curve)
    table = table_of(passing_places(curve, paths, level, rows, cells), 0.0, 1.0)
    columns = curve.columns
    if (passes > 1).mean() > _SEVERAL * reached:
        return Answer(table, columns, Problem.TWICE, "The curve may have this value more than once.")
    if reached > 1 - _CUT_OFF:
        return Answer(table, columns, None, None)
    chance = f"the chance that it has this value from {_range_text(curve)} is {chance_text(reached)}"
    if flat:
        return Answer(table, columns, Problem.FLAT, f"The curve is flat, and {chance}.")
    note = f"It may lie beyond the calibrated range: {chance}, and the interval holds only then."
    return Answer(table, columns, Problem.EDGE if reached > 0.5 else Problem.BEYOND, note)


def invert(curve: Curve, y: float, replicates: int = 1, sd: float | None = None) -> Answer:
    """The x behind a reading `y`, which is the mean of `replicates` that each have the known `sd`, if there is one."""
    replicates = checked_replicates(replicates)
    level = curve.level_of(y)
    if not curve.engine.family.whole:
        return _from_measurement(curve, _Reading(level, replicates, _weight(curve, y, sd)))
    if replicates > 1 or sd is not None:
        raise ValueError("for counts, y is the probability or the rate itself, which has no replicates and no sd")
    return _from_counts(curve, level)
