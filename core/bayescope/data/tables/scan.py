"""Reading the rows of a table whose layout is known, all at once or as they arrive."""

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.blocks import Block
from bayescope.data.tables.cells import VALUES, Kind, column_kind, kind_of
from bayescope.data.tables.choice import choose_columns
from bayescope.data.tables.columns import Cells, Column, joined_option, named_clock, option_for, sample_of
from bayescope.data.tables.conventions import settle_date_order, settle_decimal
from bayescope.data.tables.errors import TableError, quoted
from bayescope.data.tables.groups import Groups, are_no_groups, groups_in_use, lone_group_notes, numbered_groups
from bayescope.data.tables.kept import KeptRows, ParsedBlock
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.midnight import ClockState, counted_on
from bayescope.data.tables.options import ReadOptions, family_of
from bayescope.data.tables.outcomes.labels import without_blanks
from bayescope.data.tables.outcomes.sieve import OutcomeSieve
from bayescope.data.tables.parser import Parser
from bayescope.data.tables.report import Skips, line_ranges
from bayescope.data.tables.response import response_for
from bayescope.data.tables.result import Reading
from bayescope.data.tables.sieve import Sieve
from bayescope.data.tables.spellings import depends_on_order
from bayescope.data.tables.square import squared
from bayescope.models.columns import Input
from bayescope.progress import Progress

