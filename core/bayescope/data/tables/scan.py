"""Reading the rows of a table whose layout is known, all at once or as they arrive."""

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.blocks import Block
from bayescope.data.tables.cells import VALUES, Kind, column_kind, kind_of
from bayescope.data.tables.columns import (
    Cells,
    Column,
    choose_columns,
    joined_option,
    named_clock,
    option_for,
    sample_of,
)
from bayescope.data.tables.conventions import settle_date_order, settle_decimal
from bayescope.data.tables.errors import TableError, quoted
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.midnight import Clock
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.parser import Parsed, Parser
from bayescope.data.tables.report import Skips, line_ranges
from bayescope.data.tables.result import Reading
from bayescope.data.tables.sieve import Sieve
from bayescope.data.tables.spellings import depends_on_order
from bayescope.data.tables.square import Square, squared
from bayescope.progress import Progress

_MOST_THREADS = 4
_TOTAL_TOLERANCE = 1e-6
"""A last row that has no label must match the sum this closely, as a share, to be pointed out."""


class ParsedBlock(NamedTuple):
    """A block, and the values of each chosen column in it."""

    square: Square
    columns: list[Parsed]


class KeptRows:
    """Gathers the rows that are kept, in arrays that have room for all."""

    def __init__(self, width: int, capacity: int, zoned: bool) -> None:
        self.count = 0
        self.values = [np.empty(capacity) for _ in range(width)]
        self.lines = np.empty(capacity, np.int32)
        self.utc_offsets = np.full(capacity, np.nan) if zoned else None
        self.padded: list[int] = []
        self.commented_out: list[int] = []

    def add(self, part: ParsedBlock, keep: Array) -> None:
        """Take the rows of a block that the mask keeps."""
        block = part.square.block
        kept = np.flatnonzero(keep)
        place = slice(self.count, self.count + len(kept))
        for array, parsed in zip(self.values, part.columns, strict=True):
            values = parsed.values if len(kept) == block.count else parsed.values[kept]
            np.add(values, 0.0, out=array[place])  # adding zero makes one number of 0 and -0
            if parsed.utc_offsets is not None:
                if self.utc_offsets is None:
                    self.utc_offsets = np.full(len(self.lines), np.nan)
                self.utc_offsets[place] = parsed.utc_offsets[kept]
        self.lines[place] = kept + block.first
        self.padded += [block.first + row for row in part.square.padded if keep[row]]
        self.commented_out += [block.first + row for row in part.square.commented_out]
        self.count = place.stop

    def arrays(self) -> list[Array]:
        """The columns, and then the UTC offsets if there are any."""
        arrays = self.values if self.utc_offsets is None else [*self.values, self.utc_offsets]
        return [array[: self.count] for array in arrays]


