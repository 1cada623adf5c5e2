"""What goes on each page: the scene at the chosen steps, on axes that they share."""

from dataclasses import dataclass, replace

from bayescope.export.request import Request
from bayescope.export.steps import fits_at
from bayescope.progress import Progress, unwatched
from bayescope.scene.context import ViewState
from bayescope.scene.marks import Mark, Panel, Text
from bayescope.scene.views import VIEWS, caption, common_spans, page_of, scene
from bayescope.study.fit import Fit

STORYBOARD = ("likelihood", "posterior", "samples")


def is_corner_note(mark: Mark) -> bool:
    """A reader cannot pan a file to see what a note hides, so these are set above the plot."""
    return isinstance(mark, Text) and not mark.formula and mark.anchor == (0.0, 1.0) and mark.y > 0.9


@dataclass(frozen=True, eq=False)
class FigureSheet:
    """In a `storyboard` the columns are kept at any size, and each has one legend and one x axis."""

    panels: list[Panel]
    columns: int | None = None
    caption: str = ""
    storyboard: bool = False

    def legend(self, number: int) -> list[Mark]:
        """What goes between a panel's title and its plot: the labelled marks, and then the notes."""
        panel, columns = self.panels[number], self.columns or 1
        notes: list[Mark] = [mark for mark in panel.marks if is_corner_note(mark)]
        if not self.storyboard:
            return panel.legend + notes
        column = self.panels[number::columns] if number < columns else []
        return [*{mark.label: mark for each in reversed(column) for mark in each.legend}.values(), *notes]

    def shares_x(self, number: int) -> bool:
        """Whether the panel leaves the words of its x axis to the one below it."""
        below = self.panels[number + (self.columns or 1) :][:1]
        return self.storyboard and [panel.x for panel in below] == [self.panels[number].x]


def sheets_of(fit: Fit, view_state: ViewState, request: Request, progress: Progress = unwatched) -> list[FigureSheet]:
    """A sheet for each step, or one storyboard. Of what is passing, only the user's zoom is kept."""
    for name in request.views:
        if name not in VIEWS:
            raise ValueError(f"there is no view “{name}”: choose from {', '.join(VIEWS)}")
    page, fits = page_of(fit.study), list(fits_at(fit, request.steps))
    views = request.views or (STORYBOARD if request.storyboard else page.views)
    several = len(fits) > 1
    if not fits[-1].ready:
        fits[-1].prepare(lambda _: progress(0.0))

    def scenes(view_state: ViewState, done: int) -> list[list[Panel]]:
        made = []
        for number, each in enumerate(fits, done):
            progress(number / (len(fits) * (1 + several)))
            made.append(scene(each, views, view_state))
        return made

    drawn = scenes(ViewState(view_state.spans), 0)
    if several:
        drawn = scenes(ViewState({**common_spans(drawn), **view_state.spans}), len(fits))
    captions = [caption(each.study) if request.captions else "" for each in fits]
    if request.storyboard:
        cells = [replace(panel, width=1) for panels in drawn for panel in panels]
        return [FigureSheet(cells, len(drawn[0]), captions[-1], storyboard=True)]
    columns = request.columns or (page.columns if views == page.views else None)
    return [FigureSheet(panels, columns, words) for panels, words in zip(drawn, captions, strict=True)]
