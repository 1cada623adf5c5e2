"""A study's questions about x, answered quickly enough for pictures."""

from collections.abc import Callable, Hashable
from dataclasses import replace

from bayescope.inference.posterior import Posterior
from bayescope.models.columns import Columns
from bayescope.models.questions.curve import FOR_PICTURES, FOR_TABLES, Curve, Effort, curve_of
from bayescope.models.questions.held import columns_along
from bayescope.models.record import Record
from bayescope.study.answers import Answered, answers
from bayescope.study.fit import Fit
from bayescope.study.study import Study

ANSWERING = 0.05
"""Rough seconds for the exact answers."""


def plotted_columns(study: Study) -> Columns:
    """The study's columns, with the plots' x as their x."""
    return columns_along(study.columns, study.slice)


def _curve(fit: Fit, step: int, posterior: Posterior, effort: Effort) -> Curve:
    study = fit.study
    record = fit.covering(study.start.record if study.start else Record(), step)
    record = replace(record, columns=study.columns, scales=study.scales)
    return curve_of(fit.engine, posterior, record, study.slice, effort)


def _answers(study: Study, curve: Callable[[], Curve]) -> list[Answered]:
    return answers(curve, study.columns, study.slice, study.view.questions, study.view.level)


def _key(study: Study, step: int) -> Hashable:
    return step, study.columns, study.slice, study.view.questions, study.view.level


def rough_answers(fit: Fit, step: int) -> list[Answered]:
    """Those of the view's questions, after so many points. The drawn functions outlast the drag of a level."""
    study = fit.study
    kept = fit.cache.for_model

    def curve() -> Curve:
        key = ("curve", step, study.columns, study.slice)
        return kept(key, lambda: _curve(fit, step, fit.posterior(step), FOR_PICTURES))

    return kept(("rough answers", _key(study, step)), lambda: _answers(study, curve))


def answers_at(fit: Fit, step: int) -> list[Answered]:
    """The same answers as the summary's. While those are left for the background, rough ones stand in."""

    def curve() -> Curve:
        return _curve(fit, step, fit.engine.posterior(fit.statistics(step)), FOR_TABLES)

    key = ("answers", _key(fit.study, step))
    return fit.soon(key, ANSWERING, lambda: _answers(fit.study, curve), "answers") or rough_answers(fit, step)
