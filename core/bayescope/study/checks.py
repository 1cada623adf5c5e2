"""The checks of a study's fit, and their remedies as edits. The window starts without their numerics."""

from dataclasses import replace
from typing import TYPE_CHECKING

from bayescope.inference.engine import Capability
from bayescope.models import check_wording, remedies
from bayescope.models.belief import Belief
from bayescope.models.record import Record
from bayescope.models.regression_settings import REGRESSION_SETTINGS
from bayescope.models.weight_priors import AUTOMATIC, set_form
from bayescope.progress import Progress, unwatched
from bayescope.study.fit import Fit
from bayescope.study.settings import apply_setup, set_basis, setup_of
from bayescope.study.study import Study

if TYPE_CHECKING:
    from bayescope.study.report import Report


def has_own_data(study: Study) -> bool:
    """Whether its points are the user's own, and so worth checking unasked. A lesson says what it has to itself."""
    return (
        bool(study.step) and not (study.endless or study.captions) and Capability.FUNCTION in study.engine.capabilities
    )


def checks_of(fit: Fit) -> "tuple[check_wording.Check, ...]":
    """Those that fail on the points up to the study's step. The fit keeps them."""
    from bayescope.models.diagnosis import diagnose

    study = fit.study

    def compute() -> "tuple[check_wording.Check, ...]":
        record = study.start.record if study.start else Record(model=study.model)
        belief = Belief.of(fit.engine, fit.statistics(study.step), record=replace(record, columns=study.columns))
        return diagnose(belief, study.absorbed(), fit.posterior(study.step))

    return fit.cache.for_model(("checks", study.step, study.columns), compute)


def checked_report(fit: Fit, progress: Progress = unwatched) -> "Report":
    """The report at the study's step, with its `checks`."""
    from bayescope.study.report import report_for

    return replace(report_for(fit.belief(progress), fit.study.view), checks=checks_of(fit))


def _chosen(study: Study, title: str, choice: str) -> Study:
    """As if it were picked in the setting with this title."""
    setting = next(setting for setting in REGRESSION_SETTINGS if setting.title == title)
    return apply_setup(study, setting.write(setup_of(study), choice))


def can_apply(study: Study, remedy: "remedies.Remedy") -> bool:
    """Whether a remedy is one edit of this study. A belief that it starts from fixes the model."""
    return bool(remedy.button) and not study.start


def remedied(study: Study, remedy: "remedies.Remedy") -> Study:
    """The study with a remedy that `can_apply`."""
    given = dict(remedy.give)
    if "basis" in given:
        return set_basis(study, str(given["basis"]))
    if "family" in given:
        return _chosen(study, "Family", str(given["family"]))
    if "log_y" in given:
        formula = study.columns.x_as
        axes = "log-log" if "x_as" in given else "log y"
        changed = _chosen(study, "Axes", axes)
        return _chosen(changed, "x as", formula.formula) if formula else changed
    if "prior_mean" in remedy.omit:
        return apply_setup(study, set_form(setup_of(study), AUTOMATIC))
    return _chosen(study, "Noise", "learned")
