"""What goes on each page: the scene at the chosen steps, on axes that they share."""

from dataclasses import dataclass, replace

from bayescope.progress import Progress, unwatched
from bayescope.scene.marks import Mark, Panel
from bayescope.scene.moment import Passing
from bayescope.scene.views import VIEWS, caption, common_spans, page_of, scene
from bayescope.study.fit import Fit
from bayescope_gui.export.request import Request
from bayescope_gui.export.steps import fits_at

STORYBOARD = ("likelihood", "posterior", "samples")


@dataclass(frozen=True, eq=False)
class Sheet:
    """In a `storyboard` the columns are kept at any size, and each has one legend and one x label."""

    panels: list[Panel]
    columns: int | None = None
    caption: str = ""
    storyboard: bool = False

    def legend(self, number: int) -> list[Mark]:
        if not (self.storyboard and self.columns):
            return self.panels[number].legend
        if number >= self.columns:
            return []
        column = self.panels[number :: self.columns]
        return list({mark.label: mark for panel in reversed(column) for mark in panel.legend}.values())

    def x_label(self, number: int) -> str:
        repeated = self.storyboard and number < len(self.panels) - (self.columns or 0)
        return "" if repeated else self.panels[number].x.label


def sheets_of(fit: Fit, passing: Passing, request: Request, progress: Progress = unwatched) -> list[Sheet]:
    """A sheet for each step, or one storyboard. Of what is passing, only the user's zoom is kept."""
    for name in request.views:
        if name not in VIEWS:
            raise ValueError(f"there is no view “{name}”: choose from {', '.join(VIEWS)}")
    page, fits = page_of(fit.study), list(fits_at(fit, request.steps))
    views = request.views or (STORYBOARD if request.storyboard else page.views)
    several = len(fits) > 1
    if not fits[-1].ready:
        fits[-1].prepare(lambda _: progress(0.0))

    def scenes(passing: Passing, done: int) -> list[list[Panel]]:
        made = []
        for number, each in enumerate(fits, done):
            progress(number / (len(fits) * (1 + several)))
            made.append(scene(each, views, passing))
        return made

    drawn = scenes(Passing(passing.spans), 0)
    if several:
        drawn = scenes(Passing({**common_spans(drawn), **passing.spans}), len(fits))
    captions = [caption(each.study) if request.captions else "" for each in fits]
    if request.storyboard:
        cells = [replace(panel, width=1) for panels in drawn for panel in panels]
        return [Sheet(cells, len(drawn[0]), captions[-1], storyboard=True)]
    columns = request.columns or (page.columns if views == page.views else None)
    return [Sheet(panels, columns, words) for panels, words in zip(drawn, captions, strict=True)]