class Scan:
    """Turns blocks of rows into a `Reading`, and remembers what they settled for the blocks to come.

    Parameters
    ----------
    layout : Layout
    options : ReadOptions
    stored_numbers : bool
        Whether the source is a sheet, as for `Parser`.

    Attributes
    ----------
    columns : list of Column
        x, y and perhaps sd.
    sieve : Sieve
        It knows which rows the last `read` left out.
    """

    def __init__(self, layout: Layout, options: ReadOptions, stored_numbers: bool = False) -> None:
        self.layout = layout
        self.columns = self._choose(options)
        self.sieve = self._sieve(options)
        self._options = options
        self._last_offset: float | None = None
        self._clock = Clock()
        self._stored_numbers = stored_numbers
        self._parser = Parser(self.columns, layout, stored_numbers)
        for column in self.columns:
            column.decimal = options.decimal
            column.date_order = options.date_order
            column.clock = options.clock or named_clock(layout, column.index)
            self._parser.learn([cell for _, cell in sample_of(layout, column.index)])

    def _choose(self, options: ReadOptions) -> list[Column]:
        return choose_columns(self.layout, options)

    def _sieve(self, options: ReadOptions) -> Sieve:
        return Sieve(self.layout, self.columns, options)

    def choice_notes(self, reading: Reading) -> Iterator[str]:
        """Which columns were taken, if the user did not say."""
        if self._options.x is None or self._options.y is None:
            yield f"Took {quoted(reading.x_name)} as x and {quoted(reading.y_name)} as y."

    def read(self, blocks: Sequence[Block], progress: Progress) -> Reading:
        """The usable rows of these blocks, which follow those of the last call."""
        self.sieve.skips = Skips()
        for column in self.columns:
            self._settle(column, blocks, progress)
        total = sum(block.count for block in blocks)
        rows = KeptRows(len(self.columns), total, zoned=self._last_offset is not None)
        done = 0
        clock = self._clock
        with closing(self._parse(blocks)) as parts:
            for part in parts:
                values = [parsed.values for parsed in part.columns]
                if self.columns[0].kind is Kind.CLOCK:
                    clock = clock.unwrap(values[0])
                rows.add(part, self.sieve.keep(part.square, values))
                for column, parsed in zip(self.columns, part.columns, strict=True):
                    for remark in sorted(parsed.remarks):
                        column.remark(remark)
                done += part.square.block.count
                progress(done / total)
                if self.sieve.next_table:
                    break
        arrays = self.sieve.without_codes(rows.arrays(), rows.lines[: rows.count])
        x, y, *sd = arrays[: len(self.columns)]
        offsets = None if rows.utc_offsets is None else self._fill_zones(x, arrays[-1])
        self._keep_clock(clock, x)
        notes = list(self._notes(rows.padded, rows.commented_out))
        if _ends_in_total(x) and _ends_in_total(y):
            notes.append("The last row is the sum of the others. It is used, but may be a total.")
        return Reading(
            x=x,
            y=y,
            sd=sd[0] if sd else None,
            x_name=self.columns[0].name,
            y_name=self.columns[1].name,
            x_is_date=self.columns[0].kind is Kind.DATE,
            skipped=self.sieve.skips.count,
            notes=tuple(notes),
            options=self.options,
            sd_name=self.columns[2].name if sd else None,
            utc_offsets=offsets,
        )

    def _keep_clock(self, clock: Clock, x: Array) -> None:
        if clock.shift:
            self.columns[0].remark("the clock starts again on the way, as at midnight, and time is counted on")
        if clock.shift < 0 and not len(self._clock.recent):
            # The rows run newest first, and the oldest keeps its time of day.
            x -= clock.shift
            clock = clock._replace(shift=0.0)
        self._clock = clock

    def _fill_zones(self, x: Array, offsets: Array) -> Array | None:
        """Move the stamps that name no zone into that of the row before, and give every row's offset."""
        import pandas as pd

        lacking = np.isnan(offsets)
        if lacking.all() and self._last_offset is None:
            return None
        if lacking.any():
            before = np.nan if self._last_offset is None else self._last_offset
            known = pd.Series(np.append(before, offsets))
            offsets = np.array(known.ffill().bfill())[1:]
            x[lacking] -= offsets[lacking]
            self.columns[0].remark("times without a zone are taken to be in that of the row before")
        if len(offsets):
            self._last_offset = float(offsets[-1])
        return offsets

    @property
    def options(self) -> ReadOptions:
        """The options as far as they are resolved."""
        x, y, *sd = (option_for(self.layout, column.index) for column in self.columns)
        if calendar := self.columns[0].calendar:
            x = joined_option(self.layout, calendar)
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
        """Whether the table's column at this index is read."""
        return any(index in column.indices for column in self.columns)

    def _notes(self, padded: Sequence[int], commented: Sequence[int]) -> Iterator[str]:
        yield from self.sieve.skips.notes()
        for column in self.columns:
            yield from (f"In {quoted(column.name)}, {remark}." for remark in column.remarks)
        if padded:
            yield f"Cells are lacking on {line_ranges(padded)}, and are taken to be the last ones."
        if commented:
            yield f"The numbers on {line_ranges(commented)} follow a comment mark and are left out."
        if line := self.sieve.next_table:
            yield f"Another table starts on line {line} and is left out; --header-row {line} reads it."

    def _settle(self, column: Column, blocks: Sequence[Block], progress: Progress) -> None:
        """Find a column's kind, and its date order or decimal mark, reading no more blocks than that takes."""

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
        if column.kind is Kind.DATE and not column.date_order:
            if column.packed_digits or any(depends_on_order(cell) for _, cell in sample):
                settle_date_order(column, self.layout, deeper())
        elif column.kind is Kind.NUMBER and not column.decimal:
            # Between commas, only a quoted number can hold one.
            if self.layout.grid.separator == "," and not any(b'"' in block.data for block in blocks):
                column.decimal = "."
            else:
                settle_decimal(column, self.layout, deeper(b".,"), self._stored_numbers)

    def _find_kind(self, column: Column, deeper: Iterator[Cells]) -> Cells:
        """Set the kind of a column whose first rows are mostly empty or words. Gives the cells that told."""
        example = ""
        for cells in deeper:
            if values := [(line, cell) for line, cell in cells if kind_of(cell) in VALUES]:
                column.kind = column_kind(cell for _, cell in values)
                if column.kind is Kind.DATE and column.role != "x":
                    raise TableError(f"{quoted(column.name)} holds dates, which only x can be.")
                return values
            words = (f": line {line} has {quoted(cell)}" for line, cell in cells if cell)
            example = example or next(words, "")
        raise TableError(f"{quoted(column.name)} holds no numbers{example}.")

    def _parse(self, blocks: Sequence[Block]) -> Generator[ParsedBlock, None, None]:
        def parse(block: Block) -> ParsedBlock:
            square = squared(block, self.layout)
            return ParsedBlock(square, self._parser.parse(square))

        if len(blocks) < 2:
            yield from map(parse, blocks)
            return
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
        try:
            yield from pool.map(parse, blocks)
        finally:
            pool.shutdown(cancel_futures=True)


def _ends_in_total(values: Array) -> bool:
    with np.errstate(over="ignore", invalid="ignore"):
        return len(values) > 3 and bool(abs(values[:-1].sum() - values[-1]) < _TOTAL_TOLERANCE * abs(values[-1]))
