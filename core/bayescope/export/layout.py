"""Where everything goes on a sheet, in points from its lower left corner. Sheets of one grid share a layout."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from bayescope.export.sheets import FigureSheet
from bayescope.export.spacing import (
    SMALL_FONT,
    X_LABEL_OFFSET,
    Y_TICK_LABEL_OFFSET,
    caption_block,
    legend_block,
    title_block,
)
from bayescope.export.style import LONGEST_SIDE, POINTS_PER_INCH, FigureStyle
from bayescope.export.text import fit_text, width_of
from bayescope.scene.marks import arrange
from bayescope.scene.theme import FONT_SIZE
from bayescope.words import counted

# In ems of an axis label.
_MARGIN = 0.8
_COLUMN_GAP = 1.3
_ROW_GAP = 0.7 * _COLUMN_GAP
_ABOVE_ROW_CAPTION = 1.0
"""Beyond the usual gap, so that a caption clearly belongs to the row below it."""
_BELOW_ROW_CAPTION = 0.4
_BELOW_TITLE = 0.15
_BELOW_LEGEND = 0.55
_BESIDE_Y_LABEL = 0.3
_ROOMY_CELL = 15.0
"""A figure that may grow taller takes fewer columns rather than narrower ones than this."""
_LEAST_CELL = 12.5
_LEAST_PLOT = 6.0
_ROOMY_PLOT_HEIGHT = 8.5
_TALLEST_FORMULAS = 18
_TALLEST_SQUARE = 40
_FULL_SIZE_MARKS = 16.0
"""In plots with a shorter side, lines and dots shrink, down to half their size."""

# The height of a plot as a share of its column's width, where the figure's height is free.
_USUAL_SHAPE = 0.54
_STORYBOARD_SHAPE = 0.62
_STACKED_SHAPE = 0.28
_SQUARE_SHAPE = 0.68

_MOST_COLUMNS = 8
_LEAST_EM = 2.5  # points
_SHRINKAGE = 0.94
"""The factor on the size of text from one attempt to the next."""


@dataclass(frozen=True)
class Box:
    """A rectangle on a sheet."""

    left: float
    bottom: float
    width: float
    height: float

    @property
    def right(self) -> float:
        """The position of the right edge."""
        return self.left + self.width

    @property
    def top(self) -> float:
        """The position of the upper edge."""
        return self.bottom + self.height


@dataclass(frozen=True)
class PanelCell:
    """The place of one panel.

    Attributes
    ----------
    outer
        All of it, with its title and axes.
    plot
        Where its marks are drawn.
    legend_top
        The height at which its legend begins.
    """

    outer: Box
    plot: Box
    legend_top: float


@dataclass(frozen=True)
class FigureLayout:
    """The size of a figure, and the places of its parts.

    Attributes
    ----------
    width, height
        In points.
    em
        The size of an axis label, which is below the one asked for if the panels need the room.
    cells
        One for each panel, in order.
    caption
        Below the panels. It has no height if there is no caption.
    row_captions
        Above each row.
    """

    width: float
    height: float
    em: float
    cells: tuple[PanelCell, ...]
    caption: Box
    row_captions: tuple[Box, ...]

    @property
    def pixel(self) -> float:
        """The length that stands for a pixel of the screen.

        Marks keep the size that they have beside the text on screen, unless they would swamp the plots.
        """
        side = min(min(cell.plot.width, cell.plot.height) for cell in self.cells)
        return self.em / FONT_SIZE * min(1.0, 0.5 + 0.5 * side / (_FULL_SIZE_MARKS * self.em))


def lay_out(sheets: Sequence[FigureSheet], style: FigureStyle) -> FigureLayout:
    """Find one layout with room for the words of every sheet, so that no plot moves from one to the next.

    Raises
    ------
    ValueError
        If the panels do not fit even with the smallest text, or the figure would be too tall.
    """
    first = sheets[0]
    _, usual_columns, _ = arrange(first.panels, first.columns)
    choices = [usual_columns]
    if style.height is not None and first.columns is None:
        # In a frame of fixed shape, another grid is better than smaller text.
        choices = sorted(range(1, _MOST_COLUMNS + 1), key=lambda columns: abs(columns - usual_columns))
    em = style.font_size
    while em >= _LEAST_EM:
        for columns in choices:
            if layout := _attempt(sheets, style, em, columns):
                if layout.height > POINTS_PER_INCH * LONGEST_SIDE:
                    raise ValueError(f"the figure would be over {LONGEST_SIDE} inches tall: make it narrower")
                return layout
        em *= _SHRINKAGE
    raise ValueError(f"the figure is too small for {counted(len(first.panels), 'plot')}: make it larger")


class _Slot(NamedTuple):
    """A panel's place in its row."""

    number: int
    column: int
    left: float
    width: float


class _Grid(NamedTuple):
    rows: list[list[_Slot]]
    columns: int
    column_width: float


class _RowRoom(NamedTuple):
    """The heights of a row's words."""

    gap: float
    caption: float
    title: float
    legend: float
    x_axis: float


