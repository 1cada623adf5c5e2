"""Which parsed rows are kept, and the reason for each that is not."""

from collections.abc import Callable, Sequence

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.body import Square
from bayescope.data.tables.cells import Kind, Line
from bayescope.data.tables.columns import Column
from bayescope.data.tables.conventions import check_one_order
from bayescope.data.tables.header import folded
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.records import quoted
from bayescope.data.tables.report import Skips

_NO_DATA_CODES = (99.9, 99.99, 999, 999.9, 999.99, 999.25, 9999, 9999.9, 9999.99, 99999, 99999.9, 999999)
_EXAMPLES = 20


class Sieve:
    """Takes the blocks of one table in order."""

    def __init__(self, layout: Layout, columns: Sequence[Column], order_given: bool) -> None:
        self.skips = Skips()
        self.next_table: int | None = None
        """The line on which another table's header ended this one."""
        self._layout = layout
        self._columns = columns
        self._order_given = order_given
        self._after_gap = False
        self._spans = [(np.inf, -np.inf)] * 2

    def keep(self, square: Square, values: Sequence[Array]) -> Array:
        """Which rows of a block to keep. The others are reported, unless they are no data rows at all."""
        block = square.block
        finite = [np.isfinite(column) for column in values]
        keep: Array = np.logical_and.reduce(finite)
        if len(values) > 2:
            keep &= values[2] > 0
        if keep.all():
            self._after_gap = False
            return keep
        text_of = block.text_finder()
        lost = ~keep
        end = self._excuse(square, np.flatnonzero(~np.logical_or.reduce(finite)).tolist(), lost, text_of)
        keep[end:] = lost[end:] = False
        if misfits := [row for row in square.misfits if lost[row]]:
            example = quoted(text_of(misfits[0]))
            self.skips.add("the cells do not match the columns", np.array(misfits) + block.first, example)
            lost[misfits] = False
        for column, present in zip(self._columns, finite, strict=True):
            rows = np.flatnonzero(lost & ~present)
            lost[rows] = False
            self._report(column, rows, block.first, text_of)
        self.skips.add(f"{quoted(self._columns[-1].name)} is not above 0", np.flatnonzero(lost) + block.first)
        return keep

    def _excuse(self, square: Square, empty: list[int], lost: Array, text_of: Callable[[int], str]) -> int:
        """Clear `lost` for those rows without a value that are no data rows. Gives where the table ends."""
        comments = set(square.comments)
        run, previous = 0, -1
        for row in empty:
            if row != previous + 1:
                run, self._after_gap = row, False
            previous = row
            text = "" if row in comments else text_of(row)
            line = self._layout.line(square.block.first + row, text) if text else None
            if line is None or line.blank:
                lost[row], self._after_gap = False, True
            elif self._repeats_header(line):
                lost[row] = self._after_gap = False
            elif self._starts_table(line):
                self.next_table = line.number
                return run
            else:
                self._after_gap = len(line.filled) == 1  # perhaps the next table's title
        self._after_gap &= previous == square.block.count - 1
        return square.block.count

    def _repeats_header(self, line: Line) -> bool:
        header = self._layout.header
        return header is not None and self._layout.grid.names(line) in (header.names, *header.others)

    def _starts_table(self, line: Line) -> bool:
        grid = self._layout.grid
        if not line.is_heading(grid.value_columns) or not grid.names(line):
            return False
        return self._after_gap or bool(set(map(folded, line.filled)) & set(map(folded, self._layout.names)))

    def _report(self, column: Column, rows: Array, first: int, text_of: Callable[[int], str]) -> None:
        check_order = column.kind is Kind.DATE and not self._order_given
        looked_at = (rows if check_order else rows[:_EXAMPLES]).tolist()
        fitted = ((first + row, self._layout.fit(text_of(row))) for row in looked_at)
        cells = [(line, found[column.index]) for line, found in fitted if found and found[column.index]]
        if cells and check_order:
            check_one_order(column, cells)
        reason = f"{quoted(column.name)} is missing or not a {column.kind.value}"
        self.skips.add(reason, rows + first, quoted(cells[0][1]) if cells else "")

    def without_codes(self, arrays: list[Array], lines: Array) -> list[Array]:
        """Drop codes such as -999 that lie far below the rest of x or y, and warn of ones like 9999."""
        for at, column in enumerate(self._columns[:2]):
            values = arrays[at]
            if column.kind is not Kind.NUMBER or not len(values):
                continue
            low, high = self._spans[at]
            lowest, highest = float(values.min()), float(values.max())
            if -lowest in _NO_DATA_CODES:
                coded = values == lowest
                others = min(low, float(values.min(where=~coded, initial=np.inf)))
                if lowest / 2 < others < np.inf:
                    self.skips.add(f"{quoted(column.name)} is {lowest:g}, a code for no data", lines[coded])
                    arrays, lines, lowest = [array[~coded] for array in arrays], lines[~coded], others
            if highest in _NO_DATA_CODES:
                others = max(high, float(values.max(where=values != highest, initial=-np.inf)))
                if -np.inf < others < highest / 2:
                    column.remark(f"{highest:g} may be a code for no data, but is read as a number")
            self._spans[at] = (min(low, lowest), max(high, highest))
        return arrays
