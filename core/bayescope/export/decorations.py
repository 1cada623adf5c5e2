"""What surrounds the marks: grid, axes, titles, legends and the caption."""

from matplotlib.artist import Artist

from bayescope.export.layout import Box, PanelCell
from bayescope.export.marks import swatch_artists
from bayescope.export.pen import Pen
from bayescope.export.spacing import (
    SMALL_FONT,
    TICK_LENGTH,
    X_LABEL_OFFSET,
    Y_TICK_LABEL_OFFSET,
    caption_block,
    legend_block,
    title_block,
)
from bayescope.export.text import LEADING, TextBlock, fit_text, width_of
from bayescope.scene.legend import LABEL_INDENT, SWATCH_HEIGHT, SWATCH_WIDTH
from bayescope.scene.legend_seats import Seat
from bayescope.scene.marks import Axis, Panel, Text
from bayescope.ticks import Tick, thinned

# In ems of an axis label.
_X_TICK_LABEL_OFFSET = TICK_LENGTH + 0.05
_TICK_LABEL_SPACING = 0.6
_OVERHANG = 0.6
"""A tick label may reach into the gap between panels, but no further than half way."""

_ROUNDING = 1e-6
"""A tick that misses the end of its axis by this share of its length is still on it."""

_TOP_LEFT = (0.0, 1.0)
_TOP_CENTRE = (0.5, 1.0)
_MIDDLE_RIGHT = (1.0, 0.5)


def axes_artists(panel: Panel, shares_x: bool, cell: PanelCell, pen: Pen) -> list[Artist]:
    """Return a panel's grid and axes. If it `shares_x` with the panel below, its x axis has no words."""
    if panel.bare:
        return []
    plot = cell.plot
    x_ticks = _placed(panel.x, plot.left, plot.width)
    y_ticks = _placed(panel.y, plot.bottom, plot.height)
    grid = [[(x, plot.bottom), (x, plot.top)] for x, _ in x_ticks]
    grid += [[(plot.left, y), (plot.right, y)] for y, _ in y_ticks]

    x_ticks = _legible_x_ticks(x_ticks, cell.outer, pen.em)
    y_ticks = thinned(y_ticks, [SMALL_FONT * pen.em * LEADING] * len(y_ticks))
    tick_length = TICK_LENGTH * pen.em
    frame = [[(plot.left, plot.top), (plot.left, plot.bottom), (plot.right, plot.bottom)]]
    frame += [[(x, plot.bottom), (x, plot.bottom - tick_length)] for x, _ in x_ticks]
    frame += [[(plot.left, y), (plot.left - tick_length, y)] for y, _ in y_ticks]

    artists = [pen.lines(grid, pen.theme.grid, pen.pixel), pen.lines(frame, pen.theme.faint_ink, pen.pixel)]
    artists += _tick_labels([] if shares_x else x_ticks, y_ticks, plot, pen)
    if not shares_x:
        artists += _x_label(panel.x.label, cell, pen)
    return artists + _y_label(panel.y.label, cell, pen)


def tick_shares(axis: Axis) -> list[Tick]:
    """Return the ticks within an axis's range, each at its share of the axis's length."""
    low, high = axis.span
    shares = (((value - low) / (high - low), text) for value, text in axis.ticks)
    return [(share, text) for share, text in shares if -_ROUNDING <= share <= 1 + _ROUNDING]


def _placed(axis: Axis, start: float, length: float) -> list[Tick]:
    return [(start + share * length, text) for share, text in tick_shares(axis)]


def _legible_x_ticks(ticks: list[Tick], outer: Box, em: float) -> list[Tick]:
    inside = []
    lengths = []
    for x, text in ticks:
        width = width_of(text, SMALL_FONT * em)
        if width / 2 <= min(x - outer.left, outer.right - x) + _OVERHANG * em:
            inside.append((x, text))
            lengths.append(width + _TICK_LABEL_SPACING * em)
    return thinned(inside, lengths)


def _tick_labels(x_ticks: list[Tick], y_ticks: list[Tick], plot: Box, pen: Pen) -> list[Artist]:
    size = SMALL_FONT * pen.em
    top = plot.bottom - _X_TICK_LABEL_OFFSET * pen.em
    right = plot.left - Y_TICK_LABEL_OFFSET * pen.em
    artists = []
    for x, text in x_ticks:
        artists += pen.words(TextBlock((text,), size), x, top, _TOP_CENTRE, pen.theme.faint_ink)
    for y, text in y_ticks:
        artists += pen.words(TextBlock((text,), size), right, y, _MIDDLE_RIGHT, pen.theme.faint_ink)
    return artists


def _x_label(label: str, cell: PanelCell, pen: Pen) -> list[Artist]:
    plot = cell.plot
    block = fit_text(label, pen.em, cell.outer.width)
    middle = min(plot.left + plot.width / 2, cell.outer.right - block.width / 2)
    return pen.words(block, middle, plot.bottom - X_LABEL_OFFSET * pen.em, _TOP_CENTRE, pen.theme.ink)


def _y_label(label: str, cell: PanelCell, pen: Pen) -> list[Artist]:
    plot = cell.plot
    block = fit_text(label, pen.em, plot.height)
    middle = plot.bottom + plot.height / 2
    return pen.words(block, cell.outer.left, middle, _TOP_CENTRE, pen.theme.ink, vertical=True)


def title_artists(title: str, cell: PanelCell, pen: Pen) -> list[Artist]:
    """Return a panel's title, at the top left of its cell."""
    outer = cell.outer
    return pen.words(title_block(title, pen.em, outer.width), outer.left, outer.top, _TOP_LEFT, pen.theme.ink)


def legend_artists(seats: list[Seat], cell: PanelCell, pen: Pen) -> list[Artist]:
    """Return a panel's legend: a swatch and a label for each mark, or the words of a note."""
    em = pen.em
    artists = []
    for entry in legend_block(seats, em, cell.outer.width).entries:
        left = cell.outer.left + entry.across
        top = cell.legend_top - entry.down
        if isinstance(entry.mark, Text):
            artists += pen.words(entry.words, left, top, _TOP_LEFT, pen.theme.colour(entry.mark))
        else:
            middle = top - entry.words.size * LEADING / 2
            box = Box(left, middle - SWATCH_HEIGHT * em / 2, SWATCH_WIDTH * em, SWATCH_HEIGHT * em)
            artists += swatch_artists(entry.mark, box, pen)
            artists += pen.words(entry.words, left + LABEL_INDENT * em, top, _TOP_LEFT, pen.theme.faint_ink)
    return artists


def caption_artists(text: str, box: Box, pen: Pen) -> list[Artist]:
    """Return the caption of a figure or of a row, within its box."""
    return pen.words(caption_block(text, pen.em, box.width), box.left, box.top, _TOP_LEFT, pen.theme.ink)
