"""The length and the sd of a Gaussian process at which the evidence is greatest."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar, cast

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.bases.process import GaussianProcess
from bayescope.inference.observations import Observations, first_input
from bayescope.inference.pooling import pools_of
from bayescope.models import process_evidence
from bayescope.models.columns import Columns
from bayescope.models.kinds import AnyModel
from bayescope.models.model import Model
from bayescope.models.process_spec import AUTO, ProcessSpec, first_guess
from bayescope.models.scales import Scales
from bayescope.progress import Progress, unwatched
from bayescope.words import to_digits

Kind = TypeVar("Kind", bound=AnyModel)
FEWEST_X = 5
"""Points at fewer values of x cannot tell a curve from noise."""
_LONGEST = 10.0
"""In ranges of x."""
_CLEAR = 1.01
"""Times the shortest length, so that no rounding goes below that."""
_SD_RANGE = (1e-3, 1e2)
_NOISE_RANGE = (2e-5, 10.0)
"""These two are in units of the first guess at the sd."""
_MOST_GAPS = 4096
_LENGTH_STRIDE = 0.45
_STRIDE = 0.7
"""Of the logarithms of the sd and the noise."""
_LEVEL = 0.01
"""A gain in log evidence that is not worth another stride."""
_LEAST_GAIN = 0.05
"""A process that gains less is as good as none."""
_AT_END = 0.03
_RIVAL_DEPTH = 5.0
"""A second peak over the lengths is climbed too, if it seems no further below the first."""
_TOLERANCE = 0.01
_MOST_TRIALS = 150
_MOST_SCORING = 0.1
"""Seconds for one sum of scores, beyond which the evidence of the faded points stands in for it."""
_DIGITS = 4
_SCAN_SHARE = 0.5

_Height = Callable[[Array], float]
"""The log evidence at the logarithms of a length, an sd and perhaps a noise sd."""


class Best(NamedTuple):
    """Where the evidence is greatest within the ranges that are searched, and why that is no maximum, if it is not."""

    length: float
    sd: float
    noise_sd: float | None
    no_maximum: str | None


def length_range(process: GaussianProcess, x: Array) -> Span:
    """The lengths worth trying. Below the usual gap between the points, a process is only more noise."""
    gaps = np.diff(pools_of(x, np.ones(len(x)), _MOST_GAPS).x)
    longest = _LONGEST * (process.domain[1] - process.domain[0])
    shortest = max(_CLEAR * process.shortest_length, float(np.median(gaps)) if gaps.size else 0.0)
    return shortest, max(longest, shortest)


def _times(unit: float, span: Span) -> Span:
    low, high = span
    return unit * low, unit * high


def _walk(height: _Height, start: Array, bounds: Array) -> tuple[float, Array]:
    """The highest place that strides in the sd and the noise lead to."""
    best = height(start), start
    for axis in range(len(start) - 1, 0, -1):
        for stride in (_STRIDE, -_STRIDE):
            while True:
                place = np.clip(best[1] + stride * np.eye(len(start))[axis], *bounds.T)
                if place[axis] == best[1][axis] or not (value := height(place)) > best[0] + _LEVEL:
                    break
                best = value, place
    return best


def _climb(height: _Height, start: Array, bounds: Array) -> tuple[float, Array]:
    """The peak near `start`."""
    from scipy.optimize import minimize

    free = bounds[:, 0] < bounds[:, 1]
    directions = np.eye(len(start))[free]
    # Folded at the bounds, the search cannot flatten against one.
    widths = np.ptp(bounds, axis=1)

    def place_of(shift: Array) -> Array:
        above = start + shift @ directions - bounds[:, 0]
        folded: Array = bounds[:, 1] - np.abs(above % np.where(free, 2 * widths, 1.0) - widths)
        return folded

    simplex = np.vstack([np.zeros(len(directions)), np.eye(len(directions)) * _LENGTH_STRIDE / 2])
    options = {"initial_simplex": simplex, "xatol": _TOLERANCE, "fatol": _LEVEL, "maxfev": _MOST_TRIALS}
    result = minimize(lambda shift: -height(place_of(shift)), simplex[0], method="Nelder-Mead", options=options)
    return -result.fun, place_of(result.x)


def _highest(height: _Height, start: Array, bounds: Array, progress: Progress) -> Array:
    """Try every length in strides, since there may be several peaks, and climb the best."""
    shortest, longest = bounds[0]
    lengths = np.linspace(longest, shortest, 1 + math.ceil((longest - shortest) / _LENGTH_STRIDE))
    tried: list[tuple[float, Array]] = []
    for length in lengths:
        progress(_SCAN_SHARE * len(tried) / len(lengths))
        tried.append(_walk(height, np.append(length, start[1:]), bounds))
    heights = np.array([-np.inf, *(value for value, _ in tried), -np.inf])
    is_peak = (heights[1:-1] >= np.maximum(heights[:-2], heights[2:])) & (heights[1:-1] >= heights.max() - _RIVAL_DEPTH)
    peaks = sorted((tried[index] for index in np.flatnonzero(is_peak)), key=lambda peak: -peak[0])

    def watched(place: Array) -> float:
        progress(_SCAN_SHARE)
        return height(place)

    _, best = max((_climb(watched, place, bounds) for _, place in peaks[:2]), key=lambda peak: peak[0])
    return best


def _no_maximum(evidence: "process_evidence.Evidence", place: Array, bounds: Array) -> str | None:
    without = place.copy()
    without[1] = bounds[1, 0]
    if evidence.height(place) < evidence.height(without) + _LEAST_GAIN:
        return "it keeps rising as the curve's sd shrinks, since the rest of the model explains these points"
    if (place[:2] > bounds[:2, 1] - _AT_END).any():
        return "it keeps rising as the length and the sd grow, since a polynomial explains these points"
    return None


def _summed_scores(evidence: "process_evidence.Evidence", points: Observations, progress: Progress) -> _Height:
    def height(place: Array) -> float:
        engine = evidence.engine_at(*np.exp(place).tolist())
        return float(engine.log_scores(engine.empty(), points, lambda _: progress(_SCAN_SHARE)).sum())

    return height


def obstacle(points: Observations) -> str | None:
    """Why these points say nothing of a length and an sd, if they do not."""
    x = first_input(points.x)
    if len(x) < FEWEST_X or len(pools_of(x, np.ones(len(x)), _MOST_GAPS).x) < FEWEST_X:
        return f"there are too few points to tune on: a curve needs {FEWEST_X} different x"
    if np.ptp(points.y) == 0:
        return "there is nothing to tune on, since y does not vary"
    return None


def best_process(
    model: Model,
    scales: Scales,
    columns: Columns,
    points: Observations,
    progress: Progress = unwatched,
    everything: bool = False,
) -> Best:
    """Search what the model's basis leaves open or, with `everything`, the length, the sd and one known noise.

    The points must have no `obstacle`.
    """
    x = first_input(points.x)
    spec = cast(ProcessSpec, ProcessSpec.within(model.basis))
    now = cast(GaussianProcess, model.basis_on(scales, columns).process)
    evidence = process_evidence.evidence_of(model, scales, columns, points)
    unit = evidence.process.sd
    ranges: list[Span] = [
        length_range(now, x) if everything or spec.length == AUTO else (now.length, now.length),
        _times(unit, _SD_RANGE) if everything or spec.sd == AUTO else (now.sd, now.sd),
    ]
    if everything and model.noise_sd and not columns.known_sd:
        ranges.append(_times(unit, _NOISE_RANGE))
    bounds = np.log(ranges)
    place = _highest(evidence.height, np.clip(math.log(unit), *bounds.T), bounds, progress)
    no_maximum = _no_maximum(evidence, place, bounds)
    engine = evidence.engine_at(*np.exp(place).tolist())
    if engine.sums_scores and len(x) * engine.costs.scoring < _MOST_SCORING:
        _, place = _climb(_summed_scores(evidence, points, progress), place, bounds)
    length, sd, *noise_sd = (to_digits(value, _DIGITS) for value in np.exp(place))
    return Best(length, sd, noise_sd[0] if noise_sd else None, no_maximum)


def leaves_process_open(model: AnyModel) -> bool:
    """Whether the model has a process whose length or sd is to be found."""
    spec = ProcessSpec.within(model.basis) if isinstance(model, Model) else None
    return bool(spec and spec.is_open)


def with_process_found(
    model: Kind, scales: Scales, columns: Columns, points: Observations, progress: Progress = unwatched
) -> Kind:
    """The model with the best length and sd for whatever it leaves open; on too few points, with a guess at them."""
    if not (isinstance(model, Model) and leaves_process_open(model)):
        return model
    model.engine(scales, columns).check_points(points)
    found = first_guess(scales, model.kind.quantity)
    if not obstacle(points):
        found = best_process(model, scales, columns, points, progress)[:2]
    return cast(Kind, replace(model, found=found))