def _attempt(sheets: Sequence[FigureSheet], style: FigureStyle, em: float, columns: int) -> FigureLayout | None:
    """The layout at this size of text, if it leaves the plots enough room."""
    first = sheets[0]
    margin = _MARGIN * em
    width = style.width * POINTS_PER_INCH
    inner_width = width - 2 * margin
    if style.height is None and not first.storyboard:
        roomy_columns = int((inner_width + _COLUMN_GAP * em) // ((_ROOMY_CELL + _COLUMN_GAP) * em))
        columns = min(columns, max(1, roomy_columns))
    grid = _grid(first, columns, inner_width, em)
    if grid.column_width < _LEAST_CELL * em:
        return None

    row_captions = [caption_block(text, em, inner_width).height for text in first.row_captions]
    rooms = [_row_room(sheets, row, em, above) for row, above in zip_longest(grid.rows, row_captions)]
    caption_height = max(caption_block(sheet.caption, em, inner_width).height for sheet in sheets)
    gaps = len(grid.rows) if caption_height else len(grid.rows) - 1
    taken = sum(map(sum, rooms)) + gaps * _ROW_GAP * em + caption_height + 2 * margin
    if style.height is None:
        plot_heights = _natural_heights(first, grid, em)
    else:
        plot_heights = [(style.height * POINTS_PER_INCH - taken) / len(grid.rows)] * len(grid.rows)
    if min(plot_heights) < _LEAST_PLOT * em:
        return None

    height = taken + sum(plot_heights)
    cells = _cells(sheets, grid, rooms, plot_heights, height - margin, em)
    if min(cell.plot.width for cell in cells) < _LEAST_PLOT * em:
        return None
    above_rows = tuple(
        Box(margin, cells[row[0].number].outer.top, inner_width, room.caption)
        for row, room in zip(grid.rows, rooms, strict=True)
    )
    return FigureLayout(width, height, em, cells, Box(margin, margin, inner_width, caption_height), above_rows)


def _grid(sheet: FigureSheet, columns: int, inner_width: float, em: float) -> _Grid:
    row_count, columns, places = arrange(sheet.panels, columns)
    gap = _COLUMN_GAP * em
    pitch = (inner_width + gap) / columns
    rows: list[list[_Slot]] = [[] for _ in range(row_count)]
    for number, (row, column, span) in enumerate(places):
        rows[row].append(_Slot(number, column, left=_MARGIN * em + column * pitch, width=span * pitch - gap))
    return _Grid(rows, columns, pitch - gap)


def _row_room(sheets: Sequence[FigureSheet], row: Sequence[_Slot], em: float, caption: float | None) -> _RowRoom:
    title = 0.0
    legend = 0.0
    x_axis = 0.0
    for sheet in sheets:
        for slot in row:
            panel = sheet.panels[slot.number]
            title = max(title, title_block(sheet.title(slot.number), em, slot.width).height)
            legend = max(legend, legend_block(sheet.seats(slot.number), em, slot.width).height)
            if not (panel.bare or sheet.shares_x(slot.number)):
                x_axis = max(x_axis, X_LABEL_OFFSET * em + fit_text(panel.x.label, em, slot.width).height)
    gap = _ABOVE_ROW_CAPTION * em if caption and row[0].number else 0.0
    caption = caption + _BELOW_ROW_CAPTION * em if caption else 0.0
    return _RowRoom(gap, caption, title + _BELOW_TITLE * em, legend + _BELOW_LEGEND * em, x_axis)


def _y_axis_width(sheets: Sequence[FigureSheet], number: int, em: float, plot_height: float) -> float:
    axes = {sheet.panels[number].y for sheet in sheets if not sheet.panels[number].bare}
    if not axes:
        return 0.0
    ticks = max((width_of(text, SMALL_FONT * em) for axis in axes for _, text in axis.ticks), default=0.0)
    label = max(fit_text(axis.label, em, plot_height).height for axis in axes)
    return label + ticks + (_BESIDE_Y_LABEL + Y_TICK_LABEL_OFFSET) * em


def _natural_heights(sheet: FigureSheet, grid: _Grid, em: float) -> list[float]:
    """The height of each row's plots in a figure that may be as tall as it likes."""
    if grid.columns == 1 and len(grid.rows) > 1:
        shape = _STACKED_SHAPE
    elif sheet.storyboard:
        shape = _STORYBOARD_SHAPE
    else:
        shape = _USUAL_SHAPE
    usual = max(grid.column_width * shape, _ROOMY_PLOT_HEIGHT * em)
    heights = []
    for row in grid.rows:
        # Formulas scale with the lesser of the width and twice the height.
        formulas = [min(slot.width / 2, _TALLEST_FORMULAS * em) for slot in row if sheet.panels[slot.number].bare]
        squares = [
            min(slot.width * _SQUARE_SHAPE, _TALLEST_SQUARE * em) for slot in row if sheet.panels[slot.number].square
        ]
        heights.append(max([usual, *formulas, *squares]))
    return heights


def _cells(
    sheets: Sequence[FigureSheet],
    grid: _Grid,
    rooms: Sequence[_RowRoom],
    plot_heights: Sequence[float],
    top: float,
    em: float,
) -> tuple[PanelCell, ...]:
    """Stacks the rows downwards from `top`. The plots of a column share their left edge."""
    indents: dict[int, float] = defaultdict(float)
    for row, plot_height in zip(grid.rows, plot_heights, strict=True):
        for slot in row:
            indents[slot.column] = max(indents[slot.column], _y_axis_width(sheets, slot.number, em, plot_height))
    cells = []
    for row, room, plot_height in zip(grid.rows, rooms, plot_heights, strict=True):
        top -= room.gap + room.caption
        bottom = top - room.title - room.legend - plot_height - room.x_axis
        for slot in row:
            outer = Box(slot.left, bottom, slot.width, top - bottom)
            if sheets[0].panels[slot.number].bare:
                plot = Box(outer.left, bottom, outer.width, outer.height - room.title)
            else:
                indent = indents[slot.column]
                plot = Box(outer.left + indent, bottom + room.x_axis, outer.width - indent, plot_height)
                if sheets[0].panels[slot.number].square:
                    side = min(plot.width, plot.height)
                    plot = Box(plot.left, plot.bottom, side, side)
            cells.append(PanelCell(outer, plot, legend_top=top - room.title))
        top = bottom - _ROW_GAP * em
    return tuple(cells)
