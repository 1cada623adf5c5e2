"""Asking for the next point where it would teach most."""

import math
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import ASKED, ORIGIN, X, row_of
from bayescope.study.edits import bring_forward, insert
from bayescope.study.fit import Fit
from bayescope.study.study import Study
from bayescope.words import counted

_CANDIDATES = 257
_STRIDE = 4
_TIE = 1e-4
"""Gains within this share of each other count as equal."""
_MOST_ROWS = 2000  # of those that wait, spread evenly


class BestNext(NamedTuple):
    """The x at which an observation would teach most and, for a file, the index of the waiting row there."""

    x: float
    row: int | None = None


def candidates(study: Study) -> Array:
    """The x that can be asked at: the generator's range, or that of the data."""
    return (
        study.generator.grid
        if study.generator and study.endless
        else np.linspace(*study.curve_scales.domain, _CANDIDATES)
    )


def _best_x(fit: Fit, grid: Array, size: float) -> float:
    """Where each x costs an average over many nodes, the search is first a coarse one."""
    posterior = fit.posterior(fit.study.step)

    def best_of(x: Array) -> int:
        return int(np.argmax(posterior.information(fit.study.curve_basis.features(x), size)))

    if fit.engine.keeps_points:
        near = best_of(grid[::_STRIDE]) * _STRIDE
        grid = grid[max(near - _STRIDE + 1, 0) : near + _STRIDE]
    return float(grid[best_of(grid)])


def best_next(fit: Fit) -> BestNext | None:
    """Where an observation would teach most, or None if that is unknown."""
    study = fit.study
    posterior = fit.posterior(fit.study.step)
    if not posterior.determined:
        return None
    grid = candidates(study)
    if study.source != "file" or study.step == study.points.count:
        size = study.generator.size if study.generator and study.endless else 1.0
        return BestNext(_best_x(fit, grid, size))
    stop = study.ends[study.batch_of(study.step)]
    stride = max(1, math.ceil((stop - study.step) / _MOST_ROWS))
    x, _, weight = study.observations(study.points.spread(study.step, stop, _MOST_ROWS))
    gains = posterior.information(fit.engine.basis.features(x), 1.0 if weight is None else weight)
    index = study.step + int(np.argmax(gains)) * stride
    return BestNext(float(study.points[index][row_of(study.slice.along)]), index)


def ask_at(study: Study, x: float) -> Study:
    """The study with the generator's answer at x absorbed."""
    if not study.generator:
        raise ValueError("only a generator can be asked for a point")
    return insert(study, study.generator.answers(np.array([x]), study.points.count))


def ask(fit: Fit) -> Study:
    """Take the next observation where it is expected to teach most."""
    study = fit.study
    best = best_next(fit)
    if best is None:
        raise ValueError(f"there is no best x yet: {fit.posterior(study.step).shortfall}")
    x, index = best
    if index is not None:
        return bring_forward(study, index)
    if not study.endless:
        raise ValueError("there is no point to take: measure where the information gain peaks, and add the result")
    return ask_at(study, x)


def has_better_than_next(fit: Fit) -> bool:
    """Whether the next point was once asked for, and a change of the model or the points has since moved the best x."""
    study = fit.study
    if study.step == study.points.count or study.points[study.step][ORIGIN] != ASKED:
        return False
    best = best_next(fit)
    if best is None:
        return False
    x = np.array([study.points[study.step][X], best.x])
    waiting, most = fit.posterior(study.step).information(study.curve_basis.features(x), 1.0)
    return bool(waiting < (1 - _TIE) * most)


def band_features(study: Study) -> Array:
    """The features at the x over which the band's width is judged."""
    return study.curve_basis.features(candidates(study)[::_STRIDE])


def widest_band(fit: Fit) -> float:
    """The greatest width of the function's 95% band at the study's step; NaN while there is none."""
    posterior = fit.posterior(fit.study.step)
    if not posterior.usable:
        return math.nan
    return float(np.ptp(posterior.function(band_features(fit.study)).interval(), axis=0).max())


def target_reached(fit: Fit) -> str | None:
    """The words that say so, if the band is narrower than the view's target, and nothing more need be asked."""
    study = fit.study
    target = study.view.target_width
    if not (target and widest_band(fit) < target):
        return None
    points = counted(study.step, "point")
    return f"With {points}, the band is narrower than {target:g} everywhere. Lower the target to go on."
