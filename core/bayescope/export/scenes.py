"""The scene at each stop of a series, on axes that the stops share."""

from collections.abc import Mapping, Sequence

from bayescope.arrays import Span
from bayescope.export.request import Request
from bayescope.progress import Progress, portion
from bayescope.scene.context import ViewState
from bayescope.scene.marks import Axis, Panel
from bayescope.scene.views import common_spans, scene
from bayescope.study.fit import Fit

_LEAST_SHARE = 0.1
"""Of a common range, that a belief's own must take up."""


def scenes_of(
    fits: Sequence[Fit], views: Sequence[str], zoom: Mapping[str, Span], request: Request, progress: Progress
) -> list[list[Panel]]:
    """Return the panels of each fit.

    Parameters
    ----------
    fits
        In rising order of step.
    views
        Without any, each fit gives those of its own page.
    zoom
        The user's own ranges, which win over all others.
    request
        Slides have the window's ranges. Otherwise, fits with the same models and zoom get ranges that hold them all.
        In a storyboard, a belief that is too vague or too sharp for those keeps its own.
    progress
        Called with the share that is done.
    """
    settings = [_setting(fit) for fit in fits]
    groups = [settings.index(setting) for setting in settings]
    for last in dict(zip(groups, fits, strict=True)).values():
        if not last.ready:
            last.prepare(lambda _: progress(0.0))
    if request.slides or len(fits) == 1:
        return _scenes(fits, views, [zoom] * len(fits), progress)
    scenes = _scenes(fits, views, [zoom] * len(fits), portion(progress, 0, 0.5))
    spans = {
        group: common_spans(panels for own, panels in zip(groups, scenes, strict=True) if own == group)
        for group in set(groups)
    }
    ranges = [
        {**spans[group], **(_unsuited(panels, spans[group]) if request.storyboard else {}), **zoom}
        for group, panels in zip(groups, scenes, strict=True)
    ]
    return _scenes(fits, views, ranges, portion(progress, 0.5, 1))


def _unsuited(panels: Sequence[Panel], common: Mapping[str, Span]) -> dict[str, Span]:
    """The ranges of each panel that the common ones would cut, or would shrink to a speck."""

    def suits(axis: Axis) -> bool:
        low, high = common[axis.link]
        own_low, own_high = axis.span
        return low <= own_low and own_high <= high and own_high - own_low > _LEAST_SHARE * (high - low)

    unsuited = (panel for panel in panels if not (suits(panel.x) and suits(panel.y)))
    return {axis.link: axis.span for panel in unsuited for axis in (panel.x, panel.y)}


def _setting(fit: Fit) -> object:
    """What gives a scene's axes their meaning and their ranges, but for the step."""
    study = fit.study
    view = study.view
    return study.model, study.rivals, view.zoom, view.weights, view.along, view.scaled_basis


def _scenes(
    fits: Sequence[Fit], views: Sequence[str], spans: Sequence[Mapping[str, Span]], progress: Progress
) -> list[list[Panel]]:
    scenes = []
    for number, (fit, ranges) in enumerate(zip(fits, spans, strict=True)):
        progress(number / len(fits))
        scenes.append(scene(fit, views, ViewState(ranges)))
    return scenes
