"""Several models on the same points: their predictions, and the probability of each."""

from functools import partial

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.families.noise import NoisePrior
from bayescope.models.model import Model
from bayescope.progress import Progress
from bayescope.scene.context import CROWD, SceneContext
from bayescope.scene.functions import preview_marks, truth_marks
from bayescope.scene.marks import Band, Curve, Gesture, Mark, Panel, Role, note
from bayescope.scene.observations import point_marks
from bayescope.scene.timelines import BUSY, place_of, timeline
from bayescope.study.fit import Fit
from bayescope.study.history import cost, evidence_history, history_steps
from bayescope.study.study import Study
from bayescope.words import short

_ALONE = "there is no second model to compare with yet"


def models_of(study: Study) -> list[Model]:
    return list(dict.fromkeys([study.model, *study.rivals]))


def model_names(models: list[Model]) -> list[str]:
    """Each model by its basis, and by whatever else tells it from the others."""

    def numbers(values: tuple[float, ...]) -> str:
        return ", ".join(map(short, values[:3])) + "…" * (len(values) > 3)

    def traits(model: Model) -> tuple[str, ...]:
        noise = model.noise
        learned = (
            "noise learned"
            if noise is None
            else type(noise).__name__
            if isinstance(noise, NoisePrior)
            else f"β {short(noise)}"
        )
        precision = f"α {numbers(model.prior_precision)}" + " scaled" * model.scaled
        return precision, f"mean {numbers(model.prior_mean)}", learned, f"λ {model.forgetting:g}"

    differing = [len(set(column)) > 1 for column in zip(*map(traits, models), strict=True)]
    return [
        ", ".join([m.basis, *(trait for trait, told in zip(traits(m), differing, strict=True) if told)]) for m in models
    ]


def _fits(context: SceneContext) -> list[Fit]:
    rivals = [] if context.study.start else models_of(context.study)[1:]
    return [
        context.fit,
        *(context.fit.cache.for_model(("rival", model), partial(context.fit.of_model, model)) for model in rivals),
    ]


def _prepared(context: SceneContext) -> bool:
    fits = context.shared(_fits)

    def prepare(progress: Progress) -> None:
        for fit in fits:
            fit.prepare(progress)

    if not all(fit.ready for fit in fits):
        context.fit.scheduler.result(("rivals", *models_of(context.study)), sum(fit.backlog for fit in fits), prepare)
    return all(fit.ready for fit in fits)


def models_panel(context: SceneContext) -> Panel:
    fits, bands, means = context.shared(_fits), list[Mark](), list[Mark]()
    ready = context.shared(_prepared)
    for number, (fit, name) in enumerate(
        zip(fits if ready else [], model_names(models_of(context.study)), strict=False)
    ):
        posterior = fit.posterior(context.step)
        if posterior.usable:
            function = posterior.function(fit.engine.basis.features(context.grid))
            bands.append(Band(context.grid, *function.rough_interval(), role=Role.SERIES, series=number, opacity=0.13))
            means.append(Curve(context.grid, function.mean, role=Role.SERIES, series=number, label=name))
    points = point_marks(context)
    under = int(context.step > CROWD)
    marks = [*points[:under], *bands, *means, *truth_marks(context), *points[under:], *preview_marks(context)]
    if not means:
        marks.append(note(context.trouble or BUSY, centred=True))
    return Panel(
        "models",
        "Each model's mean and 95% band",
        context.x_axis,
        context.y_axis,
        tuple(marks),
        gesture=context.gesture_along_x(Gesture.EDIT_POINTS),
    )


def probabilities_panel(context: SceneContext) -> Panel:
    """Posterior probabilities from equal prior ones."""
    fits, names = context.shared(_fits), model_names(models_of(context.study))
    flat = [name for name, fit in zip(names, fits, strict=False) if not fit.engine.proper]
    marks: list[Mark] = []

    def compute(progress: Progress) -> tuple[Array, Array]:
        steps = history_steps(context.fit)
        evidence = np.array([evidence_history(fit, steps, progress) for fit in fits])
        odds = np.exp(evidence - evidence.max(axis=0))
        return steps, odds / odds.sum(axis=0)

    if context.study.start:
        missing = "models cannot be compared without the points behind the saved belief"
    elif len(fits) == 1:
        missing = _ALONE
    elif flat:
        missing = f"undefined: {flat[0]} has a flat prior, and so no evidence"
    else:
        missing = BUSY
        result = context.fit.scheduler.result(
            ("probabilities", *models_of(context.study)), sum(map(cost, fits)) / 2, compute
        )
        if result is not None:
            steps, shares = result
            past = steps <= context.step
            x = np.where(past, place_of(context.fit, steps), np.nan)
            marks = [
                Curve(x, share, role=Role.SERIES, series=number, label=f"{name}: {share[past][-1]:.0%}")
                for number, (name, share) in enumerate(zip(names, shares, strict=True))
            ]
    return timeline(
        context,
        "probabilities",
        "Probability of each model",
        "posterior probability",
        marks,
        np.arange(2.0 * bool(marks)),
        missing,
    )
