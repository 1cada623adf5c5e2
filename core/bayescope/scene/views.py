"""The table of views, the pages that group them, and the scene that they make."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from bayescope.arrays import Span
from bayescope.scene import along_x, comparison, equations, functions, marginals, timelines, weights
from bayescope.scene.marks import Panel
from bayescope.scene.moment import Moment, Passing
from bayescope.study.fit import Fit
from bayescope.study.stepping import previous_step
from bayescope.study.study import Study

VIEWS: dict[str, tuple[str, Callable[[Moment], Panel | list[Panel]]]] = {
    "samples": ("Sampled functions", functions.samples_panel),
    "prediction": ("Prediction", functions.prediction_panel),
    "before": ("Belief before the step", weights.before_panel),
    "likelihood": ("Likelihood", weights.likelihood_panel),
    "posterior": ("Posterior", weights.posterior_panel),
    "equations": ("Update equations", equations.equations_panel),
    "marginals": ("Marginals", marginals.marginal_panels),
    "residuals": ("Residuals", along_x.residuals_panel),
    "basis": ("Basis functions", along_x.basis_panel),
    "information": ("Information gain", along_x.information_panel),
    "weights": ("History of the weights", timelines.weight_history_panels),
    "sd": ("History of the sd", timelines.sd_panel),
    "evidence": ("History of the evidence", timelines.evidence_panel),
    "surprise": ("Surprise", timelines.surprise_panel),
    "band": ("Width of the band", timelines.band_panel),
    "models": ("Compared predictions", comparison.models_panel),
    "probabilities": ("Model probabilities", comparison.probabilities_panel),
}
"""Each view's title, and the function that makes its panel or panels."""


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


def page_of(study: Study) -> Page:
    return PAGES.get(study.view.page, PAGES["overview"])


def scene(fit: Fit, views: Sequence[str] | None = None, passing: Passing | None = None) -> list[Panel]:
    """The panels of the named views, or of the study's page. Nothing else is computed."""
    moment, panels = Moment(fit, passing or Passing()), []
    for name in views or page_of(fit.study).views:
        made = VIEWS[name][1](moment)
        panels += made if isinstance(made, list) else [made]
    return panels


def common_spans(scenes: Iterable[list[Panel]]) -> dict[str, Span]:
    """Ranges by link that hold those of every scene, for `Passing.spans`. Provisional ones count only if all are."""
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
        return f"{study.batches[study.batch_of(study.step)].name} is waiting. See how it sits in the band, then press Next batch."
    if not study.step:
        belief = "the belief that the study starts from" if study.start else "the prior"
        return (
            f"This is {belief}. "
            + ("Press Next point, or click" if left or study.endless else "Click")
            + " on a function plot to add an observation."
        )
    if not left and study.source == "file":
        return f"All {study.step:,} points are in. Press Home, then Next point or Play, to watch them being learned."
    newest = f"Point {study.step:,} has" if count == 1 else f"{count:,} more points have"
    return f"{newest} turned the last posterior into this one. Drag a point to move it, or right-click to remove it."
