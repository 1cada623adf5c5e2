"""The x at which the function reaches a limit.

That is where it first does after the data. A function that is beyond the limit at the end of the data has already
reached it, where it last passed it.
"""

import numpy as np

from bayescope.arrays import Array
from bayescope.models.questions.answer import CdfTable, Crossing, Problem
from bayescope.models.questions.curve import Curve
from bayescope.models.questions.passage import passing_places, table_of
from bayescope.models.questions.wording import chance_text, place_text

_SURE = 0.975
_RARE = 0.02
"""If no greater share of the functions turns back, the function's own distribution at each x gives the answer."""


def _rises_to(curve: Curve, level: float) -> bool:
    """Whether the limit is an upper one.

    It lies ahead of the function, unless the function has passed it within the data and is moving on. Where the
    direction of that movement is in doubt, the safe side is that on which the data began.
    """
    under = curve.centre(curve.within) < level
    values = curve.paths.values[:, : len(curve.within) + 1]
    climbing = float((values[:, -1] > values[:, -2]).mean())
    if under.any() and not under.all() and max(climbing, 1 - climbing) > _SURE:
        return climbing > _SURE
    return bool(under[0])


def _beyond(curve: Curve, x: Array, level: float, rising: bool) -> Array:
    """The probability that the function is beyond the limit at each x."""
    function = curve.posterior.function(curve.features(x))
    return function.above(level) if rising else function.cdf(level)


def _first_places(beyond: Array, end: int) -> Array:
    """For each row, the number of the place from which it counts as having reached the limit; P for never."""
    count = beyond.shape[1]
    later = beyond[:, end:]
    ahead = np.where(later.any(axis=1), end + later.argmax(axis=1), count)
    backwards = beyond[:, end::-1]
    behind = np.where(backwards.all(axis=1), 0, end + 1 - backwards.argmin(axis=1))
    return np.asarray(np.where(beyond[:, end], behind, ahead))


def _table(curve: Curve, level: float, rising: bool) -> CdfTable:
    paths = curve.paths
    beyond = paths.values >= level if rising else paths.values <= level
    draws, count = beyond.shape
    first = _first_places(beyond, len(curve.within) - 1)
    reached = np.bincount(first, minlength=count + 1).cumsum()[:count] / draws
    # P(reached by x) is P(beyond at x), but for the functions that turn back. Gaussian noise gives that exactly.
    turned_back = reached - beyond.mean(axis=0)
    if np.abs(turned_back).max() < _RARE and not curve.engine.keeps_points:
        x = curve.refined(paths.places, level, curve.spread(paths.places))
        below = _beyond(curve, x, level, rising) + np.interp(x, paths.places, turned_back)
        return CdfTable(x, np.maximum.accumulate(below.clip(0, 1)))
    rows = np.flatnonzero((first > 0) & (first < count))
    if len(rows) < 2:
        return CdfTable(paths.places, reached)
    return table_of(passing_places(curve, paths, level, rows, first[rows] - 1), reached[0], len(rows) / draws)


def _judge(curve: Curve, ever: float, passed: float, rising: bool) -> tuple[Problem | None, str | None]:
    side = "above" if rising else "below"
    if passed > _SURE:
        return Problem.PASSED, f"It is already passed: the curve is {side} it at the end of the data."
    if passed > 1 - _SURE and (ever > _SURE or passed > 1 - ever):
        return Problem.PASSED, f"It may be passed already: the chance of that is {chance_text(passed)}."
    if ever > _SURE:
        return None, None
    if curve.horizon < np.inf:
        last = place_text(curve.horizon, float(np.ptp(curve.within)) / 10, curve.columns)
        chance = f"the chance is {chance_text(ever)} by {last}, and this model says nothing further"
        return Problem.NEVER, f"It may never be reached: {chance}."
    chance = f"the chance that the curve ever gets {side} it is {chance_text(ever)}"
    return Problem.NEVER, f"It may never be reached: {chance}."


def crossing(curve: Curve, limit: float) -> Crossing:
    """Where the function reaches `limit`, which is in y's own units."""
    level = curve.level_of(limit)
    rising = _rises_to(curve, level)
    table = _table(curve, level, rising)
    passed = float(table.cdf(curve.within[-1]))
    problem, note = _judge(curve, float(table.below[-1]), passed, rising)
    return Crossing(table, curve.columns, problem, note, passed, rising, curve.horizon)
