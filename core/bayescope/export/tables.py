"""The numbers of a study, table by table. Weights are in the user's units, as in the summary."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import EXTRA, X, Y
from bayescope.export.delimited import Table, looks_like_formula
from bayescope.export.request import Request
from bayescope.export.steps import fits_at
from bayescope.inference.engine import Capability
from bayescope.inference.estimates import end_headings, headings
from bayescope.inference.observations import first_input
from bayescope.models.belief import Belief
from bayescope.models.columns import Outcomes
from bayescope.models.slices import by_name
from bayescope.models.weight_titles import weight_titles
from bayescope.progress import Progress, portion
from bayescope.scene.context import SceneContext, ViewState
from bayescope.study.axes import in_own_units
from bayescope.study.fit import Fit
from bayescope.study.history import MOST_STEPS, history, history_steps
from bayescope.study.provenance import ADDED_WORD, MOVED_WORD, edited_points
from bayescope.study.report import Report, report
from bayescope.study.study import Study

_LEAST_GRID = 201
_LONGEST_FULL_HISTORY = 2000
"""The history of a longer series holds only some of its steps, unless they are asked for."""
_MOST_SAMPLED = 20_000_000
"""Draws times weights."""

_Column = tuple[str, Array]
"""A heading and its values. Headings may repeat, since some are the user's."""


@dataclass(frozen=True)
class _Source:
    """What a table is made from. The fit is at the last step of the request."""

    fit: Fit
    view_state: ViewState
    request: Request
    progress: Progress

    @property
    def weight_names(self) -> tuple[str, ...]:
        return weight_titles(self.fit.engine.basis, self.fit.study.columns)

    @property
    def level(self) -> float:
        return self.fit.study.view.level

    def report(self) -> Report:
        return report(self.fit.belief(self.progress), level=self.level)

    def usable_belief(self) -> Belief:
        belief = self.fit.belief(self.progress)
        if not belief.posterior.usable:
            raise ValueError(f"this table does not exist yet: {belief.posterior.shortfall}")
        return belief


def _input_columns(study: Study, inputs: Array) -> list[_Column]:
    """Those of the engine's inputs, as a file would have them."""
    first = {study.columns.x: study.transform_for(0).column(first_input(inputs))}
    return list((by_name(study.columns, inputs) | first).items())


def _observed(study: Study, table: Array) -> list[_Column]:
    """The points as a table that can be read in again."""
    columns = study.columns
    family = study.engine.family
    outcomes = columns.outcomes
    if not outcomes:
        inputs = _input_columns(study, study.observations(table).x)
        table = in_own_units(study, table)
        y = family.counted(table[Y], table[EXTRA])
        named = [*inputs, (columns.y, _in_words(y, columns.counts))]
        return [*named, (columns.size_name or columns.sd_name or family.extra, table[EXTRA])] if family.extra else named
    named = [(columns.x, np.array(outcomes.groups, object)[table[X].astype(int)])] if outcomes.groups else []
    if (table[EXTRA] == 1).all() or family.weight_of(table[EXTRA]) is None:
        return [*named, (columns.y, _in_words(table[Y], outcomes))]
    return [*named, (columns.y, table[Y]), (outcomes.size_name or family.size_name, table[EXTRA])]


def _in_words(y: Array, outcomes: Outcomes | None) -> Array:
    """Single trials in the data's own two words, if it has them."""
    words = (outcomes.failure, outcomes.success) if outcomes else (None,)
    # A word such as + would be written after an apostrophe, which other programs take for a part of it.
    usable = all(word and not looks_like_formula(word) for word in words) and y.max(initial=0) <= 1
    return np.array(words, object)[y.astype(int)] if usable else y


def _points(source: _Source) -> Table:
    study = source.fit.study
    named = _observed(study, study.points.table(0, study.step))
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


def _next_outcome(belief: Belief, study: Study) -> Table:
    """For each group, the distribution of one more point like the last."""
    sizes = study.observations(study.points.table(max(study.step - 1, 0), study.step)).weight
    size = float(sizes[0]) if sizes is not None and sizes.size else 1.0
    outlooks = [belief.posterior.outlook(group, size) for group in range(belief.basis.size)]
    numbers = [[outlook.mean, outlook.sd, *outlook.interval(study.view.level)] for outlook in outlooks]
    names = np.array(belief.names, object)
    columns = [names, np.full(len(names), size), *np.array(numbers, float).T]
    return Table(["", study.engine.family.size_name, "mean", "sd", *end_headings(study.view.level)], columns)


