"""How the posterior changed along the whole series, at as many steps as a screen can show."""

from dataclasses import dataclass

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.observations import Observations
from bayescope.inference.posterior import PosteriorSeries
from bayescope.progress import Progress
from bayescope.study.active_learning import band_features
from bayescope.study.fit import Fit

MOST_STEPS = 200
_SECONDS_TO_PICK_STEPS = 0.1


@dataclass(frozen=True, eq=False)
class History:
    """Each array has a row per step, and NaN where there is no value. Weights have a column each."""

    steps: Array
    mean: Array
    sd: Array
    lower: Array
    upper: Array
    least_squares: Array
    log_evidence: Array
    surprise: Array
    """−ln p(the step's point | the points before it)."""


def logarithmic(fit: Fit) -> bool:
    """Whether steps are spaced by ratio. Where points fade, late steps change as much as early ones."""
    return fit.study.points.count > MOST_STEPS and not fit.engine.fading


def history_steps(fit: Fit) -> Array:
    """Every step from 0, or at most MOST_STEPS more."""
    count = fit.study.points.count
    if count <= MOST_STEPS:
        return np.arange(count + 1)
    spacing = np.geomspace if logarithmic(fit) else np.linspace
    return np.unique(np.append(0, spacing(1, count, MOST_STEPS).round().astype(int)))


def cost(fit: Fit) -> float:
    """Estimated seconds that `history` takes."""
    count = fit.study.points.count
    costs = fit.engine.costs
    reading = costs.reading * (count + fit.study.earlier_count)
    if count <= MOST_STEPS:
        scoring = costs.scoring if fit.engine.sums_scores else 0.0
        return fit.backlog + count * (costs.tracing + reading + scoring)
    posteriors = MOST_STEPS + count if fit.engine.sums_scores else MOST_STEPS
    return fit.backlog + posteriors * (costs.tracing + reading) + _SECONDS_TO_PICK_STEPS


class _Steps:
    """The posteriors at chosen steps that rise from 0, and the point of each step but the first."""

    def __init__(self, fit: Fit, steps: Array, progress: Progress, coarse: bool = False) -> None:
        self._fit = fit
        self._steps = steps
        self._coarse = coarse
        self._progress = progress
        self._complete = len(steps) == fit.study.points.count + 1
        self._points: Observations = fit.study.observations(fit.study.points.pick(steps[1:] - 1))
        if self._complete:
            self.after = fit.engine.running(fit.fresh_statistics(0), self._points, coarse, progress)
            return
        self._before = []
        after = [fit.fresh_statistics(0)]
        for number, step in enumerate(steps[1:].tolist()):
            self._before.append(fit.fresh_statistics(step - 1))
            after.append(fit.engine.extend(self._before[-1], self._points.pick(slice(number, number + 1))))
            progress(0.0 if fit.engine.keeps_points else number / len(steps))
        self.after = fit.engine.series(after, coarse, progress)

    def surprise(self) -> Array:
        """−ln p(each step's point | the points before it), where those predict anything."""
        count = len(self._points.y)
        if not count:
            return np.full(1, np.nan)
        before: PosteriorSeries = self.after
        if not self._complete:
            before = self._fit.engine.series(self._before, self._coarse, self._progress)
        scores = before.log_scores(self._points) - (self._points.y if self._fit.study.columns.log_y else 0.0)
        return np.append(np.nan, np.where(before.predicts[:count], -scores, np.nan))

    def log_evidence(self, progress: Progress) -> Array:
        fit = self._fit
        if fit.engine.no_evidence:
            return np.full(len(self._steps), np.nan)
        earlier = (fit.study.start.score if fit.study.start else 0.0) + fit.log_jacobians[self._steps]
        if not fit.engine.sums_scores:
            return np.asarray(self.after.log_evidence + earlier)
        at_hand = self._complete and not self._coarse  # the errors of coarse scores would add up
        scores = self.after.log_scores(self._points) if at_hand else fit.scores(int(self._steps[-1]), progress)
        return np.asarray(earlier + np.cumsum(np.append(0.0, scores))[self._steps])


def evidence_history(fit: Fit, steps: Array, progress: Progress) -> Array:
    """The log evidence at steps that rise from 0."""
    return _Steps(fit, steps, progress, coarse=fit.engine.keeps_points).log_evidence(progress)


def band_history(fit: Fit, progress: Progress) -> tuple[Array, Array]:
    """The steps, and at each the greatest width of the function's 95% band."""
    steps = history_steps(fit)
    return steps, _Steps(fit, steps, progress, coarse=True).after.widest_band(band_features(fit.study))


def history(fit: Fit, rows: Array, progress: Progress, steps: Array | None = None, coarse: bool = False) -> History:
    """The history of `rows @ weights`, at `steps` that rise from 0. A `coarse` one is only for pictures."""
    steps = history_steps(fit) if steps is None else steps
    series = _Steps(fit, steps, progress, coarse)
    return History(
        steps, *series.after.trace(rows, fit.study.view.level), series.log_evidence(progress), series.surprise()
    )
