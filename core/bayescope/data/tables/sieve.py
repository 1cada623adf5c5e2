"""Which parsed rows are kept, and the reason for each that is not."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.blocks import Block
from bayescope.data.tables.cells import Kind, Line
from bayescope.data.tables.codes import Codes, spelled
from bayescope.data.tables.columns import Column
from bayescope.data.tables.conventions import check_one_order
from bayescope.data.tables.errors import quoted
from bayescope.data.tables.header import folded
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.options import ReadOptions, missing_codes
from bayescope.data.tables.report import Skips
from bayescope.data.tables.square import Square
from bayescope.data.tables.totals import Totals

_EXAMPLES = 20
_GOES_ON = r"(?i)\b(?:page|seite) \d|continued|start|reset|boot|\d:\d\d"
"""What a line says that breaks a table, as opposed to being the title of another."""


class Sieve:
    """Decides which rows of one table are kept. It takes the table's blocks in order.

    No codes are looked for in the columns whose roles are `spared`.

    Attributes
    ----------
    skips : Skips
        The data rows that were left out.
    next_table : int or None
        The line on which another table's header ended this one.
    """

    def __init__(
        self, layout: Layout, columns: Sequence[Column], options: ReadOptions, spared: Collection[str] = ()
    ) -> None:
        self.skips = Skips()
        self.next_table: int | None = None
        self._layout = layout
        self._columns = columns
        self._order_given = options.date_order is not None
        self._after_gap = False
        self._title: Line | None = None
        """A lone text since the last row, which may turn out to head another table."""
        self._last_x = np.nan
        self._codes = Codes(columns, None if options.missing is None else missing_codes(options.missing), spared)
        measured = [column for column in columns if not column.holds_groups]
        self._totals = Totals(layout, [index for column in measured for index in column.indices])
        self._places = {column.role: place for place, column in enumerate(columns)}
        self._y_place = self._places["y"]
        y = columns[self._y_place]
        words_beside_x = [y.index] if y.labels and "x" in self._places else []
        self._filled = sorted({*layout.grid.value_columns, *words_beside_x})
        """The columns in which the header of another table would have names."""
        merged_rows = [
            row
            for top, last_row in layout.markup.merged
            if top.column == y.index
            for row in range(top.row + 1, last_row + 1)
        ]
        self._unwanted = {
            "the row is hidden": np.array(layout.markup.hidden_rows, int) + 1,
            f"{quoted(y.name)} is merged with the cell above": np.array(merged_rows, int) + 1,
        }

    def keep(self, square: Square, values: Sequence[Array]) -> Array:
        """A mask of the rows of a block to keep, given the parsed `values` of each column.

        The others are added to `skips`, unless they are no data rows at all.
        """
        block = square.block
        keep = self._complete(square, values)
        totals = np.array(self._total_rows(block, values[self._y_place]), int) + block.first
        for reason, lines in (*self._unwanted.items(), ("a label marks a total or the like", totals)):
            rows = lines[(lines >= block.first) & (lines < block.stop)] - block.first
            self.skips.add(reason, rows[keep[rows]] + block.first)
            keep[rows] = False
        if keep.any():
            last_kept = block.count - 1 - np.argmax(keep[::-1])
            self._last_x = values[0][last_kept]
        return keep

    def _total_rows(self, block: Block, y: Array) -> list[int]:
        rows = self._totals.rows(block, y)
        if not rows:
            return rows
        # Among 0s and 1s, another of them is an outcome whatever its label, though it may well equal a sum.
        other = np.isfinite(y) & (y != 0) & (y != 1)
        return rows if np.delete(other, rows).any() else [row for row in rows if other[row]]

    def _complete(self, square: Square, values: Sequence[Array]) -> Array:
        """The rows that have all their values, up to the end of the table."""
        block = square.block
        finite = [np.isfinite(column) for column in values]
        keep: Array = np.logical_and.reduce(finite)
        sd = self._places.get("sd")
        if sd is not None:
            keep &= values[sd] > 0
        if keep.all():
            self._forget_gap()
            return keep
        text_of = block.text_finder()
        lost = ~keep
        # Any text can be a label, so beside other columns that says nothing about whether a line is a row.
        measured = [present for place, present in enumerate(finite) if not (place and self._columns[place].labels)]
        empty = self._to_examine(square, ~np.logical_or.reduce(measured))
        end = self._excuse(square, empty, lost, text_of, values[0])
        keep[end:] = False
        lost[end:] = False
        if misfits := [row for row in square.misfits if lost[row]]:
            example = quoted(text_of(misfits[0]))
            self.skips.add("the cells do not match the columns", np.array(misfits) + block.first, example)
            lost[misfits] = False
        for column, present in zip(self._columns, finite, strict=True):
            rows = np.flatnonzero(lost & ~present)
            lost[rows] = False
            self._report(column, rows, block.first, text_of)
        if sd is not None:
            self.skips.add(f"{quoted(self._columns[sd].name)} is not above 0", np.flatnonzero(lost) + block.first)
        return keep

    def _to_examine(self, square: Square, valueless: Array) -> list[int]:
        """Those of the rows without a value, given as a mask, that may be no data rows."""
        rows: list[int] = np.flatnonzero(valueless).tolist()
        return rows

    def _excuse(self, square: Square, empty: list[int], lost: Array, text_of: Callable[[int], str], x: Array) -> int:
        """Clear `lost` for those rows without a value that are no data rows. Gives where the table ends."""
        comments = set(square.comments)
        run_start = 0
        previous = -1
        for row in empty:
            if row != previous + 1:
                run_start = row
                self._forget_gap()
            previous = row
            text = text_of(row)
            line = self._layout.line(square.block.first + row, text) if text else None
            if line is None or line.blank or row in comments:
                if line and not line.blank and self._after_gap and self._could_be_title(line):
                    self._title = line
                lost[row] = False
                self._after_gap = True
            elif (repeats := self._repeats_header(line)) and (self._title is None or self._dates_go_on(x, row)):
                lost[row] = False
                self._after_gap = False
            elif repeats or self._starts_table(line):
                self.next_table = line.number
                return run_start
            else:
                if self._could_be_title(line):
                    self._title = line
                self._after_gap = len(line.filled) == 1 or self._title is line
        if previous != square.block.count - 1:
            self._forget_gap()
        return square.block.count

    def _forget_gap(self) -> None:
        self._after_gap = False
        self._title = None

    def _could_be_title(self, line: Line) -> bool:
        layout = self._layout
        is_text = layout.grid.spaced or len(line.filled) == 1 or self._after_gap
        set_apart = self._after_gap or bool(layout.above)
        is_new = line.text.strip() not in layout.above and not re.search(_GOES_ON, line.text)
        return is_text and set_apart and is_new and Kind.TEXT in line.kinds and not self._repeats_header(line)

    def _dates_go_on(self, x: Array, row: int) -> bool:
        """Whether the dates after a row are later than those before it, as in a table with a section for each month."""
        if self._columns[0].kind is not Kind.DATE:
            return False
        dated = np.isfinite(x)
        before = np.append(self._last_x, x[:row][dated[:row]])
        return bool(np.all(x[row:][dated[row:]][:1] > before[-1]))

    def _repeats_header(self, line: Line) -> bool:
        header = self._layout.header
        return header is not None and self._layout.grid.names(line) in (header.names, *header.others)

    def _starts_table(self, line: Line) -> bool:
        grid = self._layout.grid
        if not line.is_heading(self._filled) or not (grid.names(line) or (self._after_gap and not grid.spaced)):
            return False
        return self._after_gap or bool(set(map(folded, line.filled)) & set(map(folded, self._layout.names)))

    def _report(self, column: Column, rows: Array, first: int, text_of: Callable[[int], str]) -> None:
        check_order = column.kind is Kind.DATE and not (self._order_given or column.calendar)
        looked_at = (rows if check_order else rows[:_EXAMPLES]).tolist()
        fitted = ((first + row, self._layout.fit(text_of(row))) for row in looked_at)
        cells = [(line, found[column.index]) for line, found in fitted if found and found[column.index]]
        if cells and check_order:
            check_one_order(column, cells)
        reason = f"{quoted(column.name)} is missing"
        if column.kind is not Kind.TEXT:
            reason += f" or not a {column.kind.value}"
        example = ""
        if cells and len(column.indices) == 1:
            _, cell = cells[0]
            example = quoted(cell)
        self.skips.add(reason, rows + first, example)

    def informative(self, arrays: Sequence[Array], lines: Array) -> Array:
        """A mask of the rows that hold no code for missing data. The first of `arrays` are the columns."""
        columns = arrays[: len(self._columns)]
        keep = np.ones(len(lines), bool)
        for column, values, codes in zip(self._columns, columns, self._codes.find(columns, lines), strict=True):
            self._skip_codes(column, values, codes, lines, keep)
        return keep

    def _skip_codes(self, column: Column, values: Array, codes: Iterable[float], lines: Array, keep: Array) -> None:
        """Count the rows that hold one of these codes as skipped, and take them out of the mask `keep`."""
        for code in codes:
            coded = keep & (values == code)
            self.skips.add(f"{quoted(column.name)} is {spelled(code)}, a code for no data", lines[coded])
            keep &= ~coded