def _prediction(source: _Source) -> Table:
    """Across the plot's range of x, and wherever predictions are asked for."""
    study = source.fit.study
    belief = source.usable_belief()
    if Capability.FUNCTION not in study.engine.capabilities:
        return _next_outcome(belief, study)
    lower, upper = end_headings(source.level)
    grid = SceneContext(source.fit, ViewState(source.view_state.spans)).grid
    x = np.union1d(np.linspace(grid[0], grid[-1], max(_LEAST_GRID, len(grid))), study.view.at)
    inputs = study.inputs_at(x)
    own: Any = by_name(study.columns, inputs) if study.columns.others else study.columns.own_x(x)
    prediction = belief.predict(own)
    low, high = prediction.function_interval(source.level)
    named = [
        *_input_columns(study, inputs),
        ("mean", prediction.mean),
        ("function sd", prediction.function_sd),
        (f"function {lower}", low),
        (f"function {upper}", high),
    ]
    if study.engine.family.shows_scatter:
        if belief.posterior.noise_learned:
            sd = prediction.sd
            low, high = prediction.interval(source.level)
        else:
            sd = low = high = np.full(len(x), np.nan)
        named += [("sd", sd), (lower, low), (upper, high)]
        if study.columns.log_y and belief.posterior.noise_learned:
            named.append(("median", prediction.median))
    return _table(named)


def _summary(source: _Source) -> Table:
    estimates = source.report().estimates
    numbers = np.array([estimate.shown for estimate in estimates], float)
    names = np.array([estimate.name for estimate in estimates])
    return Table(["weight", *headings(source.level)], [names, *numbers.T])


def _covariance(source: _Source) -> Table:
    matrix = np.array(source.report().covariance, float)
    return Table(["weight", *source.weight_names], [np.array(source.weight_names), *matrix.T])


def _samples(source: _Source) -> Table:
    belief = source.usable_belief()
    draws = source.request.draws
    if draws * belief.basis.size > _MOST_SAMPLED:
        raise ValueError(f"at most {_MOST_SAMPLED // belief.basis.size:,} samples of these weights can be drawn")
    rng = np.random.default_rng(source.fit.study.view.seed)
    posterior = belief.posterior
    if posterior.noise and posterior.noise.learned and posterior.noise_learned:
        weights, noise = belief.sample_with_noise(draws, rng)
        return Table([*source.weight_names, posterior.noise.name], [*weights.T, noise])
    return Table(source.weight_names, list(belief.sample(draws, rng).T))


def _history_steps(source: _Source) -> Array:
    """The chosen steps. For a single one, the way there: all of a short series, or some of a long one."""
    steps = source.request.steps
    if len(steps) > 1:
        return np.array(steps)
    (last,) = steps
    earlier = np.arange(last) if last <= _LONGEST_FULL_HISTORY else history_steps(source.fit)
    return np.append(earlier[earlier < last], last)


def _history(source: _Source) -> Table:
    fit = source.fit
    steps = _history_steps(source)
    parts = []
    for start in range(0, len(steps), MOST_STEPS):
        run = steps[start : start + MOST_STEPS]
        progress = portion(source.progress, start / len(steps), (start + len(run)) / len(steps))
        progress(0.0)
        # A history starts from the prior, whose row is dropped again unless it is asked for.
        past = history(fit, fit.engine.conversion, progress, np.union1d(0, run))
        weights = np.stack([past.mean, past.sd, past.lower, past.upper], axis=-1).reshape(len(past.steps), -1)
        rows = np.column_stack([weights, past.log_evidence, past.surprise])
        parts.append(rows[-len(run) :])
    numbers = ("mean", "sd", *end_headings(source.level))
    per_weight = [f"{what} of {name}" for name in source.weight_names for what in numbers]
    return Table(["step", *per_weight, "log evidence", "surprise"], [steps, *np.vstack(parts).T])


def _table(named: list[_Column]) -> Table:
    return Table([name for name, _ in named], [column for _, column in named])


_MAKERS: dict[str, Callable[[_Source], Table]] = {
    "summary": _summary,
    "points": _points,
    "prediction": _prediction,
    "covariance": _covariance,
    "samples": _samples,
    "history": _history,
}


def table_of(fit: Fit, view_state: ViewState, request: Request, progress: Progress) -> Table:
    """Return the table that a request names.

    Parameters
    ----------
    fit, request, progress
        As for `job.export`.
    view_state
        Its zoom sets the range of x for a prediction.

    Raises
    ------
    ValueError
        If the table needs a posterior and there is none yet, or it would be too large.
    """
    (last,) = fits_at(fit, request.steps[-1:])
    return _MAKERS[request.table](_Source(last, view_state, request, progress))
