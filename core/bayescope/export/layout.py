"""Where everything goes on a sheet, in points from its lower left corner. A series shares one layout."""

from collections.abc import Sequence
from dataclasses import dataclass

from bayescope.export.lettering import LEADING, TextBlock, fitted, width_of
from bayescope.export.sheets import FigureSheet
from bayescope.export.style import LONGEST_SIDE, FigureStyle
from bayescope.scene.marks import Mark, Text, arrange
from bayescope.scene.theme import FONT_SIZE

# All in ems of an axis label.
MARGIN, GAP = 0.8, 1.3
SMALL, TITLE = 0.9, 1.08
TICK, TICK_ROOM, LABEL_GAP = 0.3, 0.55, 0.3
SWATCH, SWATCH_ROOM, ENTRY_GAP = 1.4, 1.75, 0.9
_ROOMY_CELL, _LEAST_CELL, _LEAST_PLOT = 15.0, 12.5, 6.0
_FULL_MARKS = 16.0
_LEAST_EM = 2.5  # points


@dataclass(frozen=True)
class Box:
    left: float
    bottom: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def top(self) -> float:
        return self.bottom + self.height


@dataclass(frozen=True)
class PanelCell:
    """`outer` holds all of a panel. Its legend begins at the height `legend_top`."""

    outer: Box
    plot: Box
    legend_top: float


@dataclass(frozen=True)
class FigureLayout:
    """`em` is the size of an axis label, which is below the one asked for if the panels need the room."""

    width: float
    height: float
    em: float
    cells: tuple[PanelCell, ...]
    caption: Box

    @property
    def pixel(self) -> float:
        """Marks keep the size that they have beside the text on screen, unless they would swamp the plots."""
        side = min(min(cell.plot.width, cell.plot.height) for cell in self.cells)
        return self.em / FONT_SIZE * min(1.0, 0.5 + 0.5 * side / (_FULL_MARKS * self.em))


@dataclass(frozen=True)
class LegendEntry:
    """One entry of a legend, `across` and `down` from the legend's top left corner."""

    mark: Mark
    words: TextBlock
    across: float
    down: float


def title_block(text: str, em: float, width: float) -> TextBlock:
    return fitted(text, TITLE * em, width, "bold")


def caption_block(text: str, em: float, width: float) -> TextBlock:
    return fitted(text, em, width, usual=4, most=12)


def legend_entries(marks: Sequence[Mark], em: float, width: float) -> tuple[list[LegendEntry], float]:
    """The entries, flowing in rows, and the height that they take. A note has a row to itself."""
    entries, across, down, bottom = [], 0.0, 0.0, 0.0
    for mark in marks:
        if isinstance(mark, Text):
            words, length = fitted(mark.text, SMALL * em, width, usual=3), width
        else:
            words = fitted(mark.label, SMALL * em, width - SWATCH_ROOM * em)
            length = SWATCH_ROOM * em + words.width
        if across and across + length > width:
            across, down = 0.0, bottom
        entries.append(LegendEntry(mark, words, across, down))
        across, bottom = across + length + ENTRY_GAP * em, max(bottom, down + words.height)
    return entries, bottom


def _row_room(sheets: Sequence[FigureSheet], widths: dict[int, float], em: float) -> tuple[float, float, float]:
    """The heights of the titles, of the legends, and of what lies below the plots, for panels by number."""
    title = legend = foot = 0.0
    for sheet in sheets:
        for number, width in widths.items():
            panel = sheet.panels[number]
            title = max(title, title_block(panel.title, em, width).height + 0.15 * em)
            legend = max(legend, legend_entries(sheet.legend(number), em, width)[1])
            if not (panel.bare or sheet.shares_x(number)):
                label = fitted(panel.x.label, em, width).height
                foot = max(foot, (TICK + SMALL * LEADING + 0.1) * em + label)
    return title, legend + 0.55 * em, foot


