"""The table of views, the pages that group them, and the scene that they make."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bayescope.arrays import Span
from bayescope.inference.engine import Capability
from bayescope.scene import along_x, comparison, equations, functions, marginals, timelines, weights
from bayescope.scene.context import SceneContext, ViewState
from bayescope.scene.marks import Panel
from bayescope.study.fit import Fit
from bayescope.study.stepping import previous_step
from bayescope.study.study import Study


def _pointer(context: SceneContext) -> object:
    return context.view_state.pointer, context.view_state.preview


def _point_or_weights(context: SceneContext) -> object:
    pointer = context.view_state.pointer
    return context.hovered_point if not pointer or "x" in pointer.at else pointer


class ViewKind(NamedTuple):
    """`pointed` gives what the view takes from the pointer. While that stays the same, so do its panels.

    `needs` is what the engine must be able to give. A page leaves the view out if it cannot.
    """

    title: str
    make: Callable[[SceneContext], Panel | list[Panel]]
    pointed: Callable[[SceneContext], object] = lambda _: None
    needs: Capability | None = None


VIEWS: dict[str, ViewKind] = {
    "samples": ViewKind("Sampled functions", functions.samples_panel, _pointer, needs=Capability.FUNCTION),
    "prediction": ViewKind("Prediction", functions.prediction_panel, _pointer, needs=Capability.FUNCTION),
    "before": ViewKind(
        "Belief before the step", weights.before_panel, _point_or_weights, needs=Capability.WEIGHT_SPACE
    ),
    "likelihood": ViewKind("Likelihood", weights.likelihood_panel, _point_or_weights, needs=Capability.WEIGHT_SPACE),
    "posterior": ViewKind("Posterior", weights.posterior_panel, _pointer, needs=Capability.WEIGHT_SPACE),
    "equations": ViewKind("Update equations", equations.equations_panel, needs=Capability.EQUATIONS),
    "marginals": ViewKind("Marginals", marginals.marginal_panels),
    "residuals": ViewKind("Residuals", along_x.residuals_panel, needs=Capability.FUNCTION),
    "basis": ViewKind("Basis functions", along_x.basis_panel, needs=Capability.FUNCTION),
    "information": ViewKind("Information gain", along_x.information_panel, needs=Capability.FUNCTION),
    "weights": ViewKind("History of the weights", timelines.weight_history_panels),
    "sd": ViewKind("History of the sd", timelines.sd_panel),
    "evidence": ViewKind("History of the evidence", timelines.evidence_panel),
    "surprise": ViewKind("Surprise", timelines.surprise_panel),
    "band": ViewKind("Width of the band", timelines.band_panel, needs=Capability.FUNCTION),
    "models": ViewKind("Compared predictions", comparison.models_panel, _pointer, needs=Capability.FUNCTION),
    "probabilities": ViewKind("Model probabilities", comparison.probabilities_panel),
}


@dataclass(frozen=True)
class Page:
    title: str
    views: tuple[str, ...]
    columns: int | None = None


PAGES = {
    "overview": Page("Overview", ("samples", "prediction", "posterior", "likelihood")),
    "update": Page("Before × likelihood", ("before", "likelihood", "posterior", "prediction", "equations")),
    "history": Page("History", ("prediction", "weights", "sd", "evidence", "surprise"), 3),
    "marginals": Page("Marginals", ("marginals",)),
    "residuals": Page("Residuals", ("prediction", "residuals"), 1),
    "batches": Page("Batches", ("prediction", "residuals", "posterior", "marginals"), 3),
    "basis": Page("Basis", ("prediction", "basis"), 1),
    "choice": Page("Where next", ("prediction", "posterior", "information", "band")),
    "compare": Page("Compare", ("models", "probabilities"), 1),
}


def can_show(study: Study, view: str) -> bool:
    """Whether the study's engine gives what the named view needs."""
    needs = VIEWS[view].needs
    return needs is None or needs in study.engine.capabilities


def page_of(study: Study) -> Page:
    """The study's page, without the views that its model cannot give."""
    page = PAGES.get(study.view.page, PAGES["overview"])
    return replace(page, views=tuple(name for name in page.views if can_show(study, name)))


def scene(
    fit: Fit,
    views: Sequence[str] | None = None,
    view_state: ViewState | None = None,
    kept: dict[str, tuple[object, list[Panel]]] | None = None,
) -> list[Panel]:
    """The panels of the named views, or of the study's page. Nothing else is computed.

    `kept` remembers panels between calls. Its owner empties it when anything but the pointer changes.
    """
    context, panels = SceneContext(fit, view_state or ViewState()), []
    kept = {} if kept is None else kept
    for name in views or page_of(fit.study).views:
        if not can_show(fit.study, name):
            raise ValueError(f"the view “{name}” does not apply to this model")
        pointed = VIEWS[name].pointed(context)
        if name not in kept or kept[name][0] != pointed:
            made = VIEWS[name].make(context)
            kept[name] = pointed, made if isinstance(made, list) else [made]
        panels += kept[name][1]
    return panels


def common_spans(scenes: Iterable[list[Panel]]) -> dict[str, Span]:
    """Ranges by link that hold those of every scene, for `ViewState.spans`. Provisional ones count only if all are."""
    found: dict[tuple[bool, str], Span] = {}
    for panels in scenes:
        for axis in (axis for panel in panels for axis in (panel.x, panel.y)):
            low, high = found.get((axis.provisional, axis.link), axis.span)
            found[axis.provisional, axis.link] = min(low, axis.span[0]), max(high, axis.span[1])
    return {link: span for (_, link), span in sorted(found.items(), reverse=True)}


def caption(study: Study) -> str:
    """One line: what just happened, and what to try."""
    if study.view.quiz:
        return "The truth is hidden. Click to ask for a point at that x; when you think you know it, press Reveal."
    told = [text for step, text in sorted(study.captions) if step <= study.step]
    if told and study.step <= max(study.captions)[0]:
        return told[-1]
    left, count = study.points.count - study.step, study.step - previous_step(study)
    if study.view.by_batch and left:
        name = study.batches[study.batch_of(study.step)].name
        return f"{name} is waiting. See how it sits in the band, then press Next batch."
    if not study.step:
        belief = "the belief that the study starts from" if study.start else "the prior"
        return (
            f"This is {belief}. "
            + ("Press Next point, or click" if left or study.endless else "Click")
            + " on a function plot to add an observation."
        )
    if not left and study.source == "file":
        return "Every point is in. Press Home, then Next point or Play, to watch them being learned."
    newest = f"Point {study.step:,} has" if count == 1 else f"{count:,} more points have"
    return f"{newest} turned the last posterior into this one. Drag a point to move it, or right-click to remove it."
