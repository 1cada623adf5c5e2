"""Reading the rows of a table whose layout is known, all at once or as they arrive."""

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.body import Parser, Square, squared
from bayescope.data.tables.cells import VALUES, Kind, Line, kind_of
from bayescope.data.tables.columns import Column, choose_columns, column_kind, option_for, sample_of
from bayescope.data.tables.conventions import Cells, check_one_order, settle_date_order, settle_decimal
from bayescope.data.tables.dates import depends_on_order
from bayescope.data.tables.header import folded
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.records import Reading, ReadOptions, TableError, quoted
from bayescope.data.tables.report import Skips, line_ranges
from bayescope.data.tables.text import Block
from bayescope.progress import Progress

_MOST_THREADS = 4
_NO_DATA_CODES = (-99.9, -99.99, -999.0, -999.9, -999.99, -999.25, -9999.0, -9999.9, -9999.99, -99999.0)
_UNEVEN = "the cells do not match the columns"


@dataclass
class _Parsed:
    square: Square
    values: list[Array]
    remarks: list[list[str]]


class Scan:
    """Turns blocks of rows into a `Reading`, and remembers what they settled for the blocks to come."""

    def __init__(self, layout: Layout, options: ReadOptions, stored_numbers: bool = False) -> None:
        self.layout = layout
        self.columns = choose_columns(layout, options)
        self.skips = Skips()
        self.next_table: int | None = None
        """The line on which another table's header ended this one."""
        self._options = options
        self._stored_numbers = stored_numbers
        self._parser = Parser(self.columns, stored_numbers)
        self._after_gap = False
        for column in self.columns:
            column.decimal, column.date_order = options.decimal, options.date_order
            self._parser.learn([cell for _, cell in sample_of(layout, column.index)])

    def read(self, blocks: Sequence[Block], progress: Progress) -> Reading:
        self.skips = Skips()
        for column in self.columns:
            self._settle(column, blocks, progress)
        total = sum(block.count for block in blocks)
        arrays = [np.empty(total) for _ in self.columns]
        lines = np.empty(total, np.int32)
        padded: list[int] = []
        done = count = 0
        with closing(self._parse(blocks)) as parts:
            for part in parts:
                block = part.square.block
                keep = self._sift(part)
                kept = np.flatnonzero(keep)
                for array, values in zip(arrays, part.values, strict=True):
                    # Adding zero makes one number of 0 and -0.
                    np.add(values if keep.all() else values[kept], 0.0, out=array[count : count + len(kept)])
                lines[count : count + len(kept)] = kept + block.first
                padded += [block.first + row for row in part.square.padded if keep[row]]
                count, done = count + len(kept), done + block.count
                progress(done / total)
                if self.next_table:
                    break
        x, y, *sd = self._without_codes([array[:count] for array in arrays], lines[:count])
        first, second = self.columns[:2]
        return Reading(
            *(x, y, sd[0] if sd else None),
            *(first.name, second.name, first.kind is Kind.DATE),
            *(self.skips.count, tuple(self._notes(padded)), self.options),
        )

    @property
    def options(self) -> ReadOptions:
        """The options as far as they are resolved."""
        x, y, *sd = (option_for(self.layout, column.index) for column in self.columns)
        marks = {column.decimal for column in self.columns if column.decimal}
        return replace(
            self._options,
            x=x,
            y=y,
            sd=sd[0] if sd else None,
            header_row=self.layout.header.line if self.layout.header else 0,
            separator=self.layout.grid.separator[0],
            decimal=marks.pop() if len(marks) == 1 else None,
            date_order=self.columns[0].date_order,
        )

    def uses(self, index: int) -> bool:
        return any(index in (column.index, column.clock) for column in self.columns)

    def _notes(self, padded: Sequence[int]) -> Iterator[str]:
        yield from self.skips.notes()
        for column in self.columns:
            yield from (f"In {quoted(column.name)}, {remark}." for remark in column.remarks)
        if padded:
            yield f"Cells are lacking on {line_ranges(padded)}, and are taken to be the last ones."
        if line := self.next_table:
            yield f"Another table starts on line {line} and is left out; --header-row {line} reads it."

    def _settle(self, column: Column, blocks: Sequence[Block], progress: Progress) -> None:
        def deeper(marks: bytes = b"") -> Iterator[Cells]:
            for block in blocks:
                progress(0.0)
                if not marks or any(mark in block.data for mark in marks):
                    square = squared(block, self.layout)
                    if not marks or square.has_any(column.index, marks):
                        yield square.texts(column.index)

        sample = sample_of(self.layout, column.index)
        if column.kind not in VALUES:
            sample = self._find_kind(column, deeper())
        if column.kind is Kind.CLOCK:
            column.remark("times are read as hours:minutes:seconds, or hours:minutes, and counted in seconds")
        elif column.kind is Kind.DATE and not column.date_order:
            in_doubt = any(depends_on_order(cell) for _, cell in sample)
            if in_doubt:
                settle_date_order(column, self.layout, deeper())
        elif column.kind is Kind.NUMBER and not column.decimal:
            # Between commas, only a quoted number can hold one.
            marks = b".,"
            if self.layout.grid.separator == "," and not any(b'"' in block.data for block in blocks):
                column.decimal = "."
            else:
                settle_decimal(column, self.layout, deeper(marks), self._stored_numbers)

    def _find_kind(self, column: Column, deeper: Iterator[Cells]) -> Cells:
        """For a column whose first rows are mostly empty or words."""
        example = ""
        for cells in deeper:
            if values := [(line, cell) for line, cell in cells if kind_of(cell) in VALUES]:
                column.kind = column_kind(cell for _, cell in values)
                if column.kind is Kind.DATE and column.role != "x":
                    raise TableError(f"{quoted(column.name)} holds dates, which only x can be.")
                return values
            words = (f": line {line} has {quoted(cell)}" for line, cell in cells if cell)
            example = example or next(words, "")
        raise TableError(f"{quoted(column.name)} holds no numbers for {column.role}{example}.")

    def _parse(self, blocks: Sequence[Block]) -> Generator[_Parsed, None, None]:
        def parse(block: Block) -> _Parsed:
            square = squared(block, self.layout)
            values, remarks = zip(*self._parser.parse(square), strict=True)
            return _Parsed(square, list(values), list(remarks))

        if len(blocks) < 2:
            yield from map(parse, blocks)
            return
        from concurrent.futures import ThreadPoolExecutor

        import pandas  # noqa: F401  (once, rather than by each thread in turn)

        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
        try:
            yield from pool.map(parse, blocks)
        finally:
            pool.shutdown(cancel_futures=True)

    def _sift(self, part: _Parsed) -> Array:
        """Which rows of a block to keep. The others are reported, unless they are no data rows at all."""
        block = part.square.block
        for column, remarks in zip(self.columns, part.remarks, strict=True):
            for remark in remarks:
                column.remark(remark)
        finite = [np.isfinite(values) for values in part.values]
        keep = np.logical_and.reduce(finite)
        if len(finite) > 2:
            keep &= part.values[2] > 0
        if keep.all():
            self._after_gap = False
            return np.asarray(keep)
        text_of = block.text_finder()
        unexplained = ~keep
        unexplained[part.square.comments] = False
        previous = -1
        for row in np.flatnonzero(unexplained & ~np.logical_or.reduce(finite)).tolist():
            self._after_gap &= row == previous + 1
            previous = row
            text = text_of(row)
            line = self.layout.line(block.first + row, text) if text else None
            if line is None or line.blank or self._repeats_header(line):
                unexplained[row] = False
                self._after_gap = line is None or line.blank
            elif self._starts_table(line):
                self.next_table = line.number
                keep[row:] = unexplained[row:] = False
                break
        self._after_gap &= previous == block.count - 1
        if misfits := [row for row in part.square.misfits if unexplained[row]]:
            self.skips.add(_UNEVEN, np.array(misfits) + block.first, quoted(text_of(misfits[0])))
            unexplained[misfits] = False
        for column, present in zip(self.columns, finite, strict=True):
            rows = np.flatnonzero(unexplained & ~present)
            unexplained[rows] = False
            looked_at = rows if column.date_order and not self._options.date_order else rows[:20]
            fitted = ((block.first + row, self.layout.fit(text_of(row))) for row in looked_at.tolist())
            cells = [(line, found[column.index]) for line, found in fitted if found and found[column.index]]
            if cells and not self._options.date_order:
                check_one_order(column, cells)
            reason = f"{quoted(column.name)} is missing or not a {column.kind.value}"
            self.skips.add(reason, rows + block.first, quoted(cells[0][1]) if cells else "")
        self.skips.add(
            f"{quoted(self.columns[-1].name)} is not above 0", np.flatnonzero(unexplained) + block.first
        )
        return np.asarray(keep)

    def _repeats_header(self, line: Line) -> bool:
        header = self.layout.header
        return header is not None and self.layout.grid.names(line) in (header.names, *header.others)

    def _starts_table(self, line: Line) -> bool:
        if not line.is_heading(self.layout.grid.value_columns) or not self.layout.grid.names(line):
            return False
        return self._after_gap or bool(set(map(folded, line.filled)) & set(map(folded, self.layout.names)))

    def _without_codes(self, arrays: list[Array], lines: Array) -> list[Array]:
        """Drop codes such as -999 where they lie far below all the other values of their column."""
        for at, column in enumerate(self.columns[:2]):
            values = arrays[at]
            if column.kind is not Kind.NUMBER or not len(values):
                continue
            lowest, highest = float(values.min()), float(values.max())
            coded = values == lowest if lowest in _NO_DATA_CODES else None
            if coded is not None:
                low = min(column.span[0], float(values.min(where=~coded, initial=np.inf)))
                high = max(column.span[1], float(values.max(where=~coded, initial=-np.inf)))
                if low <= high and low - lowest > min(high - low, -0.9 * lowest) and low > lowest / 2:
                    self.skips.add(f"{quoted(column.name)} is {lowest:g}, a code for no data", lines[coded])
                    arrays, lines = [array[~coded] for array in arrays], lines[~coded]
                    lowest, highest = low, high
            column.span = (min(column.span[0], lowest), max(column.span[1], highest))
        return arrays
