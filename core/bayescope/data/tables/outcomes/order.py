"""The order in time of a table of outcomes, from a column that is not read otherwise."""

from collections.abc import Collection

import numpy as np

from bayescope.data.tables.cells import Kind
from bayescope.data.tables.dates import date_seconds
from bayescope.data.tables.direction import names_time, runs_backwards
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.options import DATE_ORDERS
from bayescope.data.tables.shapes import as_cells


def is_newest_first(layout: Layout, used: Collection[int], date_order: str | None) -> bool:
    """Whether the first spare column of dates, or of whole numbers that are named as times, runs backwards.

    It goes by the layout's sample. Of the ways to read a date, that which reads the most counts.
    """
    for index in (index for index in range(layout.grid.width) if index not in used):
        cells = layout.cells(index) + [row[index] for row in layout.later]
        if layout.kind(index) is Kind.DATE:
            readings = [date_seconds(as_cells(cells), order) for order in ([date_order] if date_order else DATE_ORDERS)]
            return runs_backwards(max((times[np.isfinite(times)] for times in readings), key=len))
        if layout.kind(index) is Kind.NUMBER and names_time(layout.names[index]):
            return runs_backwards(np.array([float(cell) for cell in cells if cell.strip().isdecimal()]))
    return False
