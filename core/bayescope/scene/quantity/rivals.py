"""The view of several priors at once, as the same outcomes bring them together."""

from bayescope.scene.comparison import Comparison
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Gesture, Panel, Role, note
from bayescope.scene.quantity.overlay import PRIORS_KEY, Layer, overlay
from bayescope.scene.quantity.ranges import whole_span
from bayescope.scene.quantity.unknown import Unknown
from bayescope.scene.style import THIN, vertical_line
from bayescope.scene.timelines import BUSY
from bayescope.study.fit import Fit


def _layer(context: SceneContext, name: str, fit: Fit) -> Layer:
    unknown = context.shared(Unknown)
    return Layer(
        name,
        prior=unknown.marginal(fit.posterior(0)),
        now=unknown.for_threshold(fit) if fit.posterior(context.step).determined else None,
        last=unknown.marginal(fit.posterior(fit.study.points.count)),
        vague=unknown.vague(fit, unknown.group),
    )


def priors_panel(context: SceneContext) -> Panel:
    """The posterior under the study's own prior and under each rival."""
    unknown = context.shared(Unknown)
    comparison = context.shared(Comparison)
    ready = comparison.prepare()
    fits = comparison.fits if ready else comparison.fits[:1]
    layers = [_layer(context, name, fit) for name, fit in zip(comparison.names, fits, strict=False)]
    x_axis, y_axis, marks = overlay(context, layers, whole_span(unknown, fits), priors=True)
    if unknown.truths is not None:
        marks.append(vertical_line(unknown.truths[unknown.group], y_axis, Role.TRUTH, "truth", THIN))
    if not ready:
        marks.append(note(BUSY))
    elif refuted := [layer.name for layer in layers if not layer.now]:
        marks.append(note(f"ruled out by these outcomes: {', '.join(refuted)}"))
    title = unknown.titled("The posterior under each prior" if context.step else "The priors")
    # The names come last in the legend, where their probabilities have room to grow.
    later = (PRIORS_KEY, *(mark for mark in marks if mark.label and mark.role is Role.SERIES))
    return Panel("priors", title, x_axis, y_axis, tuple(marks), width=2, gesture=Gesture.SET_THRESHOLD, later=later)
