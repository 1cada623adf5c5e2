"""How the posterior changed along the whole series, at as many steps as a screen can show."""

from dataclasses import dataclass, replace

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import table_of
from bayescope.inference.estimates import usable
from bayescope.inference.families.noise import NoisePrior
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.posterior import Posterior
from bayescope.inference.gaussian.statistics import GaussianStatistics, running
from bayescope.inference.prior import Prior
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


def logarithmic(fit: Fit) -> bool:
    """Whether steps are spaced by ratio. With forgetting, late steps change as much as early ones."""
    return fit.study.points.count > MOST_STEPS and fit.engine.forgetting == 1


def history_steps(fit: Fit) -> Array:
    count = fit.study.points.count
    if count <= MOST_STEPS:
        return np.arange(count + 1)
    spacing = np.geomspace if logarithmic(fit) else np.linspace
    return np.unique(np.append(0, spacing(1, count, MOST_STEPS).round().astype(int)))


def cost(fit: Fit) -> float:
    """Estimated seconds that `history` takes."""
    count, engine = fit.study.points.count, fit.engine
    each = (1e-5 + 2e-7 * engine.basis.size**2) * (5 if isinstance(engine.noise, NoisePrior) else 1)
    steps = min(count, MOST_STEPS) + count * (engine.forgetting < 1 and count > MOST_STEPS)
    return fit.backlog + each * steps + 0.1 * (count > MOST_STEPS)


def _summaries(
    fit: Fit, steps: Array, progress: Progress
) -> tuple[GaussianStatistics, GaussianStatistics | None, Array]:
    """The series at the steps, the series one point before each but the first, and those points.

    Where no step is left out, the second is None: the first serves for it, with one spare entry at the end.
    """
    study, engine = fit.study, fit.engine
    if len(steps) == study.points.count + 1:
        table = study.points.table()
        x, y, weight = study.observations(table)
        series = running(fit.fresh_statistics(0), engine.rows(x, y, weight), weight, engine.forgetting)
        return series, None, table
    table = np.column_stack([study.points[step - 1] for step in steps[1:].tolist()])
    before, after = [], [fit.fresh_statistics(0)]
    for number, step in enumerate(steps[1:].tolist()):
        before.append(fit.fresh_statistics(step - 1))
        after.append(engine.extend(before[-1], *study.observations(table[:, number : number + 1])))
        progress(number / len(steps))
    return GaussianStatistics.stack(after), GaussianStatistics.stack(before), table


def _evidence(fit: Fit, steps: Array, series: Posterior, progress: Progress, scores: Array | None = None) -> Array:
    """`scores` are those of every point, if they are at hand."""
    if fit.engine.prior.flat:
        return np.full(len(steps), np.nan)
    if fit.engine.forgetting == 1:
        return np.where(series.conditional.statistics.count > 0, series.log_evidence, 0.0)
    scores = fit.scores(int(steps[-1]), progress) if scores is None else scores
    return np.asarray(np.cumsum(np.append(fit.study.start.score if fit.study.start else 0.0, scores))[steps])


def evidence_history(fit: Fit, steps: Array, progress: Progress) -> Array:
    return _evidence(fit, steps, fit.engine.posterior(_summaries(fit, steps, progress)[0]), progress)


def band_history(fit: Fit, progress: Progress) -> tuple[Array, Array]:
    """The steps, and at each the greatest width of the function's 95% band."""
    steps = history_steps(fit)
    posterior = fit.engine.posterior(_summaries(fit, steps, progress)[0], coarse=True)
    return steps, np.where(usable(posterior), widest_band(fit.study, posterior), np.nan)


def history(fit: Fit, rows: Array, progress: Progress, steps: Array | None = None, coarse: bool = False) -> History:
    """The history of `rows @ weights`, at `steps` that rise from 0. A `coarse` one is only for pictures."""
    study, engine = fit.study, fit.engine
    steps = history_steps(fit) if steps is None else steps
    series, before, table = _summaries(fit, steps, progress)
    posterior = engine.posterior(series, coarse)
    complete = before is None
    earlier = posterior if before is None else engine.posterior(before, coarse)
    x, y, weight = study.observations(np.hstack([table, table_of(study.scales.x_low, 0.0)]) if complete else table)
    function = earlier.project(engine.basis.features(x)[:, None])
    observation = earlier.with_noise(function, 1.0 if weight is None else weight[:, None])
    scores = observation.log_density(y[:, None])[: len(steps) - 1, 0]
    foreseen = (earlier.conditional.determined & earlier.noise_learned)[: len(scores)]
    surprise = np.append(np.nan, np.where(foreseen, -scores, np.nan))
    evidence = _evidence(fit, steps, posterior, progress, scores if complete else None)

    weights, shown = posterior.project(rows), usable(posterior)[:, None]
    # Mixtures that are not shown can be wild, and would keep the search for quantiles going.
    weights = replace(
        weights, variances=np.where(shown[..., None], weights.variances, 1.0), means=weights.means * shown[..., None]
    )
    sd = np.where(posterior.unbounded(rows), np.nan, weights.sd)
    bounds = weights.interval(0.95, 0.1 if coarse else 1e-9)
    mean, sd, lower, upper = (np.where(shown, values, np.nan) for values in (weights.mean, sd, *bounds))
    classical = Conditional(series, Prior(np.zeros_like(engine.prior.rows), engine.basis.size, 0.0), 1.0)
    least_squares = np.where(classical.determined[:, None], classical.centre @ rows.T, np.nan)
    return History(steps, mean, sd, lower, upper, least_squares, evidence, surprise)
