"""The numbers of the study on screen, as its view options ask for them."""

from bayescope.inference.engine import Capability
from bayescope.study.fit import Fit
from bayescope.study.report import Report, report


def report_of(fit: Fit) -> Report:
    """The report at the study's step, with its level, and those of its questions that the model can answer."""
    view = fit.study.view
    capabilities = fit.engine.capabilities
    at = view.at if Capability.FUNCTION in capabilities else ()
    return report(fit.glance(), at, view.level, view.above if Capability.QUANTITY in capabilities else ())
