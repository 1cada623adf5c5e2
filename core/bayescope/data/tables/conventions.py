"""Settling a column's decimal mark or date order from evidence, and asking where there is none."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from bayescope.data.tables.columns import Cells, Column, sample_of
from bayescope.data.tables.date_parts import with_slashes
from bayescope.data.tables.dates import date_seconds, order_question
from bayescope.data.tables.errors import AmbiguityError, quoted
from bayescope.data.tables.layout import MOST_COLUMNS, Layout
from bayescope.data.tables.numbers import MarkEvidence
from bayescope.data.tables.options import DATE_ORDERS
from bayescope.data.tables.shapes import as_cells
from bayescope.data.tables.spellings import depends_on_order, has_short_year

_YEAR_FIRST_SPREAD = 2
"""A year-first reading is dropped if it spreads the dates over this many times the span of another."""


def settle_decimal(column: Column, layout: Layout, deeper: Iterator[Cells], stored_numbers: bool) -> None:
    """Set `column.decimal`, from the column's first rows, the other columns, or the rest of the column.

    The mark stays None while no cell depends on it.

    Parameters
    ----------
    column : Column
    layout : Layout
    deeper : iterator of Cells
        The column block by block. It is read only as far as needed.
    stored_numbers : bool
        Whether the source is a sheet.

    Raises
    ------
    AmbiguityError
        If cells like 1,234 are all the evidence there is.
    """
    own = MarkEvidence(stored_numbers)
    others = MarkEvidence(stored_numbers)
    own.add(sample_of(layout, column.index))
    if not own.mark:
        for index in layout.grid.value_columns[:MOST_COLUMNS]:
            others.add(sample_of(layout, index))
    separator = layout.grid.separator
    column.decimal = own.mark or (others.mark if own.doubtful else None)
    if not column.decimal and separator == "," and "." in own.doubtful and "," not in own.doubtful:
        column.decimal = "."
    while not column.decimal and (cells := next(deeper, None)) is not None:
        own.add(cells)
        column.decimal = own.mark or (others.mark if own.doubtful else None)
    if column.decimal or not own.doubtful:
        return
    line, cell = min(own.doubtful.values())
    # Points group thousands only where commas are decimal marks. Semicolons hint at that, and so do whole
    # numbers among the doubtful ones: 987 beside 1.024.
    if "," in own.doubtful or (separator != "," and (separator == ";" or own.whole_numbers)):
        small = cell.replace(",", ".")
        large = re.sub("[.,]", "", cell)
        question = f"Line {line}: {quoted(cell)} could be {small} or {large}, depending on the decimal mark."
        raise AmbiguityError(question, "decimal", ".,")
    column.decimal = "."
    if separator != ",":
        column.remark(f"the point in {quoted(cell)} is read as a decimal mark; --decimal ',' makes it thousands")


def settle_date_order(column: Column, layout: Layout, deeper: Iterable[Cells]) -> None:
    """Set `column.date_order`, by dropping the orders under which a date does not exist.

    The order stays None while it makes no difference. `deeper` is as for `settle_decimal`.

    Raises
    ------
    AmbiguityError
        If several orders remain, and give different days.
    """
    orders = list(DATE_ORDERS)
    doubt: tuple[int, str] | None = None
    for part in chain([sample_of(layout, column.index)], deeper):
        slashed = ((line, with_slashes(cell, column.packed_digits)) for line, cell in part)
        cells = [(line, cell) for line, cell in slashed if depends_on_order(cell)]
        if not cells:
            continue
        spelled = as_cells([cell for _, cell in cells])
        seconds = {order: date_seconds(spelled, order) for order in orders}
        counts = {order: int(np.isfinite(values).sum()) for order, values in seconds.items()}
        if not any(counts.values()):
            continue
        orders = [order for order in orders if counts[order] == max(counts.values())]
        if "ymd" in orders and len(orders) > 1:
            # 31/03/21 always has a year-first reading too, but one that scatters the dates over decades.
            spans = {order: np.nanmax(seconds[order]) - np.nanmin(seconds[order]) for order in orders}
            if spans["ymd"] > _YEAR_FIRST_SPREAD * min(spans.values()):
                orders.remove("ymd")
        if len(orders) == 1:
            column.date_order = orders[0]
            if has_short_year(cells[0][1]):
                column.remark(f"dates like {quoted(cells[0][1])} are read {DATE_ORDERS[orders[0]]}")
            return
        readings = np.array([seconds[order] for order in orders])
        if (differ := np.flatnonzero(np.ptp(readings, axis=0) > 0)).size:
            doubt = doubt or cells[differ[0]]
    if doubt is None:
        return
    line, cell = doubt
    if orders != ["dmy", "mdy"] or not re.match(r"\d\d?\.", cell):
        raise order_question(cell, orders, line)
    column.date_order = "dmy"
    column.remark(f"dates like {quoted(cell)} are read day first, as is usual with dots; --date-order changes that")


def check_one_order(column: Column, rejected: Cells) -> None:
    """Raise `AmbiguityError` if a rejected date exists under another order.

    The dates that exist under both orders are then in doubt.
    """
    cells = as_cells([with_slashes(cell, column.packed_digits) for _, cell in rejected])
    own = column.date_order
    unread = np.isnan(date_seconds(cells, own))
    for other in ("dmy", "mdy"):
        if (contrary := unread & np.isfinite(date_seconds(cells, other))).any():
            line, cell = rejected[int(np.argmax(contrary))]
            if own is None:
                raise order_question(cell, ("dmy", "mdy"), line)
            question = (
                f"Line {line}: {quoted(cell)} has the {DATE_ORDERS[other]}, "
                f"but other dates have the {DATE_ORDERS[own]}."
            )
            raise AmbiguityError(question, "date_order", (own, other))
