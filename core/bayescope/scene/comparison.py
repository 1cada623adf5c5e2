"""Several models on the same points, and the view of the probability of each."""

from functools import partial

import numpy as np

from bayescope.arrays import Array
from bayescope.models.kinds import model_names
from bayescope.progress import Progress
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Curve, Mark, Panel, Role
from bayescope.scene.timelines import BUSY, NO_TRACES, Traces, places_so_far, timeline
from bayescope.study.fit import Fit
from bayescope.study.history import cost, evidence_history, history_steps

_CERTAINTIES = np.array([0.0, 1.0])


class Comparison:
    """The study's model and its rivals. Views get it by `context.shared(Comparison)`.

    Attributes
    ----------
    fits : list of Fit
        The study's own comes first. A study that starts from a saved belief lacks the points to fit any other.
    names : list of str
        One for each fit.
    """

    def __init__(self, context: SceneContext) -> None:
        fit = context.fit
        self._scheduler = fit.scheduler
        self._models = list(dict.fromkeys([fit.study.model, *fit.study.rivals]))
        rivals = [] if fit.study.start else self._models[1:]
        self.fits = [fit, *(fit.cache.for_model(("rival", model), partial(fit.of_model, model)) for model in rivals)]
        self.names = model_names(self._models)[: len(self.fits)]

    def prepare(self) -> bool:
        """Have the points summarised for every model, now or in the background, and say whether they are."""
        if not all(fit.ready for fit in self.fits):
            seconds = sum(fit.backlog for fit in self.fits)
            self._scheduler.result(("rivals", *self._models), seconds, partial(_prepare, self.fits))
        return all(fit.ready for fit in self.fits)

    def probabilities(self) -> tuple[Array, Array] | None:
        """S steps, and the (models, S) posterior probabilities from equal prior ones. None until they are ready."""
        seconds = sum(map(cost, self.fits)) / 2  # the evidence is about half the work of a whole history
        return self._scheduler.result(("probabilities", *self._models), seconds, partial(_probabilities, self.fits))


def _prepare(fits: list[Fit], progress: Progress) -> None:
    for fit in fits:
        fit.prepare(progress)


def _probabilities(fits: list[Fit], progress: Progress) -> tuple[Array, Array]:
    steps = history_steps(fits[0])
    evidence = np.array([evidence_history(fit, steps, progress) for fit in fits])
    odds = np.exp(evidence - evidence.max(axis=0))
    return steps, odds / odds.sum(axis=0)


def _obstacle(context: SceneContext, comparison: Comparison) -> str | None:
    """Why the models have no probabilities, if they have none."""
    if context.study.start:
        return "models cannot be compared without the points behind the saved belief"
    if len(comparison.fits) == 1:
        return "there is no second model to compare with yet"
    for name, fit in zip(comparison.names, comparison.fits, strict=True):
        if not fit.engine.proper:
            return f"undefined: {name} has a flat prior, and so no evidence"
    return None


def _probability_traces(context: SceneContext, comparison: Comparison) -> Traces:
    result = comparison.probabilities()
    if result is None:
        return NO_TRACES
    steps, probabilities = result
    x = places_so_far(context, steps)
    curves: list[Mark] = []
    for number, (name, probability) in enumerate(zip(comparison.names, probabilities, strict=True)):
        latest = probability[steps <= context.step][-1]
        curves.append(Curve(x, probability, role=Role.SERIES, series=number, label=f"{name}: {latest:.0%}"))
    return Traces(curves, _CERTAINTIES)


def probabilities_panel(context: SceneContext) -> Panel:
    """The posterior probability of each model at each step, from equal prior ones."""
    comparison = context.shared(Comparison)
    obstacle = _obstacle(context, comparison)
    traces = NO_TRACES if obstacle else _probability_traces(context, comparison)
    title = "Probability of each model"
    return timeline(context, "probabilities", title, "posterior probability", traces, obstacle or BUSY)
