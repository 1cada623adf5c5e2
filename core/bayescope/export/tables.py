"""The numbers of a study, table by table. Weights are in the user's units, as in the summary."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import EXTRA, X, Y
from bayescope.export.delimited import Table
from bayescope.export.request import Request
from bayescope.export.steps import fits_at
from bayescope.inference.estimates import STATISTICS
from bayescope.models.belief import Belief
from bayescope.models.model import weight_names
from bayescope.progress import Progress, portion
from bayescope.scene.context import SceneContext, ViewState
from bayescope.study.fit import Fit
from bayescope.study.history import MOST_STEPS, history, history_steps
from bayescope.study.provenance import ADDED_WORD, MOVED_WORD, edited_points
from bayescope.study.report import Report, report

_GRID = 201
_EVERY_STEP = 2000
_MOST_SAMPLED = 20_000_000


@dataclass(frozen=True)
class _Asked:
    fit: Fit
    view_state: ViewState
    request: Request
    progress: Progress

    @property
    def names(self) -> tuple[str, ...]:
        return weight_names(self.fit.engine.basis, self.fit.study.columns)

    def report(self) -> Report:
        return report(self.fit.belief(self.progress))

    def usable_belief(self) -> Belief:
        belief = self.fit.belief(self.progress)
        if not belief.posterior.usable:
            raise ValueError(f"this table does not exist yet: {belief.posterior.shortfall}")
        return belief


def _points(asked: _Asked) -> Table:
    study = asked.fit.study
    columns, table = study.columns, study.points.table(0, study.step)
    named = [(columns.x, study.transform.column(table[X])), (columns.y, table[Y])]
    if extra := study.engine.family.extra:
        named.append((extra, table[EXTRA]))
    edited = edited_points(study)
    if len(study.batches) > 1:
        names = np.array([batch.name for batch in study.batches], object)
        batch_names = names.repeat([batch.count for batch in study.batches])[: study.step]
        batch_names[edited.added] = "by hand"
        named.append(("batch", batch_names))
    if edited.added.size or edited.moved.size:
        status = np.full(study.step, "", object)
        status[edited.added] = ADDED_WORD
        status[edited.moved] = MOVED_WORD
        named.append(("edit", status))
    return _table(named)


def _prediction(asked: _Asked) -> Table:
    """Across the plot's range of x, and wherever predictions are asked for."""
    study, belief = asked.fit.study, asked.usable_belief()
    grid = SceneContext(asked.fit, ViewState(asked.view_state.spans)).grid
    x = np.union1d(np.linspace(grid[0], grid[-1], max(_GRID, len(grid))), study.view.at)
    prediction = belief.predict(x)
    low, high = prediction.function_interval()
    named = [(study.columns.x, study.transform.column(x)), ("mean", prediction.mean)]
    named += [("function sd", prediction.function_sd), ("function 2.5%", low), ("function 97.5%", high)]
    if not study.engine.family.extra:
        spread = (prediction.sd, *prediction.interval()) if belief.posterior.noise_learned else [x * np.nan] * 3
        named += zip(("sd", "2.5%", "97.5%"), spread, strict=True)
    return _table(named)


def _summary(asked: _Asked) -> Table:
    estimates = asked.report().estimates
    numbers = np.array([estimate.numbers for estimate in estimates], float)
    return Table(["weight", *STATISTICS.values()], [np.array([e.name for e in estimates]), *numbers.T])


def _covariance(asked: _Asked) -> Table:
    matrix = np.array(asked.report().covariance, float)
    return Table(["weight", *asked.names], [np.array(asked.names), *matrix.T])


def _samples(asked: _Asked) -> Table:
    belief, draws = asked.usable_belief(), asked.request.draws
    if draws * belief.basis.size > _MOST_SAMPLED:
        raise ValueError(f"at most {_MOST_SAMPLED // belief.basis.size:,} samples of these weights can be drawn")
    rng = np.random.default_rng(asked.fit.study.view.seed)
    if belief.posterior.noise and belief.posterior.noise.learned and belief.posterior.noise_learned:
        weights, noise = belief.sample_with_noise(draws, rng)
        return Table([*asked.names, "noise sd"], [*weights.T, noise])
    return Table(asked.names, list(belief.sample(draws, rng).T))


def _history(asked: _Asked) -> Table:
    """The chosen steps. For a single one, the way there: all of a short series, or some of a long one."""
    fit, steps = asked.fit, np.array(asked.request.steps)
    if len(steps) == 1:
        earlier = np.arange(steps[0]) if steps[0] <= _EVERY_STEP else history_steps(fit)
        steps = np.append(earlier[earlier < steps[0]], steps)
    parts = []
    for start in range(0, len(steps), MOST_STEPS):
        run = steps[start : start + MOST_STEPS]
        progress = portion(asked.progress, start / len(steps), (start + len(run)) / len(steps))
        progress(0.0)
        past = history(fit, fit.engine.conversion, progress, np.union1d(0, run))
        weights = np.stack([past.mean, past.sd, past.lower, past.upper], axis=-1).reshape(len(past.steps), -1)
        parts.append(np.column_stack([weights, past.log_evidence, past.surprise])[-len(run) :])
    headings = [f"{what} of {name}" for name in asked.names for what in ("mean", "sd", "2.5%", "97.5%")]
    return Table(["step", *headings, "log evidence", "surprise"], [steps, *np.vstack(parts).T])


def _table(named: list[tuple[str, Array]]) -> Table:
    return Table([name for name, _ in named], [column for _, column in named])


_MAKERS: dict[str, Callable[[_Asked], Table]] = {
    "summary": _summary,
    "points": _points,
    "prediction": _prediction,
    "covariance": _covariance,
    "samples": _samples,
    "history": _history,
}


def table_of(fit: Fit, view_state: ViewState, request: Request, progress: Progress) -> Table:
    (last,) = fits_at(fit, request.steps[-1:])
    return _MAKERS[request.table](_Asked(last, view_state, request, progress))
