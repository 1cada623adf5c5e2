"""How the posterior changed along the whole series, at as many steps as a screen can show."""

from dataclasses import dataclass, replace

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.estimates import usable
from bayescope.inference.posterior import Posterior
from bayescope.inference.prior import Prior
from bayescope.inference.summary import Summary, running
from bayescope.progress import Progress
from bayescope.study.fit import Fit
from bayescope.study.informed import widest_band

MOST_STEPS = 200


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
    widest_band: Array


def logarithmic(fit: Fit) -> bool:
    """Whether steps are spaced by ratio. With forgetting, late steps change as much as early ones."""
    return fit.study.points.count > MOST_STEPS and fit.assumptions.forgetting == 1


def history_steps(fit: Fit) -> Array:
    count = fit.study.points.count
    if count <= MOST_STEPS:
        return np.arange(count + 1)
    spacing = np.geomspace if logarithmic(fit) else np.linspace
    return np.unique(np.append(0, spacing(1, count, MOST_STEPS).round().astype(int)))


def cost(fit: Fit) -> float:
    """Estimated seconds that `history` takes."""
    count, size = fit.study.points.count, fit.assumptions.basis.size
    each = 2e-5 + 2e-7 * size**2 + 3e-4 * (count > MOST_STEPS)
    return fit.backlog + each * (min(count, MOST_STEPS) + (count / 10) * (fit.assumptions.forgetting < 1))


def _summaries(fit: Fit, steps: Array, progress: Progress) -> tuple[Summary, Summary, Array]:
    """The series at the steps, the series one point before each but the first, and those points."""
    study, model = fit.study, fit.assumptions
    if len(steps) == study.points.count + 1:
        table = study.points.table()
        x, y, weight = study.observations(table)
        series = running(fit.fresh_summary(0), model.rows(x, y, weight), weight, model.forgetting)
        return series, series[:-1], table
    table = np.column_stack([study.points[step - 1] for step in steps[1:].tolist()])
    before, after = [], [fit.fresh_summary(0)]
    for number, step in enumerate(steps[1:].tolist()):
        before.append(fit.fresh_summary(step - 1))
        after.append(model.extend(before[-1], *study.observations(table[:, number : number + 1])))
        progress(number / len(steps))
    return Summary.stack(after), Summary.stack(before), table


def _evidence(fit: Fit, steps: Array, series: Posterior, progress: Progress) -> Array:
    if fit.assumptions.prior.flat:
        return np.full(len(steps), np.nan)
    if fit.assumptions.forgetting == 1:
        return np.where(series.conditional.summary.count > 0, series.log_evidence, 0.0)
    earlier = fit.study.start.score if fit.study.start else 0.0
    return np.asarray(np.cumsum(np.append(earlier, fit.scores(int(steps[-1]), progress)))[steps])


def evidence_history(fit: Fit, steps: Array, progress: Progress) -> Array:
    return _evidence(fit, steps, fit.assumptions.posterior(_summaries(fit, steps, progress)[0]), progress)


def history(fit: Fit, rows: Array, progress: Progress, steps: Array | None = None) -> History:
    """The history of `rows @ weights`. `steps` rise from 0; by default they are `history_steps`."""
    study, model = fit.study, fit.assumptions
    steps = history_steps(fit) if steps is None else steps
    series, before, table = _summaries(fit, steps, progress)
    posterior = model.posterior(series)
    shown, weights = usable(posterior), posterior.project(rows)
    flat = replace(model, prior=Prior(np.zeros_like(model.prior.rows), model.basis.size, 0.0), noise=1.0)
    classical = flat.posterior(series).conditional
    x, y, weight = study.observations(table)
    surprise = np.full(len(steps), np.nan)
    if len(y):
        earlier = model.posterior(before, coarse=True)
        function = earlier.project(model.basis.features(x)[:, None])
        scores = earlier.with_noise(function, 1.0 if weight is None else weight[:, None]).log_density(
            y[:, None]
        )[:, 0]
        surprise[1:] = np.where(earlier.conditional.determined & earlier.noise_learned, -scores, np.nan)
    evidence = _evidence(fit, steps, posterior, progress)
    mean, sd, lower, upper = (
        np.where(shown[:, None], values, np.nan)
        for values in (
            weights.mean,
            np.where(posterior.unbounded(rows), np.nan, weights.sd),
            *weights.interval(0.95, 1e-6),
        )
    )
    least_squares = np.where(classical.determined[:, None], classical.centre @ rows.T, np.nan)
    widest = np.where(shown, widest_band(study, posterior), np.nan)
    return History(steps, mean, sd, lower, upper, least_squares, evidence, surprise, widest)