_MOST_THREADS = 4
_GROUPS_ALONE = " Groups need a further --x of numbers. To compare them alone, use --quantity and --by."
_TOTAL_TOLERANCE = 1e-6
"""A last row that has no label must match the sum this closely, as a share, to be pointed out."""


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
        x, y, perhaps the sd, the trials or the exposure, and any other inputs.
    sieve : Sieve
        It knows which rows the last `read` left out.
    """

    def __init__(self, layout: Layout, options: ReadOptions, stored_numbers: bool) -> None:
        self.layout = layout
        self.columns = self._choose(options)
        self.sieve = self._sieve(options)
        self._options = options
        self._response = response_for(layout, self.columns, options)
        self._last_offset: float | None = None
        self._clock = ClockState()
        self._groups: dict[int, Groups] = {
            place: () for place, column in enumerate(self.columns) if column.holds_groups
        }
        """Those of each column that holds groups, by its place among the columns."""
        self._stored_numbers = stored_numbers
        self._parser = Parser(self.columns, layout, stored_numbers)
        for column in self.columns:
            column.decimal = options.decimal
            column.date_order = options.date_order
            column.clock = options.clock or named_clock(layout, column.index)
            self._parser.learn(layout.cells(column.index))

    def _choose(self, options: ReadOptions) -> list[Column]:
        return choose_columns(self.layout, options)

    def _sieve(self, options: ReadOptions) -> Sieve:
        # 0s and 1s are sifted as any numbers are, so that it makes no difference whether they were said to be yes/no.
        is_plain = not self.columns[1].labels and (options.takes_words or not options.counted)
        return (Sieve if is_plain else OutcomeSieve)(self.layout, self.columns, options)

    def choice_notes(self, reading: Reading) -> Iterator[str]:
        """Which columns were taken and what y is, if the user did not say."""
        if self._options.x is None or self._options.y is None:
            yield f"Took {quoted(reading.x_name)} as x and {quoted(reading.y_name)} as y."
        yield from self._response.notes(reading.y)
        if reading.others is not None:
            yield from lone_group_notes(reading.other_inputs, reading.others)

    def read(self, blocks: Sequence[Block], progress: Progress) -> Reading:
        """The usable rows of these blocks, which follow those of the last call."""
        rows, arrays = self._usable_rows(blocks, progress)
        x, y, *rest = arrays[: len(self.columns)]
        offsets = None if rows.utc_offsets is None else self._fill_zones(x, arrays[-1])
        counts = self._response.outcomes
        notes = list(self._notes(rows))
        if _ends_in_total(x) and _ends_in_total(y) and not (counts and y[-1] <= 1):
            notes.append("The last row is the sum of the others. It is used, but may be a total.")
        others = tuple(
            Input(column.name, self._groups.get(place, ()))
            for place, column in enumerate(self.columns)
            if column.role == "others"
        )
        has_third = len(rest) > len(others)
        return Reading(
            x=x,
            y=y,
            sd=rest[0] if has_third else None,
            x_name=self.columns[0].name,
            y_name=self.columns[1].name,
            x_is_date=self.columns[0].kind is Kind.DATE,
            skipped=self.sieve.skips.count,
            notes=tuple(notes),
            options=self.options,
            sd_name=self.columns[2].name if has_third and not counts else None,
            utc_offsets=offsets,
            counts=counts,
            others=np.column_stack(rest[-len(others) :]) if others else None,
            other_inputs=others,
            clock_period=self._clock.cycle(in_minutes=self.columns[0].clock == "mm:ss"),
        )

    def _usable_rows(self, blocks: Sequence[Block], progress: Progress) -> tuple[KeptRows, list[Array]]:
        """The rows that pass the sieve, and the `KeptRows.arrays` of those among them that say something."""
        rows = KeptRows(len(self.columns), sum(block.count for block in blocks), zoned=self._last_offset is not None)
        # What is learnt is kept only once all rows have passed, so that they can be tried again.
        clock = self._clock
        response = self._response
        groups = dict(self._groups)
        x_is_clock = self.columns[0].is_input and self.columns[0].kind is Kind.CLOCK
        with closing(self._parts(blocks, progress)) as parts:
            for part in parts:
                if x_is_clock:
                    clock = clock.unwrap(part.values[0])
                named = part
                for place in groups:
                    named = named.having(place, without_blanks(part.columns[place], are_no_groups))
                response, sifted, keep = response.sifted(named, self.sieve)
                for place, known in groups.items():
                    groups[place], numbers = numbered_groups(
                        known, self.columns[place], sifted.columns[place], keep, part.square.block.first
                    )
                    sifted = sifted.having(place, numbers)
                rows.add(sifted, keep)
        self._response, arrays = response.checked(rows, self.sieve)
        for place, known in self._groups.items():
            self._groups[place], arrays[place] = groups_in_use(groups[place], len(known), arrays[place])
        self._keep_clock(clock, arrays[0])
        return rows, arrays

    def _parts(self, blocks: Sequence[Block], progress: Progress) -> Generator[ParsedBlock, None, None]:
        """Each block as parsed, until the sieve finds the end of the table in one."""
        self.sieve.skips = Skips()
        for column in self.columns:
            if not column.labels:
                self._settle(column, blocks, progress)
        total = sum(block.count for block in blocks)
        done = 0
        with closing(self._parse(blocks)) as parts:
            for part in parts:
                yield part
                for column, parsed in zip(self.columns, part.columns, strict=True):
                    for remark in sorted(parsed.remarks):
                        column.remark(remark)
                done += part.square.block.count
                progress(done / total)
                if self.sieve.next_table:
                    break

    def _keep_clock(self, clock: ClockState, x: Array) -> None:
        if clock.shift:
            self.columns[0].remark("the clock starts again on the way, as at midnight, and time is counted on")
        if clock.shift < 0 and not len(self._clock.recent):
            # The rows run newest first, and the oldest keeps its time of day.
            x[:] = counted_on(x, -clock.shift)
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
        first = self.columns[0]
        texts = [(column.role, option_for(self.layout, column.index)) for column in self.columns]
        chosen: dict[str, Any] = dict(texts) | {"others": tuple(text for role, text in texts if role == "others")}
        grouped = (column for column in self.columns if column.is_input and column.holds_groups)
        chosen["grouped"] = tuple(option_for(self.layout, column.index) for column in grouped)
        if first.calendar:
            chosen["x"] = joined_option(self.layout, first.calendar)
        if counts := self._response.outcomes:
            chosen["success"] = counts.success
            if first.is_input:
                chosen["family"] = family_of(counts.quantity)
        marks = {column.decimal for column in self.columns if column.decimal}
        return replace(
            self._options,
            header_row=self.layout.header_row,
            separator=self.layout.grid.separator[0],
            decimal=marks.pop() if len(marks) == 1 else None,
            date_order=first.date_order,
            **chosen,
        )

    def uses(self, index: int) -> bool:
        """Whether the table's column at this index is read."""
        return any(index in column.indices for column in self.columns)

    def _notes(self, rows: KeptRows) -> Iterator[str]:
        yield from self.sieve.skips.notes()
        for column in self.columns:
            yield from (f"In {quoted(column.name)}, {remark}." for remark in column.remarks)
        if rows.padded:
            yield f"Cells are lacking on {line_ranges(rows.padded)}, and are taken to be the last ones."
        if rows.commented_out:
            yield f"The numbers on {line_ranges(rows.commented_out)} follow a comment mark and are left out."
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
                column.check_dates(self.layout)
                return values
            words = (f": line {line} has {quoted(cell)}" for line, cell in cells if cell)
            example = example or next(words, "")
        advice = _GROUPS_ALONE if column.role == "x" and example else ""
        raise TableError(f"{quoted(column.name)} holds no numbers{example}.{advice}")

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
