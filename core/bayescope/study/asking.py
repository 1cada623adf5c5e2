"""A study's questions about x, answered quickly enough for pictures."""

from bayescope.inference.posterior import Posterior
from bayescope.models.questions.curve import FOR_PICTURES, FOR_SLOW_PICTURES, Curve
from bayescope.models.record import Record
from bayescope.study.answers import Answered, answers
from bayescope.study.fit import Fit


def _posterior(fit: Fit, step: int) -> Posterior:
    """The exact one where that is quick, or where there is time, so that pictures and tables give the same numbers."""
    exact = fit.exact_posterior(step) if fit.scheduler.blocking or not fit.engine.costs.solving else None
    return exact or fit.posterior(step)


def _curve(fit: Fit, step: int) -> Curve:
    study = fit.study
    posterior = _posterior(fit, step)
    record = fit.covering(study.start.record if study.start else Record(), step)
    covered = record.covered_by(posterior.count)
    effort = FOR_SLOW_PICTURES if fit.engine.keeps_points else FOR_PICTURES
    return Curve(fit.engine, fit.engine.basis, posterior, study.columns, study.scales, covered, effort=effort)


def answers_at(fit: Fit, step: int) -> list[Answered]:
    """Those of the view's questions, after so many points. The drawn functions outlast the drag of a level."""
    view = fit.study.view
    if not view.questions:
        return []
    kept = fit.cache.for_model
    key = (step, fit.scheduler.blocking, fit.study.columns)

    def curve() -> Curve:
        return kept(("curve", key), lambda: _curve(fit, step))

    return kept(
        ("answers", key, view.questions, view.level),
        lambda: answers(curve, fit.study.columns, view.questions, view.level),
    )
