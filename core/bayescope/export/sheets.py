"""What goes on each page: the scene at the chosen steps, on axes that they share."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby
from operator import or_

from bayescope.export.request import Request
from bayescope.export.scenes import scenes_of
from bayescope.export.steps import fits_at
from bayescope.inference.engine import Capability
from bayescope.progress import Progress, unwatched
from bayescope.scene.context import ViewState
from bayescope.scene.legend_seats import Seat, seats_of
from bayescope.scene.marks import Mark, Panel, Role
from bayescope.scene.narration import plain_line
from bayescope.scene.views import VIEWS, page_of
from bayescope.study import captions
from bayescope.study.fit import Fit
from bayescope.study.study import Study

_STORYBOARD_VIEWS = {
    Capability.GROUPS: ("outcomes", "groups"),
    Capability.QUANTITY: ("outcomes", "belief"),
    Capability.PROCESS: ("samples", "prediction"),
    Capability.WEIGHT_SPACE: ("likelihood", "posterior", "samples"),
}
"""The first of these capabilities that an engine has gives the usual columns."""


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
        Whether each row is a step. The columns are then kept at any size, and share what legends and x axes they can.
    row_captions
        The words above each row of a storyboard.
    titles, legends
        Whether the panels show theirs.
    step
        The number of points absorbed.
    own_caption
        Whether the caption is an author's, and not a line that would suit any study.
    series_seats
        For each panel, the seats that its legend has throughout a series.
    """

    panels: list[Panel]
    columns: int | None = None
    caption: str = ""
    storyboard: bool = False
    row_captions: tuple[str, ...] = ()
    titles: bool = True
    legends: bool = True
    step: int = 0
    own_caption: bool = False
    series_seats: tuple[list[Seat], ...] = ()

    @property
    def grid(self) -> Hashable:
        """What sheets must have in common to share a layout."""
        return self.columns, tuple((panel.width, panel.bare, panel.square) for panel in self.panels)

    def title(self, number: int) -> str:
        """Return what is written at the top of a panel."""
        return self.panels[number].title if self.titles else ""

    def legend(self, number: int) -> list[Mark]:
        """Return what goes between the title and the plot of a panel: the labelled marks, and then the notes."""
        panel = self.panels[number]
        notes: list[Mark] = [*panel.corner_notes]
        if not self.legends:
            return notes
        columns = self.columns or 1
        shared = _shared_legend(self.panels[number % columns :: columns]) if self.storyboard else None
        if shared is None:
            return panel.legend + notes
        return shared + notes if number < columns else notes

    def seats(self, number: int) -> list[Seat]:
        """Return the `legend` of a panel in its places, some of which may be kept for other sheets."""
        own = [Seat(mark, mark) for mark in self.legend(number)]
        if not (self.series_seats and self.legends):
            return own
        return self.series_seats[number] + [seat for seat in own if not seat.longest.label]

    def shares_x(self, number: int) -> bool:
        """Return whether a panel leaves the words of its x axis to the one below it."""
        below = number + (self.columns or 1)
        return self.storyboard and below < len(self.panels) and self.panels[below].x == self.panels[number].x


def _shared_legend(column: Sequence[Panel]) -> list[Mark] | None:
    """One legend for all the panels, or None if a swatch means different things in them, as with a label's numbers."""
    # The last step usually has the most entries, so it sets their order.
    merged = list({mark.label: mark for panel in reversed(column) for mark in panel.legend}.values())
    most = reduce(or_, (_swatches(panel.legend) for panel in column))
    return merged if _swatches(merged) <= most else None


def _swatches(legend: Sequence[Mark]) -> Counter[tuple[type[Mark], Role, int]]:
    return Counter((type(mark), mark.role, mark.series) for mark in legend)


def by_grid(sheets: Sequence[FigureSheet]) -> dict[Hashable, list[FigureSheet]]:
    """Return the sheets that have each grid. There are several grids where a lesson turns to another page."""
    groups = defaultdict(list)
    for sheet in sheets:
        groups[sheet.grid].append(sheet)
    return dict(groups)


def sheets_of(fit: Fit, view_state: ViewState, request: Request, progress: Progress = unwatched) -> list[FigureSheet]:
    """Return a sheet for each stop of a request, or one storyboard. Of the view state, only the user's zoom is kept.

    Raises
    ------
    ValueError
        If there is no such view or step.
    """
    for name in request.views:
        if name not in VIEWS:
            raise ValueError(f"there is no view “{name}”: choose from {', '.join(VIEWS)}")
    views = request.views or (_storyboard_views(fit.study) if request.storyboard else ())
    fits = list(fits_at(fit, request.steps, every_caption=request.plays or request.storyboard))
    if request.storyboard or not request.captions:
        fits = _without_repeats(fits, views)
    scenes = scenes_of(fits, views, view_state.spans, request, progress)
    page = page_of(fit.study)
    columns = request.columns or (page.columns if views == page.views else None)
    sheets = [
        FigureSheet(
            panels,
            columns if views else request.columns or page_of(each.study).columns,
            _caption(each.study) if request.captions else "",
            titles=request.titles,
            legends=request.legends,
            step=each.study.step,
            own_caption=request.captions and captions.own(each.study) is not None,
        )
        for each, panels in zip(fits, scenes, strict=True)
    ]
    return [_storyboard(sheets)] if request.storyboard else _seated(sheets)


def _storyboard_views(study: Study) -> tuple[str, ...]:
    possible = (views for need, views in _STORYBOARD_VIEWS.items() if need in study.engine.offers)
    return next(possible, page_of(study).views)


def _seated(sheets: Sequence[FigureSheet]) -> list[FigureSheet]:
    """Gives the entries of each panel's legend the same places on all the sheets that have that panel."""
    legends = defaultdict(list)
    for sheet in sheets:
        for panel in sheet.panels:
            legends[panel.name].append(panel.legend)
    seats = {name: iter(seats_of(each)) for name, each in legends.items()}
    return [replace(sheet, series_seats=tuple(next(seats[panel.name]) for panel in sheet.panels)) for sheet in sheets]


def _caption(study: Study) -> str:
    own = captions.own(study)
    return own.text if own else plain_line(study)


def _without_repeats(fits: Sequence[Fit], views: Sequence[str]) -> list[Fit]:
    """Leaves out the stops that differ from the one before only in their words."""

    def picture(fit: Fit) -> object:
        study = fit.study
        view = replace(study.view, beat=0, page="", enlarged="") if views else replace(study.view, beat=0)
        return study.step, study.model, study.rivals, view

    return [next(alike) for _, alike in groupby(fits, picture)]


def _storyboard(rows: Sequence[FigureSheet]) -> FigureSheet:
    first = rows[0]
    if any(len(row.panels) != len(first.panels) for row in rows):
        raise ValueError("these steps have different numbers of plots, so they make no storyboard: choose other views")
    cells = [replace(panel, width=1) for row in rows for panel in row.panels]
    row_captions = tuple(row.caption for row in rows)
    return replace(
        first, panels=cells, columns=len(first.panels), caption="", storyboard=True, row_captions=row_captions
    )
