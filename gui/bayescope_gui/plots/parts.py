"""Where the parts of a plot lie within its widget."""

import math
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize

from bayescope.scene.marks import Panel
from bayescope_gui.plots.layers import LEGEND_ROW

# In pixels at normal scale.
_HEADER_INDENT = 12
"""On either side of the title and the legend."""
_TITLE_TOP = 4
_TITLE_HEIGHT = 20
_BELOW_HEADER = 6
_RIGHT_MARGIN = 16
_X_AXIS_HEIGHT = 40
_BESIDE_SQUARE = 16
_NARROWEST_COLUMN = 130
"""A square plot that leaves so much room has its legend beside it, and gains that row."""
_WIDEST_COLUMN = 250

# In pixels at any scale.
_BARE_LEFT_MARGIN = 8
_LEFT_EDGE = 6
_BOTTOM_EDGE = 4
_LEAST_SIDE = 10


class Parts(NamedTuple):
    """The rectangles of a plot's parts, in its own pixels, and whether the legend is `stacked` beside the data."""

    title: QRectF
    legend: QRectF
    data: QRectF
    x_axis: QRectF
    y_axis: QRectF
    stacked: bool


def parts_of(panel: Panel, size: QSize, scale: float, y_axis_width: float, legend_rows: int) -> Parts:
    """Share out a widget of this size, with so many pixels for the y axis and rows for a legend above the data."""
    indent = _HEADER_INDENT * scale
    title = QRectF(indent, _TITLE_TOP * scale, size.width() - 2 * indent, _TITLE_HEIGHT * scale)
    legend = QRectF(indent, title.bottom(), title.width(), 0 if panel.bare else LEGEND_ROW * legend_rows * scale)
    left = _BARE_LEFT_MARGIN if panel.bare else min(math.ceil(y_axis_width) + _LEFT_EDGE, size.width() // 2)
    axis_width = left - _LEFT_EDGE
    axis_height = _BOTTOM_EDGE if panel.bare else round(_X_AXIS_HEIGHT * scale)
    width = max(size.width() - left - round(_RIGHT_MARGIN * scale), _LEAST_SIDE)

    def below(header: QRectF) -> tuple[int, int]:
        top = round(header.bottom() + _BELOW_HEADER * scale)
        return top, max(size.height() - top - axis_height, _LEAST_SIDE)

    top, height = below(title)
    spare = width - height - _BESIDE_SQUARE * scale
    stacked = panel.square and spare >= _NARROWEST_COLUMN * scale
    if stacked:
        column = min(spare, _WIDEST_COLUMN * scale)
        left += int(spare - column) // 2
        width = height
        legend = QRectF(left + width + _BESIDE_SQUARE * scale, top, column, height + axis_height)
    else:
        top, height = below(legend)
        if panel.square:
            width = height = min(width, height)
    data = QRectF(left, top, width, height)
    x_axis = QRectF(left, data.bottom(), width, axis_height - _BOTTOM_EDGE)
    return Parts(title, legend, data, x_axis, QRectF(left - axis_width, top, axis_width, height), stacked)
