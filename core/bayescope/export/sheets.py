"""What goes on each page: the scene at the chosen steps, on axes that they share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bayescope.arrays import Span
from bayescope.export.request import Request
from bayescope.export.steps import fits_at
from bayescope.progress import Progress, portion, unwatched
from bayescope.scene.context import ViewState
from bayescope.scene.marks import Mark, Panel, Text
from bayescope.scene.narration import caption
from bayescope.scene.views import VIEWS, can_show, common_spans, page_of, scene
from bayescope.study.fit import Fit

_STORYBOARD_VIEWS = ("likelihood", "posterior", "samples", "outcomes", "belief")
"""A storyboard has those of these that its model can give."""
_TOP_LEFT = (0.0, 1.0)
_NEAR_THE_TOP = 0.9


def is_corner_note(mark: Mark) -> bool:
    """Return whether a mark is a note in the top left corner.

    A reader cannot pan a file to see what such a note hides, so it is set above the plot.
    """
    return isinstance(mark, Text) and not mark.formula and mark.anchor == _TOP_LEFT and mark.y > _NEAR_THE_TOP


@dataclass(frozen=True, eq=False)
class FigureSheet:
    """The content of one page.

    Attributes
    ----------
    panels
        Row by row.
    columns
        The most panels side by side, if that is fixed.
    caption
        The words under the panels.
    storyboard
        Whether each row is a step. The columns are then kept at any size, and each has one legend and one x axis.
    """

    panels: list[Panel]
    columns: int | None = None
    caption: str = ""
    storyboard: bool = False

    def legend(self, number: int) -> list[Mark]:
        """Return what goes between the title and the plot of a panel: the labelled marks, and then the notes."""
        panel = self.panels[number]
        notes: list[Mark] = [mark for mark in panel.marks if is_corner_note(mark)]
        if not self.storyboard:
            return panel.legend + notes
        columns = self.columns or 1
        if number >= columns:
            return notes
        # The last step usually has the most entries, so it sets their order.
        by_label = {mark.label: mark for below in reversed(self.panels[number::columns]) for mark in below.legend}
        return [*by_label.values(), *notes]

    def shares_x(self, number: int) -> bool:
        """Return whether a panel leaves the words of its x axis to the one below it."""
        below = number + (self.columns or 1)
        return self.storyboard and below < len(self.panels) and self.panels[below].x == self.panels[number].x


def sheets_of(fit: Fit, view_state: ViewState, request: Request, progress: Progress = unwatched) -> list[FigureSheet]:
    """Return a sheet for each step of a request, or one storyboard. Of the view state, only the user's zoom is kept.

    Raises
    ------
    ValueError
        If there is no such view or step.
    """
    for name in request.views:
        if name not in VIEWS:
            raise ValueError(f"there is no view “{name}”: choose from {', '.join(VIEWS)}")
    page = page_of(fit.study)
    story = tuple(name for name in _STORYBOARD_VIEWS if can_show(fit.study, name))
    views = request.views or (story if request.storyboard else page.views)
    fits = list(fits_at(fit, request.steps))
    if not fits[-1].ready:
        fits[-1].prepare(lambda _: progress(0.0))
    if len(fits) == 1:
        scenes = _scenes(fits, views, view_state.spans, progress)
    else:
        # A first pass finds the ranges that hold every step.
        scenes = _scenes(fits, views, view_state.spans, portion(progress, 0, 0.5))
        scenes = _scenes(fits, views, {**common_spans(scenes), **view_state.spans}, portion(progress, 0.5, 1))
    captions = [caption(each.study) if request.captions else "" for each in fits]
    if request.storyboard:
        cells = [replace(panel, width=1) for panels in scenes for panel in panels]
        return [FigureSheet(cells, len(scenes[0]), captions[-1], storyboard=True)]
    columns = request.columns or (page.columns if views == page.views else None)
    return [FigureSheet(panels, columns, words) for panels, words in zip(scenes, captions, strict=True)]


def _scenes(
    fits: Sequence[Fit], views: Sequence[str], spans: Mapping[str, Span], progress: Progress
) -> list[list[Panel]]:
    view_state = ViewState(spans)
    scenes = []
    for number, fit in enumerate(fits):
        progress(number / len(fits))
        scenes.append(scene(fit, views, view_state))
    return scenes
