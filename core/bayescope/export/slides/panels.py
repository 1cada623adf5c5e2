"""A sheet's panels as HTML: each a title, a legend, and a plot within its axes."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from bayescope.export.decorations import tick_shares
from bayescope.export.marks import PlotBox
from bayescope.export.page import element
from bayescope.export.sheets import FigureSheet
from bayescope.export.slides.marks import SURFACE, SVG_WRITERS, css_percent, text_html
from bayescope.export.style import FigureStyle
from bayescope.scene.legend import swatch
from bayescope.scene.legend_seats import Seat
from bayescope.scene.marks import Axis, Panel, Text, arrange, is_corner_note

_MOST_WIDE_COLUMNS = 2
"""In a grid of so few, a square plot has room for its legend beside it."""
_ROW_CHARACTERS = 160
"""About so many of a legend fit across a wide screen."""
_SWATCH_CHARACTERS = 5
"""A swatch, with the gaps beside it, is about this wide."""


class PanelRoom(NamedTuple):
    """What a panel keeps room for, so that its plot holds still from step to step.

    Attributes
    ----------
    notes
        The longest that it has above its plot.
    tick_characters
        The length of the longest tick label on the y axes of its column.
    """

    notes: list[str]
    tick_characters: int


def _notes(panel: Panel) -> list[str]:
    return [mark.text for mark in panel.corner_notes]


def rooms_of(sheets: Sequence[FigureSheet]) -> list[PanelRoom]:
    """Return the room of each panel, among sheets that have the same grid."""
    places = arrange(sheets[0].panels, sheets[0].columns).places
    rooms = []
    for number, place in enumerate(places):
        column = [other for other, beside in enumerate(places) if beside.column == place.column]
        ticks = (len(text) for sheet in sheets for other in column for _, text in sheet.panels[other].y.ticks)
        notes = max((_notes(sheet.panels[number]) for sheet in sheets), key=lambda notes: len("".join(notes)))
        rooms.append(PanelRoom(notes, max(ticks, default=0)))
    return rooms


def _entry(seat: Seat, brief: bool, style: FigureStyle) -> str:
    spacer = element("span", seat.longest.words(brief), "spacer")
    if seat.mark is None:
        return f'<li aria-hidden="true">{spacer}</li>'
    sample = swatch(seat.mark)
    drawn = SVG_WRITERS[type(sample)](sample, PlotBox(SURFACE), style)
    return f'<li><svg aria-hidden="true">{drawn}</svg>{element("span", seat.mark.words(brief))}{spacer}</li>'


def _legend(seats: Sequence[Seat], characters: float, style: FigureStyle) -> str:
    """The labels are brief if a row of so many characters would not hold them."""
    labelled = [seat for seat in seats if seat.longest.label]
    brief = sum(len(seat.longest.label) + _SWATCH_CHARACTERS for seat in labelled) > characters
    return f"<ul>{''.join(_entry(seat, brief, style) for seat in labelled)}</ul>"


def _remarks(panel: Panel, room: PanelRoom) -> str:
    lines = (element("p", "\n".join(_notes(panel))), element("p", "\n".join(room.notes), "spacer"))
    return f'<div class="remarks">{"".join(lines)}</div>'


def _description(panel: Panel) -> str:
    """What a screen reader says in place of the plot."""
    axes = " against ".join(filter(None, [panel.y.label, panel.x.label]))
    shown = "; ".join(mark.label for mark in panel.legend)
    return ". ".join(filter(None, [panel.title, axes and f"A plot of {axes}", shown and f"It shows {shown}"]))


def _grid(panel: Panel) -> Iterator[str]:
    for share, _ in tick_shares(panel.x):
        yield f'<line x1="{css_percent(share)}" x2="{css_percent(share)}" y2="100%"/>'
    for share, _ in tick_shares(panel.y):
        yield f'<line y1="{css_percent(1 - share)}" y2="{css_percent(1 - share)}" x2="100%"/>'


def _axis(axis: Axis, name: str, edge: str) -> str:
    ticks = "".join(f'<i style="{edge}:{css_percent(share)}">{escape(text)}</i>' for share, text in tick_shares(axis))
    label = element("span", axis.label)
    return f'<div class="{name} axis" aria-hidden="true"><div class="ticks">{ticks}</div><p>{label}</p></div>'


def _plot(panel: Panel, style: FigureStyle) -> str:
    plot = PlotBox(SURFACE, panel.x.span, panel.y.span)
    drawn = "".join(SVG_WRITERS[type(mark)](mark, plot, style) for mark in panel.marks if not isinstance(mark, Text))
    words = "".join(
        text_html(mark, style) for mark in panel.marks if isinstance(mark, Text) and not is_corner_note(mark)
    )
    if panel.bare:
        return f'<svg aria-hidden="true">{drawn}</svg>{words}'
    grid = f'<g class="grid">{"".join(_grid(panel))}</g>'
    axes = _axis(panel.x, "x", "left") + _axis(panel.y, "y", "bottom")
    return f'<svg role="img" aria-label="{escape(_description(panel))}">{grid}{drawn}</svg>{words}{axes}'


def _figure_class(panel: Panel, columns: int) -> str:
    if panel.bare:
        return "bare"
    if not panel.square:
        return "oblong"
    return "square wide" if columns <= _MOST_WIDE_COLUMNS else "square"


def panels_html(sheet: FigureSheet, rooms: Sequence[PanelRoom], style: FigureStyle) -> str:
    """Return the sheet's panels in their grid."""
    _, columns, places = arrange(sheet.panels, sheet.columns)
    figures = []
    for number, (panel, place, room) in enumerate(zip(sheet.panels, places, rooms, strict=True)):
        kind = _figure_class(panel, columns)
        legend = _legend(sheet.seats(number), _ROW_CHARACTERS * place.width / columns, style)
        figures.append(
            f'<figure class="{kind}" style="--width:{place.width};--ticks:{room.tick_characters}">'
            f"{element('figcaption', sheet.title(number))}"
            f'<div class="legend">{legend}{_remarks(panel, room)}</div>'
            f'<div class="area"><div class="plot">{_plot(panel, style)}</div></div></figure>'
        )
    return f'<div class="panels" style="--columns:{columns}">{"".join(figures)}</div>'