def _left_room(sheets: Sequence[FigureSheet], number: int, em: float, height: float) -> float:
    axes = {sheet.panels[number].y for sheet in sheets if not sheet.panels[number].bare}
    if not axes:
        return 0.0
    ticks = max((width_of(text, SMALL * em) for axis in axes for _, text in axis.ticks), default=0.0)
    label = max(fitted(axis.label, em, height).height for axis in axes)
    return label + ticks + (LABEL_GAP + TICK_ROOM) * em


def _attempt(sheets: Sequence[FigureSheet], style: FigureStyle, em: float, columns: int) -> FigureLayout | None:
    """The layout at this size of text, if it leaves the plots enough room."""
    first, width = sheets[0], style.width * 72
    inner, gap = width - 2 * MARGIN * em, GAP * em
    if style.height is None and not first.storyboard:
        columns = min(columns, max(1, int((inner + gap) // (_ROOMY_CELL * em + gap))))
    rows, columns, places = arrange(first.panels, columns)
    pitch = (inner + gap) / columns
    if pitch - gap < _LEAST_CELL * em:
        return None
    widths = [span * pitch - gap for _, _, span in places]
    members = [[n for n, place in enumerate(places) if place[0] == row] for row in range(rows)]
    rooms = [_row_room(sheets, {n: widths[n] for n in numbers}, em) for numbers in members]
    caption = max(caption_block(sheet.caption, em, inner).height for sheet in sheets)
    taken = sum(map(sum, rooms)) + (rows - 1 + bool(caption)) * 0.7 * gap + caption + 2 * MARGIN * em
    if style.height is None:
        shape = 0.28 if columns == 1 < rows else 0.62 if first.storyboard else 0.54
        usual = max((pitch - gap) * shape, 8.5 * em)
        # Formulas scale with the lesser of the width and twice the height.
        formulas = [[min(widths[n] / 2, 18 * em) for n in row if first.panels[n].bare] for row in members]
        heights = [max([usual, *wanted]) for wanted in formulas]
    else:
        heights = [(style.height * 72 - taken) / rows] * rows
    if min(heights) < _LEAST_PLOT * em:
        return None
    height, lefts = taken + sum(heights), [0.0] * columns
    for number, (row, column, _) in enumerate(places):
        lefts[column] = max(lefts[column], _left_room(sheets, number, em, heights[row]))
    cells, top = [], height - MARGIN * em
    for numbers, (title, legend, foot), tall in zip(members, rooms, heights, strict=True):
        bottom = top - title - legend - tall - foot
        for number in numbers:
            column = places[number][1]
            outer = Box(MARGIN * em + column * pitch, bottom, widths[number], top - bottom)
            if first.panels[number].bare:
                plot = Box(outer.left, bottom, outer.width, outer.height - title)
            else:
                plot = Box(outer.left + lefts[column], bottom + foot, outer.width - lefts[column], tall)
            cells.append(PanelCell(outer, plot, top - title))
        top = bottom - 0.7 * gap
    if min(cell.plot.width for cell in cells) < _LEAST_PLOT * em:
        return None
    return FigureLayout(width, height, em, tuple(cells), Box(MARGIN * em, MARGIN * em, inner, caption))


def lay_out(sheets: Sequence[FigureSheet], style: FigureStyle) -> FigureLayout:
    """One layout with room for the words of every sheet, so that no plot moves from one to the next."""
    em, first = style.font_size, sheets[0]
    usual = arrange(first.panels, first.columns)[1]
    # In a frame of fixed shape, another grid is better than smaller text.
    free = style.height is not None and first.columns is None
    grids = sorted(range(1, 9), key=lambda columns: abs(columns - usual)) if free else [usual]
    while em >= _LEAST_EM:
        if layout := next(filter(None, (_attempt(sheets, style, em, columns) for columns in grids)), None):
            if layout.height > 72 * LONGEST_SIDE:
                raise ValueError(f"the figure would be over {LONGEST_SIDE} inches tall: make it narrower")
            return layout
        em *= 0.94
    count = len(first.panels)
    raise ValueError(f"the figure is too small for {count} plot{'s' * (count > 1)}: make it larger")
