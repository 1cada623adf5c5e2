"""Several models on the same points, and the views of their probabilities and Bayes factors."""

from functools import partial

import numpy as np

from bayescope.arrays import Array
from bayescope.models.belief import Belief
from bayescope.models.kinds import model_names
from bayescope.progress import Progress
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Curve, Mark, Panel, Role
from bayescope.scene.style import HAIRLINE, horizontal_line
from bayescope.scene.timelines import BUSY, CERTAINTIES, NO_TRACES, Traces, places_so_far, step_axis, timeline
from bayescope.study.fit import LONGEST_DELAY, Fit
from bayescope.study.history import cost, evidence_history, history_steps
from bayescope.words import short, superscript

_LEAST_POWERS = np.array([-1.0, 1.0])
"""The axis of a Bayes factor reaches at least from a tenth to ten."""
_MOST_POWER = 12.0
"""Beyond so many powers of ten the matter is settled, and the curve may leave the plot."""
_PLAIN_POWER = 6


def _name_of(start: Belief) -> str:
    return start.record.model.title if start.record.model else "the saved belief"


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
        self._step = context.step
        self._models = list(dict.fromkeys([fit.study.model, *fit.study.rivals]))
        rivals = [] if fit.study.start else self._models[1:]
        self.fits = [fit, *(fit.cache.for_model(("rival", model), partial(fit.of_model, model)) for model in rivals)]
        start = fit.study.start
        self.names = [_name_of(start)] if start else model_names(self._models)

    def prepare(self) -> bool:
        """Have every model fitted at this step, now or in the background, and say whether they are."""
        _, *rivals = self.fits
        if self._scheduler.blocking or sum(fit.delay_of([(self._step, 0)]) for fit in rivals) < LONGEST_DELAY:
            return True
        self._scheduler.pending["rivals"] = partial(_prepare, rivals, self._step)
        return False

    def evidence(self) -> tuple[Array, Array] | None:
        """S steps, and the (models, S) log evidence. None until it is ready."""
        seconds = sum(map(cost, self.fits)) / 2  # the evidence is about half the work of a whole history
        return self._scheduler.result(("evidence", *self._models), seconds, partial(_evidence, self.fits))

    def probabilities(self) -> tuple[Array, Array] | None:
        """S steps, and the (models, S) posterior probabilities from equal prior ones. None until they are ready."""
        result = self.evidence()
        if result is None:
            return None
        steps, evidence = result
        with np.errstate(invalid="ignore"):  # NaN where the outcomes rule out every model
            odds = np.exp(evidence - evidence.max(axis=0))
        return steps, odds / odds.sum(axis=0)


def _prepare(fits: list[Fit], step: int, progress: Progress) -> None:
    for fit in fits:
        fit.summarise(progress)
        fit.posterior(step)


def _evidence(fits: list[Fit], progress: Progress) -> tuple[Array, Array]:
    steps = history_steps(fits[0])
    return steps, np.array([evidence_history(fit, steps, progress) for fit in fits])


def _obstacle(context: SceneContext, comparison: Comparison) -> str | None:
    """Why the models have no probabilities, if they have none."""
    if context.study.start:
        return "models cannot be compared without the points behind the saved belief"
    if len(comparison.fits) == 1:
        return "there is no second model to compare with yet"
    for name, fit in zip(comparison.names, comparison.fits, strict=True):
        if not fit.engine.proper:
            return f"undefined: {name} has a flat prior, and so no evidence"
        if fit.engine.no_evidence:
            return fit.engine.no_evidence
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
        label = f"{name}: {latest:.0%}" if np.isfinite(latest) else name
        curves.append(Curve(x, probability, role=Role.SERIES, series=number, label=label))
    return Traces(curves, CERTAINTIES)


def probabilities_panel(context: SceneContext) -> Panel:
    """The posterior probability of each model at each step, from equal prior ones."""
    comparison = context.shared(Comparison)
    obstacle = _obstacle(context, comparison)
    traces = NO_TRACES if obstacle else _probability_traces(context, comparison)
    title = "Probability of each model"
    return timeline(context, "probabilities", title, "posterior probability", traces, obstacle or BUSY)


def _odds(power: float) -> str:
    """A Bayes factor of 10 to this power, as odds such as "1 to 3.2"."""
    if not np.isfinite(power):
        return "ruled out" if power < 0 else "no number"
    size = abs(power)
    times = short(10**size, 2) if size < _PLAIN_POWER else f"10{superscript(f'{size:.0f}')}"
    return f"{times} to 1" if power >= 0 else f"1 to {times}"


def _factor_traces(context: SceneContext, comparison: Comparison) -> Traces:
    result = comparison.evidence()
    if result is None:
        return NO_TRACES
    steps, evidence = result
    with np.errstate(invalid="ignore"):
        powers = (evidence[1:] - evidence[0]) / np.log(10)
    finite = np.where(np.isfinite(powers), powers, np.nan)
    x = places_so_far(context, steps)
    marks: list[Mark] = [horizontal_line(0.0, step_axis(context), Role.SERIES, size=HAIRLINE)]
    for number, name in enumerate(comparison.names[1:]):
        label = f"{name}: {_odds(powers[number, steps <= context.step][-1])}"
        marks.append(Curve(x, finite[number], role=Role.SERIES, series=number + 1, label=label))
    return Traces(marks, np.append(np.clip(finite, -_MOST_POWER, _MOST_POWER), _LEAST_POWERS))


def factors_panel(context: SceneContext) -> Panel:
    """The Bayes factor of each rival against the study's own model, at each step."""
    comparison = context.shared(Comparison)
    obstacle = _obstacle(context, comparison)
    traces = NO_TRACES if obstacle else _factor_traces(context, comparison)
    title = f"Bayes factor against {comparison.names[0]}"
    return timeline(context, "factors", title, "Bayes factor", traces, obstacle or BUSY, log=True)
